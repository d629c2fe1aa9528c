//! Control flow.

mod dominators;
mod graph;
mod loops;

pub use dominators::Dominators;
pub use graph::Graph;
pub use loops::{Loop, Loops};
