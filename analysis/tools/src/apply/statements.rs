//! Edits a function's text statement by statement, so that what a pass left alone stays as the
//! user wrote it, and every comment stays.

use std::ops::Range;
use std::time::Instant;

use document::Edit;
use ir::{Key, Namespace};
use rustc_hash::{FxHashMap, FxHashSet};
use similar::{Algorithm, DiffOp, capture_diff_slices_deadline};
use syntax::SyntaxKind::{
    Block, Body, DebugRecord, GlobalReference, Instruction, LocalReference, Name, Opcode,
    UseListOrder,
};
use syntax::flat::Node;
use syntax::generated::is_predecessor_list;
use syntax::{TextRange, TextSize, lines};

use super::comments;
use super::comments::ends_line;
use crate::PATIENCE;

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

/// The edits that make `old` say `after`, given that LLVM prints `old` as `before`. A call of an
/// `outdated` intrinsic takes LLVM's spelling even if it has not changed.
pub(super) fn merge(old: &str, before: &str, after: &str, outdated: &FxHashSet<Key>) -> Vec<Edit> {
    let lists_predecessors = syntax::comments(old).any(|it| is_predecessor_list(&old[it]));
    let written = statements(old, true);
    let (before, after) =
        (statements(before, lists_predecessors), statements(after, lists_predecessors));
    let printed = as_printed(&written, &before, outdated);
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
fn as_printed<'a>(
    written: &[Statement<'a>],
    before: &[Statement<'a>],
    outdated: &FxHashSet<Key>,
) -> Vec<&'a str> {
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
        let is_current = || !statement.names.iter().any(|name| outdated.contains(name));
        let twin = twin.filter(|twin| twin.names == statement.names && is_current());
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
    let mut statements =
        vec![Statement { identity: "define", ..statement(Role::Header, header, function) }];
    for node in body.descendants() {
        match (node.kind(), node.name()) {
            (Block, Some(label)) => {
                let comment = comments::trailing(text, label.range().end())
                    .filter(|&comment| with_predecessors && is_predecessor_list(&text[comment]));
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
    let namespace = |name: Node| match name.kind() {
        GlobalReference => Namespace::Global,
        _ => Namespace::Local,
    };
    names.map(|name| Key::of_token(namespace(name), name.text())).collect()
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
                old.iter().zip(new).for_each(|(old, new)| self.replace(old, new));
            } else {
                old.iter().for_each(|old| self.delete(old));
                new.iter().for_each(|new| self.insert(next, new));
            }
        }
    }

    fn replace(&mut self, old: &Statement, new: &Statement) {
        // A label's list of predecessors would swallow what follows on the line.
        let is_bare = new.role == Role::Label && !ends_line(self.text, old.range.end());
        self.replace_code(old, old.range, if is_bare { new.identity } else { new.text });
    }

    fn delete(&mut self, old: &Statement) {
        let (start, end) = (old.range.start(), old.range.end());
        let above = self.text[..start.into()].trim_end_matches([' ', '\t']);
        let is_alone = above.ends_with(lines::BREAKS)
            && ends_line(self.text, end)
            && comments::authored(self.text, old.range).next().is_none();
        if is_alone {
            let kept = match old.role {
                Role::Label => above.trim_end_matches(lines::BREAKS),
                _ => above.strip_suffix("\r\n").unwrap_or(&above[..above.len() - 1]),
            };
            self.edits.push(Edit::delete(TextRange::new(TextSize::of(kept), end)));
        } else {
            let end = comments::trailing(self.text, end).map_or(end, TextRange::start);
            self.replace_code(old, TextRange::new(start, end), "");
        }
    }

    fn replace_code(&mut self, old: &Statement, range: TextRange, new: &str) {
        let indent = if old.role == Role::Instruction { "  " } else { "" };
        self.edits.extend(comments::replace_code(self.text, range, new, indent));
    }

    /// Adds `new` below the statement that precedes the place `next`.
    fn insert(&mut self, next: usize, new: &Statement) {
        let end = self.written[next.saturating_sub(1)].range.end();
        let offset = comments::trailing(self.text, end).map_or(end, TextRange::end);
        let is_first =
            next == 1 && self.edits.last().is_none_or(|edit| edit.range.start() != offset);
        let lead = match new.role {
            Role::Label if is_first => "\n",
            Role::Label => "\n\n",
            _ if new.text.starts_with('#') => "\n    ",
            _ => "\n  ",
        };
        // A label's list of predecessors would swallow what follows on the line.
        let end = if ends_line(self.text, offset) || new.role != Role::Label { "" } else { "\n" };
        self.edits.push(Edit::insert(offset, format!("{lead}{}{end}", new.text)));
    }
}
