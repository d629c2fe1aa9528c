//! End-to-end tests: the real binaries, against the real LLVM.

mod cli;
mod editing;
mod engine;
mod facts;
mod hardening;
mod lints;
mod lsp;
mod performance;
mod tools;
mod upgrade;
mod verdict;
