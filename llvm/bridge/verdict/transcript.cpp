// The verifier's output, each line with the place that it speaks of.
//
// The verifier gives only text. So every instruction gets a numbered tag, which prints with it.
// Some failures print nothing at all. For those a tag can be a probe: an invalid expression, which
// the verifier reports as it leaves an instruction or a function's header, showing how far it is.
#include "bridge.h"
#include "origins.h"
#include "reading.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Support/JSON.h>

using namespace llvm;

namespace irlens {
namespace {

constexpr StringLiteral TAG = "!irlens.tag !DIExpression(";
/// No DWARF operation.
constexpr uint64_t PROBE = 0x69726c656e73;
constexpr StringLiteral PROBE_TEXT = "!DIExpression(115940165774963, ";
constexpr StringLiteral PROBE_MESSAGE = "invalid expression";

constexpr size_t MOST_LINES = 10'000;
constexpr size_t LONGEST_LINE = 500;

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
  Transcript(Module &module, const SlotMapping &slots, const Spans &spans, json::OStream &json,
             bool probing)
      : module(module), slots(slots), spans(spans), json(json), probing(probing) {
    for (Function &function : module) {
      tag(function);
      for (Instruction &instruction : instructions(function))
        tag(instruction);
    }
  }

  void write() {
    auto take = [&](StringRef line) { read(line); };
    LineStream stream(take);
    bool brokenDebugInfo;
    verifyModule(module, &stream, &brokenDebugInfo);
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
    if (++lines > MOST_LINES)
      return;
    if (!origins)
      origins.emplace(module, slots, spans);
    json.object([&] {
      json.attribute("text", line.take_front(LONGEST_LINE));
      if (auto number = tagNumber(line.rsplit(TAG).second))
        writeOrigin("printed", originOf(*number));
      else if (const Origin *origin = origins->printedAs(line))
        writeOrigin("printed", *origin);
      if (probing && next > 0)
        writeOrigin("left", originOf(next - 1));
      if (probing && next < tagged.size())
        writeOrigin("visiting", originOf(next));
      else if (const Origin *origin = origins->mentionedIn(line))
        writeOrigin("mentioned", *origin);
    });
  }

  Origin originOf(size_t number) const {
    auto *function = dyn_cast<Function>(tagged[number]);
    return function ? origins->of(*function) : origins->of(*cast<Instruction>(tagged[number]));
  }

  void writeOrigin(StringRef key, const Origin &origin) {
    json.attributeObject(key, [&] {
      if (!origin.name.empty())
        json.attribute("name", origin.name);
      if (origin.span)
        json.attribute("span", json::Array{origin.span->start, origin.span->end});
    });
  }

  Module &module;
  const SlotMapping &slots;
  const Spans &spans;
  /// Made for the first line, as most transcripts have none.
  std::optional<Origins> origins;
  json::OStream &json;
  bool probing;
  std::vector<const Value *> tagged;
  /// The first function or instruction whose probe has not been reported.
  size_t next = 0;
  size_t lines = 0;
  /// Whether the last line may have been a probe's.
  bool held = false;
};

} // namespace

/// Writes the verifier's lines for the module as written, if LLVM checks its debug info, and for
/// the module with its debug info stripped. A NUL follows `text`. The context frees the module.
extern "C" void irlens_transcribe(LLVMContextRef context, Bytes text, Sink sink) {
  SMDiagnostic error;
  SlotMapping slots;
  AsmParserContext locations;
  Module *module =
      parseText(text.text(), *unwrap(context), error, {}, &slots, &locations).release();
  SinkStream stream(sink);
  json::OStream json(stream);
  json.object([&] {
    if (!module)
      return;
    Spans spans = findSpans(*module, text.text(), locations);
    // Probes count as broken debug info, after which the verifier skips some checks of it.
    if (hasCurrentDebugInfo(*module)) {
      // As in `opt` and LTO, for the one check that only they make.
      module->getContext().enableDebugTypeODRUniquing();
      json.attributeArray("written",
                          [&] { Transcript(*module, slots, spans, json, false).write(); });
      module->getContext().disableDebugTypeODRUniquing();
    }
    StripDebugInfo(*module);
    json.attributeArray("stripped", [&] { Transcript(*module, slots, spans, json, true).write(); });
  });
}

} // namespace irlens
