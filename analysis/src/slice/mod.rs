//! One function as a module of its own, for LLVM to analyse.
