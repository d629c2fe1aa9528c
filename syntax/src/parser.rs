//! The cursor that the grammar drives.

use crate::SyntaxKind::{self, *};
use crate::flat::{Element, Tree};
use crate::language::{Class, class};
use crate::lexer::Lexer;
use crate::{Expected, OldForm, Problem, TextRange, TextSize, Token, retired_word};

/// How deep nodes may nest. Every walk over a tree recurses, and at this depth the deepest of them
/// fits a 2 MB stack in an unoptimized build. Compiler output stays under 50.
pub const NESTING_LIMIT: usize = 400;

/// A production has failed. The problem is recorded, and the nearest instruction or item recovers.
pub(crate) struct Stop;

pub(crate) type Parsed<T = ()> = Result<T, Stop>;

pub(crate) struct Parser<'a> {
    tree: Tree<'a>,
    /// The tokens without trivia, closed by [`End`].
    tokens: Vec<Token>,
    position: usize,
    /// How many nodes are open.
    depth: usize,
    /// The height of the tallest node closed so far inside the open one.
    tallest: usize,
    /// The height of the node that was closed last.
    last_height: usize,
}

/// Where a node may later be opened, around what was parsed since.
#[derive(Clone, Copy)]
pub(crate) struct Checkpoint(usize);

impl<'a> Parser<'a> {
    /// The tree of `text` as one item.
    pub fn run(text: &'a str, item: impl FnOnce(&mut Self) -> Parsed) -> Tree<'a> {
        let mut p = Self::new(text);
        let _ = p.node(Item, item);
        p.tree.elements[0].range = TextRange::up_to(TextSize::of(text));
        p.tree
    }

    fn new(text: &'a str) -> Self {
        let mut problems = Vec::new();
        let mut significant = Vec::with_capacity(text.len() / 4 + 2);
        let mut lexer = Lexer::new(text);
        while let Some(token) = lexer.next_after_space() {
            match token.kind {
                Whitespace | Comment => {}
                OddSpace => problems.push(Problem::Lookalike(token)),
                CurlyQuoted => {
                    problems.push(Problem::Lookalike(token));
                    significant.push(Token { kind: Quoted, ..token });
                }
                _ => significant.push(token),
            }
        }
        significant.push(Token { kind: End, range: TextRange::empty(TextSize::of(text)) });
        let elements = Vec::with_capacity(significant.len() * 2);
        let tree = Tree { text, elements, problems, old_forms: Vec::new() };
        Self { tree, tokens: significant, position: 0, depth: 0, tallest: 0, last_height: 0 }
    }

    fn token(&self, ahead: usize) -> Token {
        self.tokens[(self.position + ahead).min(self.tokens.len() - 1)]
    }

    fn previous(&self) -> TextRange {
        self.position.checked_sub(1).map_or_else(TextRange::default, |at| self.tokens[at].range)
    }

    /// How many tokens have been taken.
    pub fn position(&self) -> usize {
        self.position
    }

    pub fn nth(&self, ahead: usize) -> SyntaxKind {
        self.token(ahead).kind
    }

    pub fn current(&self) -> SyntaxKind {
        self.tokens[self.position].kind
    }

    pub fn is_after(&self, kind: SyntaxKind) -> bool {
        self.tokens[..self.position].last().is_some_and(|token| token.kind == kind)
    }

    pub fn at(&self, kind: SyntaxKind) -> bool {
        self.current() == kind
    }

    pub fn nth_text(&self, ahead: usize) -> &'a str {
        &self.tree.text[self.token(ahead).range]
    }

