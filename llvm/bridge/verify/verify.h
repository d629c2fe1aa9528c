// The functions of `src/verify/ffi.rs`.
#pragma once

#include "bridge.h"

namespace irlens {

struct Transcripts;
struct Verification;

Verification verify_text(llvm::LLVMContext &context, Bytes text);
Transcripts transcribe_verifier(llvm::LLVMContext &context, Bytes text);

} // namespace irlens
