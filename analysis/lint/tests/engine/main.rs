//! Our own engine, in process: the verifier, the lints, their fixes and incremental updates.

extern crate irlens_lint as lint;

mod comments;
mod fixes;
mod front_end;
mod fuzzed;
mod habits;
mod incremental;
mod lint_scale;
mod oracles;
mod parts;
mod planted_errors;
mod programs;
mod rule_examples;
mod safe_fixes;
mod scale;
#[path = "../support/mod.rs"]
mod support;
mod warnings;
