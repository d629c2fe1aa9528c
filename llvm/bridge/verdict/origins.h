// Where the parts of a parsed module came from.
#pragma once

#include <llvm/AsmParser/AsmParserContext.h>
#include <llvm/AsmParser/SlotMapping.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/ModuleSlotTracker.h>

namespace irlens {

/// The kind of metadata that numbers functions and instructions for the verifier's prints.
constexpr llvm::StringLiteral TAG_KIND = "irlens.tag";

struct Span {
  unsigned start = 0;
  unsigned end = 0;
};

/// A place in the user's text: the definition of `name` if the text has one, or else `span`.
struct Origin {
  std::string name;
  std::optional<Span> span;
};

/// By `Instruction` and by `DbgRecord`.
using Spans = llvm::DenseMap<const void *, Span>;

Spans findSpans(const llvm::Module &module, llvm::StringRef text,
                const llvm::AsmParserContext &locations);

/// Recognizes what the verifier prints. Its numbers are not the user's, and change with the module.
class Origins {
public:
  Origins(const llvm::Module &module, const llvm::SlotMapping &slots, const Spans &spans);

  Origin of(const llvm::Instruction &instruction) const;
  Origin of(const llvm::GlobalValue &global) const;

  /// The global, comdat, node or debug record that the verifier prints as `line`.
  const Origin *printedAs(llvm::StringRef line);

  /// What a line of the module-wide checks speaks of, where those print no node or global.
  const Origin *mentionedIn(llvm::StringRef line);

private:
  void addGlobals();
  void addNodes();
  void addRecordsLike(llvm::StringRef line);
  void addGlobalMentions();
  void addListMentions();
  void addFieldMentions();
  void addKeywords(std::initializer_list<llvm::StringRef> words, const Origin &origin);
  void addConstants(const llvm::Constant &root, const Origin &origin);
  void adopt(const llvm::Metadata *root, const Origin &origin);
  std::string operandText(const llvm::Value &value, bool withType);
  std::string operandText(const llvm::MDNode &node);

  const llvm::Module &module;
  const llvm::SlotMapping &slots;
  const Spans &spans;
  mutable llvm::ModuleSlotTracker tracker;
  llvm::DenseMap<const llvm::GlobalValue *, unsigned> globalNumbers;
  llvm::DenseMap<const llvm::MDNode *, Origin> nodes;
  llvm::StringMap<Origin> printed;
  llvm::StringMap<Origin> operands;
  std::vector<std::pair<std::string, Origin>> keywords;
  /// Those not yet printed, by the last word of their text.
  llvm::StringMap<std::vector<const llvm::DbgRecord *>> records;
  bool hasMentions = false;
};

} // namespace irlens
