// Narrows a module to one function and what it needs.
//
// Slices do that on the text, and drop debug info and other bodies so that LLVM reads little. Here
// the result is code for the user, so those must stay, and only LLVM knows every use once it has
// upgraded the module.
#include "tools.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace irlens {
namespace {

using Constants = SmallPtrSet<Constant *, 32>;

/// All that `roots` refer to, directly or not.
Constants reachable(SmallVector<Constant *> roots) {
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

std::unique_ptr<SavedGlobals> expose_globals(Function &function) {
  Module &module = *function.getParent();
  // A constructor that is evaluated here would still run in the file.
  if (GlobalVariable *constructors = module.getNamedGlobal("llvm.global_ctors"))
    constructors->eraseFromParent();
  Constants reached = reachable({&function});
  for (Function &other : module)
    if (!other.isDeclaration() && !reached.contains(&other) && !needsBody(other))
      makeDeclaration(other);

  auto saved = std::make_unique<SavedGlobals>();
  for (GlobalValue &global : module.global_values()) {
    saved->entries.push_back(
        {&global, global.getName().str(), global.getLinkage(), global.getUnnamedAddr()});
    if (global.hasLinkOnceLinkage())
      global.setLinkage(GlobalValue::getWeakLinkage(global.hasLinkOnceODRLinkage()));
    else if (global.hasLocalLinkage() ||
             (&global == &function && global.hasAvailableExternallyLinkage()))
      global.setLinkage(GlobalValue::ExternalLinkage);
  }
  return saved;
}

void restore_globals(Module &module, const SavedGlobals &saved) {
  for (const SavedGlobals::Entry &entry : saved.entries) {
    if (auto *global = cast_or_null<GlobalValue>(static_cast<Value *>(entry.global))) {
      if (!global->isDeclaration())
        global->setLinkage(entry.linkage);
      global->setUnnamedAddr(entry.address);
    } else if (GlobalValue *namesake = module.getNamedValue(entry.name)) {
      // A pass gave its own global the name of a declaration that it had removed.
      if (namesake->hasLocalLinkage())
        namesake->setName(entry.name + ".new");
    }
  }
}

void isolate_for_code(Function &function) {
  Module &module = *function.getParent();
  // A kernel's register counts include its callees'.
  if (!module.getTargetTriple().isGPU())
    for (Function &other : module)
      if (&other != &function && other.hasExternalLinkage() && !needsBody(other))
        makeDeclaration(other);
  if (function.hasAvailableExternallyLinkage())
    function.setLinkage(GlobalValue::ExternalLinkage);
  eraseAllBut(module, reachable({&function}));
}

void isolate_for_running(Function &function) {
  Module &module = *function.getParent();
  SmallVector<Constant *> roots{&function};
  for (StringRef name : {"llvm.global_ctors", "llvm.global_dtors"})
    if (GlobalVariable *list = module.getNamedGlobal(name))
      roots.push_back(list);
  eraseAllBut(module, reachable(roots));
}

} // namespace irlens
