//! From a test's text to its [`Script`]. A line that lit refuses gives what can be read of it.

use std::iter::Peekable;

use super::expansion::{Characters, Definitions, characters, with_conditions};
use super::lexer::{Token, tokens};
use super::{Command, Pipeline, Redirection, RunLine, Script};
use crate::{TextRange, TextSize, lines, range_in};

const RUN: &str = "RUN:";
/// The end of both `DEFINE:` and `REDEFINE:`.
const DEFINE: &str = "DEFINE:";
const XFAIL: &str = "XFAIL:";
const REQUIRES: &str = "REQUIRES:";
const END: &str = "END.";

/// The words that make a line part of the script.
pub const KEYWORDS: [&str; 5] = [RUN, DEFINE, XFAIL, REQUIRES, END];

impl Script {
    pub fn parse(text: &str) -> Self {
        if after_keyword(text, RUN).next().is_none() {
            return Self::default();
        }
        let end = after_keyword(text, END).find(|rest| rest.is_empty());
        let text = &text[..end.map_or(text.len(), |rest| rest.start().into())];
        let is_definition =
            |pieces: &Vec<TextRange>| text[pieces[0]].trim_start().starts_with("%{");
        let defined = Vec::from_iter(continued(text, DEFINE).filter(is_definition));
        let (mut waiting, mut definitions) = (defined.iter().peekable(), Definitions::default());
        let lines = continued(text, RUN).map(|pieces| {
            while let Some(next) = waiting.next_if(|it| it[0].start() < pieces[0].start()) {
                definitions.define(text, next);
            }
            run_line(&pieces, definitions.expand(characters(text, &pieces)))
        });
        let conditions = |keyword| {
            let lists = after_keyword(text, keyword).flat_map(|rest| text[rest].split(','));
            lists.map(|condition| condition.trim().to_owned()).collect()
        };
        Self {
            lines: lines.collect(),
            has_definitions: !defined.is_empty(),
            expected_failures: conditions(XFAIL),
            requirements: conditions(REQUIRES),
        }
    }
}

/// The rest of each line that holds `keyword` outside a string, without the spaces at its end.
fn after_keyword(text: &str, keyword: &str) -> impl Iterator<Item = TextRange> {
    lines::ranges_with(text, keyword).filter_map(move |line| {
        let (before, rest) = text[line].split_once(keyword)?;
        (!before.contains('"')).then(|| range_in(text, rest.trim_end()))
    })
}

/// The texts of each `KEYWORD TEXT [\ KEYWORD TEXT]...`
fn continued(text: &str, keyword: &str) -> impl Iterator<Item = Vec<TextRange>> {
    let mut lines = after_keyword(text, keyword);
    std::iter::from_fn(move || {
        let mut pieces = Vec::new();
        for line in lines.by_ref() {
            let continued = text[line].strip_suffix('\\');
            pieces.push(continued.map_or(line, |piece| range_in(text, piece)));
            if continued.is_none() {
                break;
            }
        }
        (!pieces.is_empty()).then_some(pieces)
    })
}

/// `PIPELINE...`
fn run_line(pieces: &[TextRange], command: Characters) -> RunLine {
    let pipelines = |command: Characters| {
        let (mut tokens, mut pipelines) = (tokens(command).peekable(), Vec::new());
        while tokens.peek().is_some() {
            pipelines.extend(pipeline(&mut tokens));
        }
        pipelines
    };
    let [usual, conditional] = [false, true].map(|hold| with_conditions(&command, hold));
    let range =
        TextRange::new(pieces[0].start() - TextSize::of(RUN), pieces[pieces.len() - 1].end());
    let conditional = if conditional == usual { Vec::new() } else { pipelines(conditional) };
    RunLine { range, pipelines: pipelines(usual), conditional }
}

/// `COMMAND [| COMMAND]... [&& | || | ; | &]`
fn pipeline(tokens: &mut Peekable<impl Iterator<Item = Token>>) -> Option<Pipeline> {
    let mut commands = Vec::new();
    let operator = loop {
        commands.extend(command(tokens));
        match tokens.next() {
            Some(Token::Pipe) => {}
            Some(Token::Operator(operator)) => break Some(operator),
            _ => break None,
        }
    };
    let range = commands.first()?.range.cover(commands.last()?.range);
    Some(Pipeline { range, commands, operator })
}

/// `(WORD | REDIRECTION WORD)...`
fn command(tokens: &mut Peekable<impl Iterator<Item = Token>>) -> Option<Command> {
    let (mut words, mut redirections) = (Vec::new(), Vec::<Redirection>::new());
    let is_part = |token: &Token| !matches!(token, Token::Pipe | Token::Operator(_));
    while let Some(token) = tokens.next_if(is_part) {
        match (token, redirections.last_mut()) {
            (Token::Word(word), Some(last)) if last.target.is_none() => {
                last.range = last.range.cover(word.range);
                last.target = Some(word);
            }
            (Token::Word(word), _) => words.push(word),
            (Token::Redirection { range, descriptor, kind }, _) => {
                redirections.push(Redirection { range, descriptor, kind, target: None });
            }
            (Token::Pipe | Token::Operator(_), _) => unreachable!("neither is a part"),
        }
    }
    let ranges = words.iter().map(|word| word.range).chain(redirections.iter().map(|it| it.range));
    Some(Command { range: ranges.reduce(TextRange::cover)?, words, redirections })
}
