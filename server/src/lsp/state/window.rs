//! The part of a large file for which the editor gets tokens, lenses, folds, hints and an
//! outline.

use document::Document;
use syntax::{TextRange, TextSize};

use super::snapshot::Snapshot;

/// The size up to which the editor gets all of a file.
const LARGE_FILE: TextSize = TextSize::new(1 << 20);
/// How far the window reaches to each side, by whichever limit comes first.
const REACH_LINES: u32 = 400;
const REACH_BYTES: u32 = 64 << 10;

/// The middle of what the user sees.
#[derive(Default)]
pub struct Focus {
    line: u32,
    /// Whether the editor reports what is on the screen. If not, the cursor stands for that.
    is_reported: bool,
}

impl Snapshot {
    pub fn is_large(&self) -> bool {
        self.document.end() > LARGE_FILE
    }

    /// All of a file that is not large, and else the lines around the focus.
    pub fn window(&self) -> TextRange {
        if self.is_large() {
            around(&self.document, self.file.focus.lock().line, 1)
        } else {
            TextRange::up_to(self.document.end())
        }
    }

    /// The range that an editor asks about, cut to the window if it is far more than a screen.
    pub fn in_view(&self, range: TextRange) -> TextRange {
        let is_whole = range.len() > LARGE_FILE;
        if is_whole { range.intersect(self.window()).unwrap_or_default() } else { range }
    }

    /// Notes a line that is in view, and returns whether the window moved to it.
    pub fn look_at(&self, line: u32, is_reported: bool) -> bool {
        let mut focus = self.file.focus.lock();
        focus.is_reported |= is_reported;
        let is_near = || {
            around(&self.document, focus.line, 2).contains_inclusive(self.document.line_start(line))
        };
        if !self.is_large() || is_reported != focus.is_reported || is_near() {
            return false;
        }
        focus.line = line;
        let session = &self.context.session;
        session.editor.refresh();
        session.editor.refresh_tokens();
        session.editor.refresh_diagnostics();
        self.file.publisher.wake(&session.tasks);
        true
    }
}

/// The range that reaches a `fraction`th of the way from `line` to the window's ends.
fn around(document: &Document, line: u32, fraction: u32) -> TextRange {
    let (lines, bytes) = (REACH_LINES / fraction, REACH_BYTES / fraction);
    let middle = u32::from(document.line_start(line));
    let [first, last] = [line.saturating_sub(lines), line.saturating_add(lines)];
    let first = u32::from(document.line_start(first)).max(middle.saturating_sub(bytes));
    let last = u32::from(document.line_start(last)).min(middle.saturating_add(bytes));
    TextRange::new(first.into(), last.into())
}
