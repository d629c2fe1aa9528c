//! The tokens of lit's own shell, whose quoting differs a little from that of `sh`.

use std::iter::Peekable;

use super::expansion::Characters;
use super::{Operator, RedirectionKind, Word};
use crate::{TextRange, TextSize};

pub(super) enum Token {
    Word(Word),
    Pipe,
    Operator(Operator),
    Redirection { range: TextRange, descriptor: Option<u32>, kind: RedirectionKind },
}

/// The tokens of a command.
pub(super) fn tokens(characters: Characters) -> impl Iterator<Item = Token> {
    let characters = characters.into_iter();
    let mut lexer = Lexer { characters: characters.peekable(), end: TextSize::default() };
    std::iter::from_fn(move || lexer.token())
}

struct Lexer<I: Iterator> {
    characters: Peekable<I>,
    /// The end of the last character that was taken.
    end: TextSize,
}

impl<I: Iterator<Item = (TextSize, char)>> Lexer<I> {
    fn take_if(&mut self, is_wanted: impl FnOnce(char) -> bool) -> Option<(TextSize, char)> {
        let (offset, character) = self.characters.next_if(|&(_, next)| is_wanted(next))?;
        self.end = offset + TextSize::of(character);
        Some((offset, character))
    }

    /// The range of what was taken. Its end may lie in a definition above its start.
    fn range_from(&self, start: TextSize) -> TextRange {
        TextRange::empty(start).cover_offset(self.end)
    }

    fn take(&mut self) -> Option<(TextSize, char)> {
        self.take_if(|_| true)
    }

    fn eat(&mut self, wanted: char) -> bool {
        self.take_if(|next| next == wanted).is_some()
    }

    fn token(&mut self) -> Option<Token> {
        while self.take_if(char::is_whitespace).is_some() {}
        let (start, first) = self.take()?;
        Some(match first {
            ';' => Token::Operator(Operator::Sequence),
            '|' if self.eat('|') => Token::Operator(Operator::Or),
            '|' => Token::Pipe,
            '&' if self.eat('&') => Token::Operator(Operator::And),
            '&' if self.eat('>') => self.redirection(start, None, first),
            '&' => Token::Operator(Operator::Background),
            '<' | '>' => self.redirection(start, None, first),
            _ => {
                let word = self.word(start, first);
                let is_number = word.text().bytes().all(|byte| byte.is_ascii_digit());
                if is_number
                    && let Ok(descriptor) = word.text().parse()
                    && let Some((_, arrow)) = self.take_if(|next| matches!(next, '<' | '>'))
                {
                    self.redirection(start, Some(descriptor), arrow)
                } else {
                    Token::Word(word)
                }
            }
        })
    }

    /// Takes the rest of the operator that `first` begins.
    fn redirection(&mut self, start: TextSize, descriptor: Option<u32>, first: char) -> Token {
        let kind = match first {
            '&' => RedirectionKind::OutputAndErrors,
            '<' if self.eat('&') => RedirectionKind::DuplicateInput,
            '<' => RedirectionKind::Input,
            _ if self.eat('&') => RedirectionKind::DuplicateOutput,
            _ if self.eat('>') => RedirectionKind::Append,
            _ => RedirectionKind::Output,
        };
        Token::Redirection { range: self.range_from(start), descriptor, kind }
    }

    fn word(&mut self, start: TextSize, first: char) -> Word {
        let mut word = Word::starting_at(start);
        match first {
            '"' | '\'' => self.quoted(first, &mut word),
            // For lit, a backslash that starts a word escapes nothing.
            _ => word.push(start, first),
        }
        let continues = |next: char| !next.is_whitespace() && !"|&;<>".contains(next);
        while let Some((offset, character)) = self.take_if(continues) {
            match character {
                '"' | '\'' => self.quoted(character, &mut word),
                '\\' => {
                    if let Some((offset, escaped)) = self.take() {
                        word.push(offset, escaped);
                    }
                }
                _ => word.push(offset, character),
            }
        }
        word.range = self.range_from(start);
        word
    }

    /// Takes the rest of a quoted string, which the end of the command closes too.
    fn quoted(&mut self, quote: char, word: &mut Word) {
        while let Some(taken) = self.take().filter(|&(_, character)| character != quote) {
            let is_escape = taken.1 == '\\' && quote == '"';
            let escaped = self.take_if(|next| is_escape && matches!(next, '"' | '\\' | '$'));
            let (offset, character) = escaped.unwrap_or(taken);
            word.push(offset, character);
        }
    }
}
