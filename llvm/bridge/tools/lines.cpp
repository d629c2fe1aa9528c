// Turns the line tags in a module's text into debug locations, which passes and back ends keep.
#include "convert.h"
#include "irlens-llvm/src/tools/ffi.rs.h"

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

/// A loop's id with the properties of `old`, which may be null, and with its header's location.
static MDNode *locatedId(Loop &loop, MDNode *old) {
  SmallVector<Metadata *> operands{nullptr, loop.getHeader()->front().getDebugLoc().get()};
  if (old && old->getNumOperands() > 0)
    append_range(operands, drop_begin(old->operands()));
  MDNode *id = MDNode::getDistinct(loop.getHeader()->getContext(), operands);
  id->replaceOperandWith(0, id);
  return id;
}

/// The loop that `block` is a latch of, or else the innermost that holds it.
static Loop *loopOf(BasicBlock &block, LoopInfo &loops) {
  for (Loop *loop = loops.getLoopFor(&block); loop; loop = loop->getParentLoop())
    if (loop->isLoopLatch(&block))
      return loop;
  return loops.getLoopFor(&block);
}

static bool hasVectors(Loop &loop) {
  auto isVector = [](Value *value) { return value->getType()->isVectorTy(); };
  return any_of(loop.blocks(), [&](BasicBlock *block) {
    return any_of(*block, [&](Instruction &it) { return any_of(it.operands(), isVector); });
  });
}

/// An id stays on its branch even if that is no latch, since rotating the loop may make it one.
static void locateLoops(Function &function, rust::Vec<VectorizedLoop> &vectorized) {
  DominatorTree dominators(function);
  LoopInfo loops(dominators);
  DenseMap<MDNode *, MDNode *> located;
  SmallPtrSet<Loop *, 8> identified;
  for (BasicBlock &block : function) {
    MDNode *old = block.getTerminator()->getMetadata(LLVMContext::MD_loop);
    Loop *loop = old ? loopOf(block, loops) : nullptr;
    if (!loop)
      continue;
    MDNode *&id = located[old];
    if (!id)
      id = locatedId(*loop, old);
    block.getTerminator()->setMetadata(LLVMContext::MD_loop, id);
    if (identified.insert(loop).second && findOptionMDForLoopID(id, "llvm.loop.isvectorized"))
      vectorized.push_back(
          VectorizedLoop{cast<DILocation>(id->getOperand(1))->getLine(), hasVectors(*loop)});
  }
  for (Loop *loop : loops.getLoopsInPreorder()) {
    SmallVector<BasicBlock *> latches;
    loop->getLoopLatches(latches);
    auto hasId = [](BasicBlock *it) { return it->getTerminator()->hasMetadata("llvm.loop"); };
    if (!identified.contains(loop) && none_of(latches, hasId))
      loop->setLoopID(locatedId(*loop, nullptr));
  }
}

static void locateModule(Module &module, rust::Str tag, DICompileUnit::DebugEmissionKind kind) {
  StripDebugInfo(module);
  if (!module.getModuleFlag("Debug Info Version"))
    module.addModuleFlag(Module::Warning, "Debug Info Version", DEBUG_METADATA_VERSION);
  DIBuilder builder(module);
  DIFile *file = builder.createFile("input", "");
  builder.createCompileUnit(DISourceLanguageName(dwarf::DW_LANG_C), file, "", true, "", 0, "",
                            kind);
  DISubroutineType *type = builder.createSubroutineType(builder.getOrCreateTypeArray({}));
  for (Function &function : module) {
    if (function.isDeclaration())
      continue;
    function.setSubprogram(builder.createFunction(file, function.getName(), "", file, 0, type, 0,
                                                  DINode::FlagZero,
                                                  DISubprogram::SPFlagDefinition));
    locateInstructions(function, module.getContext().getMDKindID(view(tag)));
  }
  builder.finalize();
}

void locate_instructions(Module &module, rust::Str tag) {
  locateModule(module, tag, DICompileUnit::NoDebug);
}

void locate_for_running(Module &module, rust::Str tag) {
  locateModule(module, tag, DICompileUnit::LineTablesOnly);
  // The unwinder needs a table for every function on the stack of a crash.
  for (Function &function : module)
    if (!function.isDeclaration())
      function.setUWTableKind(UWTableKind::Async);
}

rust::Vec<VectorizedLoop> locate_loops(Module &module) {
  rust::Vec<VectorizedLoop> vectorized;
  for (Function &function : module)
    if (!function.isDeclaration())
      locateLoops(function, vectorized);
  return vectorized;
}

} // namespace irlens
