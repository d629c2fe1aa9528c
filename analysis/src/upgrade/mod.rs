//! Brings old IR up to LLVM 22.
