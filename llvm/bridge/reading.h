// Parsing and verifying with the outcome of `llvm-as`, but without its aborts.
#pragma once

#include <llvm/AsmParser/AsmParserContext.h>
#include <llvm/AsmParser/SlotMapping.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/SourceMgr.h>

namespace irlens {

/// A data layout to parse with. It decides the alignments that the text leaves out.
struct Layout {
  llvm::StringRef text;
  bool overridesModule = false;
};

/// Null when `text`, which a NUL must follow, does not parse. Debug info is left as written.
std::unique_ptr<llvm::Module> parseText(llvm::StringRef text, llvm::LLVMContext &context,
                                        llvm::SMDiagnostic &error, Layout layout = {},
                                        llvm::SlotMapping *slots = nullptr,
                                        llvm::AsmParserContext *locations = nullptr);

/// Whether LLVM verifies the module's debug info. Any other version it drops unseen.
bool hasCurrentDebugInfo(const llvm::Module &module);

enum class Acceptance { Accepted, BrokenDebugInfo, Rejected };

/// Verifies the module. Debug info that is broken or of another version is stripped.
Acceptance accept(llvm::Module &module, llvm::raw_ostream *complaints);

} // namespace irlens
