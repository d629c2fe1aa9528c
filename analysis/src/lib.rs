//! Everything that irlens knows about a document. No protocol, file or process appears here.

mod architecture;
mod deletion;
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
mod options;
pub mod performance;
pub mod question;
pub mod rules;
pub mod slice;
pub mod spelling;
mod survey;
pub mod target;
mod text;
pub mod tools;
pub mod upgrade;
pub mod verdict;

pub use diagnostic::{Applicability, Diagnostic, Fix, Related, Severity};
pub(crate) use document::Report;
pub use document::{Context, Document, Item, ItemId, Module, Pinned, Placed, Work};
pub use edit::Edit;
pub use options::Options;
pub use syntax::{TextRange, TextSize};
pub use text::{Encoding, Position, decode};
