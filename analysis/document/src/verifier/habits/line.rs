//! The tokens of a line with a syntax error, and the types of the names on it.

use ir::{Body, Key, Local, Namespace, Opcode, Signature, Type};
use syntax::language::{self, Class};
use syntax::{Expected, NodeExt, SyntaxKind, TextRange, TextSize};

use super::types::c_types;
use crate::{Context, Edit};

/// A longer line was not typed by hand.
const MAX_LENGTH: u32 = 400;

pub(in crate::verifier) struct Line<'a> {
    pub(super) context: &'a Context<'a>,
    tokens: Vec<(TextRange, &'a str)>,
    /// The index of the token at which the parser stopped. It is past the end if the line ended.
    pub(super) stop: usize,
    pub(super) expected: Expected,
}

impl<'a> Line<'a> {
    /// The line of `place`, on which the parser wanted something else at the offset `stop`.
    pub fn new(
        context: &'a Context<'a>,
        place: TextRange,
        stop: TextSize,
        expected: Expected,
    ) -> Option<Self> {
        let line = context.item.lines_around(TextRange::empty(place.start()));
        if u32::from(line.len()) > MAX_LENGTH {
            return None;
        }
        let first = context.item.syntax().tokens_touching(line.start()).last();
        let all = std::iter::successors(first, |token| token.next_token());
        let own = all.take_while(|token| token.text_range().start() < line.end());
        let code = own.filter(|token| !token.kind().is_trivia() && token.kind() != SyntaxKind::End);
        let ranges = code.map(|token| token.text_range()).filter(|it| line.contains_range(*it));
        let tokens = Vec::from_iter(ranges.map(|range| (range, context.text(range))));
        let stop = tokens.partition_point(|(range, _)| range.start() < stop);
        (!tokens.is_empty()).then_some(Self { context, tokens, stop, expected })
    }

    pub(super) fn len(&self) -> usize {
        self.tokens.len()
    }

