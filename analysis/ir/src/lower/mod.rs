//! Syntax trees to the lowered form. An item is lowered knowing only its module's [`Environment`].

mod attributes;
mod body;
mod entities;
mod environment;
mod hidden_uses;
mod operands;
mod operations;
mod references;
mod types;

pub use entities::entity;
pub use environment::Environment;
pub use hidden_uses::hidden_uses;
pub use references::{definition, references};

use crate::Body;

/// What a node's meaning depends on.
#[derive(Clone, Copy)]
struct Scope<'a> {
    environment: &'a Environment,
    /// With its names declared, though its instructions may not be there yet.
    body: Option<&'a Body>,
    /// The item dates from before LLVM 3.7, so a call that could be read either way is read the old way.
    is_old: bool,
}

impl<'a> Scope<'a> {
    fn new(environment: &'a Environment) -> Self {
        Self { environment, body: None, is_old: false }
    }
}

/// Collects into an allocation of just the right size. Most lists here are short and of unknown
/// length, and the spare room of a `Vec` would be a fifth of a document's memory.
fn exactly<T>(values: impl Iterator<Item = T>) -> Box<[T]> {
    values.collect::<smallvec::SmallVec<[T; 8]>>().into_boxed_slice()
}
