//! Runs tests with the real `lit`, and updates their checks with LLVM's own scripts.

mod outcome;
mod run;
mod suite;
mod toolchain;
mod update;

pub(crate) use outcome::{Outcome, Verdict};
pub(crate) use run::{TIME_LIMIT, run};
pub(crate) use suite::TestFile;
pub(crate) use toolchain::Toolchain;
pub(crate) use update::Update;
