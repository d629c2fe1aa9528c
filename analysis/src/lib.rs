//! Everything that irlens knows about a document. No protocol, file or process appears here.

mod demangle;
mod diagnostic;
mod document;
mod edit;
pub mod editor;
pub mod facts;
pub mod fragment;
pub mod intrinsics;
pub mod ir;
pub mod layout;
mod lit;
mod lower;
mod metadata;
pub mod names;
mod options;
pub mod performance;
pub mod question;
mod respell;
pub mod rules;
pub mod slice;
pub mod spelling;
mod survey;
pub mod target;
mod text;
mod thresholds;
pub mod tools;
pub mod upgrade;
pub mod verdict;
pub mod wire;

pub use diagnostic::{Applicability, Diagnostic, Fix, Related, Severity};
pub(crate) use document::Report;
pub use document::{
    Context, Document, Item, ItemId, LlvmLints, Module, Pinned, Placed, SkippedRule, Work,
};
pub use edit::Edit;
pub(crate) use edit::deletion;
pub use options::Options;
pub use syntax::{NESTING_LIMIT, TextRange, TextSize, lines};
pub use text::{Encoding, Position, decode};
pub use thresholds::Thresholds;
