#include "analyses.h"

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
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

/// Whether `value` reads the index or the size of a CUDA block or grid. NVPTX takes the result of
/// any call for divergent.
static bool isBlockRegister(const Value &value) {
  auto *call = dyn_cast<IntrinsicInst>(&value);
  StringRef name = call ? call->getCalledFunction()->getName() : "";
  return name.consume_front("llvm.nvvm.read.ptx.sreg.") &&
         is_contained({"ctaid", "nctaid", "ntid", "warpsize"}, name.split('.').first);
}

UniformityInfo &Analyses::uniformity() {
  if (auto *known = manager().getCachedResult<UniformityInfoAnalysis>(function))
    return *known;
  // The analysis sees constants in the place of those registers.
  SmallVector<std::pair<Use *, Value *>> hidden;
  for (Instruction &instruction : instructions(function))
    if (isBlockRegister(instruction))
      for (Use &use : instruction.uses())
        hidden.emplace_back(&use, &instruction);
  for (auto [use, value] : hidden)
    use->set(PoisonValue::get(value->getType()));
  UniformityInfo &result = get<UniformityInfoAnalysis>();
  for (auto [use, value] : reverse(hidden))
    use->set(value);
  return result;
}

bool Analyses::isUniform(const Value &value) {
  return isBlockRegister(value) || uniformity().isUniform(&value);
}

bool Analyses::isDivergent(const Use &use) {
  return !isBlockRegister(*use) && uniformity().isDivergentUse(use);
}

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

void Analyses::promote(bool rotates) {
  tags.loosen();
  conditions = {};
  evolution().forgetAllLoops();
  FunctionPassManager passes;
  cantFail(managers->builder.parsePassPipeline(
      passes, rotates ? "sroa<preserve-cfg>,loop(loop-rotate)" : "mem2reg"));
  passes.run(function, manager());
}

} // namespace irlens
