// Whether `llvm-as` accepts a text.
#include "convert.h"
#include "irlens-llvm/src/verify/ffi.rs.h"
#include "parse.h"

#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Verifier.h>

using namespace llvm;

namespace irlens {

constexpr size_t MAX_MESSAGE_LENGTH = 500;

/// `opt` and LTO merge debug types by their identifiers, which turns one more check on. It also
/// turns off the check that every compile unit is listed.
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

/// Whether `text` could have a compile unit that is not listed. LLVM keeps no list of them all, and
/// a second run of its verifier is too slow for every file.
static bool mayHaveUnlistedUnit(const Module &module, StringRef text) {
  SmallPtrSet<const MDNode *, 4> listed;
  if (const NamedMDNode *units = module.getNamedMetadata("llvm.dbg.cu"))
    listed.insert_range(units->operands());
  return text.count("DICompileUnit") > listed.size();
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
  if (isCurrent && !mayHaveUnlistedUnit(*module, text) &&
      verifiesWithMergedTypes(*module, nullptr)) {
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
  result.has_debug_info = hasCompileUnit(*module);
  result.message = toRust(StringRef(errors).take_front(MAX_MESSAGE_LENGTH));
  return result;
}

} // namespace irlens
