// Whether `llvm-as` accepts a text.
#include "convert.h"
#include "irlens-llvm/src/verify/ffi.rs.h"
#include "parse.h"

#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Verifier.h>

using namespace llvm;

namespace irlens {

constexpr size_t MAX_MESSAGE_LENGTH = 500;

/// `opt` and LTO merge debug types by their identifiers, which turns on one more check.
static bool verifiesWithMergedTypes(const Module &module, raw_ostream *errors) {
  module.getContext().enableDebugTypeODRUniquing();
  bool isBroken = verifyModule(module, errors);
  module.getContext().disableDebugTypeODRUniquing();
  return !isBroken;
}

static bool hasCompileUnit(const Module &module) {
  const NamedMDNode *units = module.getNamedMetadata("llvm.dbg.cu");
  return units && units->getNumOperands() > 0;
}

Verification verify_text(LLVMContext &context, Bytes bytes) {
  StringRef text = view(bytes);
  SMDiagnostic error;
  Module *module = parseText(text, context, error).release();
  Verification result{};
  if (!module) {
    result.message = toRust(error.getMessage().take_front(MAX_MESSAGE_LENGTH));
    const char *place = error.getLoc().getPointer();
    result.offset = place >= text.begin() && place <= text.end() ? place - text.begin() : -1;
    return result;
  }
  result.parses = true;
  bool isCurrent = hasCurrentDebugInfo(*module);
  if (isCurrent && verifiesWithMergedTypes(*module, nullptr)) {
    result.verifies = true;
    result.has_debug_info = hasCompileUnit(*module);
    return result;
  }
  result.has_unversioned_debug_info = !isCurrent && StripDebugInfo(*module);
  std::string errors;
  raw_string_ostream stream(errors);
  Acceptance acceptance = accept(*module, &stream);
  result.verifies = acceptance != Acceptance::Rejected;
  result.has_broken_debug_info = acceptance == Acceptance::BrokenDebugInfo;
  if (isCurrent && acceptance == Acceptance::Accepted)
    result.has_broken_debug_info = !verifiesWithMergedTypes(*module, &stream);
  result.message = toRust(StringRef(errors).take_front(MAX_MESSAGE_LENGTH));
  return result;
}

} // namespace irlens
