//! From a test's text to its [`Script`]. A line that lit refuses gives what can be read of it.

use std::iter::Peekable;

use super::lexer::{Token, tokens};
use super::{Command, Pipeline, Redirection, RunLine, Script};
use crate::{TextRange, TextSize, lines, range_in};

/// The keyword of a RUN line.
pub const RUN: &str = "RUN:";
/// The end of both `DEFINE:` and `REDEFINE:`.
const DEFINE: &str = "DEFINE:";

impl Script {
    pub fn parse(text: &str) -> Self {
        let mut commands = after_keyword(text, RUN);
        let lines = Vec::from_iter(std::iter::from_fn(|| run_line(text, &mut commands)));
        if lines.is_empty() {
            return Self::default();
        }
        let is_definition = |rest: &TextRange| text[*rest].trim_start().starts_with("%{");
        Self { lines, definitions: after_keyword(text, DEFINE).filter(is_definition).collect() }
    }
}

/// The rest of each line that holds `keyword` outside a string, without the spaces at its end.
fn after_keyword(text: &str, keyword: &str) -> impl Iterator<Item = TextRange> {
    lines::ranges_with(text, keyword).filter_map(move |line| {
        let (before, rest) = text[line].split_once(keyword)?;
        (!before.contains('"')).then(|| range_in(text, rest.trim_end()))
    })
}

/// `RUN: TEXT [\ RUN: TEXT]...`, whose texts join to `PIPELINE...`
fn run_line(text: &str, commands: &mut impl Iterator<Item = TextRange>) -> Option<RunLine> {
    let mut pieces = Vec::new();
    let mut range = None;
    for command in commands {
        let start = range.map_or(command.start() - TextSize::of(RUN), TextRange::start);
        range = Some(TextRange::new(start, command.end()));
        let continued = text[command].strip_suffix('\\');
        pieces.push(continued.map_or(command, |piece| range_in(text, piece)));
        if continued.is_none() {
            break;
        }
    }
    let mut tokens = tokens(text, &pieces).peekable();
    let mut pipelines = Vec::new();
    while tokens.peek().is_some() {
        pipelines.extend(pipeline(&mut tokens));
    }
    Some(RunLine { range: range?, pipelines })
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
