//! What can be written at the cursor, best first.

mod globals;
mod metadata;
mod values;
mod words;

use document::Context;
use itertools::Itertools;
use syntax::language::Term;
use syntax::{NodeExt, SyntaxKind, TextRange, TextSize};

use crate::fuzzy::Query;
use crate::intrinsics::IntrinsicTable;
use crate::prefix::StatementPrefix;

/// An editor asks again as the word grows, so a longer list would only be slower.
const MAX_CANDIDATES: usize = 200;

const SIGILS: [char; 5] = ['%', '@', '!', '#', '$'];

pub struct Completions {
    /// The word so far, which a candidate replaces.
    pub range: TextRange,
    pub candidates: Vec<Candidate>,
}

#[derive(Clone, Debug)]
pub struct Candidate {
    pub label: String,
    pub kind: CandidateKind,
    pub detail: Option<String>,
    pub term: Option<Term>,
    /// What to insert in place of the label, with numbered places to fill in.
    pub snippet: Option<String>,
    /// What the typed word was matched against, where that is not the label.
    pub key: Option<String>,
    rank: Rank,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CandidateKind {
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
    /// The candidate has the type that is expected, or nothing else can stand here.
    Fitting,
    Usual,
    Rare,
}

/// Gathers the candidates that match what has been typed.
struct Collector<'a> {
    context: &'a Context<'a>,
    /// The start of the typed word, in the item.
    offset: TextSize,
    typed: &'a str,
    /// The typed word without its sigil.
    query: Query,
    intrinsics: IntrinsicTable<'a>,
    candidates: Vec<Candidate>,
}

/// The completions at `offset`. There are none inside a comment, a string or a number.
pub fn at(context: &Context, offset: TextSize, intrinsics: IntrinsicTable) -> Option<Completions> {
    let range = word_before(context, offset - context.item.start)?;
    let context = &Context::new(context.module, context.item);
    let typed = context.text(range);
    let mut collector = Collector {
        context,
        offset: range.start(),
        typed,
        query: Query::new(bare(typed)),
        intrinsics,
        candidates: Vec::new(),
    };
    let prefixes = StatementPrefix::before(context, range.start());
    for prefix in &prefixes {
        values::complete(&mut collector, prefix);
        words::complete(&mut collector, prefix);
        metadata::complete(&mut collector, prefix);
    }
    // The statement is too long to probe, or has an error further left.
    if prefixes.iter().all(|prefix| !prefix.is_valid_so_far()) {
        values::complete_by_sigil(&mut collector);
    }
    let mut candidates = collector.candidates;
    if is_followed(context, range.end()) {
        let has_operands = |candidate: &&mut Candidate| {
            matches!(candidate.kind, CandidateKind::Opcode | CandidateKind::Function)
        };
        candidates.iter_mut().filter(has_operands).for_each(|candidate| candidate.snippet = None);
    }
    if context.module.evidence().is_typed() {
        candidates
            .iter_mut()
            .for_each(|it| _ = it.snippet.take_if(|snippet| snippet.contains("ptr ")));
    }
    candidates.sort_by_key(|candidate| {
        (!starts_like(candidate.key.as_ref().unwrap_or(&candidate.label), typed), candidate.rank)
    });
    let candidates =
        candidates.into_iter().unique_by(|candidate| candidate.label.clone()).take(MAX_CANDIDATES);
    Some(Completions { range: range + context.item.start, candidates: candidates.collect() })
}

/// Whether the line goes on with code. Then a word is being changed, and its operands are there.
fn is_followed(context: &Context, offset: TextSize) -> bool {
    let end = context.item.lines_around(TextRange::empty(offset)).end();
    context.item.syntax().code_after(offset).is_some_and(|code| code.text_range().start() < end)
}

/// The part of a word that is typed before `offset`, unless that is in a comment, string or number.
#[expect(clippy::disallowed_methods, reason = "the text after the cursor must not count")]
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

/// `word` without its sigil and its opening quote.
fn bare(word: &str) -> &str {
    word.trim_start_matches(SIGILS).trim_start_matches('"')
}

fn starts_like(word: &str, typed: &str) -> bool {
    bare(word).starts_with(bare(typed))
}

/// Escapes `text` for a snippet.
fn escape_snippet(text: &str) -> String {
    text.replace('\\', "\\\\").replace('$', "\\$").replace('}', "\\}")
}

impl Collector<'_> {
    /// Whether `word` matches the typed letters, and has any sigil that was typed.
    fn wants(&self, word: &str) -> bool {
        let sigil = self.typed.chars().next().filter(|first| SIGILS.contains(first));
        sigil.is_none_or(|sigil| word.starts_with(sigil)) && self.query.matches(bare(word))
    }

    fn add(&mut self, label: &str, kind: CandidateKind, rank: Rank) -> Option<&mut Candidate> {
        self.add_keyed(label, None, kind, rank)
    }

    fn add_keyed(
        &mut self,
        label: &str,
        key: Option<&str>,
        kind: CandidateKind,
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

    fn term(&mut self, term: Term, kind: CandidateKind, rank: Rank, snippet: Option<String>) {
        if let Some(candidate) = self.add(term.word, kind, rank) {
            (candidate.term, candidate.snippet) = (Some(term), snippet);
        }
    }
}
