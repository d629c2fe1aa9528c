// The verifier's output, each line with the place that it speaks of.
//
// The verifier gives only text. So every instruction gets a numbered tag, which prints with it.
// Some failures print nothing at all. For those a tag can be a probe: an invalid expression, which
// the verifier reports as it leaves an instruction or a function's header, showing how far it is.
#include "convert.h"
#include "irlens-llvm/src/verify/ffi.rs.h"
#include "locator.h"
#include "parse.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Verifier.h>

using namespace llvm;

namespace irlens {
namespace {

constexpr StringLiteral TAG = "!irlens.tag !DIExpression(";
/// No DWARF operation.
constexpr uint64_t PROBE = 0x69726c656e73;
constexpr StringLiteral PROBE_TEXT = "!DIExpression(115940165774963, ";
constexpr StringLiteral PROBE_MESSAGE = "invalid expression";

constexpr size_t MAX_LINES = 10'000;
constexpr size_t MAX_LINE_LENGTH = 500;

/// Splits the verifier's output into lines.
class LineStream final : public raw_ostream {
public:
  explicit LineStream(function_ref<void(StringRef)> take) : raw_ostream(true), take(take) {}
  ~LineStream() override { endLine(); }

private:
  void write_impl(const char *data, size_t size) override {
    StringRef piece(data, size);
    // A type is printed after one space and with no line end, so the next message joins its line.
    if (inType && size > 8 && piece.drop_front().drop_back().contains(' ') && isAlpha(piece[0]) &&
        !piece.starts_with("vscale"))
      endLine();
    inType |= line.empty() && piece == " ";
    for (size_t end; (end = piece.find('\n')) != StringRef::npos; piece = piece.substr(end + 1)) {
      line += piece.take_front(end);
      endLine();
    }
    line += piece;
  }
  uint64_t current_pos() const override { return 0; }

  void endLine() {
    if (!line.empty())
      take(line);
    line.clear();
    inType = false;
  }

  function_ref<void(StringRef)> take;
  std::string line;
  bool inType = false;
};

class Transcript {
public:
  Transcript(Module &module, StringRef source, const SlotMapping &slots, const Spans &spans,
             bool probing)
      : module(module), source(source), slots(slots), spans(spans), probing(probing) {
    for (Function &function : module) {
      tag(function);
      for (Instruction &instruction : instructions(function))
        tag(instruction);
    }
  }

  rust::Vec<TranscriptLine> record() {
    auto take = [&](StringRef line) { read(line); };
    bool brokenDebugInfo;
    {
      // The stream hands over its last line as it ends.
      LineStream stream(take);
      verifyModule(module, &stream, &brokenDebugInfo);
    }
    return std::move(lines);
  }

private:
  template <typename Owner> void tag(Owner &owner) {
    uint64_t operation = probing ? PROBE : uint64_t(dwarf::DW_OP_constu);
    owner.setMetadata(TAG_KIND, DIExpression::get(module.getContext(), {operation, tagged.size()}));
    tagged.push_back(&owner);
  }

  /// The number that ends the expression with which `text` begins.
  std::optional<size_t> tagNumber(StringRef text) const {
    size_t number;
    if (text.split(')').first.rsplit(' ').second.getAsInteger(10, number) ||
        number >= tagged.size())
      return std::nullopt;
    return number;
  }

  void read(StringRef line) {
    bool wasHeld = std::exchange(held, line == PROBE_MESSAGE);
    if (auto number = line.starts_with(PROBE_TEXT) ? tagNumber(line) : std::nullopt) {
      next = *number + 1;
      return;
    }
    if (wasHeld)
      writeLine(PROBE_MESSAGE);
    if (!held)
      writeLine(line);
  }

  void writeLine(StringRef line) {
    if (lines.size() >= MAX_LINES)
      return;
    if (!locator)
      locator.emplace(module, source, slots, spans);
    TranscriptLine written{};
    written.text = toRust(line.take_front(MAX_LINE_LENGTH));
    if (auto number = tagNumber(line.rsplit(TAG).second))
      written.printed = shared(locationOf(*number));
    else if (const Location *location = locator->printedAs(line))
      written.printed = shared(*location);
    if (probing && next > 0)
      written.left = shared(locationOf(next - 1));
    if (probing && next < tagged.size())
      written.visiting = shared(locationOf(next));
    else if (const Location *location = locator->mentionedIn(line))
      written.mentioned = shared(*location);
    lines.push_back(std::move(written));
  }

  Location locationOf(size_t number) const {
    auto *function = dyn_cast<Function>(tagged[number]);
    return function ? locator->of(*function) : locator->of(*cast<Instruction>(tagged[number]));
  }

  static OptionalLocation shared(const Location &location) {
    OptionalLocation result{};
    result.is_present = true;
    result.name = toRust(location.name);
    if (location.span) {
      result.has_span = true;
      result.start = location.span->start;
      result.end = location.span->end;
    }
    return result;
  }

  Module &module;
  StringRef source;
  const SlotMapping &slots;
  const Spans &spans;
  /// The locator, which is made for the first line, as most transcripts have none.
  std::optional<Locator> locator;
  bool probing;
  std::vector<const Value *> tagged;
  /// The first function or instruction whose probe has not been reported.
  size_t next = 0;
  rust::Vec<TranscriptLine> lines;
  /// Whether the last line may have been a probe's.
  bool held = false;
};

} // namespace

Transcripts transcribe_verifier(LLVMContext &context, Bytes text) {
  SMDiagnostic error;
  SlotMapping slots;
  AsmParserContext locations;
  Module *module = parseText(view(text), context, error, {}, &slots, &locations).release();
  Transcripts transcripts;
  if (!module)
    return transcripts;
  Spans spans = findSpans(*module, view(text), locations);
  // Probes count as broken debug info, after which the verifier skips some checks of it.
  if (hasCurrentDebugInfo(*module)) {
    // `opt` and LTO merge types, which turns on one more check.
    context.enableDebugTypeODRUniquing();
    transcripts.written = Transcript(*module, view(text), slots, spans, /*probing=*/false).record();
    context.disableDebugTypeODRUniquing();
  }
  StripDebugInfo(*module);
  transcripts.stripped = Transcript(*module, view(text), slots, spans, /*probing=*/true).record();
  return transcripts;
}

} // namespace irlens
