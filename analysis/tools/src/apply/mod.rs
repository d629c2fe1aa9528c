//! Carries what passes did into the user's text.
//!
//! LLVM prints the module before and after. Only where the two differ is the file edited, so
//! neither its comments nor its spelling give way to the printer's.

mod additions;
mod entries;
mod intrinsics;
mod renumbering;
mod splice;
mod statements;

pub(crate) use splice::changes;
