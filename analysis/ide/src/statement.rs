//! The unfinished statement before the cursor, and what the grammar allows next.
//!
//! There is no second grammar here. A word is allowed if the parser takes it when it is appended.

use document::Context;
use ir::{Body, Opcode};
use syntax::flat::Node;
use syntax::{Expected, Problem, SyntaxKind, TextRange, TextSize};

/// A statement is parsed once for each word that is tried, so a longer one is not probed.
const LONGEST: u32 = 4096;

const FUNCTION: &str = "define void @f() {\n";

/// A statement up to some place, in a function of its own if it is an instruction.
pub(super) struct Stem(String);

/// The body that `offset` is inside. Both count from the item's start.
pub(super) fn body_around<'a>(context: &Context<'a>, offset: TextSize) -> Option<&'a Body> {
    let body = context.item.item().body()?;
    let is_closed = context.text(body.range).ends_with('}');
    (body.range.start() < offset && (offset < body.range.end() || !is_closed)).then_some(body)
}

impl Stem {
    /// The readings of the text before `offset`: a line may begin a statement or go on with one.
    pub fn before(context: &Context, offset: TextSize) -> Vec<Self> {
        let body = body_around(context, offset);
        let mut line = context.item.lines_around(TextRange::empty(offset)).start();
        let (start, opcode) = match body {
            Some(body) => {
                line = line.max(
                    body.range.start()
                        + TextSize::from(u32::from(context.text(body.range).starts_with('{'))),
                );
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
        let stem = |start: TextSize| {
            let (range, opening) = (TextRange::new(start, offset), body.map_or("", |_| FUNCTION));
            (range.len() <= LONGEST.into())
                .then(|| Self(format!("{opening}{}", context.text(range))))
        };
        if start >= line {
            return stem(start).into_iter().collect();
        }
        let is_open = stem(start).is_some_and(|stem| stem.is_unfinished());
        let is_in_list = is_open && (opcode == Some(Opcode::Switch) || body.is_none());
        let goes_on = is_open || opcode == Some(Opcode::LandingPad);
        [(start, goes_on), (line, !is_in_list)]
            .into_iter()
            .filter(|&(_, is_read)| is_read)
            .filter_map(|(start, _)| stem(start))
            .collect()
    }

    fn is_unfinished(&self) -> bool {
        matches!(
            syntax::parse(&self.0).problems.first(),
            Some(Problem::Unexpected { found, expected, .. })
                if found.kind == SyntaxKind::End
                    && (*expected != Expected::Token(SyntaxKind::RightBrace) || !self.0.starts_with(FUNCTION))
        )
    }

    pub fn text(&self) -> &str {
        &self.0
    }

    /// Appends `words`. If the parser takes the last one for a `kind`, `inspect` gets the path to it.
    pub fn probe<T>(
        &self,
        words: &str,
        kind: SyntaxKind,
        inspect: impl FnOnce(&[Node]) -> Option<T>,
    ) -> Option<T> {
        let text = format!("{}{words}", self.0);
        let last = TextSize::of(&self.0)
            + TextSize::new(words.rfind(' ').map_or(0, |space| space + 1) as u32);
        let tree = syntax::parse(&text);
        let is_early = |problem: &Problem| !matches!(problem, Problem::Unexpected { found, .. } if found.range.start() > last);
        let path = tree.path(last + TextSize::new(1));
        let first = tree
            .root()
            .descendants()
            .find(|node| matches!(node.kind(), SyntaxKind::Instruction | SyntaxKind::DebugRecord));
        let is_taken = !tree.problems.iter().any(is_early)
            && !tree.old_forms.iter().any(|(_, range)| range.start() == last)
            && path.last()?.kind() == kind
            // LLVM would read a second instruction on the line, but no one wants to write one.
            && first.is_none_or(|first| first.range().contains(last));
        is_taken.then(|| inspect(&path))?
    }

    pub fn takes(&self, words: &str, kind: SyntaxKind) -> bool {
        self.probe(words, kind, |_| Some(())).is_some()
    }
}
