#include "codegen.h"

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
    // Machine passes skip a function whose code is available elsewhere.
    if (endsPipeline)
      function.getFunction().setLinkage(GlobalValue::AvailableExternallyLinkage);
    return false;
  }

  Visit visit;
  bool endsPipeline = false;
};

/// A back end adds its passes one by one, which is the chance to put ours among them.
struct Passes final : legacy::PassManager {
  Passes(Stage stage, Visit visit) : stage(stage), visit(visit) {}

  void add(Pass *pass) override {
    bool rewrites = pass->getPassID() == &VirtRegRewriterID;
    if (stage == Stage::Finished && pass->getPassName().ends_with("Printer"))
      PassManager::add(lastVisitor = new Visitor(visit));
    PassManager::add(pass);
    if (stage == Stage::Allocated && rewrites)
      PassManager::add(lastVisitor = new Visitor(visit));
  }

  Stage stage;
  Visit visit;
  Visitor *lastVisitor = nullptr;
};

} // namespace

void compile(Module &module, TargetMachine &machine, Stage stage, Visit visit) {
  raw_null_ostream nowhere;
  Passes passes(stage, visit);
  passes.add(new TargetLibraryInfoWrapperPass(module.getTargetTriple()));
  passes.add(new RuntimeLibraryInfoWrapper(module.getTargetTriple()));
  if (machine.addPassesToEmitFile(passes, nowhere, nullptr, CodeGenFileType::AssemblyFile))
    return;
  // AMDGPU reports a kernel's resources as it prints the code.
  if (passes.lastVisitor && !module.getTargetTriple().isAMDGPU())
    passes.lastVisitor->endsPipeline = true;
  passes.run(module);
}

} // namespace irlens
