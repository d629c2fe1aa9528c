//! What can be written at the cursor, best first.

mod globals;
mod metadata;
mod values;
mod words;

use document::Context;
use itertools::Itertools;
use syntax::language::Term;
use syntax::{SyntaxKind, TextRange, TextSize};

use crate::intrinsics::Table;
use crate::statement::Stem;

/// An editor asks again as the word grows, so a longer list would only be slower.
const LIMIT: usize = 200;

const SIGILS: [char; 5] = ['%', '@', '!', '#', '$'];

pub struct Completions {
    /// The word so far, which a candidate replaces.
    pub range: TextRange,
    pub candidates: Vec<Candidate>,
}

#[derive(Clone, Debug)]
pub struct Candidate {
    pub label: String,
    pub kind: Kind,
    pub detail: Option<String>,
    pub term: Option<Term>,
    /// What to insert in place of the label, with numbered places to fill in.
    pub snippet: Option<String>,
    /// What the typed word was matched against, where that is not the label.
    pub key: Option<String>,
    rank: Rank,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Opcode,
    Keyword,
    Type,
    Attribute,
    Value,
    Block,
    Function,
    Constant,
    Metadata,
    Field,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    /// It has the type that is expected, or nothing else can stand here.
    Fitting,
    Usual,
    Rare,
}

/// Gathers the candidates that match what has been typed.
struct Offers<'a> {
    context: &'a Context<'a>,
    /// Of the word's start, in the item.
    offset: TextSize,
    typed: &'a str,
    intrinsics: Table<'a>,
    candidates: Vec<Candidate>,
}

/// Nothing inside a comment, a string or a number.
pub fn at(context: &Context, offset: TextSize, intrinsics: Table) -> Option<Completions> {
    let range = word_before(context, offset - context.item.start)?;
    let context = &Context::new(context.module, context.item);
    let typed = context.text(range);
    let mut offers =
        Offers { context, offset: range.start(), typed, intrinsics, candidates: Vec::new() };
    let stems = Stem::before(context, range.start());
    for stem in &stems {
        values::offer(&mut offers, stem);
        words::offer(&mut offers, stem);
        metadata::offer(&mut offers, stem);
    }
    // The statement is too long to probe, or has a mistake further left.
    if stems.iter().all(|stem| !is_readable(stem)) {
        values::offer_by_sigil(&mut offers);
    }
    let mut candidates = offers.candidates;
    if is_followed(context, range.end()) {
        let has_operands =
            |candidate: &&mut Candidate| matches!(candidate.kind, Kind::Opcode | Kind::Function);
        candidates.iter_mut().filter(has_operands).for_each(|candidate| candidate.snippet = None);
    }
    candidates.sort_by_key(|candidate| {
        (!starts_like(candidate.key.as_ref().unwrap_or(&candidate.label), typed), candidate.rank)
    });
    let candidates =
        candidates.into_iter().unique_by(|candidate| candidate.label.clone()).take(LIMIT);
    Some(Completions { range: range + context.item.start, candidates: candidates.collect() })
}

/// Whether the line goes on with code. Then a word is being changed, and its operands are there.
fn is_followed(context: &Context, offset: TextSize) -> bool {
    let end = context.item.lines_around(TextRange::empty(offset)).end();
    syntax::tokens(context.text(TextRange::new(offset, end))).any(|token| !token.kind.is_trivia())
}

fn is_readable(stem: &Stem) -> bool {
    let is_at_end = |problem: &syntax::Problem| matches!(problem, syntax::Problem::Unexpected { found, .. } if found.kind == SyntaxKind::End);
    syntax::parse(stem.text()).problems.iter().all(is_at_end)
}

fn word_before(context: &Context, offset: TextSize) -> Option<TextRange> {
    let start = context.item.lines_around(TextRange::empty(offset)).start();
    let line = context.text(TextRange::new(start, offset));
    match syntax::tokens(line).last() {
        Some(last)
            if last.kind == SyntaxKind::UnclosedQuote && line[last.range].starts_with(SIGILS) =>
        {
            return Some(last.range + start);
        }
        Some(last)
            if matches!(
                last.kind,
                SyntaxKind::Comment
                    | SyntaxKind::UnclosedComment
                    | SyntaxKind::UnclosedQuote
                    | SyntaxKind::Integer
                    | SyntaxKind::Float
            ) =>
        {
            return None;
        }
        _ => {}
    }
    let rest =
        line.trim_end_matches(|last: char| last.is_ascii_alphanumeric() || "-$._".contains(last));
    let rest = rest.strip_suffix(SIGILS).unwrap_or(rest);
    Some(TextRange::new(start + TextSize::of(rest), offset))
}

fn bare(word: &str) -> &str {
    word.trim_start_matches(SIGILS).trim_start_matches('"')
}

fn starts_like(word: &str, typed: &str) -> bool {
    bare(word).starts_with(bare(typed))
}

/// The typed letters come in order, in either case, after any sigil that was typed.
fn matches(word: &str, typed: &str) -> bool {
    let mut letters = bare(word).bytes();
    (!typed.starts_with(SIGILS) || word.as_bytes().first() == typed.as_bytes().first())
        && bare(typed)
            .bytes()
            .all(|wanted| letters.any(|letter| letter.eq_ignore_ascii_case(&wanted)))
}

/// For a snippet.
fn literally(text: &str) -> String {
    text.replace('\\', "\\\\").replace('$', "\\$").replace('}', "\\}")
}

impl Offers<'_> {
    fn wants(&self, word: &str) -> bool {
        matches(word, self.typed)
    }

    fn add(&mut self, label: &str, kind: Kind, rank: Rank) -> Option<&mut Candidate> {
        self.add_keyed(label, None, kind, rank)
    }

    fn add_keyed(
        &mut self,
        label: &str,
        key: Option<&str>,
        kind: Kind,
        rank: Rank,
    ) -> Option<&mut Candidate> {
        self.wants(key.unwrap_or(label)).then_some(())?;
        let (label, key) = (label.into(), key.map(String::from));
        self.candidates.push(Candidate {
            label,
            kind,
            detail: None,
            term: None,
            snippet: None,
            key,
            rank,
        });
        self.candidates.last_mut()
    }

    fn term(&mut self, term: Term, kind: Kind, rank: Rank, snippet: Option<String>) {
        if let Some(candidate) = self.add(term.word, kind, rank) {
            (candidate.term, candidate.snippet) = (Some(term), snippet);
        }
    }
}
