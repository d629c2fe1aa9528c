//! Inlay hints for implicit numbers and source lines.

use ide::hints;
use ide::hints::Hint;
use syntax::TextRange;
use tower_lsp_server::ls_types as lsp;

use crate::lsp::state::Snapshot;

/// The most hints of each kind. Some editors ask for the whole file after every edit.
const LIMIT: usize = 5000;

pub fn in_range(snapshot: &Snapshot, range: TextRange) -> Vec<lsp::InlayHint> {
    let wanted = &snapshot.context.settings().inlay_hints;
    let limit = |is_wanted| if is_wanted { LIMIT } else { 0 };
    let numbers =
        hints::implicit_numbers(&snapshot.document, range).take(limit(wanted.implicit_numbers));
    let lines = hints::source_lines(&snapshot.document, range).take(limit(wanted.source_lines));
    let convert = |hint: Hint| lsp::InlayHint {
        position: snapshot.position(hint.offset),
        label: hint.text.replace(document::wording::acts, " ").into(),
        kind: None,
        text_edits: None,
        tooltip: None,
        padding_left: Some(hint.is_trailing),
        padding_right: Some(!hint.is_trailing),
        data: None,
    };
    numbers.chain(lines).map(convert).collect()
}
