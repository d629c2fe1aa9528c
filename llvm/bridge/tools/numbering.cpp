// Carries a file's own numbers through passes and the printer, which numbers everything afresh.
// `analysis/src/tools/apply/printed.rs` reads the result.
#include "bridge.h"
#include "reading.h"

#include <llvm/IR/AssemblyAnnotationWriter.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/ModuleSlotTracker.h>
#include <llvm/Support/FormattedStream.h>
#include <llvm/Support/JSON.h>

using namespace llvm;

namespace irlens {

struct Numbering {
  /// The file's numbered nodes, then the other nodes that the module had when it was read.
  std::vector<TrackingMDNodeRef> nodes;
  std::vector<unsigned> numbers;
};

/// Follows each lifetime marker with the size that it took up to LLVM 21, where -1 is any size.
struct LifetimeSizes final : AssemblyAnnotationWriter {
  explicit LifetimeSizes(StringRef comment) : comment(comment) {}

  void printInfoComment(const Value &value, formatted_raw_ostream &stream) override {
    auto *marker = dyn_cast<LifetimeIntrinsic>(&value);
    if (!marker)
      return;
    auto *slot = dyn_cast<AllocaInst>(marker->getArgOperand(0));
    auto size = slot ? slot->getAllocationSize(slot->getDataLayout()) : std::nullopt;
    stream << comment << (size && size->isFixed() ? int64_t(size->getFixedValue()) : -1);
  }

  StringRef comment;
};

static void nameNumbered(SlotMapping &slots, Module &module, StringRef prefix) {
  // Numbers may have gaps, and `NumberedValues` cannot be walked.
  size_t left = count_if(module.global_values(), [](GlobalValue &g) { return !g.hasName(); });
  for (unsigned number = 0; left > 0 && number < slots.GlobalValues.getNext(); ++number)
    if (GlobalValue *global = slots.GlobalValues.get(number)) {
      global->setName(prefix + Twine(number));
      --left;
    }
  for (auto [number, type] : slots.Types)
    if (auto *structure = dyn_cast<StructType>(type); structure && !structure->isLiteral())
      structure->setName((prefix + Twine(number)).str());
}

static Numbering *number(SlotMapping &slots, Module &module) {
  auto *numbering = new Numbering;
  SmallPtrSet<const MDNode *, 32> seen;
  // The printer writes an expression in place, even one that the file has numbered.
  for (auto &[number, node] : slots.MetadataNodes)
    if (node && !isa<DIExpression>(node) && seen.insert(node).second) {
      numbering->nodes.push_back(node);
      numbering->numbers.push_back(number);
    }
  ModuleSlotTracker tracker(&module);
  // Printing through a tracker is what makes it number the module's nodes.
  MDNode::get(module.getContext(), {})->printAsOperand(nulls(), tracker);
  ModuleSlotTracker::MachineMDNodeListType all;
  tracker.collectMDNodes(all, 0, UINT_MAX);
  sort(all);
  for (auto [_, node] : all)
    if (seen.insert(node).second)
      numbering->nodes.emplace_back(const_cast<MDNode *>(node));
  return numbering;
}

/// As `irlens_load`, for text. `@7` and the type `%7` are named `PREFIX7`.
extern "C" LLVMModuleRef irlens_load_numbered(LLVMContextRef context, Bytes text, Bytes layout,
                                              bool layoutOverridesModule, Bytes prefix,
                                              Numbering **numbering, Sink sink) {
  SinkStream complaints(sink);
  SMDiagnostic error;
  SlotMapping slots;
  auto module = parseText(text.text(), *unwrap(context), error,
                          {layout.text(), layoutOverridesModule}, &slots);
  if (!module) {
    complaints << "line " << error.getLineNo() << ": " << error.getMessage();
    return nullptr;
  }
  if (accept(*module, &complaints) == Acceptance::Rejected)
    return nullptr;
  nameNumbered(slots, *module, prefix.text());
  *numbering = number(slots, *module);
  return wrap(module.release());
}

/// Prints the module with one more named node, `table`, which lists the numbering's nodes.
extern "C" void irlens_print_numbered(LLVMModuleRef reference, Numbering *numbering, Bytes table,
                                      Bytes sizeComment, bool debugIntrinsics, Sink sink) {
  Module &module = *unwrap(reference);
  NamedMDNode *list = module.getOrInsertNamedMetadata(table.text());
  for (TrackingMDNodeRef &node : numbering->nodes)
    list->addOperand(node);
  if (debugIntrinsics)
    module.convertFromNewDbgValues();
  LifetimeSizes sizes(sizeComment.text());
  SinkStream stream(sink);
  module.print(stream, &sizes);
  if (debugIntrinsics)
    module.convertToNewDbgValues();
  list->eraseFromParent();
}

/// Writes the file's numbers for the first nodes of the table, and deletes the numbering.
extern "C" void irlens_finish_numbering(Numbering *numbering, Sink sink) {
  SinkStream(sink) << json::Value(json::Array(numbering->numbers));
  delete numbering;
}

} // namespace irlens
