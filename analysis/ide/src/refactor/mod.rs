//! Changes to a whole function, each cheap to offer and worked out only when chosen.

mod declare;
pub mod extract;
mod numbers;
mod phi;
mod removal;

use document::edit::keep_comments;
use document::{Context, Edit};
use ir::Body;
pub(crate) use numbers::unnamed;
use syntax::TextSize;

pub struct Refactoring {
    pub title: &'static str,
    /// Whether the refactoring fixes an error.
    pub is_fix: bool,
    applies: fn(&Context, &Body, TextSize) -> bool,
    edits: fn(&Context, &Body, TextSize) -> Vec<Edit>,
}

const ALL: &[Refactoring] = &[
    declare::CALLEE,
    phi::COMPLETE,
    numbers::RENUMBER,
    numbers::NAME_ALL,
    removal::DEAD_CODE,
    removal::UNREACHABLE_BLOCKS,
];

/// The refactorings that would change the function at `offset`.
pub fn available(context: &Context, offset: TextSize) -> Vec<&'static Refactoring> {
    let (item, offset) = (context.item, offset - context.item.start);
    let body = item.body().filter(|_| item.entity_range.contains_inclusive(offset));
    let applies = |refactoring: &&Refactoring| {
        body.is_some_and(|body| (refactoring.applies)(context, body, offset))
    };
    ALL.iter().filter(applies).collect()
}

impl Refactoring {
    /// Whether it changes names that LLVM prints. Mere numbers it prints afresh.
    pub fn changes_names(&self) -> bool {
        self.title == numbers::NAME_ALL.title
    }

    pub fn edits(&self, context: &Context, offset: TextSize) -> Vec<Edit> {
        let offset = offset - context.item.start;
        let edits = context.item.body().map(|body| (self.edits)(context, body, offset));
        keep_comments(context.module, edits.unwrap_or_default())
    }
}
