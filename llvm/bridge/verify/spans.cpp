// The text of each instruction and debug record.
//
// The parser records where it read each instruction, by address. But it then replaces calls of
// old intrinsics, and a new instruction may get the address of a deleted one. So only the places
// of other instructions are trusted, and whatever lies between two of those is paired with the
// intrinsics and records that the text names there.
#include "locator.h"

#include <llvm/AsmParser/LLLexer.h>
#include <llvm/IR/DebugProgramInstruction.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Intrinsics.h>
#include <llvm/Support/SourceMgr.h>

#include <deque>

using namespace llvm;

namespace irlens {
namespace {

/// The family of debug records, and of the intrinsics that become one.
constexpr Intrinsic::ID RECORD = Intrinsic::dbg_value;

struct Unplaced {
  const void *object;
  Intrinsic::ID family;
  std::optional<Span> recorded;
};

class SpanFinder {
public:
  SpanFinder(StringRef text, LLVMContext &context, const AsmParserContext &locations)
      : text(text), context(context), locations(locations) {
    lineStarts.push_back(0);
    for (size_t end = text.find('\n'); end != StringRef::npos; end = text.find('\n', end + 1))
      lineStarts.push_back(end + 1);
    sources.AddNewSourceBuffer(MemoryBuffer::getMemBuffer(text), SMLoc());
  }

  void add(const Function &function) {
    // A definition is never replaced, and each of its blocks begins after its header.
    std::optional<Span> entry = span(locations.getBlockLocation(&function.getEntryBlock()));
    std::optional<Span> whole = span(locations.getFunctionLocation(&function));
    if (!entry || !whole)
      return;
    unsigned previous = entry->start;
    for (const Instruction &instruction : instructions(function)) {
      for (const DbgRecord &record : instruction.getDbgRecordRange())
        unplaced.push_back({&record, RECORD, std::nullopt});
      std::optional<Span> recorded = span(locations.getInstructionLocation(&instruction));
      if (recorded && !callsIntrinsic(*recorded)) {
        pairUnplaced({previous, recorded->start});
        spans[&instruction] = *recorded;
        previous = recorded->end;
      } else {
        auto *call = dyn_cast<CallBase>(&instruction);
        unplaced.push_back({&instruction, call ? call->getIntrinsicID() : 0, recorded});
      }
    }
    pairUnplaced({previous, whole->end});
  }

  Spans spans;

private:
  std::optional<Span> span(std::optional<FileLocRange> range) const {
    auto offset = [&](FileLoc place) {
      return std::min<unsigned>(lineStarts[place.Line] + place.Col, text.size());
    };
    if (!range || range->Start.Line >= lineStarts.size() || range->End.Line >= lineStarts.size())
      return std::nullopt;
    return Span{offset(range->Start), offset(range->End)};
  }

  /// The called intrinsics and the debug records that `range` names, by family.
  std::map<Intrinsic::ID, std::deque<Span>> mentions(Span range) {
    std::map<Intrinsic::ID, std::deque<Span>> found;
    SMDiagnostic error;
    LLLexer lexer(text.substr(range.start), sources, error, context);
    while (lexer.Lex() != lltok::Eof && lexer.getKind() != lltok::Error) {
      unsigned start = lexer.getLoc().getPointer() - text.data();
      if (start >= range.end)
        break;
      StringRef name = lexer.getStrVal();
      Span token{start, unsigned(std::min(text.find_first_of("(,\r\n ", start), text.size()))};
      if (lexer.getKind() == lltok::hash)
        found[RECORD].push_back(token);
      else if (lexer.getKind() == lltok::GlobalVar && name.starts_with("llvm.") &&
               text.substr(token.end).ltrim().starts_with("("))
        found[name.starts_with("llvm.dbg.") ? RECORD : Intrinsic::lookupIntrinsicID(name)]
            .push_back(token);
    }
    return found;
  }

  bool callsIntrinsic(Span range) {
    return text.slice(range.start, range.end).contains("llvm.") && !mentions(range).empty();
  }

  void pairUnplaced(Span gap) {
    if (unplaced.empty())
      return;
    auto candidates = mentions(gap);
    Span place = gap;
    for (const Unplaced &entry : unplaced) {
      // An intrinsic that has changed its name was of no family.
      auto &own = candidates[entry.family];
      auto &queue = own.empty() ? candidates[0] : own;
      if (!queue.empty()) {
        place = queue.front();
        queue.pop_front();
      }
      bool confirmed = entry.recorded && entry.recorded->start <= place.start &&
                       place.end <= entry.recorded->end;
      spans[entry.object] = confirmed ? *entry.recorded : place;
    }
    unplaced.clear();
  }

  StringRef text;
  LLVMContext &context;
  const AsmParserContext &locations;
  SourceMgr sources;
  std::vector<unsigned> lineStarts;
  std::vector<Unplaced> unplaced;
};

} // namespace

Spans findSpans(const Module &module, StringRef text, const AsmParserContext &locations) {
  SpanFinder finder(text, module.getContext(), locations);
  for (const Function &function : module)
    if (!function.empty())
      finder.add(function);
  return std::move(finder.spans);
}

} // namespace irlens
