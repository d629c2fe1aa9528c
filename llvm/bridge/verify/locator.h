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
struct Location {
  std::string name;
  std::optional<Span> span;
};

/// The span of each `Instruction` and `DbgRecord`.
using Spans = llvm::DenseMap<const void *, Span>;

Spans findSpans(const llvm::Module &module, llvm::StringRef text,
                const llvm::AsmParserContext &locations);

/// Recognizes what the verifier prints. Its numbers are not the user's, and change with the module.
class Locator {
public:
  Locator(const llvm::Module &module, llvm::StringRef text, const llvm::SlotMapping &slots,
          const Spans &spans);

  Location of(const llvm::Instruction &instruction) const;
  Location of(const llvm::GlobalValue &global) const;

  /// The global, comdat, node or debug record that the verifier prints as `line`.
  const Location *printedAs(llvm::StringRef line);

  /// What a line of the module-wide checks speaks of, where those print no node or global.
  const Location *mentionedIn(llvm::StringRef line);

private:
  void addGlobals();
  void addNodes();
  void addRecordsLike(llvm::StringRef line);
  void addGlobalMentions();
  void addListMentions();
  void addFieldMentions();
  void addKeywords(std::initializer_list<llvm::StringRef> words, const Location &location);
  void addConstants(const llvm::Constant &root, const Location &location);
  void adopt(const llvm::Metadata *root, const Location &location);
  std::string operandText(const llvm::Value &value, bool withType);
  std::string operandText(const llvm::MDNode &node);

  const llvm::Module &module;
  const llvm::SlotMapping &slots;
  const Spans &spans;
  mutable llvm::ModuleSlotTracker tracker;
  llvm::DenseMap<const llvm::GlobalValue *, unsigned> globalNumbers;
  llvm::DenseMap<const llvm::MDNode *, Location> nodes;
  llvm::StringMap<Location> printed;
  llvm::StringMap<Location> operands;
  std::vector<std::pair<std::string, Location>> keywords;
  /// The records not yet printed, by the last word of their text.
  llvm::StringMap<std::vector<const llvm::DbgRecord *>> records;
  bool hasMentions = false;
};

} // namespace irlens
