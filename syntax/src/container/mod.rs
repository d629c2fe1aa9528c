//! Files that hold several modules: `split-file` tests, pass dumps and machine IR.

mod dump;
pub mod machine_ir;
pub(crate) mod split_file;

use std::ops::Range;

pub use dump::banner_title;
use machine_ir::is_machine_ir;

use crate::{TextRange, TextSize, lines, starts_item};

/// How a file holds its modules.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Container {
    /// The file is one module.
    None,
    /// One module with several banners in its comments. Any edit could make it a dump.
    AlmostDump,
    SplitFile,
    Dump,
    MachineIr,
}

/// A stretch of a file. A line that divides two others is a part of its own, and not IR.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Part {
    pub range: TextRange,
    /// The name of a `split-file` part, or the banner of a snapshot.
    pub title: Option<String>,
    pub is_ir: bool,
    /// Whether the part belongs to a pass dump.
    pub is_snapshot: bool,
    /// Whether the part is a snapshot of functions without their module.
    pub is_partial: bool,
}

/// What a file's RUN lines say about its parts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TestKind {
    NoTest,
    Whole,
    /// The test runs `split-file`.
    Split,
}

/// Divides a text into parts that cover it.
pub fn divide(text: &str, test: TestKind) -> (Container, Vec<Part>) {
    if test == TestKind::Split {
        (Container::SplitFile, split_file::parts(text))
    } else if is_machine_ir(text) {
        (Container::MachineIr, machine_ir::parts(text))
    } else {
        dump::divide(text, test)
    }
}

impl Container {
    /// Whether the parts may depend on these whole lines.
    pub fn could_change_with(self, lines: &str) -> bool {
        matches!(self, Self::SplitFile | Self::AlmostDump | Self::MachineIr)
            || lines.contains(machine_ir::DOCUMENT_START)
            || lines.contains("+++")
            || lines.contains(dump::BANNER)
            || self == Self::Dump && lines.contains(dump::MODULE_ID)
    }

    /// Whether a part stays what it was when the text of its first item changes so.
    pub fn keeps_part(self, before: Option<&str>, after: Option<&str>) -> bool {
        let start = |item: &str| (Opening::of(item), dump::is_indented(item));
        !after.is_some_and(is_machine_ir)
            && (self != Self::Dump || before.map(start) == after.map(start))
    }
}

impl Part {
    /// Whether `path`, in a RUN line, is the file that `split-file` makes of the part.
    pub fn is_named_by(&self, path: &str) -> bool {
        let folder = self.title.as_deref().and_then(|title| path.strip_suffix(title));
        folder.is_some_and(|folder| folder.is_empty() || folder.ends_with('/'))
    }

    fn not_ir(range: Range<usize>) -> Self {
        let [start, end] = [range.start, range.end].map(|offset| TextSize::new(offset as u32));
        let range = TextRange::new(start, end);
        Self { range, title: None, is_ir: false, is_snapshot: false, is_partial: false }
    }

    pub fn whole(text: &str) -> Self {
        Self { is_ir: true, ..Self::not_ir(0..text.len()) }
    }
}

/// A line that starts a part.
struct Divider<'a> {
    title: &'a str,
    line: Range<usize>,
}

/// The lines that hold `mark` and have a title.
fn dividers<'a>(text: &'a str, mark: &str, title: fn(&str) -> Option<&str>) -> Vec<Divider<'a>> {
    let divider = |line: Range<usize>| Some(Divider { title: title(&text[line.clone()])?, line });
    lines::ranges_with(text, mark).filter_map(divider).collect()
}

/// Cuts a text at its dividers. `classify` sets a part's flags, given its title and its text.
fn cut(text: &str, dividers: &[Divider], classify: impl Fn(&mut Part, &str)) -> Vec<Part> {
    let Some(first) = dividers.first() else { return vec![Part::whole(text)] };
    let content = |title: Option<&str>, range: Range<usize>| {
        let mut part = Part { title: title.map(String::from), ..Part::not_ir(range.clone()) };
        classify(&mut part, &text[range]);
        part
    };
    let mut parts = vec![content(None, 0..first.line.start)];
    let ends = dividers.iter().skip(1).map(|next| next.line.start).chain([text.len()]);
    for (Divider { title, line }, end) in dividers.iter().zip(ends) {
        parts.extend([Part::not_ir(line.clone()), content(Some(title), line.end..end)]);
    }
    parts.retain(|part| !part.range.is_empty());
    parts
}

/// What a text's first line of code starts.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Opening {
    Function,
    OtherItem,
    /// Machine IR, a dump of one loop, or nothing at all.
    NotIr,
}

impl Opening {
    fn of(text: &str) -> Self {
        let mut lines = lines::split(text).map(str::trim_start);
        let first = lines.find(|line| !line.is_empty() && !line.starts_with(';'));
        match first.filter(|line| starts_item(line)) {
            Some(line) if line.starts_with("define") || line.starts_with("declare") => {
                Self::Function
            }
            Some(_) => Self::OtherItem,
            None => Self::NotIr,
        }
    }
}
