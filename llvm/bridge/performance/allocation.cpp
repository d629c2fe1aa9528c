// Counts a function's spills and reloads after register allocation, loop by loop.
#include "bridge.h"
#include "pipeline.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/CodeGen/MachineBlockFrequencyInfo.h>
#include <llvm/CodeGen/MachineBranchProbabilityInfo.h>
#include <llvm/CodeGen/MachineDominators.h>
#include <llvm/CodeGen/MachineFrameInfo.h>
#include <llvm/CodeGen/MachineLoopInfo.h>
#include <llvm/CodeGen/MachineRegisterInfo.h>
#include <llvm/CodeGen/PseudoSourceValue.h>
#include <llvm/CodeGen/TargetInstrInfo.h>
#include <llvm/CodeGen/TargetSubtargetInfo.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/JSON.h>

using namespace llvm;

namespace irlens {
namespace {

/// Spills or reloads.
struct Moves {
  unsigned plain = 0, folded = 0;
  double run = 0;
  StringMap<unsigned> words;

  json::Object wordsToJson() const {
    json::Object written;
    for (const auto &[letters, count] : words)
      written[letters.str()] = count;
    return written;
  }
};

/// A loop without those inside it, or the code outside loops.
struct Region {
  double frequency = 1, instructionsRun = 0;
  bool hasInnerLoops = false, hasCalls = false;
  Moves spills, reloads;
  std::vector<unsigned> lines;

