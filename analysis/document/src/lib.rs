//! A file of IR and what is known about it: its items, kept up to date through edits, and our
//! verifier's findings in them.

mod diagnostic;
pub mod diff;
pub mod edit;
mod excerpt;
pub mod listing;
pub mod lit;
pub mod metadata;
mod model;
pub mod names;
mod options;
mod rule;
pub mod text;
mod text_edit;
mod thresholds;
mod typos;
pub mod verifier;
pub mod wording;

pub use diagnostic::{Applicability, Diagnostic, Fix, Metric, Related};
pub use excerpt::{Elsewhere, Excerpt};
pub use model::{
    Checker, Context, Document, Evidence, FileRelease, Item, ItemId, Module, PlacedItem,
    ReleaseSource, Report, TrackedDiagnostic, Work, suppression,
};
pub use options::{Options, UserLlvm};
pub use rule::{Group, Rule, RuleSet, Severity, Tag};
pub use text::{Content, Encoding, Position, decode};
pub use text_edit::Edit;
pub use thresholds::Thresholds;
pub use verifier::{parse, parse_for};
