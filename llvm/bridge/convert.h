// Between LLVM's strings and Rust's.
#pragma once

#include "bridge.h"

#include <llvm/ADT/StringRef.h>

namespace irlens {

inline llvm::StringRef view(Bytes bytes) {
  return {reinterpret_cast<const char *>(bytes.data()), bytes.size()};
}

inline llvm::StringRef view(rust::Str text) { return {text.data(), text.size()}; }

/// A copy of `text` in which each byte that is not UTF-8 is replaced.
inline rust::String toRust(llvm::StringRef text) {
  return rust::String::lossy(text.data(), text.size());
}

} // namespace irlens
