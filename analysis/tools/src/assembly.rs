//! Picks from LLVM's assembly what a reader wants: instructions, and the labels and data they use.

use std::ops::Range;

use ir::{Architecture, Triple};
use protocol::tools::{Code, InstructionSpan, SpillKind};
use rustc_hash::FxHashMap;

/// Directives that lay down data, on any target.
const DATA_DIRECTIVES: &[&str] = &[
    "byte", "short", "hword", "half", "word", "long", "int", "quad", "xword", "dword", "2byte",
    "4byte", "8byte", "int8", "int16", "int32", "int64", "ascii", "asciz", "string", "zero",
    "space", "skip", "fill", "float", "double", "inst", "gpword", "vbyte",
];

/// Directives without which WebAssembly's instructions cannot be read.
const SIGNATURE_DIRECTIVES: &[&str] = &["functype", "local"];

/// A line for the reader.
pub(super) struct ShownLine {
    pub text: String,
    /// The document's line that it comes from, counted from 0.
    pub source: Option<u32>,
    pub mark: Option<&'static str>,
}

/// A line as LLVM wrote it.
struct AssemblyLine<'a> {
    text: &'a str,
    /// The text without its comment.
    code: &'a str,
    span: Option<&'a InstructionSpan>,
    /// The count of functions that have begun, while inside one.
    function: Option<usize>,
    is_module_assembly: bool,
}

/// The lines to show. `is_one_function` keeps only the function that was asked for.
pub(super) fn lines(code: &Code, is_raw: bool, is_one_function: bool) -> Vec<ShownLine> {
    let text = document::decode(&code.bytes);
    let rows = rows(&text, code);
    let architecture = Triple::new(&code.machine.triple).architecture;
    let is_ptx = matches!(architecture, Architecture::Nvptx | Architecture::Nvptx64);
    let kept =
        if is_raw { vec![true; rows.len()] } else { lines_to_keep(&rows, is_one_function, is_ptx) };
    let mut lines = Vec::new();
    let mut function = None;
    for (row, _) in rows.iter().zip(kept).filter(|&(_, is_kept)| is_kept) {
        if !is_raw && std::mem::replace(&mut function, row.function) != row.function {
            lines.push(ShownLine { text: String::new(), source: None, mark: None });
        }
        let span = row.span.filter(|_| !row.code.is_empty());
        let mark = span.and_then(|span| span.spill_kind).map(|spill_kind| match spill_kind {
            SpillKind::Spill => "spill",
            SpillKind::Reload => "reload",
        });
        let text = match mark.filter(|mark| !is_raw && !row.text.to_lowercase().contains(mark)) {
            Some(mark) => format!("{} {} {mark}", row.text, code.comment),
            None => row.text.into(),
        };
        lines.push(ShownLine {
            text,
            source: span.and_then(|span| span.line.checked_sub(1)),
            mark,
        });
    }
    lines
}

fn rows<'a>(text: &'a str, code: &'a Code) -> Vec<AssemblyLine<'a>> {
    let (mut offset, mut spans) = (0, code.spans.iter().peekable());
    let (mut begun, mut function, mut is_module_assembly) = (0, None, false);
    let row = |line: &'a str| {
        let start = offset;
        offset += line.len();
        while spans.next_if(|span| span.end <= start).is_some() {}
        let span = spans.peek().copied().filter(|span| span.start < offset);
        let (code, comment) = split_comment(line, &code.comment);
        if comment.contains("-- Begin function") {
            begun += 1;
            function = Some(begun);
        } else if comment.contains("-- End function") {
            function = None;
        } else if comment.contains("of file scope inline assembly") {
            is_module_assembly = comment.contains("Start");
        }
        AssemblyLine { text: line.trim_end(), code, span, function, is_module_assembly }
    };
    text.split_inclusive('\n').map(row).collect()
}

fn split_comment<'a>(line: &'a str, marker: &str) -> (&'a str, &'a str) {
    let (mut is_quoted, mut is_escaped) = (false, false);
    for (index, character) in line.char_indices() {
        if !is_quoted && line[index..].starts_with(marker) {
            return (line[..index].trim(), &line[index..]);
        }
        is_quoted ^= character == '"' && !is_escaped;
        is_escaped = character == '\\' && !is_escaped;
    }
    (line.trim(), "")
}

