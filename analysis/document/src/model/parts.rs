//! Files that hold several modules: `split-file` tests and pass dumps.

use std::ops::Range;
use std::sync::Arc;

use ir::Entity;
use rayon::prelude::*;
use syntax::{TextRange, TextSize};

use super::Module;
use super::directives::Directives;
use crate::text::line_ranges_with;

const BANNER: &str = "*** IR ";
const MODULE_ID: &str = "; ModuleID";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Division {
    None,
    /// One module with several banners in its comments. Any edit could make it a dump.
    AlmostDump,
    SplitFile,
    Dump,
}

pub(super) struct Part {
    pub range: TextRange,
    pub title: Option<String>,
    pub is_ir: bool,
    pub is_snapshot: bool,
    pub is_partial: bool,
}

/// What a text's first line of code starts.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Opening {
    Function,
    OtherItem,
    /// Machine IR, a dump of one loop, or nothing at all.
    NotIr,
}

impl Division {
    /// Whether the parts may depend on these whole lines.
    pub fn could_change_with(self, lines: &str) -> bool {
        matches!(self, Self::SplitFile | Self::AlmostDump)
            || lines.contains(BANNER)
            || self == Self::Dump && lines.contains(MODULE_ID)
    }

    /// Whether an edit leaves a part what it was.
    pub fn keeps(self, before: &Module, after: &Module) -> bool {
        let start = |part: &Module| {
            part.items().next().map(|item| (Opening::of(item.text()), is_indented(item.text())))
        };
        self != Self::Dump || start(before) == start(after)
    }
}

impl Opening {
    fn of(text: &str) -> Self {
        let mut lines = syntax::lines::split(text).map(str::trim_start);
        let first = lines.find(|line| !line.is_empty() && !line.starts_with(';'));
        match first.filter(|line| syntax::starts_item(line)) {
            Some(line) if line.starts_with("define") || line.starts_with("declare") => {
                Self::Function
            }
            Some(_) => Self::OtherItem,
            None => Self::NotIr,
        }
    }
}

/// The parts cover the text. A line that divides them is a part of its own, and not IR.
pub(super) fn divide(text: &str, directives: &Directives) -> (Division, Vec<Part>) {
    let (mark, title): (_, fn(&str) -> Option<&str>) =
        if directives.calls_split_file { ("--- ", file_name) } else { (BANNER, banner) };
    let dividers: Vec<_> = line_ranges_with(text, mark)
        .filter_map(|line| Some((title(&text[line.clone()])?, line)))
        .collect();
    let division = division(text, directives, &dividers);
    let is_divided = matches!(division, Division::SplitFile | Division::Dump);
    let Some((_, first)) = dividers.first().filter(|_| is_divided) else {
        return (division, vec![Part { is_ir: true, ..verbatim(0..text.len()) }]);
    };
    let is_snapshot = division == Division::Dump;
    let mut parts = vec![Part {
        is_ir: is_snapshot && Opening::of(&text[..first.start]) != Opening::NotIr,
        is_snapshot,
        ..verbatim(0..first.start)
    }];
    let ends = dividers.iter().skip(1).map(|(_, line)| line.start).chain([text.len()]);
    for ((title, line), end) in dividers.iter().zip(ends) {
        let content = &text[line.end..end];
        let opening = Opening::of(content);
        let is_ir = if is_snapshot || !title.contains('.') {
            opening != Opening::NotIr
        } else {
            title.ends_with(".ll")
        };
        parts.push(verbatim(line.clone()));
        parts.push(Part {
            title: Some((*title).into()),
            is_ir,
            is_snapshot,
            is_partial: is_snapshot && opening == Opening::Function && !content.contains(MODULE_ID),
            ..verbatim(line.end..end)
        });
    }
    parts.retain(|part| !part.range.is_empty());
    (division, parts)
}

/// LLVM reads a banner in a comment as a comment, so such banners divide only a text that is
/// plainly a dump: it starts with one, has more, has none inside a function, and is no test.
fn division(text: &str, directives: &Directives, dividers: &[(&str, Range<usize>)]) -> Division {
    let lines = || dividers.iter().map(|(_, line)| line);
    if directives.calls_split_file {
        Division::SplitFile
    } else if lines().any(|line| !text[line.clone()].starts_with(';')) {
        Division::Dump
    } else if dividers.len() < 2 || !directives.commands.is_empty() {
        Division::None
    } else if Opening::of(&text[..dividers[0].1.start]) != Opening::NotIr
        || lines().any(|line| is_indented(&text[line.end..]))
    {
        Division::AlmostDump
    } else {
        Division::Dump
    }
}

fn is_indented(text: &str) -> bool {
    text.starts_with([' ', '\t'])
}

/// Analyses each part. A partial snapshot takes the `target` lines of the last whole one before
/// it, or else of the first.
pub(super) fn read(text: &str, parts: Vec<Part>, directives: &Arc<Directives>) -> Vec<Module> {
    let read = |part: &Part, inherited| {
        Module::new(&text[part.range], part, inherited, directives.clone())
    };
    let whole: Vec<Option<Module>> = parts
        .par_iter()
        .map(|part| (!part.is_partial).then(|| read(part, Arc::default())))
        .collect();
    if whole.iter().all(Option::is_some) {
        return whole.into_iter().flatten().collect();
    }
    let targets = |part: &Option<Module>| part.as_ref().filter(|part| part.is_ir).map(target_lines);
    let mut latest = whole.iter().find_map(targets).unwrap_or_default();
    let mut inherit = |part| {
        latest = targets(part).unwrap_or_else(|| latest.clone());
        latest.clone()
    };
    let inherited: Vec<_> = whole.iter().map(&mut inherit).collect();
    (whole, &parts, inherited)
        .into_par_iter()
        .map(|(whole, part, inherited)| whole.unwrap_or_else(|| read(part, inherited)))
        .collect()
}

fn target_lines(module: &Module) -> Arc<[String]> {
    let items =
        module.items().filter(|item| matches!(item.entity, Entity::Triple | Entity::DataLayout));
    items.map(|item| item.text().into()).collect()
}

fn verbatim(range: Range<usize>) -> Part {
    let range = TextRange::new(TextSize::new(range.start as u32), TextSize::new(range.end as u32));
    Part { range, title: None, is_ir: false, is_snapshot: false, is_partial: false }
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
