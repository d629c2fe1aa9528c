// Whether `llvm-as` accepts a text.
#include "bridge.h"
#include "reading.h"

using namespace llvm;

namespace irlens {

/// Mirrored in `src/verdict/mod.rs`.
struct Ruling {
  bool parses = false;
  bool verifies = false;
  bool brokenDebugInfo = false;
  /// Of the parser's error; negative if it gives none.
  int64_t offset = -1;
};

/// A NUL follows `text`. The module is left to the context, which frees it.
extern "C" Ruling irlens_rule(LLVMContextRef context, Bytes text, Sink sink) {
  SinkStream complaints(sink);
  SMDiagnostic error;
  Module *module = parseText(text.text(), *unwrap(context), error).release();
  Ruling ruling;
  if (!module) {
    complaints << error.getMessage();
    const char *place = error.getLoc().getPointer();
    if (place >= text.data && place <= text.data + text.size)
      ruling.offset = place - text.data;
    return ruling;
  }
  Acceptance acceptance = accept(*module, &complaints);
  ruling.parses = true;
  ruling.verifies = acceptance != Acceptance::Rejected;
  ruling.brokenDebugInfo = acceptance == Acceptance::BrokenDebugInfo;
  return ruling;
}

} // namespace irlens
