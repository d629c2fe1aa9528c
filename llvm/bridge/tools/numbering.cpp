// `analysis/tools/src/apply/renumbering.rs` reads what `Numbering` prints.
#include "convert.h"
#include "parse.h"
#include "tools.h"

#include <llvm/IR/AssemblyAnnotationWriter.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/ModuleSlotTracker.h>
#include <llvm/Support/FormattedStream.h>

using namespace llvm;

namespace irlens {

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

static void nameNumbered(StringRef text, SlotMapping &slots, Module &module, StringRef prefix) {
  auto numbers = globalNumbers(text, slots);
  for (GlobalValue &global : module.global_values())
    if (auto found = numbers.find(&global); found != numbers.end())
      global.setName(prefix + Twine(found->second));
  for (auto [number, type] : slots.Types)
    if (auto *structure = dyn_cast<StructType>(type); structure && !structure->isLiteral())
      structure->setName((prefix + Twine(number)).str());
}

void Numbering::collectNodes(SlotMapping &slots, Module &module) {
  SmallPtrSet<const MDNode *, 32> seen;
  // The printer writes an expression in place, even one that the file has numbered.
  for (auto &[number, node] : slots.MetadataNodes)
    if (node && !isa<DIExpression>(node) && seen.insert(node).second) {
      nodes.push_back(node);
      fileNumbers.push_back(number);
    }
  ModuleSlotTracker tracker(&module);
  // Printing through a tracker is what makes it number the module's nodes.
  MDNode::get(module.getContext(), {})->printAsOperand(nulls(), tracker);
  ModuleSlotTracker::MachineMDNodeListType all;
  tracker.collectMDNodes(all, 0, UINT_MAX);
  sort(all);
  for (auto [_, node] : all)
    if (seen.insert(node).second)
      nodes.emplace_back(const_cast<MDNode *>(node));
}

std::unique_ptr<Numbering> new_numbering() { return std::make_unique<Numbering>(); }

Module *Numbering::load(LLVMContext &context, Bytes text, const Layout &layout, rust::Str prefix,
                        rust::String &error) {
  SMDiagnostic diagnostic;
  SlotMapping slots;
  auto parsed = parseText(view(text), context, diagnostic, layout, &slots);
  if (!parsed) {
    error = describe(diagnostic);
    return nullptr;
  }
  Module *module = releaseIfValid(std::move(parsed), error);
  if (module) {
    nameNumbered(view(text), slots, *module, view(prefix));
    collectNodes(slots, *module);
  }
  return module;
}

rust::String Numbering::print(Module &module, rust::Str table, rust::Str sizeComment,
                              bool debugIntrinsics) const {
  NamedMDNode *list = module.getOrInsertNamedMetadata(view(table));
  for (const TrackingMDNodeRef &node : nodes)
    list->addOperand(node);
  if (debugIntrinsics)
    module.convertFromNewDbgValues();
  LifetimeSizes sizes(view(sizeComment));
  std::string text;
  raw_string_ostream stream(text);
  module.print(stream, &sizes);
  if (debugIntrinsics)
    module.convertToNewDbgValues();
  list->eraseFromParent();
  return toRust(text);
}

} // namespace irlens
