//! Unified diffs.

use std::fmt::Write;
use std::path::Path;

use annotate_snippets::renderer::{AnsiColor, Style};
use similar::udiff::UnifiedHunkHeader;
use similar::{Algorithm, group_diff_ops};

use super::inert;

const CONTEXT_LINES: usize = 3;

/// The diff of one file, which is empty when nothing differs.
pub(crate) fn unified(path: &Path, old: &[u8], new: &[u8]) -> Vec<u8> {
    let mut name = super::name(path);
    // Without a tab after it, `patch` ends a name at its first space.
    name.extend(name.contains(' ').then_some('\t'));
    between([&name, &name], old, new)
}

pub(crate) fn between([old_name, new_name]: [&str; 2], old: &[u8], new: &[u8]) -> Vec<u8> {
    if old == new {
        return Vec::new();
    }
    let mut patch = format!("--- {old_name}\n+++ {new_name}\n").into_bytes();
    // The crate would also end a line at a lone carriage return, where `patch` does not.
    let [old, new] =
        [old, new].map(|text| Vec::from_iter(text.split_inclusive(|&byte| byte == b'\n')));
    let changes = document::diff::changes(Algorithm::Patience, &old, &new);
    for hunk in group_diff_ops(changes, CONTEXT_LINES) {
        patch.extend(format!("{}\n", UnifiedHunkHeader::new(&hunk)).bytes());
        for change in hunk.iter().flat_map(|changes| changes.iter_changes(&old, &new)) {
            patch.extend(change.tag().to_string().bytes().chain(change.value().iter().copied()));
            if !patch.ends_with(b"\n") {
                patch.extend(b"\n\\ No newline at end of file\n");
            }
        }
    }
    patch
}

pub(crate) fn coloured(patch: &[u8]) -> String {
    let mut result = String::new();
    for line in inert::lines(&String::from_utf8_lossy(patch)).lines() {
        let style = match line.as_bytes() {
            [b'-', b'-', b'-', b' ', ..] | [b'+', b'+', b'+', b' ', ..] => Style::new().bold(),
            [b'-', ..] => AnsiColor::Red.on_default(),
            [b'+', ..] => AnsiColor::Green.on_default(),
            [b'@', ..] => AnsiColor::Cyan.on_default(),
            _ => Style::new(),
        };
        let _ = writeln!(result, "{style}{line}{style:#}");
    }
    result
}
