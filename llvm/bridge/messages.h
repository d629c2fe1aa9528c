// The functions of `src/messages.rs`.
#pragma once

#include "bridge.h"

namespace irlens {

struct Message;

void start_collecting(llvm::LLVMContext &context, rust::Str passes);
rust::Vec<Message> stop_collecting(llvm::LLVMContext &context);

} // namespace irlens
