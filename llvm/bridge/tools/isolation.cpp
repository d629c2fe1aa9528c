// Narrows a module to one function and what it needs.
#include "bridge.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/ValueHandle.h>

using namespace llvm;

namespace irlens {
namespace {

using Constants = SmallPtrSet<Constant *, 32>;

/// All that `roots` refer to, directly or not.
Constants reach(SmallVector<Constant *> roots) {
  Constants reached(roots.begin(), roots.end());
  auto visitOperands = [&](User &user) {
    for (Value *operand : user.operands())
      if (auto *constant = dyn_cast_or_null<Constant>(operand))
        if (reached.insert(constant).second)
          roots.push_back(constant);
  };
  while (!roots.empty()) {
    Constant *next = roots.pop_back_val();
    visitOperands(*next);
    if (auto *address = dyn_cast<BlockAddress>(next))
      if (reached.insert(address->getFunction()).second)
        roots.push_back(address->getFunction());
    if (auto *function = dyn_cast<Function>(next))
      for (Instruction &instruction : instructions(*function))
        visitOperands(instruction);
  }
  return reached;
}

/// An alias or an ifunc must point to a definition, and a block's address to a block.
bool needsBody(Function &function) {
  return any_of(function.users(), IsaPred<GlobalAlias, GlobalIFunc, ConstantExpr>) ||
         any_of(function, [](BasicBlock &block) { return block.hasAddressTaken(); });
}

void makeDeclaration(Function &function) {
  function.deleteBody();
  function.setComdat(nullptr);
}

void eraseAllBut(Module &module, const Constants &kept) {
  SmallVector<GlobalValue *> unused;
  for (GlobalValue &global : module.global_values())
    if (!kept.contains(&global))
      unused.push_back(&global);
  for (GlobalValue *global : unused)
    if (auto *function = dyn_cast<Function>(global))
      function->dropAllReferences();
  for (GlobalValue *global : unused) {
    global->replaceAllUsesWith(PoisonValue::get(global->getType()));
    global->eraseFromParent();
  }
}

} // namespace

/// How a global looked to the rest of the module before passes ran.
struct Interface {
  WeakVH global;
  std::string name;
  GlobalValue::LinkageTypes linkage;
  GlobalValue::UnnamedAddr address;
};

/// Readies the module for passes of whose result only `function` will be kept. Every global is
/// made visible from outside, so that no pass removes it, or changes it and its users together.
extern "C" std::vector<Interface> *irlens_pin_interfaces(LLVMValueRef reference) {
  Function &function = *unwrap<Function>(reference);
  Module &module = *function.getParent();
  // A constructor that is evaluated here would still run in the file.
  if (GlobalVariable *constructors = module.getNamedGlobal("llvm.global_ctors"))
    constructors->eraseFromParent();
  Constants reached = reach({&function});
  for (Function &other : module)
    if (!other.isDeclaration() && !reached.contains(&other) && !needsBody(other))
      makeDeclaration(other);

  auto *interfaces = new std::vector<Interface>;
  for (GlobalValue &global : module.global_values()) {
    interfaces->push_back(
        {&global, global.getName().str(), global.getLinkage(), global.getUnnamedAddr()});
    if (global.hasLinkOnceLinkage())
      global.setLinkage(GlobalValue::getWeakLinkage(global.hasLinkOnceODRLinkage()));
    else if (global.hasLocalLinkage() ||
             (&global == &function && global.hasAvailableExternallyLinkage()))
      global.setLinkage(GlobalValue::ExternalLinkage);
  }
  return interfaces;
}

/// Undoes `irlens_pin_interfaces`, and deletes its result.
extern "C" void irlens_restore_interfaces(LLVMModuleRef module, std::vector<Interface> *pinned) {
  for (Interface &interface : *pinned) {
    if (auto *global = cast_or_null<GlobalValue>(interface.global)) {
      if (!global->isDeclaration())
        global->setLinkage(interface.linkage);
      global->setUnnamedAddr(interface.address);
    } else if (GlobalValue *usurper = unwrap(module)->getNamedValue(interface.name)) {
      // A pass gave its own global the name of a declaration that it had removed.
      if (usurper->hasLocalLinkage())
        usurper->setName(interface.name + ".new");
    }
  }
  delete pinned;
}

/// Keeps `function`, the data that it uses, and the functions that no other object could supply.
extern "C" void irlens_isolate_for_code(LLVMValueRef reference) {
  Function &function = *unwrap<Function>(reference);
  Module &module = *function.getParent();
  // A kernel's register counts include its callees'.
  if (!module.getTargetTriple().isGPU())
    for (Function &other : module)
      if (&other != &function && other.hasExternalLinkage() && !needsBody(other))
        makeDeclaration(other);
  if (function.hasAvailableExternallyLinkage())
    function.setLinkage(GlobalValue::ExternalLinkage);
  eraseAllBut(module, reach({&function}));
}

/// Keeps what can run when `function` does, so that a missing symbol elsewhere is no obstacle.
extern "C" void irlens_isolate_for_running(LLVMValueRef reference) {
  Function &function = *unwrap<Function>(reference);
  Module &module = *function.getParent();
  SmallVector<Constant *> roots{&function};
  for (StringRef name : {"llvm.global_ctors", "llvm.global_dtors"})
    if (GlobalVariable *list = module.getNamedGlobal(name))
      roots.push_back(list);
  eraseAllBut(module, reach(roots));
}

} // namespace irlens
