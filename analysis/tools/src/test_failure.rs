//! Turns what lit prints for a failed test into diagnostics on the test's lines.

use std::sync::LazyLock;

use document::wording::shortened;
use document::{Diagnostic, Document, declare_rule};
use itertools::Itertools;
use regex::Regex;
use syntax::{TextRange, lines, range_in};

declare_rule! {
    /// Reports where a lit test failed when you ran it.
    "test-failure", Lit, Error
}

const MAX_QUOTE_LENGTH: usize = 200;
/// How many lines of a program's complaint are shown.
const MAX_LINES: usize = 6;
/// FileCheck's notes that quote the output, the most telling first.
const NEAREST: [&str; 4] =
    ["non-matching line after", "possible intended match", "found here", "match was here"];

const COMPLAINTS: [&str; 5] = ["error: ", "LLVM ERROR", "Assertion", "*** Bad", "Unknown command"];

/// `FILE:LINE:COLUMN: error: TEXT` or `note: TEXT`, and the line that it quotes.
struct Message<'a> {
    file: &'a str,
    line: u32,
    is_error: bool,
    text: &'a str,
    quoted: &'a str,
}

/// The failures in lit's `output` for the test at `path`. There is always at least one.
pub fn diagnostics(document: &Document, path: &str, output: &str) -> Vec<Diagnostic> {
    let lines = output.lines().map(|line| line.strip_prefix("# | ").unwrap_or(line)).collect_vec();
    let messages =
        lines.iter().tuple_windows().filter_map(|(line, next)| Message::read(line, next));
    let messages = messages.collect_vec();
    let run_line = failed_run_line(document, &lines);
    let placed = messages.chunk_by(|_, next| !next.is_error).filter_map(|group| {
        let (error, notes) = group.split_first().filter(|(first, _)| first.is_error)?;
        let range = line_range(document, first_line(document, path, error.file)? + error.line);
        let mut diagnostic = Diagnostic::new(&RULE, range, error.text);
        explain_check(&mut diagnostic, error, notes, &lines);
        diagnostic.related(run_line, "in this RUN line");
        Some(diagnostic)
    });
    let placed = placed.collect_vec();
    if placed.is_empty() { vec![of_command(run_line, output)] } else { placed }
}

/// A failure that has no better place than the test's first RUN line.
pub fn of_whole_test(document: &Document, message: impl Into<String>) -> Diagnostic {
    Diagnostic::new(&RULE, failed_run_line(document, &[]), message)
}

impl<'a> Message<'a> {
    fn read(line: &'a str, next: &'a str) -> Option<Self> {
        static FORM: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"^(?:\S+: )?(.+?):([0-9]+):[0-9]+: (error|note): (.*)$")
                .expect("it is valid")
        });
        let (_, [file, line, kind, text]) = FORM.captures(line)?.extract();
        Some(Self { file, line: line.parse().ok()?, is_error: kind == "error", text, quoted: next })
    }
}

/// The number of the test's lines before the `file` that a message names, if that is a part of it.
fn first_line(document: &Document, path: &str, file: &str) -> Option<u32> {
    let is_named = |title: &str| file.strip_suffix(title).is_some_and(|it| it.ends_with('/'));
    let part = document.parts().find(|part| part.title().is_some_and(is_named));
    (file == path).then_some(0).or_else(|| Some(document.line_of(part?.range().start())))
}

/// A line, counted from 1, without the marker of its comment and the spaces around it.
fn line_range(document: &Document, number: u32) -> TextRange {
    let start = document.line_start(number.saturating_sub(1));
    let line = document.slice(document.lines_around(TextRange::empty(start)));
    range_in(&line, lines::first(&line).trim_start_matches([';', '#', ' ', '\t']).trim_end())
        + start
}

fn failed_run_line(document: &Document, lines: &[&str]) -> TextRange {
    let number = |line: &&str| {
        let (_, rest) = line.split_once("RUN: at line ")?;
        rest.split(|it: char| !it.is_ascii_digit()).next()?.parse().ok()
    };
    let first = || Some(document.line_of(document.script().lines.first()?.range.start()) + 1);
    line_range(document, lines.iter().rev().find_map(number).or_else(first).unwrap_or(1))
}

/// Sets what a check expects beside the nearest line of the output.
fn explain_check(diagnostic: &mut Diagnostic, error: &Message, notes: &[Message], lines: &[&str]) {
    let Some((directive, words)) = error.text.split_once(": ") else { return };
    let Some((_, pattern)) = error.quoted.split_once(&format!("{directive}:")) else { return };
    let note = |words: &str| notes.iter().find(|note| note.text.contains(words));
    let following = || output_line(lines, note("scanning from here")?.line + 1);
    let actual = NEAREST.into_iter().find_map(note).map(|note| note.quoted).or_else(following);
    let code = |text: &str| format!("`{}`", shortened(text.trim(), MAX_QUOTE_LENGTH));
    let expected = match pattern.trim() {
        "" => "expected an empty line".into(),
        _ if words.starts_with("excluded") => format!("did not expect {}", code(pattern)),
        _ => format!("expected {}", code(pattern)),
    };
    let actual = actual.map_or("has no such line".into(), |line| format!("has {}", code(line)));
    diagnostic.message = format!("{expected}, but the output {actual}");
    diagnostic.label(words);
    let variables = notes.iter().map(|note| note.text).filter(|text| text.starts_with("with "));
    diagnostic.help = Some(variables.take(MAX_LINES).join(", ")).filter(|help| !help.is_empty());
}

/// A line of the output, from FileCheck's numbered listing of it.
fn output_line<'a>(lines: &[&'a str], number: u32) -> Option<&'a str> {
    let label = format!("{number}: ");
    let mut listing = lines.iter().skip_while(|line| !line.starts_with("<<<<<<"));
    listing.find_map(|line| line.trim_start().strip_prefix(&label))
}

/// The failure of a command other than a check, in that command's first words.
fn of_command(run_line: TextRange, output: &str) -> Diagnostic {
    let last_run = output.rsplit("RUN: at line").next().unwrap_or(output);
    let complaints = last_run.split_once("command stderr").map_or(last_run, |(_, rest)| rest);
    let said = complaints.lines().filter_map(|line| line.strip_prefix("# | "));
    let said = said.filter(|line| !line.trim().is_empty()).collect_vec();
    // A program may print a great deal before its complaint.
    let is_complaint = |line: &&str| COMPLAINTS.iter().any(|words| line.contains(words));
    let mut said =
        said[said.iter().position(is_complaint).unwrap_or(0)..].iter().copied().peekable();
    // Where lit itself fails, Python names the cause last.
    let mut all = output.lines().filter(|line| !line.trim().is_empty());
    let status = if output.contains("\nTraceback (") { all.next_back() } else { all.next() };
    let status = status.unwrap_or("no output");
    let first = said.next().unwrap_or(status).trim();
    let message = format!("this RUN line fails: {}", shortened(first, MAX_QUOTE_LENGTH));
    let mut diagnostic = Diagnostic::new(&RULE, run_line, message);
    if first.ends_with("command not found") {
        diagnostic.help("install that program, or name a build that has it with `--llvm-bin`");
    } else if said.peek().is_some() {
        diagnostic.label(said.take(MAX_LINES).map(|it| shortened(it, MAX_QUOTE_LENGTH)).join("\n"));
    }
    diagnostic
}
