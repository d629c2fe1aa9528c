//! Edits a function's text statement by statement, so that what a pass left alone stays as the
//! user wrote it, and every comment stays.

use std::ops::Range;
use std::time::Instant;

use rustc_hash::FxHashMap;
use similar::{Algorithm, DiffOp, capture_diff_slices_deadline};
use syntax::SyntaxKind::{
    Block, Body, Comment, DebugRecord, GlobalReference, Instruction, LocalReference, Name, Opcode,
    UseListOrder,
};
use syntax::{Node, TextRange, TextSize};

use crate::Edit;
use crate::ir::{Key, Namespace};
use crate::tools::PATIENCE;

const PREDECESSORS: [&str; 2] = ["; preds = ", "; No predecessors!"];

struct Statement<'a> {
    role: Role,
    range: TextRange,
    text: &'a str,
    /// The name that it defines, or else its opcode.
    identity: &'a str,
    /// Every value and block that it names.
    names: Vec<Key>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    /// Up to and with the opening brace.
    Header,
    Label,
    Instruction,
    /// A use-list order, which is void once the function changes.
    Order,
}

/// The edits that make `old` say `after`, given that LLVM prints `old` as `before`.
pub(super) fn merge(old: &str, before: &str, after: &str) -> Vec<Edit> {
    let lists_predecessors = old.contains(PREDECESSORS[0]);
    let written = statements(old, true);
    let (before, after) =
        (statements(before, lists_predecessors), statements(after, lists_predecessors));
    let printed = as_printed(&written, &before);
    let wanted: Vec<&str> = after.iter().map(|statement| statement.text).collect();

    let mut editor = Editor { text: old, written: &written, edits: Vec::new() };
    let deadline = Some(Instant::now() + PATIENCE);
    for change in capture_diff_slices_deadline(Algorithm::Myers, &printed, &wanted, deadline) {
        if !matches!(change, DiffOp::Equal { .. }) {
            editor.change(change.old_range(), &after[change.new_range()], deadline);
        }
    }
    editor.edits
}

/// How LLVM prints each written statement, where that is certain. Otherwise, how it is written.
fn as_printed<'a>(written: &[Statement<'a>], before: &[Statement<'a>]) -> Vec<&'a str> {
    let is_code =
        |statement: &&Statement| matches!(statement.role, Role::Header | Role::Instruction);
    // Auto-upgrade may add and remove instructions, after which places tell nothing.
    let lines_up = written.iter().filter(is_code).count() == before.iter().filter(is_code).count();
    let mut code = before.iter().filter(is_code);
    let labels = before.iter().filter(|statement| statement.role == Role::Label);
    let labels: FxHashMap<_, _> = labels.map(|label| (&label.names, label)).collect();
    let printed = written.iter().map(|statement| {
        let twin = match statement.role {
            Role::Label => labels.get(&statement.names).copied(),
            Role::Header => code.next(),
            Role::Instruction => code.next().filter(|_| lines_up),
            Role::Order => None,
        };
        let twin = twin.filter(|twin| twin.names == statement.names);
        twin.map_or(statement.text, |twin| twin.text)
    });
    printed.collect()
}

fn statements(text: &str, with_predecessors: bool) -> Vec<Statement<'_>> {
    let tree = syntax::parse(text);
    let Some((function, body)) = tree.entity().and_then(|f| Some((f, f.child(Body)?))) else {
        return Vec::new();
    };
    let statement = |role, range, node: Node| {
        let identity = node.name().or_else(|| node.child(Opcode)).map_or("", |n| &text[n.range()]);
        Statement { role, range, text: &text[range], identity, names: names(node, range) }
    };
    let header = TextRange::new(function.range().start(), body.range().start() + TextSize::new(1));
    let mut statements = vec![statement(Role::Header, header, function)];
    for node in body.descendants() {
        match (node.kind(), node.name()) {
            (Block, Some(label)) => {
                let comment = trailing_comment(text, label.range().end()).filter(|&comment| {
                    with_predecessors && PREDECESSORS.iter().any(|p| text[comment].starts_with(p))
                });
                let range = comment.map_or(label.range(), |comment| comment.cover(label.range()));
                statements.push(statement(Role::Label, range, node));
            }
            (Instruction | DebugRecord, _) => {
                statements.push(statement(Role::Instruction, node.range(), node));
            }
            (UseListOrder, _) => statements.push(statement(Role::Order, node.range(), node)),
            _ => {}
        }
    }
    statements
}

