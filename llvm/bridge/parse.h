// Parsing and verifying with the outcome of `llvm-as`, but without its aborts.
#pragma once

#include "irlens-llvm/src/load.rs.h"

#include <llvm/AsmParser/AsmParserContext.h>
#include <llvm/AsmParser/SlotMapping.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/SourceMgr.h>

namespace irlens {

/// The module, or null if `text` does not parse. A NUL must follow `text`. Debug info is left as
/// written.
std::unique_ptr<llvm::Module> parseText(llvm::StringRef text, llvm::LLVMContext &context,
                                        llvm::SMDiagnostic &error, const Layout &layout = {},
                                        llvm::SlotMapping *slots = nullptr,
                                        llvm::AsmParserContext *locations = nullptr);

/// The number of each global without a name, in the module that was parsed from `text`.
llvm::DenseMap<const llvm::GlobalValue *, unsigned> globalNumbers(llvm::StringRef text,
                                                                  const llvm::SlotMapping &slots);

/// The parser's error, with its line.
rust::String describe(const llvm::SMDiagnostic &error);

/// Whether LLVM verifies the module's debug info. Any other version it drops unseen.
bool hasCurrentDebugInfo(const llvm::Module &module);

enum class Acceptance { Accepted, BrokenDebugInfo, Rejected };

/// Verifies the module. Debug info that is broken or of another version is stripped.
Acceptance accept(llvm::Module &module, llvm::raw_ostream *errors);

/// Releases the module if it verifies. Otherwise sets `error` to the start of the verifier's
/// output.
llvm::Module *releaseIfValid(std::unique_ptr<llvm::Module> module, rust::String &error);

} // namespace irlens