    /// A token's text, which is empty past the line's end.
    pub(super) fn text(&self, index: usize) -> &'a str {
        self.tokens.get(index).map_or("", |token| token.1)
    }

    pub(super) fn before(&self, index: usize) -> &'a str {
        index.checked_sub(1).map_or("", |index| self.text(index))
    }

    pub(super) fn range(&self, index: usize) -> TextRange {
        let end = || TextRange::empty(self.tokens[self.len() - 1].0.end());
        self.tokens.get(index).map_or_else(end, |token| token.0)
    }

    /// The range of the tokens from `first` up to `end`.
    pub(super) fn span(&self, first: usize, end: usize) -> TextRange {
        self.range(first).cover(self.range(end.max(first + 1) - 1))
    }

    /// The text from a token to the end of the code.
    pub(super) fn rest(&self, first: usize) -> &'a str {
        self.context.text(self.span(first, self.len()))
    }

    pub(super) fn find(&self, from: usize, wanted: impl Fn(&str) -> bool) -> Option<usize> {
        (from..self.len()).find(|&index| wanted(self.text(index)))
    }

    pub(super) fn replace(&self, index: usize, text: impl Into<String>) -> Edit {
        Edit::replace(self.range(index), text)
    }

    /// Puts a word before a token.
    pub(super) fn prefix(&self, index: usize, word: impl std::fmt::Display) -> Edit {
        Edit::insert(self.range(index).start(), format!("{word} "))
    }

    pub(super) fn append(&self, text: impl Into<String>) -> Edit {
        Edit::insert(self.range(self.len()).start(), text)
    }

    /// Deletes the tokens from `first` up to `end`, which is on the line too.
    pub(super) fn delete(&self, first: usize, end: usize) -> Edit {
        Edit::delete(TextRange::new(self.range(first).start(), self.range(end).start()))
    }

    /// The index of the first token after the result's name.
    pub(super) fn head(&self) -> usize {
        match self.text(1) {
            "=" => 2,
            _ => self.typed_result().map_or(0, |name| name + 2),
        }
    }

    /// The index of the result's name, if a type stands before it.
    pub(super) fn typed_result(&self) -> Option<usize> {
        let of_c = c_types(self).into_iter().find(|ty| ty.first == 0).map(|ty| ty.end);
        of_c.or(is_type(self.text(0)).then_some(1)).filter(|name| self.text(name + 1) == "=")
    }

    /// Whether a token is the suffix of a number, as in `1.5f` or `1UL`.
    pub(super) fn is_suffix(&self, index: usize) -> bool {
        let text = self.text(index);
        (1..=3).contains(&text.len())
            && text.chars().all(|letter| "fFuUlL".contains(letter))
            && self.before(index).parse::<f64>().is_ok()
            && self.touches_previous(index)
    }

    /// Whether a token follows the one before it without a space.
    pub(super) fn touches_previous(&self, index: usize) -> bool {
        index > 0 && self.range(index - 1).end() == self.range(index).start()
    }

    /// The line that defines a local name. A header's error may hide a parameter, so an unknown
    /// name gets the header.
    pub(super) fn defining(&self, name: &str) -> Option<Self> {
        let place = match self.local(name) {
            Some(local) => self.body()?.name(local).range,
            None => self.context.item.entity_range,
        };
        Self::new(self.context, place, place.start(), self.expected)
    }

    pub(super) fn opcode(&self) -> Option<Opcode> {
        let is_tail = self.text(self.head()) == "tail";
        Opcode::named(self.text(self.head() + usize::from(is_tail)))
    }

    pub(super) fn is_header(&self) -> bool {
        matches!(self.text(0), "define" | "declare")
    }

    /// The body that the line is a statement of.
    pub(super) fn body(&self) -> Option<&'a Body> {
        self.context.item.item().body().filter(|it| it.range.contains(self.range(0).start()))
    }

    pub(super) fn result_type(&self) -> Option<&'a Type> {
        Some(&self.context.item.item().function()?.signature.result).filter(|ty| ty.is_known())
    }

    pub(super) fn local(&self, name: &str) -> Option<Local> {
        let body = self.body().filter(|_| name.starts_with('%'))?;
        body.find(Key::of_token(Namespace::Local, name))
    }

    pub(super) fn global(&self, name: &str) -> Option<&'a crate::Item> {
        name.starts_with('@')
            .then(|| self.context.lookup(Key::of_token(Namespace::Global, name)))?
    }

    pub(super) fn signature(&self, callee: &str) -> Option<&'a Signature> {
        Some(&self.global(callee)?.function().filter(|it| !it.is_broken)?.signature)
    }

    /// The type that a name has.
    pub(super) fn type_of(&self, name: &str) -> Option<Type> {
        let ty = match self.local(name) {
            Some(Local::Block(_)) => Type::Label,
            Some(Local::Value(value)) => self.body()?[value].ty.clone(),
            None => self.global(name)?.entity.symbol()?.ty.clone(),
        };
        (ty.is_known() && ty != Type::Void).then_some(ty)
    }

    /// The type of what a global or a slot on the stack holds.
    pub(super) fn held_by(&self, name: &str) -> Option<Type> {
        let ty = match (self.local(name), self.global(name).map(|item| &item.entity)) {
            (Some(Local::Value(value)), _) => {
                let body = self.body()?;
                let ir::Definition::Instruction(id) = body[value].definition else { return None };
                (body[id].opcode == Opcode::Alloca).then(|| body[id].written_type())?
            }
            (_, Some(ir::Entity::Variable(variable))) => &variable.ty,
            _ => return None,
        };
        ty.is_known().then(|| ty.clone())
    }
}

pub(super) fn is_name(text: &str) -> bool {
    text.len() > 1 && text.starts_with(['%', '@'])
}

/// Whether the text is a word that IR gives no meaning.
pub(super) fn is_identifier(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
        && text.chars().all(|it| it.is_ascii_alphanumeric() || "_.".contains(it))
        && language::class(text).is_none()
}

pub(super) fn is_type(text: &str) -> bool {
    language::class(text) == Some(Class::Type)
}

/// The type that C would give a constant.
pub(super) fn usual_type(literal: &str) -> Option<&'static str> {
    match literal {
        "true" | "false" => Some("i1"),
        "null" => Some("ptr"),
        _ if literal.parse::<i32>().is_ok() => Some("i32"),
        _ if literal.parse::<i64>().is_ok() => Some("i64"),
        _ if literal.contains('.') && literal.parse::<f64>().is_ok() => Some("double"),
        _ => None,
    }
}

pub(super) fn is_value(text: &str) -> bool {
    is_name(text) || usual_type(text).is_some()
}
