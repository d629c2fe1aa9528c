//! Edits a function's text statement by statement, so that what a pass left alone stays as the
//! user wrote it, and every comment stays.

use std::ops::Range;

use document::edit::replacement::{authored_comments, ends_line, replace_code, trailing_comments};
use document::{Edit, diff};
use ir::{Key, Namespace, Reference, lower};
use rustc_hash::{FxHashMap, FxHashSet};
use similar::{Algorithm, DiffOp};
use syntax::ast::{self, AstNode};
use syntax::generated::is_predecessor_list;
use syntax::{NodeExt, SyntaxKind, SyntaxNode, TextRange, TextSize, lines};

/// Edits to a function, in its own offsets.
#[derive(Default)]
pub(super) struct Merged {
    pub edits: Vec<Edit>,
    /// The module-level names that the edits write, in their order.
    pub references: Vec<Key>,
}

struct Statement<'a> {
    kind: StatementKind,
    range: TextRange,
    text: &'a str,
    /// The name that it defines, or else its opcode.
    identity: &'a str,
    /// Every value and block that it names.
    names: Vec<Key>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum StatementKind {
    /// The function's header, with the opening brace.
    Header,
    Label,
    Instruction,
    DebugRecord,
    /// A use-list order, which is void once the function changes.
    UseListOrder,
}

/// The edits that make `old` say `after`, given that LLVM prints `old` as `before`. A call of an
/// `outdated` intrinsic takes LLVM's spelling even if it has not changed.
pub(super) fn merge(old: &str, before: &str, after: &str, outdated: &FxHashSet<Key>) -> Merged {
    let (root, after_tree) = (syntax::parse(old).syntax(), syntax::parse(after));
    let lists_predecessors = root
        .descendant_tokens()
        .any(|token| token.kind() == SyntaxKind::Comment && is_predecessor_list(token.text()));
    let written = statements(old, &root, true);
    let before = statements(before, &syntax::parse(before).syntax(), lists_predecessors);
    let after = statements(after, &after_tree.syntax(), lists_predecessors);
    let printed = as_printed(&written, &before, outdated);
    let wanted: Vec<&str> = after.iter().map(|statement| statement.text).collect();

    let mut editor = Editor {
        root: &root,
        written: &written,
        new_references: &lower::references(&after_tree, None),
        merged: Merged::default(),
    };
    for change in diff::changes(Algorithm::Myers, &printed, &wanted) {
        if !matches!(change, DiffOp::Equal { .. }) {
            editor.change(change.old_range(), &after[change.new_range()]);
        }
    }
    editor.merged
}

/// How LLVM prints each written statement, where that is certain. Otherwise, how it is written.
fn as_printed<'a>(
    written: &[Statement<'a>],
    before: &[Statement<'a>],
    outdated: &FxHashSet<Key>,
) -> Vec<&'a str> {
    let is_code = |statement: &&Statement| {
        !matches!(statement.kind, StatementKind::Label | StatementKind::UseListOrder)
    };
    // Auto-upgrade may add and remove instructions, after which indices tell nothing.
    let lines_up = written.iter().filter(is_code).count() == before.iter().filter(is_code).count();
    let mut code = before.iter().filter(is_code);
    let labels = before.iter().filter(|statement| statement.kind == StatementKind::Label);
    let labels: FxHashMap<_, _> = labels.map(|label| (&label.names, label)).collect();
    let printed = written.iter().map(|statement| {
        let counterpart = match statement.kind {
            StatementKind::Label => labels.get(&statement.names).copied(),
            StatementKind::Header => code.next(),
            StatementKind::Instruction | StatementKind::DebugRecord => {
                code.next().filter(|_| lines_up)
            }
            StatementKind::UseListOrder => None,
        };
        let is_current = || !statement.names.iter().any(|name| outdated.contains(name));
        let counterpart =
            counterpart.filter(|counterpart| counterpart.names == statement.names && is_current());
        counterpart.map_or(statement.text, |counterpart| counterpart.text)
    });
    printed.collect()
}

/// The statements of the function that is `text`, whose tree is `root`. A label takes in the list of
/// its block's predecessors only `with_predecessors`.
fn statements<'a>(text: &'a str, root: &SyntaxNode, with_predecessors: bool) -> Vec<Statement<'a>> {
    let Some(function) = root.first::<ast::Function>() else { return Vec::new() };
    let Some(body) = function.body() else { return Vec::new() };
    let statement = |kind, range, node: &SyntaxNode| {
        let identity = node.name().or_else(|| node.token(SyntaxKind::Opcode));
        let identity = identity.map_or("", |token| &text[token.text_range()]);
        Statement { kind, range, text: &text[range], identity, names: names(text, node, range) }
    };
    let Some(brace) = body.opening_brace() else { return Vec::new() };
    let header = brace.text_range().cover_offset(function.syntax().text_range().start());
    let header = statement(StatementKind::Header, header, function.syntax());
    let mut statements = vec![Statement { identity: "define", ..header }];
    for node in body.syntax().descendants() {
        let (kind, range) = match node.kind() {
            SyntaxKind::Block => {
                let Some(label) = node.name().map(|label| label.text_range()) else { continue };
                let comment = trailing_comments(root, label.end())
                    .filter(|&comment| with_predecessors && is_predecessor_list(&text[comment]));
                (StatementKind::Label, label.cover(comment.unwrap_or(label)))
            }
            SyntaxKind::Instruction => (StatementKind::Instruction, node.text_range()),
            SyntaxKind::DebugRecord => (StatementKind::DebugRecord, node.text_range()),
            SyntaxKind::UseListOrder => (StatementKind::UseListOrder, node.text_range()),
            _ => continue,
        };
        statements.push(statement(kind, range, &node));
    }
    statements
}

