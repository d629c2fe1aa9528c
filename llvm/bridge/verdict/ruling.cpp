// Whether `llvm-as` accepts a text.
#include "bridge.h"
#include "reading.h"

#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Verifier.h>

using namespace llvm;

namespace irlens {

/// Mirrored in `src/verdict/mod.rs`.
struct Ruling {
  bool parses = false;
  bool verifies = false;
  bool hasDebugInfo = false;
  bool brokenDebugInfo = false;
  /// The module has debug info, and not the version that LLVM reads.
  bool unversionedDebugInfo = false;
  /// Of the parser's error; negative if it gives none.
  int64_t offset = -1;
};

/// `opt` and LTO merge debug types by their identifiers, which turns on one more check.
static bool verifiesWithMergedTypes(const Module &module, raw_ostream *complaints) {
  module.getContext().enableDebugTypeODRUniquing();
  bool isBroken = verifyModule(module, complaints);
  module.getContext().disableDebugTypeODRUniquing();
  return !isBroken;
}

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
  ruling.parses = true;
  bool isCurrent = hasCurrentDebugInfo(*module);
  if (isCurrent && verifiesWithMergedTypes(*module, nullptr)) {
    ruling.verifies = true;
    const NamedMDNode *units = module->getNamedMetadata("llvm.dbg.cu");
    ruling.hasDebugInfo = units && units->getNumOperands() > 0;
    return ruling;
  }
  ruling.unversionedDebugInfo = !isCurrent && StripDebugInfo(*module);
  Acceptance acceptance = accept(*module, &complaints);
  ruling.verifies = acceptance != Acceptance::Rejected;
  ruling.brokenDebugInfo = acceptance == Acceptance::BrokenDebugInfo;
  if (isCurrent && acceptance == Acceptance::Accepted)
    ruling.brokenDebugInfo = !verifiesWithMergedTypes(*module, &complaints);
  return ruling;
}

} // namespace irlens
