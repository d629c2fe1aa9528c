//! Lays text out as LLVM prints it.
