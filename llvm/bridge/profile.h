// A machine function's loops, and how often its blocks run.
#pragma once

#include <llvm/CodeGen/MachineBlockFrequencyInfo.h>
#include <llvm/CodeGen/MachineBranchProbabilityInfo.h>
#include <llvm/CodeGen/MachineDominators.h>
#include <llvm/CodeGen/MachineLoopInfo.h>

namespace irlens {

/// A loop without those inside it, or the code outside loops.
struct MachineRegion {
  /// Null for the code outside loops.
  const llvm::MachineLoop *loop = nullptr;
  /// The index of the region around it.
  unsigned parent = 0;
  /// How often it starts, for each call of the function.
  double frequency = 1;
  /// Its blocks in the order of the code, each with how often it runs when the region starts.
  llvm::SmallVector<std::pair<const llvm::MachineBasicBlock *, double>> blocks;
};

class Profile {
public:
  explicit Profile(llvm::MachineFunction &function) : dominators(function), loops(dominators) {
    llvm::MachineBranchProbabilityInfo probabilities;
    llvm::MachineBlockFrequencyInfo frequencies;
    frequencies.calculate(function, probabilities, loops);
    llvm::DenseMap<const llvm::MachineLoop *, unsigned> indices{{nullptr, 0}};
    for (const llvm::MachineLoop *loop : loops.getLoopsInPreorder()) {
      indices[loop] = regions.size();
      double frequency = frequencies.getBlockFreqRelativeToEntryBlock(loop->getHeader());
      regions.push_back({loop, indices.lookup(loop->getParentLoop()), frequency, {}});
    }
    for (const llvm::MachineBasicBlock &block : function) {
      MachineRegion &region = regions[indices.lookup(loops.getLoopFor(&block))];
      double frequency = frequencies.getBlockFreqRelativeToEntryBlock(&block);
      region.blocks.emplace_back(&block, region.frequency > 0 ? frequency / region.frequency : 0);
    }
  }

  /// The code outside loops, and then the loops, each before those inside it.
  std::vector<MachineRegion> regions{1};

private:
  llvm::MachineDominatorTree dominators;
  llvm::MachineLoopInfo loops;
};

/// The line of an instruction's tag, or 0 if it has none or was inlined.
inline unsigned lineOf(const llvm::MachineInstr &instruction) {
  const llvm::DebugLoc &tag = instruction.getDebugLoc();
  return tag && !tag.getInlinedAt() ? tag.getLine() : 0;
}

} // namespace irlens
