//! Reads the diagnostics that `irlens check` prints as JSON.

use document::Edit;
use serde_json::Value;
use syntax::{TextRange, TextSize};

/// The edits of a diagnostic's fix, if it has one, given the text that was checked.
pub fn edits(text: &str, diagnostic: &Value) -> Option<Vec<Edit>> {
    let offset = |location: &Value| {
        let [row, column] =
            ["row", "column"].map(|key| location[key].as_u64().unwrap() as usize - 1);
        let start: usize = syntax::lines::with_ends(text).take(row).map(str::len).sum();
        let width: usize = text[start..].chars().take(column).map(char::len_utf8).sum();
        TextSize::new((start + width) as u32)
    };
    let edit = |edit: &Value| {
        let range = TextRange::new(offset(&edit["location"]), offset(&edit["end_location"]));
        Edit::replace(range, edit["content"].as_str().unwrap())
    };
    Some(diagnostic["fix"]["edits"].as_array()?.iter().map(edit).collect())
}