/// The values and blocks that `node` names, up to the end of `range`.
fn names(text: &str, node: &SyntaxNode, range: TextRange) -> Vec<Key> {
    let key = |part: SyntaxNode| {
        let namespace = match part.kind() {
            SyntaxKind::Name | SyntaxKind::LocalReference => Namespace::Local,
            SyntaxKind::GlobalReference => Namespace::Global,
            _ => return None,
        };
        Some(Key::of_token(namespace, &text[part.text_range()]))
    };
    let inside = node.descendants().take_while(|part| part.text_range().start() < range.end());
    inside.filter_map(key).collect()
}

struct Editor<'a> {
    /// The tree of the function as the user wrote it.
    root: &'a SyntaxNode,
    written: &'a [Statement<'a>],
    /// The module-level names in the function that the new statements come from.
    new_references: &'a [Reference],
    merged: Merged,
}

impl Editor<'_> {
    /// Replaces the written statements at `indices`. One that keeps its identity is changed in
    /// place, and so keeps its comment.
    fn change(&mut self, indices: Range<usize>, new: &[Statement]) {
        let old = &self.written[indices.clone()];
        let [from, to] = [old, new].map(|side| side.iter().map(|s| s.identity).collect::<Vec<_>>());
        let mut next = indices.start;
        for change in diff::changes(Algorithm::Myers, &from, &to) {
            let (old, new) = (&old[change.old_range()], &new[change.new_range()]);
            next += old.len();
            if matches!(change, DiffOp::Equal { .. }) {
                old.iter().zip(new).for_each(|(old, new)| self.replace(old, new));
            } else {
                old.iter().for_each(|old| self.delete(old));
                new.iter().for_each(|new| self.insert(next, new));
            }
        }
        new.iter().for_each(|new| self.note_references(new));
    }

    fn note_references(&mut self, new: &Statement) {
        let first = self.new_references.partition_point(|it| it.range.start() < new.range.start());
        let rest = self.new_references[first..].iter();
        let inside = rest.take_while(|reference| new.range.contains_range(reference.range));
        self.merged.references.extend(inside.map(|reference| reference.key));
    }

    fn replace(&mut self, old: &Statement, new: &Statement) {
        // A label's list of predecessors would swallow what follows on the line.
        let is_bare = new.kind == StatementKind::Label && !ends_line(self.root, old.range.end());
        self.replace_code(old, old.range, if is_bare { new.identity } else { new.text });
    }

    fn delete(&mut self, old: &Statement) {
        let (start, end) = (old.range.start(), old.range.end());
        let is_last_on_line =
            ends_line(self.root, end) && authored_comments(self.root, old.range).next().is_none();
        if let Some(line_break) = self.line_break_before(old).filter(|_| is_last_on_line) {
            self.merged.edits.push(Edit::delete(TextRange::new(line_break, end)));
        } else {
            let end = trailing_comments(self.root, end).map_or(end, TextRange::start);
            self.replace_code(old, TextRange::new(start, end), "");
        }
    }

    /// Where the line before `statement` ends, if nothing precedes the statement on its own. A label
    /// also owns the empty lines above it.
    fn line_break_before(&self, statement: &Statement) -> Option<TextSize> {
        let gap = self.root.token_at(statement.range.start().checked_sub(1.into())?)?;
        let above = gap.text().trim_end_matches([' ', '\t']);
        if gap.kind() != SyntaxKind::Whitespace || !above.ends_with(lines::BREAKS) {
            return None;
        }
        let kept = match statement.kind {
            StatementKind::Label => above.trim_end_matches(lines::BREAKS),
            _ => above.strip_suffix("\r\n").unwrap_or(&above[..above.len() - 1]),
        };
        Some(gap.text_range().start() + TextSize::of(kept))
    }

    fn replace_code(&mut self, old: &Statement, range: TextRange, new: &str) {
        let is_indented =
            matches!(old.kind, StatementKind::Instruction | StatementKind::DebugRecord);
        let indent = if is_indented { "  " } else { "" };
        self.merged.edits.extend(replace_code(self.root, range, new, indent));
    }

    /// Adds `new` below the written statement that precedes the index `next`.
    fn insert(&mut self, next: usize, new: &Statement) {
        let end = self.written[next.saturating_sub(1)].range.end();
        let offset = trailing_comments(self.root, end).map_or(end, TextRange::end);
        let is_first =
            next == 1 && self.merged.edits.last().is_none_or(|edit| edit.range.start() != offset);
        let lead = match new.kind {
            StatementKind::Label if is_first => "\n",
            StatementKind::Label => "\n\n",
            StatementKind::DebugRecord => "\n    ",
            _ => "\n  ",
        };
        // A label's list of predecessors would swallow what follows on the line.
        let needs_break = new.kind == StatementKind::Label && !ends_line(self.root, offset);
        let end = if needs_break { "\n" } else { "" };
        self.merged.edits.push(Edit::insert(offset, format!("{lead}{}{end}", new.text)));
    }
}
