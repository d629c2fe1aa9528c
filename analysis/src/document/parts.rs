//! Files that hold several modules: `split-file` tests and pass dumps.

use std::ops::Range;

use syntax::{TextRange, TextSize};

use super::Module;
use super::directives::Directives;
use crate::text::line_ranges_with;

const BANNER: &str = "*** IR ";
const MODULE_ID: &str = "; ModuleID";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Division {
    None,
    SplitFile,
    Dump,
}

pub(super) struct Part {
    pub range: TextRange,
    pub title: Option<String>,
    pub is_ir: bool,
    pub is_partial: bool,
}

impl Division {
    /// Whether the parts may depend on these whole lines.
    pub fn could_change_with(self, lines: &str) -> bool {
        self == Self::SplitFile
            || lines.contains(BANNER)
            || self == Self::Dump && lines.contains(MODULE_ID)
    }

    /// Whether an edited part is still IR.
    pub fn keeps(self, part: &Module) -> bool {
        self != Self::Dump || part.items().next().is_some_and(|item| looks_like_ir(item.text()))
    }
}

/// The parts cover the text. A line that divides them is a part of its own, and not IR.
pub(super) fn divide(text: &str, directives: &Directives) -> (Division, Vec<Part>) {
    let (division, mark, title): (_, _, fn(&str) -> Option<&str>) =
        match directives.calls_split_file {
            true => (Division::SplitFile, "--- ", file_name),
            false => (Division::Dump, BANNER, banner),
        };
    let dividers: Vec<_> = line_ranges_with(text, mark)
        .filter_map(|line| Some((title(&text[line.clone()])?, line)))
        .collect();
    let Some((_, first)) = dividers.first() else {
        let division = if directives.calls_split_file { division } else { Division::None };
        return (division, vec![Part { is_ir: true, ..verbatim(0..text.len()) }]);
    };
    let mut parts = vec![Part {
        is_ir: division == Division::Dump && looks_like_ir(&text[..first.start]),
        ..verbatim(0..first.start)
    }];
    let ends = dividers.iter().skip(1).map(|(_, line)| line.start).chain([text.len()]);
    for ((title, line), end) in dividers.iter().zip(ends) {
        let content = &text[line.end..end];
        let is_ir = match division {
            Division::SplitFile => {
                title.ends_with(".ll") || !title.contains('.') && looks_like_ir(content)
            }
            _ => looks_like_ir(content),
        };
        let is_partial = division == Division::Dump && !content.contains(MODULE_ID);
        parts.push(verbatim(line.clone()));
        parts.push(Part {
            title: Some((*title).into()),
            is_ir,
            is_partial,
            ..verbatim(line.end..end)
        });
    }
    parts.retain(|part| !part.range.is_empty());
    (division, parts)
}

fn verbatim(range: Range<usize>) -> Part {
    let range = TextRange::new(TextSize::new(range.start as u32), TextSize::new(range.end as u32));
    Part { range, title: None, is_ir: false, is_partial: false }
}

/// `;--- NAME`, with any one character or `//` to open the comment.
fn file_name(line: &str) -> Option<&str> {
    let rest = line.strip_prefix("//").or(line.get(1..))?;
    Some(rest.strip_prefix("--- ")?.trim())
}

/// `*** IR Dump After PASS on FUNCTION ***` and its kin, bare or as a comment of IR or of machine IR.
fn banner(line: &str) -> Option<&str> {
    let rest = line.strip_prefix("; ").or(line.strip_prefix("# ")).unwrap_or(line);
    let (title, _) = rest.strip_prefix(BANNER)?.rsplit_once("***")?;
    Some(title.strip_prefix("Dump").unwrap_or(title).trim())
}

/// Whether its first line of code starts an item. Machine IR and a dump of one loop do not.
fn looks_like_ir(text: &str) -> bool {
    let mut lines = syntax::lines::split(text).map(str::trim_start);
    lines.find(|line| !line.is_empty() && !line.starts_with(';')).is_some_and(syntax::starts_item)
}
