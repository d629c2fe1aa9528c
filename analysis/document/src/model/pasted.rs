//! Text that was pasted with the marks of the place that it came from.
//!
//! Such marks break every line, so they get one error for the whole text, in place of all others.

use std::sync::LazyLock;

use regex::Regex;
use syntax::{TextRange, TextSize, lines, range_in};

use crate::{Applicability, Diagnostic, Edit, Fix};

/// The size up to which a text with a syntax error is searched for marks, after every edit.
pub(super) const MAX_SIZE: TextSize = TextSize::new(1 << 20);

const MAX_NAME_LENGTH: usize = 2048;

struct Paste {
    message: &'static str,
    fix: Fix,
}

/// The one error of a pasted text. `first` is its first syntax error.
pub(super) fn diagnose(text: &str, first: &Diagnostic) -> Option<Diagnostic> {
    let kinds = [diff, mail, fence, demangled];
    let Paste { message, mut fix } = kinds.iter().find_map(|kind| kind(text))?;
    fix.edits.sort_by_key(|edit| edit.range.start());
    let start = fix.edits.first()?.range.start();
    let line = lines::first(&text[start.into()..]);
    let mut diagnostic = Diagnostic::new(first.rule, range_in(text, line), message);
    if diagnostic.range.intersect(first.range).is_none() {
        diagnostic.related(first.range, "this cannot be read as IR");
    }
    diagnostic.fix = Some(fix);
    Some(diagnostic)
}

fn paste(message: &'static str, how: Applicability, title: &str, edits: Vec<Edit>) -> Paste {
    Paste { message, fix: Fix::new(how, title, edits) }
}

#[expect(clippy::disallowed_methods, reason = "a line without its marks is in no tree")]
fn starts_item(line: &str) -> bool {
    syntax::starts_item(line)
}

/// Deletes the first `count` bytes of a line of `text`.
fn cut(text: &str, line: &str, count: usize) -> Edit {
    Edit::delete(range_in(text, &line[..count]))
}

/// Makes comments of lines that stand around the code, unless they are IR themselves.
fn comment_out(text: &str, lines: &[&str]) -> Vec<Edit> {
    let is_ir = lines.iter().any(|line| starts_item(line) || line.trim_end() == "}");
    let prose = lines.iter().filter(|line| !line.trim().is_empty() && !line.starts_with(';'));
    prose.filter(|_| !is_ir).map(|line| Edit::insert(range_in(text, line).start(), "; ")).collect()
}

fn fence(text: &str) -> Option<Paste> {
    let is_fence = |line: &&str| ["```", "~~~"].iter().any(|it| line.trim_start().starts_with(it));
    let all = Vec::from_iter(lines::with_ends(text));
    let mut edits =
        Vec::from_iter(all.iter().filter(|it| is_fence(it)).map(|it| cut(text, it, it.len())));
    // With a fence missing, there is no telling which side of the other is the code.
    let (has_fences, is_paired) = (!edits.is_empty(), edits.len() % 2 == 0);
    let outside = all.split(is_fence).step_by(2).filter(|_| is_paired);
    edits.extend(outside.flat_map(|lines| comment_out(text, lines)));
    let message = "this text was pasted from Markdown, with the fence around its code";
    has_fences.then(|| paste(message, Applicability::Safe, "Remove the fence", edits))
}

fn mail(text: &str) -> Option<Paste> {
    static QUOTE: LazyLock<Regex> = LazyLock::new(|| Regex::new("^(> ?)+").expect("it is valid"));
    let all = Vec::from_iter(lines::with_ends(text));
    let runs =
        Vec::from_iter(all.chunk_by(|one, next| one.starts_with('>') == next.starts_with('>')));
    let is_quoted =
        |run: &[&str]| run[0].starts_with('>') && (run.len() > 1 || starts_item(&run[0][1..]));
    let unquote = |line: &&str| Some(cut(text, line, QUOTE.find(line)?.len()));
    let clean = |run: &&[&str]| {
        if is_quoted(run) {
            run.iter().filter_map(unquote).collect()
        } else {
            comment_out(text, run)
        }
    };
    let message = "this text was pasted from a mail, with `>` before its lines";
    let edits = || runs.iter().flat_map(clean).collect();
    runs.iter()
        .any(|run| is_quoted(run))
        .then(|| paste(message, Applicability::Safe, "Remove each `>`", edits()))
}

fn diff(text: &str) -> Option<Paste> {
    const HEADERS: [&str; 7] =
        ["diff -", "index ", "new file mode", "--- ", "+++ ", "@@ ", "\\ No newline"];
    let is_header = |line: &str| HEADERS.iter().any(|header| line.starts_with(header));
    let is_change = |line: &str| {
        line.starts_with(['+', '-']) && !line[1..].starts_with(|it: char| it.is_ascii_digit())
    };
    let all = Vec::from_iter(lines::with_ends(text));
    let has_hunk = all.iter().any(|line| line.starts_with("@@ -"));
    let is_code =
        |line: &&&str| is_change(line) && (starts_item(&line[1..]) || line[1..].starts_with("  "));
    if !has_hunk && all.iter().filter(is_code).count() < 2 {
        return None;
    }
    let mut edits = Vec::new();
    let mut is_in_hunk = false;
    for line in all {
        is_in_hunk = line.starts_with("@@ -")
            || is_in_hunk && line.starts_with([' ', '+', '-', '\\', '\n', '\r']);
        match line.as_bytes()[0] {
            _ if is_header(line) => edits.push(cut(text, line, line.len())),
            b'-' if is_in_hunk || is_change(line) => edits.push(cut(text, line, line.len())),
            b'+' => edits.push(cut(text, line, 1)),
            b' ' if is_in_hunk => edits.push(cut(text, line, 1)),
            _ => {}
        }
    }
    let message = "this text was pasted from a diff, with its marks";
    Some(paste(
        message,
        Applicability::Unsafe,
        "Remove the marks, assuming that the new side is wanted",
        edits,
    ))
}