  void add(const MachineInstr &instruction, double weight);
  json::Value toJson() const;
};

/// Counts a move of a whole register to or from `slot`, if that is a spill slot.
bool addPlain(Moves &moves, const MachineFunction &function, Register moved, int slot,
              double weight) {
  const MachineFrameInfo &frame = function.getFrameInfo();
  if (!moved || !frame.isSpillSlotObjectIndex(slot))
    return false;
  const TargetRegisterInfo &registers = *function.getSubtarget().getRegisterInfo();
  StringRef name = moved.isPhysical() ? registers.getName(moved) : "";
  moves.words[name.take_while(isAlpha)] += divideCeil(frame.getObjectSize(slot), 4);
  moves.plain += 1;
  moves.run += weight;
  return true;
}

bool addFolded(Moves &moves, const MachineFunction &function,
               ArrayRef<const MachineMemOperand *> accesses, double weight) {
  auto isSpill = [&](const MachineMemOperand *access) {
    auto *slot = dyn_cast_if_present<FixedStackPseudoSourceValue>(access->getPseudoValue());
    return slot && function.getFrameInfo().isSpillSlotObjectIndex(slot->getFrameIndex());
  };
  if (none_of(accesses, isSpill))
    return false;
  moves.folded += accesses.size();
  moves.run += weight * accesses.size();
  return true;
}

void Region::add(const MachineInstr &instruction, double weight) {
  if (instruction.isMetaInstruction())
    return;
  instructionsRun += weight;
  hasCalls |= instruction.isCall();
  if (const DebugLoc &tag = instruction.getDebugLoc(); tag && !tag.getInlinedAt() && tag.getLine())
    lines.push_back(tag.getLine());

  // A stack map only records where a value lies.
  unsigned opcode = instruction.getOpcode();
  if (opcode == TargetOpcode::STATEPOINT || opcode == TargetOpcode::STACKMAP ||
      opcode == TargetOpcode::PATCHPOINT)
    return;
  const MachineFunction &function = *instruction.getMF();
  const TargetInstrInfo &info = *function.getSubtarget().getInstrInfo();
  int slot = 0;
  if (Register moved = info.isLoadFromStackSlot(instruction, slot);
      addPlain(reloads, function, moved, slot, weight))
    return;
  if (Register moved = info.isStoreToStackSlot(instruction, slot);
      addPlain(spills, function, moved, slot, weight))
    return;
  SmallVector<const MachineMemOperand *, 2> loads, stores;
  if (info.hasLoadFromStackSlot(instruction, loads) && addFolded(reloads, function, loads, weight))
    return;
  if (info.hasStoreToStackSlot(instruction, stores))
    addFolded(spills, function, stores, weight);
}

json::Value Region::toJson() const {
  return json::Object{
      {"lines", lines},
      {"frequency", frequency},
      {"has_inner_loops", hasInnerLoops},
      {"has_calls", hasCalls},
      {"traffic", json::Object{{"spills", spills.plain},
                               {"folded_spills", spills.folded},
                               {"reloads", reloads.plain},
                               {"folded_reloads", reloads.folded}}},
      {"instructions_run", instructionsRun},
      {"spills_run", spills.run},
      {"reloads_run", reloads.run},
      {"spilled_words", spills.wordsToJson()},
      {"reloaded_words", reloads.wordsToJson()},
  };
}

json::Array regions(MachineFunction &function) {
  MachineDominatorTree dominators(function);
  MachineLoopInfo loops(dominators);
  MachineBranchProbabilityInfo probabilities;
  MachineBlockFrequencyInfo frequencies;
  frequencies.calculate(function, probabilities, loops);

  MapVector<const MachineLoop *, Region> regions;
  regions[nullptr] = {};
  for (const MachineBasicBlock &block : function) {
    const MachineLoop *loop = loops.getLoopFor(&block);
    Region &region = regions[loop];
    if (loop) {
      region.frequency = frequencies.getBlockFreqRelativeToEntryBlock(loop->getHeader());
      region.hasInnerLoops = !loop->isInnermost();
    }
    double frequency = frequencies.getBlockFreqRelativeToEntryBlock(&block);
    for (const MachineInstr &instruction : block)
      region.add(instruction, region.frequency > 0 ? frequency / region.frequency : 0);
  }
  json::Array written;
  for (const auto &[loop, region] : regions)
    written.push_back(region.toJson());
  return written;
}

json::Value processor(const MachineFunction &function) {
  const TargetSubtargetInfo &subtarget = function.getSubtarget();
  const TargetRegisterInfo &registers = *subtarget.getRegisterInfo();
  json::Array features;
  for (const SubtargetFeatureKV &feature : subtarget.getEnabledProcessorFeatures())
    features.push_back(feature.Key);
  json::Object classes;
  auto isFree = [&](MCPhysReg member) { return !function.getRegInfo().isReserved(member); };
  for (const TargetRegisterClass *members : registers.regclasses())
    classes[registers.getRegClassName(members)] = count_if(*members, isFree);
  return json::Object{{"triple", subtarget.getTargetTriple().str()},
                      {"cpu", json::fixUTF8(subtarget.getCPU())},
                      {"features", std::move(features)},
                      {"classes", std::move(classes)}};
}

json::Array slots(const MachineFrameInfo &frame) {
  json::Array slots;
  for (int slot = 0; slot < frame.getObjectIndexEnd(); ++slot) {
    const AllocaInst *alloca = frame.getObjectAllocation(slot);
    if (alloca && !frame.isDeadObjectIndex(slot) && alloca->getDebugLoc())
      slots.push_back(json::Object{{"line", alloca->getDebugLoc().getLine()},
                                   {"bytes", uint64_t(frame.getObjectSize(slot))}});
  }
  return slots;
}

} // namespace

/// Writes an array with the tagged function's state after each round of allocation.
extern "C" void irlens_allocate(LLVMModuleRef module, LLVMTargetMachineRef machine, Sink sink) {
  json::Array rounds;
  compile(*unwrap(module), machine, Stage::Allocated, [&](MachineFunction &function) {
    if (function.getFunction().getSubprogram())
      rounds.push_back(json::Object{{"processor", processor(function)},
                                    {"regions", regions(function)},
                                    {"slots", slots(function.getFrameInfo())},
                                    {"resources", nullptr}});
  });
  SinkStream stream(sink);
  stream << json::Value(std::move(rounds));
}

} // namespace irlens
