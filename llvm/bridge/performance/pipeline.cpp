#include "pipeline.h"

#include <llvm/Analysis/RuntimeLibcallInfo.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/CodeGen/MachineFunctionPass.h>
#include <llvm/CodeGen/Passes.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Module.h>
#include <llvm/Target/TargetMachine.h>

using namespace llvm;

namespace irlens {
namespace {

using Visit = function_ref<void(MachineFunction &)>;

struct Visitor final : MachineFunctionPass {
  static inline char ID = 0;

  explicit Visitor(Visit visit) : MachineFunctionPass(ID), visit(visit) {}

  void getAnalysisUsage(AnalysisUsage &usage) const override {
    usage.setPreservesAll();
    MachineFunctionPass::getAnalysisUsage(usage);
  }

  bool runOnMachineFunction(MachineFunction &function) override {
    visit(function);
    return false;
  }

  Visit visit;
};

/// A back end adds its passes one by one, which is the chance to put ours among them.
struct Passes final : legacy::PassManager {
  Passes(Stage stage, Visit visit) : stage(stage), visit(visit) {}

  void add(Pass *pass) override {
    bool rewrites = pass->getPassID() == &VirtRegRewriterID;
    if (stage == Stage::Finished && pass->getPassName().ends_with("Printer"))
      PassManager::add(new Visitor(visit));
    PassManager::add(pass);
    if (stage == Stage::Allocated && rewrites)
      PassManager::add(new Visitor(visit));
  }

  Stage stage;
  Visit visit;
};

} // namespace

bool compile(Module &module, LLVMTargetMachineRef reference, Stage stage, Visit visit) {
  auto &machine = *reinterpret_cast<TargetMachine *>(reference);
  raw_null_ostream nowhere;
  Passes passes(stage, visit);
  passes.add(new TargetLibraryInfoWrapperPass(module.getTargetTriple()));
  passes.add(new RuntimeLibraryInfoWrapper(module.getTargetTriple()));
  if (machine.addPassesToEmitFile(passes, nowhere, nullptr, CodeGenFileType::AssemblyFile))
    return false;
  passes.run(module);
  return true;
}

} // namespace irlens
