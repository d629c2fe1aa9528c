//! The pool of processes in which LLVM runs.