    /// The current token if it is a bare word, or else nothing.
    #[inline]
    pub fn word(&self) -> &'a str {
        if self.at(Word) { self.nth_text(0) } else { "" }
    }

    pub fn class(&self) -> Option<Class> {
        let word = self.at(Word).then(|| self.nth_text(0))?;
        class(word).or_else(|| retired_word(word)?.class)
    }

    pub fn at_line_start(&self) -> bool {
        self.tree.text[TextRange::new(self.previous().end(), self.token(0).range.start())]
            .contains(crate::lines::BREAKS)
    }

    pub fn at_line_end(&self) -> bool {
        let gap = TextRange::new(self.token(0).range.end(), self.token(1).range.start());
        self.nth(1) == End || self.tree.text[gap].contains(crate::lines::BREAKS)
    }

    pub fn bump(&mut self) {
        self.bump_as(self.current());
    }

    #[inline]
    pub fn bump_as(&mut self, kind: SyntaxKind) {
        assert!(!self.at(End), "the grammar went past the end of the text");
        let range = self.tokens[self.position].range;
        self.tree.elements.push(Element { kind, is_broken: false, descendants: 0, range });
        self.position += 1;
    }

    pub fn eat(&mut self, kind: SyntaxKind) -> bool {
        let found = self.at(kind);
        if found {
            self.bump();
        }
        found
    }

    /// Takes any of `words` as a token of `kind`.
    pub fn eat_as(&mut self, kind: SyntaxKind, words: &[&str]) -> bool {
        let found = words.contains(&self.word());
        if found {
            self.bump_as(kind);
        }
        found
    }

    pub fn eat_keyword(&mut self, keyword: &str) -> bool {
        self.eat_as(Keyword, &[keyword])
    }

    pub fn expect(&mut self, kind: SyntaxKind) -> Parsed {
        if self.eat(kind) { Ok(()) } else { self.fail(Expected::Token(kind)) }
    }

    pub fn expect_as(&mut self, kind: SyntaxKind, words: &'static [&'static str]) -> Parsed {
        if self.eat_as(kind, words) { Ok(()) } else { self.fail(Expected::OneOf(words)) }
    }

    pub fn expect_keyword(&mut self, words: &'static [&'static str]) -> Parsed {
        self.expect_as(Keyword, words)
    }

    pub fn fail<T>(&mut self, expected: Expected) -> Parsed<T> {
        let (found, after) = (self.token(0), self.previous());
        self.tree.problems.push(Problem::Unexpected { expected, found, after });
        Err(Stop)
    }

    pub fn has_failed(&self) -> bool {
        let last = self.tree.problems.last();
        matches!(last, Some(Problem::Unexpected { .. } | Problem::TooDeep(_)))
    }

    /// Takes `count` tokens as an unknown word and its arguments.
    pub fn skip_unknown(&mut self, count: usize, expected: Expected) -> Parsed {
        self.tree.problems.push(Problem::UnknownWord { expected, found: self.token(0) });
        self.node(UnknownWord, |p| {
            (0..count).for_each(|_| p.bump());
            Ok(())
        })
    }

    /// Notes an old form at the current token.
    pub fn old(&mut self, form: OldForm) {
        self.tree.old_forms.push((form, self.token(0).range));
    }

    /// Notes the current token if it is a word that LLVM has retired, and says whether it is.
    pub fn note_retired(&mut self) -> bool {
        let is_retired = retired_word(self.nth_text(0)).is_some();
        if is_retired {
            self.old(OldForm::Word);
        }
        is_retired
    }

    /// Notes an old form that covers what was parsed since `start`.
    pub fn old_since(&mut self, start: Checkpoint, form: OldForm) {
        let range = self.tree.elements[start.0].range.cover(self.previous());
        self.tree.old_forms.push((form, range));
    }

    pub fn checkpoint(&self) -> Checkpoint {
        Checkpoint(self.tree.elements.len())
    }

    pub fn node<T>(
        &mut self,
        kind: SyntaxKind,
        inside: impl FnOnce(&mut Self) -> Parsed<T>,
    ) -> Parsed<T> {
        self.node_since(self.checkpoint(), kind, inside)
    }

    /// Adds a node of one token.
    pub fn leaf(&mut self, node: SyntaxKind, token: SyntaxKind) {
        let range = self.token(0).range;
        self.tree.elements.push(Element { kind: node, is_broken: false, descendants: 1, range });
        self.bump_as(token);
        self.last_height = 1;
    }

    /// Adds a node that begins at `start`. An empty one is left out, unless it is the root.
    pub fn node_since<T>(
        &mut self,
        Checkpoint(index): Checkpoint,
        kind: SyntaxKind,
        inside: impl FnOnce(&mut Self) -> Parsed<T>,
    ) -> Parsed<T> {
        // Wrapping deepens what is already there: in `i8***`, each star does.
        let wrapped = if index < self.tree.elements.len() { self.last_height } else { 0 };
        if self.depth + wrapped >= NESTING_LIMIT {
            self.tree.problems.push(Problem::TooDeep(self.token(0).range));
            return Err(Stop);
        }
        let outer = std::mem::replace(&mut self.tallest, wrapped);
        let mut element =
            Element { kind, is_broken: false, descendants: 0, range: TextRange::default() };
        if index == self.tree.elements.len() {
            self.tree.elements.push(element);
        } else {
            self.tree.elements.insert(index, element);
        }
        self.depth += 1;
        let result = inside(self);
        self.depth -= 1;
        self.last_height = self.tallest + 1;
        self.tallest = outer.max(self.last_height);
        if let Some(first) = self.tree.elements.get(index + 1) {
            element.range = TextRange::new(first.range.start(), self.previous().end());
            element.descendants = (self.tree.elements.len() - index - 1) as u32;
            element.is_broken = result.is_err();
            self.tree.elements[index] = element;
        } else if index > 0 {
            self.tree.elements.pop();
        }
        result
    }

    /// `OPEN [ELEMENT {, ELEMENT}] CLOSE`
    pub fn list(
        &mut self,
        open: SyntaxKind,
        close: SyntaxKind,
        mut element: impl FnMut(&mut Self) -> Parsed,
    ) -> Parsed {
        self.expect(open)?;
        if !self.at(close) {
            element(self)?;
            while self.eat(Comma) {
                element(self)?;
            }
        }
        if self.eat(close) { Ok(()) } else { self.fail(Expected::CommaOr(close)) }
    }

    /// Puts tokens in an [`Error`] node until `stop` holds or the text ends.
    pub fn skip_until(&mut self, stop: impl Fn(&Self) -> bool) {
        let _ = self.node(Error, |p| {
            while !p.at(End) && !stop(p) {
                p.bump();
            }
            Ok(())
        });
    }
}