fn demangled(text: &str) -> Option<Paste> {
    let names = Vec::from_iter(lines::split(text).flat_map(demangled_names));
    names.iter().find(|(_, is_sure)| *is_sure)?;
    let quoted = |&(name, _): &(&str, bool)| {
        Edit::replace(range_in(text, name), format!("\"{}\"", name.replace('"', "\\22")))
    };
    let mut edits = Vec::from_iter(names.iter().map(quoted));
    edits.extend(hidden_metadata(text).map(Edit::delete));
    let message = "this text has demangled names, as Compiler Explorer shows them";
    let title = "Put the names in quotes, assuming that nothing links against them";
    Some(paste(message, Applicability::Unsafe, title, edits))
}

/// The uses of metadata in a text that defines none, as Compiler Explorer hides that too.
fn hidden_metadata(text: &str) -> impl Iterator<Item = TextRange> {
    static USE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"(?m)"[^"\n]*"|;.*|(^[ \t]*#dbg_.*\n|,? ![\w.]+ ![0-9]+)"#)
            .expect("it is valid")
    });
    let is_hidden = !lines::split(text).any(|line| line.starts_with('!'));
    let uses = USE.captures_iter(text).filter(move |_| is_hidden);
    uses.filter_map(move |found| Some(range_in(text, found.get(1)?.as_str())))
}

/// The names on a line, without their sigils, that C++ may have spelt, and whether it surely did.
/// On its own, `@f(…)` may be a call that lacks its `call`.
fn demangled_names(line: &str) -> Vec<(&str, bool)> {
    static START: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#""[^"]*"|;.*|\b(define|declare|call|invoke)\b|([@$])[A-Za-z_(]"#)
            .expect("it is valid")
    });
    let (mut names, mut next, mut is_function) = (Vec::new(), 0, false);
    while let Some(found) = START.captures_at(line, next) {
        next = found.get_match().end();
        is_function |= found.get(1).is_some();
        if let Some(sigil) = found.get(2) {
            let rest = &line[sigil.end()..];
            let has_list = std::mem::take(&mut is_function);
            let name = name_at(&rest[..rest.floor_char_boundary(MAX_NAME_LENGTH)], has_list);
            next = next.max(sigil.end() + name.len());
            let is_special = name.contains(" for ") && name.starts_with(['v', 't', 'V', 'g']);
            let is_qualified = is_special || name.contains("::");
            let has_types = name.ends_with([')', '>']) || name.contains(") const");
            names.extend((is_qualified || has_types).then_some((name, is_qualified || has_list)));
        }
    }
    names
}

/// The name that starts a text. In a function's, the last parentheses are the IR's own.
fn name_at(text: &str, is_function: bool) -> &str {
    static PIECE: LazyLock<Regex> = LazyLock::new(|| {
        let operator = r"operator(?:\(\)|\[\]|[-+*/%^&|~!=<>,]+ ?| (?:new|delete)(?:\[\])?| )";
        let special = r"(?:vtable|VTT|typeinfo|typeinfo name|guard variable) for ";
        Regex::new(&format!(r"^(?:{operator}|{special}|[\w.$~]+|::| const\b| volatile\b)"))
            .expect("it is valid")
    });
    let (mut end, mut last_list) = (0, None);
    loop {
        let rest = &text[end..];
        if let Some(length) = bracketed(rest) {
            last_list = if rest.starts_with('(') { Some(end) } else { last_list };
            end += length;
        } else if let Some(piece) = PIECE.find(rest) {
            end += piece.len();
        } else if is_function
            && last_list.is_none()
            && rest.starts_with([' ', '*', '&'])
            && has_template(rest)
        {
            // The name of a template's instance starts with the type of its result.
            end += 1;
        } else {
            return &text[..last_list.filter(|_| is_function).unwrap_or(end)];
        }
    }
}

fn has_template(text: &str) -> bool {
    text.split('(').next().is_some_and(|name| name.contains('<') && name.contains('>'))
        && text.contains(")(")
}

/// The length of the brackets that start a text, with what they hold.
fn bracketed(text: &str) -> Option<usize> {
    let (open, close) = [('(', ')'), ('<', '>'), ('[', ']'), ('{', '}')]
        .into_iter()
        .find(|it| text.starts_with(it.0))?;
    let mut depth = 0;
    let end = text.char_indices().find(|&(_, character)| {
        depth += i32::from(character == open) - i32::from(character == close);
        depth == 0
    });
    Some(end?.0 + 1)
}
