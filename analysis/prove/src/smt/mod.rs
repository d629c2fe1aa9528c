//! Formulas over bits and floats, and the way to a solver. Nothing here knows instructions.

mod invert;
mod operators;
mod print;
mod search;
mod simplify;
mod solver;
mod term;

pub(crate) use search::{Claim, Outcome, Search};
pub(crate) use solver::{Answer, Model, Session};
pub use solver::{Solver, SolverError};
pub use term::Side;
pub(crate) use term::{ChoiceKind, Choices, Op, Sort, Term, Terms};
