// The types that every part of the bridge shares. `src/bridge.rs` is the other half.
//
// Each `#[cxx::bridge]` in `src/` documents its functions and defines its structs. The header that
// it names declares those functions, which keep the `snake_case` of Rust.
#pragma once

#include "rust/cxx.h"

namespace llvm {
class Function;
class LLVMContext;
class Module;
class TargetMachine;
} // namespace llvm

namespace irlens {

using Bytes = rust::Slice<const uint8_t>;

} // namespace irlens
