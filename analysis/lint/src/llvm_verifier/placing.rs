//! LLVM's messages as diagnostics.

use document::wording::quote;
use document::{Diagnostic, Module, metadata};
use ir::{Key, Namespace};
use protocol::verify::{SourceLocation, VerifierMessage};
use rustc_hash::FxHashSet;
use syntax::SyntaxKind::*;
use syntax::{TextRange, TextSize, Token, language, lines, literal};

use super::debug_info;
use super::debug_info::Subprogram;
use crate::rules::llvm::{broken_debug_info, llvm_crash, llvm_parser, llvm_verifier};

const MOST_RELATED: usize = 3;

/// Of the text that is searched for the word that a message names.
const LONGEST_SEARCH: usize = 16 << 10;

pub(super) struct LlvmDiagnostic {
    pub(super) diagnostic: Diagnostic,
    /// Where our engine would report the same fault.
    pub(super) surroundings: Vec<TextRange>,
}

/// Offsets are relative to one module.
pub(super) struct Placer<'a> {
    text: &'a str,
    module: &'a Module,
}

#[derive(Clone, Copy)]
struct Place {
    /// What to underline.
    focus: TextRange,
    /// The instruction, or the definition without a function's body.
    extent: TextRange,
    /// With the body.
    whole: TextRange,
}

impl LlvmDiagnostic {
    pub(super) fn shifted(mut self, offset: TextSize) -> Self {
        self.diagnostic
            .ranges_mut()
            .chain(&mut self.surroundings)
            .for_each(|range| *range += offset);
        self
    }
}

impl<'a> Placer<'a> {
    pub(super) fn new(module: &'a Module, text: &'a str) -> Self {
        Self { text, module }
    }

    pub(super) fn parse_error(&self, offset: Option<u32>, message: String) -> LlvmDiagnostic {
        let mut diagnostic = Diagnostic::new(&llvm_parser::RULE, TextRange::default(), message);
        let Some(offset) = offset.map(|offset| self.clamped(offset)) else {
            return LlvmDiagnostic {
                diagnostic,
                surroundings: vec![TextRange::up_to(TextSize::of(self.text))],
            };
        };
        let before = self.tokens(TextRange::up_to(offset)).last().map(|token| token.range);
        let blamed = self.tokens(TextRange::new(offset, TextSize::of(self.text))).next();
        // At the end of the text, the last token shows more than an empty line does.
        let range = blamed.map(|token| token.range).or(before).unwrap_or(TextRange::empty(offset));
        diagnostic.range = self.first_line(range);
        diagnostic.label("LLVM's parser stops here");
        LlvmDiagnostic {
            surroundings: before.into_iter().chain([diagnostic.range]).collect(),
            diagnostic,
        }
    }

    pub(super) fn crash(&self, words: &str, intrinsic: Option<TextRange>) -> LlvmDiagnostic {
        let words = lines::split(words).collect::<Vec<_>>().join(" ");
        let message = format!("LLVM crashes as it reads this module: {words}");
        let mut diagnostic =
            Diagnostic::new(&llvm_crash::RULE, intrinsic.unwrap_or_default(), message);
        match intrinsic {
            Some(_) => diagnostic
                .label("it does not crash without this intrinsic")
                .help("check the arguments here and in its calls against the Language Reference"),
            None => diagnostic
                .help("remove functions and globals until the crash goes, to find its cause"),
        };
        LlvmDiagnostic { diagnostic, surroundings: Vec::new() }
    }

    pub(super) fn findings(&self, findings: Vec<VerifierMessage>) -> Vec<LlvmDiagnostic> {
        // The users of an attribute group all fail in the same place.
        let mut seen = FxHashSet::default();
        let placed = findings.into_iter().map(|finding| self.finding(finding));
        placed
            .filter(|LlvmDiagnostic { diagnostic, .. }| {
                seen.insert((diagnostic.range, diagnostic.message.clone()))
            })
            .collect()
    }

    fn finding(&self, finding: VerifierMessage) -> LlvmDiagnostic {
        let VerifierMessage { message, in_debug_info, locations } = finding;
        let rule = if in_debug_info { &broken_debug_info::RULE } else { &llvm_verifier::RULE };
        let message = message.trim_end_matches(['!', '.']);
        let mut diagnostic = Diagnostic::new(rule, TextRange::default(), message);
        let subprograms = self.subprograms(&locations);
        if in_debug_info {
            debug_info::explain(&mut diagnostic, &subprograms);
        }
        let mut places = locations.iter().filter_map(|origin| self.place(origin));
        let Some(place) = places.next() else {
            return LlvmDiagnostic { diagnostic, surroundings: Vec::new() };
        };
        diagnostic.range = self.named_part(message, place.extent).unwrap_or(place.focus);
        diagnostic.label("LLVM's verifier rejects this");
        if !place.extent.contains_range(diagnostic.range) {
            diagnostic.related(place.focus, "it is applied to this");
        }
        for Subprogram { name, range } in subprograms.iter().filter(|it| it.range != place.focus) {
            diagnostic.related(*range, format!("the subprogram of {}", quote(name)));
        }
        let is_new = |other: &Place| {
            other.focus != place.focus && subprograms.iter().all(|it| it.range != other.focus)
        };
        for other in places.filter(is_new).take(MOST_RELATED) {
            diagnostic.related(other.focus, "LLVM also names this");
        }
        // LLVM names only the entry block, where our engine blames the branch to it.
        let around = if message.starts_with("Entry block") { place.whole } else { place.extent };
        LlvmDiagnostic { surroundings: vec![around, diagnostic.range], diagnostic }
    }

