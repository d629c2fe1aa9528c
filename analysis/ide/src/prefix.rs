//! The unfinished statement before the cursor, and what the grammar allows next.
//!
//! There is no second grammar here. A word is allowed if the parser takes it when it is appended.

use document::Context;
use ir::{Body, Opcode};
use syntax::Release;
use syntax::ast;
use syntax::release::{Form, visit_forms};
use syntax::{
    Expected, NodeExt, Problem, SyntaxKind, SyntaxNode, SyntaxToken, TextRange, TextSize,
};

/// A statement is parsed once for each word that is tried, so a longer one is not probed.
const MAX_PROBED_LENGTH: u32 = 4096;

const FUNCTION_OPENING: &str = "define void @f() {\n";

/// A statement up to the cursor, in a function of its own if it is an instruction.
pub(super) struct StatementPrefix {
    text: String,
    /// The release whose words can follow.
    release: Release,
}

/// The body that `offset` is inside. Both count from the item's start.
pub(super) fn body_around<'a>(context: &Context<'a>, offset: TextSize) -> Option<&'a Body> {
    let body = context.item.item().body()?;
    let is_closed = || body_node(context).is_some_and(|node| node.closing_brace().is_some());
    (body.range.start() < offset && (offset < body.range.end() || !is_closed())).then_some(body)
}

fn body_node(context: &Context) -> Option<ast::Body> {
    context.item.node_at(context.item.body()?.range)
}

impl StatementPrefix {
    /// The readings of the text before `offset`: a line may begin a statement or go on with one.
    pub fn before(context: &Context, offset: TextSize) -> Vec<Self> {
        let body = body_around(context, offset);
        let mut line = context.item.lines_around(TextRange::empty(offset)).start();
        let (start, opcode) = match body {
            Some(body) => {
                let brace = body_node(context).and_then(|node| node.opening_brace());
                line = line.max(brace.map_or(body.range.start(), |it| it.text_range().end()));
                let begun = body
                    .instructions
                    .partition_point(|instruction| instruction.range.start() < offset);
                let last = begun.checked_sub(1).and_then(|index| body.instructions.get(index));
                (last.map_or(line, |last| last.range.start()), last.map(|last| last.opcode))
            }
            None if context.item.body().is_some_and(|body| offset >= body.range.end()) => {
                (line, None)
            }
            None => (context.item.entity_range.start().min(offset), None),
        };
        let prefix = |start: TextSize| {
            let (range, opening) =
                (TextRange::new(start, offset), body.map_or("", |_| FUNCTION_OPENING));
            (range.len() <= MAX_PROBED_LENGTH.into()).then(|| Self {
                text: format!("{opening}{}", context.text(range)),
                release: context.module.release().number,
            })
        };
        if start >= line {
            return prefix(start).into_iter().collect();
        }
        let is_open = prefix(start).is_some_and(|prefix| prefix.is_unfinished());
        let is_in_list = is_open && (opcode == Some(Opcode::Switch) || body.is_none());
        let goes_on = is_open || opcode == Some(Opcode::LandingPad);
        [(start, goes_on), (line, !is_in_list)]
            .into_iter()
            .filter(|&(_, is_read)| is_read)
            .filter_map(|(start, _)| prefix(start))
            .collect()
    }

    fn is_unfinished(&self) -> bool {
        let problems = syntax::parse(&self.text).problems;
        let Some(Problem::Unexpected { found, expected, .. }) = problems.first() else {
            return false;
        };
        let only_lacks_body_end = *expected == Expected::Token(SyntaxKind::RightBrace)
            && self.text.starts_with(FUNCTION_OPENING);
        found.kind == SyntaxKind::End && !only_lacks_body_end
    }

    /// Whether the statement has no error, other than that it stops early.
    pub fn is_valid_so_far(&self) -> bool {
        syntax::parse(&self.text).problems.iter().all(|problem| {
            matches!(problem, Problem::Unexpected { found, .. } if found.kind == SyntaxKind::End)
        })
    }

    pub fn syntax(&self) -> SyntaxNode {
        syntax::parse(&self.text).syntax()
    }

    /// Appends `words`, and returns the last one's token if the parser takes it for a `kind`.
    pub fn probe(&self, words: &str, kind: SyntaxKind) -> Option<SyntaxToken> {
        let text = format!("{}{words}", self.text);
        let last = TextSize::of(&self.text)
            + TextSize::new(words.rfind(' ').map_or(0, |space| space + 1) as u32);
        let parsed = syntax::parse(&text);
        let is_late = |problem: &Problem| matches!(problem, Problem::Unexpected { found, .. } if found.range.start() > last);
        let is_old = parsed.old_forms.iter().any(|(_, range)| range.start() == last);
        let mut is_new = false;
        visit_forms(&parsed, &mut |it| {
            is_new |= it.form != Form::Unknown
                && it.release > self.release
                && it.node.range().contains(last)
        });
        if is_old || is_new || !parsed.problems.iter().all(is_late) {
            return None;
        }
        let root = parsed.syntax();
        let token = root.token_at_cursor(last + TextSize::new(1))?;
        // LLVM would read a second instruction on the line, but no one wants to write one.
        let first = root
            .descendants()
            .find(|node| matches!(node.kind(), SyntaxKind::Instruction | SyntaxKind::DebugRecord));
        let is_in_first = first.is_none_or(|first| first.text_range().contains(last));
        (token.kind() == kind && is_in_first).then_some(token)
    }

    pub fn takes(&self, words: &str, kind: SyntaxKind) -> bool {
        self.probe(words, kind).is_some()
    }
}