fn names(node: Node, range: TextRange) -> Vec<Key> {
    let inside = node.descendants().take_while(|part| part.range().start() < range.end());
    let names =
        inside.filter(|part| matches!(part.kind(), Name | LocalReference | GlobalReference));
    names.map(|name| Key::of_token(Namespace::Local, name.text())).collect()
}

/// The comment that follows `offset` on its line, if nothing else does.
fn trailing_comment(text: &str, offset: TextSize) -> Option<TextRange> {
    let rest = &text[offset.into()..];
    let comment = rest.trim_start_matches([' ', '\t']);
    let length = comment.find(['\r', '\n']).unwrap_or(comment.len());
    let start = offset + TextSize::of(rest) - TextSize::of(comment);
    comment.starts_with(';').then(|| TextRange::at(start, TextSize::new(length as u32)))
}

struct Editor<'a> {
    text: &'a str,
    written: &'a [Statement<'a>],
    edits: Vec<Edit>,
}

impl Editor<'_> {
    /// A statement that keeps its identity is changed in place, and so keeps its comment.
    fn change(&mut self, places: Range<usize>, new: &[Statement], deadline: Option<Instant>) {
        let old = &self.written[places.clone()];
        let [from, to] = [old, new].map(|side| side.iter().map(|s| s.identity).collect::<Vec<_>>());
        let mut next = places.start;
        for change in capture_diff_slices_deadline(Algorithm::Myers, &from, &to, deadline) {
            let (old, new) = (&old[change.old_range()], &new[change.new_range()]);
            next += old.len();
            if matches!(change, DiffOp::Equal { .. }) {
                old.iter().zip(new).for_each(|(old, new)| self.replace(old, new.text));
            } else {
                old.iter().for_each(|old| self.delete(old));
                new.iter().for_each(|new| self.insert(next, new));
            }
        }
    }

    fn replace(&mut self, old: &Statement, new: &str) {
        self.edits.push(Edit::replace(old.range, inner_comments(old) + new));
    }

    fn delete(&mut self, old: &Statement) {
        let (start, end) = (old.range.start(), old.range.end());
        let (above, rest) = (&self.text[..start.into()], &self.text[end.into()..]);
        let line_start = above.trim_end_matches([' ', '\t']).strip_suffix('\n');
        let ends_line = rest.trim_start_matches([' ', '\t']).starts_with(['\r', '\n']);
        let comments = inner_comments(old);
        let range = match (trailing_comment(self.text, end), line_start) {
            (Some(comment), _) => TextRange::new(start, comment.start()),
            (None, Some(above)) if ends_line && comments.is_empty() => {
                let blank: &[char] = if old.role == Role::Label { &['\r', '\n'] } else { &['\r'] };
                TextRange::new(TextSize::of(above.trim_end_matches(blank)), end)
            }
            _ => old.range,
        };
        self.edits.push(Edit::replace(range, comments));
    }

    /// Adds `new` below the statement that precedes the place `next`.
    fn insert(&mut self, next: usize, new: &Statement) {
        let end = self.written[next.saturating_sub(1)].range.end();
        let offset = trailing_comment(self.text, end).map_or(end, TextRange::end);
        let rest = self.text[offset.into()..].trim_start_matches([' ', '\t']);
        let is_first =
            next == 1 && self.edits.last().is_none_or(|edit| edit.range.start() != offset);
        let lead = match new.role {
            Role::Label if is_first => "\n",
            Role::Label => "\n\n",
            _ if new.text.starts_with('#') => "\n    ",
            _ => "\n  ",
        };
        // A label's list of predecessors would swallow what follows on the line.
        let end = if rest.starts_with(['\r', '\n']) || new.role != Role::Label { "" } else { "\n" };
        self.edits.push(Edit::insert(offset, format!("{lead}{}{end}", new.text)));
    }
}

/// The comments inside a statement of several lines, each on a line of its own.
fn inner_comments(statement: &Statement) -> String {
    let indent = if statement.role == Role::Instruction { "  " } else { "" };
    let comments = syntax::tokens(statement.text).filter(|token| token.kind == Comment);
    let comments = comments.filter(|_| statement.role != Role::Label);
    comments.map(|comment| format!("{}\n{indent}", &statement.text[comment.range])).collect()
}