    /// The `DISubprogram`s among `locations`, in their order.
    fn subprograms(&self, locations: &[SourceLocation]) -> Vec<Subprogram> {
        let subprogram = |node: &str| {
            let item = self.module.lookup(Key::of_token(Namespace::Metadata, node))?;
            let name = metadata::subprogram_name(&item)?;
            Some(Subprogram { name, range: self.definition(node)?.focus })
        };
        let names = locations.iter().filter_map(|origin| origin.name.as_deref());
        names
            .filter(|name| name.starts_with('!'))
            .filter_map(subprogram)
            .take(MOST_RELATED)
            .collect()
    }

    fn place(&self, origin: &SourceLocation) -> Option<Place> {
        let defined = origin.name.as_ref().and_then(|name| self.definition(name));
        defined.or_else(|| origin.span.map(|(start, end)| self.code(start, end)))
    }

    /// `name` has its sigil.
    fn definition(&self, name: &str) -> Option<Place> {
        let namespace = Namespace::of_sigil(name.chars().next()?)?;
        let item = self.module.lookup(Key::of_token(namespace, name))?;
        let start = item.start - self.module.range().start();
        let whole = item.entity_range + start;
        let extent = item.function().map_or(whole, |function| function.header_range + start);
        let focus = match namespace {
            Namespace::Metadata => self.first_line(extent),
            _ => item.definition?.range + start,
        };
        Some(Place { focus, extent, whole })
    }

    /// Of a debug record, or of a call that the parser replaced, LLVM gives only a part.
    fn code(&self, start: u32, end: u32) -> Place {
        let span = TextRange::new(self.clamped(start), self.clamped(end.max(start)));
        let partial = self.text[span].starts_with(['@', '#']);
        let extent = partial.then(|| self.statement_at(span.start())).flatten().unwrap_or(span);
        Place { focus: self.first_line(extent), extent, whole: extent }
    }

    fn statement_at(&self, offset: TextSize) -> Option<TextRange> {
        let item = self.module.item_at(offset + self.module.range().start());
        let start = item.start - self.module.range().start();
        let (body, offset) = (item.body()?, offset - start);
        let instruction = body.instruction_at(offset).map(|id| body.instructions[id].range);
        let next = body.records.partition_point(|record| record.range.end() <= offset);
        let record = body.records.get(next).map(|record| record.range);
        instruction
            .into_iter()
            .chain(record)
            .find(|range| range.contains(offset))
            .map(|range| range + start)
    }

    /// The attribute, attachment or field in `extent` that `message` names, if just one can be meant.
    fn named_part(&self, message: &str, extent: TextRange) -> Option<TextRange> {
        if usize::from(extent.len()) > LONGEST_SEARCH {
            return None;
        }
        let mut tokens: Vec<Token> = self.tokens(extent).collect();
        if message.contains("ttribute") || message.starts_with(['\'', '"']) {
            let groups = tokens.iter().filter(|token| token.kind == GroupId);
            let groups = groups.filter_map(|token| self.definition(&self.text[token.range]));
            let listed: Vec<Token> = groups.flat_map(|group| self.tokens(group.extent)).collect();
            tokens.extend(listed);
        }
        let mut words = message.split(|c: char| !(c.is_alphanumeric() || "-_.".contains(c)));
        words.find_map(|word| {
            let mut matches: Vec<&Token> =
                tokens.iter().filter(|&&token| self.part_name(token) == Some(word)).collect();
            // `!align` and `!range` share their names with attributes.
            if matches.iter().any(|token| token.kind == MetadataName) {
                matches.retain(|token| token.kind == MetadataName);
            }
            (matches.len() == 1).then(|| matches[0].range)
        })
    }

    fn part_name(&self, token: Token) -> Option<&'a str> {
        let text = &self.text[token.range];
        match token.kind {
            MetadataName => text.strip_prefix('!').filter(|name| !name.starts_with("DI")),
            Label => text.strip_suffix(':'),
            Quoted => Some(literal::unquote(text)).filter(|key| key.contains(['-', '_'])),
            _ => language::attribute(text).map(|_| text),
        }
    }

    /// Those that LLVM reads.
    fn tokens(&self, range: TextRange) -> impl Iterator<Item = Token> {
        syntax::tokens(&self.text[range])
            .filter(|token| !token.kind.is_trivia())
            .map(move |token| Token { range: token.range + range.start(), ..token })
    }

    fn clamped(&self, offset: u32) -> TextSize {
        TextSize::new(self.text.floor_char_boundary(offset as usize) as u32)
    }

    fn first_line(&self, range: TextRange) -> TextRange {
        let line = lines::first(&self.text[range]);
        TextRange::at(range.start(), TextSize::of(line.trim_end()))
    }
}
