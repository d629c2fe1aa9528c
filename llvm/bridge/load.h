// The functions of `src/load.rs`.
#pragma once

#include "bridge.h"

namespace irlens {

struct Layout;

llvm::Module *load_module(llvm::LLVMContext &context, Bytes bytes, const Layout &layout,
                          rust::String &error);
void blank_assembly(llvm::Module &module);

} // namespace irlens
