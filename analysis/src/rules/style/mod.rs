//! Tidiness.

pub(super) mod removal;

use super::rules;
use crate::{Context, Diagnostic, Edit};

rules! {
    undef_value
    unnamed_value
    unreachable_block
    unused_declaration
    unused_global
    unused_value
}

/// Offers edits that keep the meaning. A test's checks may expect the very text that they change.
fn tidy(
    context: &Context,
    diagnostic: &mut Diagnostic,
    title: &str,
    edits: impl IntoIterator<Item = Edit>,
) {
    match context.is_lit_test() {
        true => {
            diagnostic.unsafe_fix(format!("{title}, assuming that no check depends on it"), edits)
        }
        false => diagnostic.safe_fix(title, edits),
    };
}
