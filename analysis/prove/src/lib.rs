//! Proves that one function, the target, does only what another, the source, may do.
//!
//! `encode` turns each into terms, `refinement` states what must hold between them, and `smt` has a
//! [`Solver`] decide that. `replay` runs each counterexample in the interpreter. `proof` leads
//! through these steps.

#![expect(clippy::mutable_key_type, reason = "a term is hashed by its id alone")]

mod encode;
mod merging;
mod proof;
mod refinement;
mod repair;
mod replay;
mod smt;
mod subject;
mod verdict;

use std::time::{Duration, Instant};

pub use smt::{Side, Solver, SolverError};
pub use subject::{Subject, counterpart};
pub use verdict::{Counterexample, Input, Line, Repair, Verdict};

/// Terms nest as deeply as the longest chain of instructions, and are walked by recursion.
const STACK_BYTES: usize = 256 << 20;

#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// How often a loop may go round.
    pub unroll: u32,
    pub time_limit: Duration,
}

impl Options {
    pub const DEFAULT: Self = Self { unroll: 16, time_limit: Duration::from_secs(10) };
}

/// Whether `target` refines `source`.
pub fn prove(
    source: Subject,
    target: Subject,
    options: Options,
    solver: &mut dyn Solver,
) -> Verdict {
    let work = move || {
        let session = &mut smt::Session { solver, deadline: Instant::now() + options.time_limit };
        let mut verdict = proof::decide([source, target], options, session);
        if let Verdict::Incorrect(counterexample) = &mut verdict {
            counterexample.repair =
                repair::find([source, target], counterexample, options, session);
        }
        verdict
    };
    std::thread::scope(|scope| {
        match std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work) {
            Ok(thread) => {
                thread.join().unwrap_or_else(|_| Verdict::Unknown("irlens has a bug".into()))
            }
            Err(error) => Verdict::Unknown(format!("a thread does not start: {error}")),
        }
    })
}
