#include "analyses.h"

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/IR/Dominators.h>
#include <llvm/Passes/PassBuilder.h>

using namespace llvm;

namespace irlens {

/// The order of the managers is the one in which they can be destroyed.
struct Analyses::Managers {
  PassBuilder builder;
  LoopAnalysisManager loops;
  FunctionAnalysisManager functions;
  CGSCCAnalysisManager components;
  ModuleAnalysisManager modules;

  explicit Managers(TargetMachine *machine) : builder(machine) {
    builder.registerModuleAnalyses(modules);
    builder.registerCGSCCAnalyses(components);
    builder.registerFunctionAnalyses(functions);
    builder.registerLoopAnalyses(loops);
    builder.crossRegisterProxies(loops, functions, components, modules);
  }
};

Analyses::Analyses(Module &module, TargetMachine *machine)
    : function(taggedFunction(module)), tags(function), undef(function),
      managers(std::make_unique<Managers>(machine)) {
  for (BasicBlock &block : function)
    if (auto *branch = dyn_cast<BranchInst>(block.getTerminator()))
      if (branch->isConditional() && branch->getSuccessor(0) != branch->getSuccessor(1))
        conditions.registerBranch(branch);
  for (Loop *loop : loops().getLoopsInPreorder())
    headers[loop] = lineOf(*loop->getHeader()->getTerminator());
}

Analyses::~Analyses() = default;

FunctionAnalysisManager &Analyses::manager() { return managers->functions; }

SimplifyQuery Analyses::query(const Instruction &place) {
  return {function.getDataLayout(),
          &get<TargetLibraryAnalysis>(),
          &get<DominatorTreeAnalysis>(),
          &get<AssumptionAnalysis>(),
          &place,
          /*UseInstrInfo=*/true,
          /*CanUseUndef=*/false,
          &conditions};
}

void Analyses::promote() {
  tags.loosen();
  conditions = {};
  evolution().forgetAllLoops();
  FunctionPassManager passes;
  cantFail(managers->builder.parsePassPipeline(passes, "sroa<preserve-cfg>,loop(loop-rotate)"));
  passes.run(function, manager());
}

} // namespace irlens
