//! One old form in an item, and the small edits that upgrades are made of.

use document::{Context, Edit, Item};
use ir::{Key, Namespace};
use syntax::{Release, SyntaxKind, SyntaxNode, TextRange, TextSize};

/// One use of an old form, and its fix. Ranges count from the start of the item.
pub struct Change {
    pub range: TextRange,
    /// The first release that rejects the form.
    pub release: Release,
    /// What changed in LLVM. It is the same for every use of one form, so that they can be grouped.
    pub message: String,
    /// The fix, which is empty where the form cannot be upgraded.
    pub edits: Vec<Edit>,
    /// What the edits change besides spelling.
    pub assumption: Option<&'static str>,
}

impl Change {
    pub(super) fn new(
        range: TextRange,
        release: &str,
        what: &str,
        edits: impl IntoIterator<Item = Edit>,
    ) -> Self {
        Self {
            range,
            // Every release of the third series counts as one.
            release: release.parse().unwrap_or(Release(3)),
            message: format!("since LLVM {release}, {what}"),
            edits: edits.into_iter().collect(),
            assumption: None,
        }
    }
}

/// A line break and the indentation of the line that `offset` is on.
pub(super) fn line_break(item: &Item, offset: TextSize) -> String {
    let line = &item.text()[item.lines_around(TextRange::empty(offset))];
    format!("\n{}", &line[..line.len() - line.trim_start_matches([' ', '\t']).len()])
}

/// `%stem`, or the next of `%stem.1` and so on that the function does not have.
pub(super) fn free_name(context: &Context, stem: &str, next: &mut usize) -> String {
    loop {
        let name = if *next == 0 { format!("%{stem}") } else { format!("%{stem}.{next}") };
        *next += 1;
        if context
            .item
            .body()
            .is_none_or(|body| body.find(Key::of_token(Namespace::Local, &name)).is_none())
        {
            return name;
        }
    }
}

/// Whether `node` is `personality TYPE VALUE`.
pub(super) fn is_personality(node: &SyntaxNode) -> bool {
    node.kind() == SyntaxKind::Property
        && node.first_token().is_some_and(|it| it.text() == "personality")
}