impl<'a> AssemblyLine<'a> {
    fn label(&self) -> Option<&'a str> {
        self.code.strip_suffix(':').map(|label| label.trim_matches('"'))
    }

    fn directive(&self) -> Option<&'a str> {
        self.code.strip_prefix('.').filter(|_| self.label().is_none())?.split_whitespace().next()
    }

    fn is_data(&self) -> bool {
        self.span.is_none() && self.directive().is_some_and(|name| DATA_DIRECTIVES.contains(&name))
    }

    fn is_instruction(&self) -> bool {
        let is_meant = |name| {
            SIGNATURE_DIRECTIVES.contains(&name)
                || self.span.is_some() && DATA_DIRECTIVES.contains(&name)
        };
        !self.code.is_empty() && self.label().is_none() && self.directive().is_none_or(is_meant)
    }

    /// The symbol that it defines, as a label or as a common block.
    fn symbol(&self) -> Option<&'a str> {
        let is_common = self.directive().is_some_and(|name| ["comm", "lcomm"].contains(&name));
        self.label().or_else(|| words(self.code).nth(1).filter(|_| is_common))
    }
}

/// Whether to keep each row. In PTX the directives are the language's own declarations, and stay.
fn lines_to_keep(rows: &[AssemblyLine], is_one_function: bool, is_ptx: bool) -> Vec<bool> {
    let selected = rows.iter().find(|row| row.span.is_some_and(|span| span.is_in_focus));
    let is_shown = |row: &AssemblyLine| {
        !is_one_function || selected.is_some_and(|it| it.function == row.function)
    };
    let blocks = blocks(rows);
    let mut kept = vec![false; rows.len()];
    let mut pending: Vec<usize> = Vec::new();
    for (index, row) in rows.iter().enumerate().filter(|(_, row)| is_shown(row)) {
        match row.symbol() {
            Some(symbol) if !is_temporary(symbol) => {
                let block = &blocks[symbol];
                // A label with neither code nor data is a key of the target's own metadata.
                if row.function.is_some() || block.len() > 1 || row.label().is_none() {
                    pending.extend(block.clone());
                }
            }
            _ if row.code.is_empty() => {}
            Some(_) => {}
            None if is_ptx || row.is_module_assembly => pending.push(index),
            None if row.function.is_some() && row.is_instruction() => pending.push(index),
            None => {}
        }
    }
    while let Some(index) = pending.pop() {
        if std::mem::replace(&mut kept[index], true) {
            continue;
        }
        let used = words(rows[index].code).filter_map(|word| blocks.get(word));
        let is_wanted = |block: &&Range<usize>| {
            let row = &rows[block.start];
            !kept[block.start] && (row.function.is_none() || block.len() > 1 || is_shown(row))
        };
        pending.extend(used.filter(is_wanted).flat_map(Range::clone));
    }
    kept
}

/// For each symbol, the rows of its definition and of the data that follows it.
fn blocks<'a>(rows: &[AssemblyLine<'a>]) -> FxHashMap<&'a str, Range<usize>> {
    let block = |(index, row): (usize, &AssemblyLine<'a>)| {
        let symbol = row.symbol()?;
        let data = rows[index + 1..].iter().take_while(|row| row.is_data()).count();
        Some((symbol, index..index + 1 + data))
    };
    rows.iter().enumerate().filter_map(block).collect()
}

/// Whether the compiler made the label up: in ELF, Mach-O, MIPS and PTX spelling.
fn is_temporary(label: &str) -> bool {
    let on_apple = ["LBB", "Lfunc_", "Ltmp", "LCPI", "lCPI", "LJTI", "Lloh", "L_", "l_"];
    label.starts_with(".L")
        || label.starts_with('$')
        || on_apple.iter().any(|p| label.starts_with(p))
}

/// What may be a symbol's name. A `$` may be part of one, or mark an immediate.
fn words(code: &str) -> impl Iterator<Item = &str> {
    let is_separator = |c: char| !c.is_alphanumeric() && !"_.$".contains(c);
    let quoted = code.split('"').skip(1).step_by(2);
    let bare = code.split(is_separator).filter(|word| !word.is_empty());
    bare.flat_map(|word| [Some(word), word.strip_prefix('$')]).flatten().chain(quoted)
}
