// Turns the line tags in a module's text into debug locations, which passes and back ends keep.
#include "bridge.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/DIBuilder.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace irlens {

static void locateInstructions(Function &function, unsigned tag) {
  unsigned line = 0;
  for (Instruction &instruction : instructions(function)) {
    // What auto-upgrade has replaced has no tag, and most often stood on the next line.
    MDNode *node = instruction.getMetadata(tag);
    auto *number = node && node->getNumOperands() == 1
                       ? mdconst::dyn_extract_or_null<ConstantInt>(node->getOperand(0))
                       : nullptr;
    if (number)
      line = number->getLimitedValue();
    instruction.setMetadata(tag, nullptr);
    instruction.setDebugLoc(DILocation::get(
        function.getContext(), number || !line ? line : line + 1, 0, function.getSubprogram()));
  }
}

/// Otherwise a remark about a loop stands on the branch that enters it.
static void locateLoops(Function &function) {
  DominatorTree dominators(function);
  LoopInfo loops(dominators);
  for (Loop *loop : loops.getLoopsInPreorder()) {
    SmallVector<Metadata *> operands{nullptr, loop->getHeader()->front().getDebugLoc().get()};
    if (MDNode *old = loop->getLoopID())
      append_range(operands, drop_begin(old->operands()));
    MDNode *id = MDNode::getDistinct(function.getContext(), operands);
    id->replaceOperandWith(0, id);
    loop->setLoopID(id);
  }
}

/// Replaces the module's debug info. The new unit emits nothing, so the code stays as it was.
extern "C" void irlens_locate(LLVMModuleRef reference, Bytes tag, bool loops) {
  Module &module = *unwrap(reference);
  StripDebugInfo(module);
  if (!module.getModuleFlag("Debug Info Version"))
    module.addModuleFlag(Module::Warning, "Debug Info Version", DEBUG_METADATA_VERSION);
  DIBuilder builder(module);
  DIFile *file = builder.createFile("input", "");
  builder.createCompileUnit(DISourceLanguageName(dwarf::DW_LANG_C), file, "", true, "", 0, "",
                            DICompileUnit::NoDebug);
  DISubroutineType *type = builder.createSubroutineType(builder.getOrCreateTypeArray({}));
  for (Function &function : module) {
    if (function.isDeclaration())
      continue;
    function.setSubprogram(builder.createFunction(file, function.getName(), "", file, 0, type, 0,
                                                  DINode::FlagZero,
                                                  DISubprogram::SPFlagDefinition));
    locateInstructions(function, module.getContext().getMDKindID(tag.text()));
    if (loops)
      locateLoops(function);
  }
  builder.finalize();
}

} // namespace irlens
