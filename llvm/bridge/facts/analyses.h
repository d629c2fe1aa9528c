// One tagged function, with LLVM's analyses of it.
#pragma once

#include "tags.h"
#include "undef.h"

#include <llvm/Analysis/DomConditionCache.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/SimplifyQuery.h>
#include <llvm/Analysis/UniformityAnalysis.h>

namespace llvm {
class TargetMachine;
} // namespace llvm

namespace irlens {

class Analyses {
public:
  /// `machine` may be null.
  Analyses(llvm::Module &module, llvm::TargetMachine *machine);
  ~Analyses();

  template <class Analysis> typename Analysis::Result &get() {
    return manager().getResult<Analysis>(function);
  }
  llvm::LoopInfo &loops() { return get<llvm::LoopAnalysis>(); }
  llvm::ScalarEvolution &evolution() { return get<llvm::ScalarEvolutionAnalysis>(); }

  /// Whether all the threads of a warp agree on `value`, where it is defined.
  bool isUniform(const llvm::Value &value);
  /// Whether they may disagree at `use`, as after a loop that they leave at different times.
  bool isDivergent(const llvm::Use &use);

  /// What holds at `place`, under assumptions and dominating branches.
  llvm::SimplifyQuery query(const llvm::Instruction &place);

  /// The line of the terminator of the block that headed `loop` in the source.
  unsigned headerLine(const llvm::Loop &loop) const { return headers.lookup(&loop); }

  /// Runs `sroa` and `loop-rotate`, or else only `mem2reg`, which leaves arrays and accesses whole.
  /// Loops keep their identity; values do not.
  void promote(bool rotates = true);

  llvm::Function &function;
  Tags tags;
  /// The values that may be `undef`, until `promote` replaces them.
  UndefValues undef;
  /// Whether to run SCEV, for which a function may be too complex.
  bool usesEvolution = true;

private:
  struct Managers;
  llvm::FunctionAnalysisManager &manager();
  llvm::UniformityInfo &uniformity();

  std::unique_ptr<Managers> managers;
  llvm::DomConditionCache conditions;
  llvm::DenseMap<const llvm::Loop *, unsigned> headers;
};

} // namespace irlens
