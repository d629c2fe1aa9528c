//! Unified diffs.

use std::fmt::Write;
use std::path::Path;
use std::time::Duration;

use annotate_snippets::renderer::{AnsiColor, Style};
use similar::{Algorithm, TextDiff};

use super::inert;

/// After this the diff is still right, only longer than it need be.
const PATIENCE: Duration = Duration::from_secs(2);

/// Empty when nothing differs.
pub(crate) fn unified(path: &Path, old: &[u8], new: &[u8]) -> Vec<u8> {
    if old == new {
        return Vec::new();
    }
    let name = super::name(path);
    // Without a tab after it, `patch` ends a name at its first space.
    let end = if name.contains(' ') { "\t" } else { "" };
    let mut patch = format!("--- {name}{end}\n+++ {name}{end}\n").into_bytes();
    // The crate would also end a line at a lone carriage return, where `patch` does not.
    let [old, new] =
        [old, new].map(|text| Vec::from_iter(text.split_inclusive(|&byte| byte == b'\n')));
    let mut method = TextDiff::configure();
    method.algorithm(Algorithm::Patience).timeout(PATIENCE).newline_terminated(true);
    let diff = method.diff_slices(&old, &new);
    for hunk in diff.unified_diff().iter_hunks() {
        hunk.to_writer(&mut patch).expect("writing to memory succeeds");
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
