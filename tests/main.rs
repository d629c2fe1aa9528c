//! End-to-end tests: the real binaries, against the real LLVM.

#![expect(clippy::disallowed_methods, reason = "tests compare and scramble texts by token")]

mod cli;
mod editing;
#[path = "../analysis/lint/tests/support/engine.rs"]
mod engine;
mod facts;
mod hardening;
mod lints;
mod lit;
mod lsp;
mod performance;
mod programs;
mod proving;
mod releases;
mod repository;
mod running;
mod tools;
mod verdict;
