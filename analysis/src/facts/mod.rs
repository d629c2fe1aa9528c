//! What LLVM knows about values and loops.
