//! LLVM's messages as diagnostics.

use std::cell::OnceCell;

use rustc_hash::FxHashSet;
use syntax::SyntaxKind::*;
use syntax::{TextRange, TextSize, Token, language, literal};

use super::outline::{self, Outline};
use super::questions::{Finding, Origin};
use crate::Diagnostic;
use crate::rules::llvm::{broken_debug_info, llvm_crash, llvm_parser, llvm_verifier};

const MOST_RELATED: usize = 3;

/// Of the text that is searched for the start of a line, or for the word that a message names.
const LONGEST_SEARCH: usize = 16 << 10;

pub(super) struct Placed {
    pub(super) diagnostic: Diagnostic,
    /// Where our engine would report the same fault.
    pub(super) surroundings: Vec<TextRange>,
}

/// Offsets are relative to one module.
pub(super) struct Placer<'a> {
    text: &'a str,
    outline: OnceCell<Outline<'a>>,
}

#[derive(Clone, Copy)]
struct Place {
    /// What to underline.
    focus: TextRange,
    extent: TextRange,
}

impl Placed {
    pub(super) fn shifted(mut self, offset: TextSize) -> Self {
        self.diagnostic
            .ranges_mut()
            .chain(&mut self.surroundings)
            .for_each(|range| *range += offset);
        self
    }
}

impl<'a> Placer<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        Self { text, outline: OnceCell::new() }
    }

    pub(super) fn parse_error(&self, offset: Option<u32>, message: String) -> Placed {
        let mut diagnostic = Diagnostic::new(&llvm_parser::RULE, TextRange::default(), message);
        let Some(offset) = offset.map(|offset| self.clamped(offset)) else {
            return Placed {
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
        Placed { surroundings: before.into_iter().chain([diagnostic.range]).collect(), diagnostic }
    }

    pub(super) fn crash(&self, words: &str, intrinsic: Option<TextRange>) -> Placed {
        let words = words.lines().collect::<Vec<_>>().join(" ");
        let message = format!("LLVM crashes as it reads this module: {words}");
        let mut diagnostic =
            Diagnostic::new(&llvm_crash::RULE, intrinsic.unwrap_or_default(), message);
        match intrinsic {
            Some(_) => diagnostic
                .label("it does not crash without this intrinsic")
                .help("check the arguments here and in its calls against the Language Reference"),
            None => diagnostic.help("`irlens reduce --keep crash` finds the part that causes it"),
        };
        Placed { diagnostic, surroundings: Vec::new() }
    }

    pub(super) fn findings(&self, findings: Vec<Finding>) -> Vec<Placed> {
        // The users of an attribute group all fail in the same place.
        let mut seen = FxHashSet::default();
        let placed = findings.into_iter().map(|finding| self.finding(finding));
        placed
            .filter(|Placed { diagnostic, .. }| {
                seen.insert((diagnostic.range, diagnostic.message.clone()))
            })
            .collect()
    }

    fn finding(&self, finding: Finding) -> Placed {
        let Finding { message, in_debug_info, origins } = finding;
        let rule = if in_debug_info { &broken_debug_info::RULE } else { &llvm_verifier::RULE };
        let message = message.trim_end_matches(['!', '.']);
        let mut diagnostic = Diagnostic::new(rule, TextRange::default(), message);
        if in_debug_info {
            diagnostic.help("until this is mended, LLVM drops all of the module's debug info");
        }
        let mut places = origins.iter().filter_map(|origin| self.place(origin));
        let Some(place) = places.next() else {
            return Placed { diagnostic, surroundings: Vec::new() };
        };
        diagnostic.range = self.named_part(message, place.extent).unwrap_or(place.focus);
        diagnostic.label("LLVM's verifier rejects this");
        if !place.extent.contains_range(diagnostic.range) {
            diagnostic.related(place.focus, "it is applied to this");
        }
        for other in places.filter(|other| other.focus != place.focus).take(MOST_RELATED) {
            diagnostic.related(other.focus, "LLVM also names this");
        }
        Placed { surroundings: vec![place.extent, diagnostic.range], diagnostic }
    }

    fn place(&self, origin: &Origin) -> Option<Place> {
        let defined = origin.name.as_ref().and_then(|name| self.outline().find(name));
        if let Some(definition) = defined {
            let is_node = self.text[definition.name].starts_with('!');
            let focus = if is_node { self.first_line(definition.head) } else { definition.name };
            return Some(Place { focus, extent: definition.head });
        }
        let (start, end) = origin.span?;
        let span = TextRange::new(self.clamped(start), self.clamped(end.max(start)));
        // Of a record, or of a call that the parser replaced, only the name is known.
        let extent =
            if self.text[span].starts_with(['@', '#']) { self.line_around(span) } else { span };
        Some(Place { focus: self.first_line(extent), extent })
    }

    /// The attribute, attachment or field in `extent` that `message` names, if just one can be meant.
    fn named_part(&self, message: &str, extent: TextRange) -> Option<TextRange> {
        if usize::from(extent.len()) > LONGEST_SEARCH {
            return None;
        }
        let mut tokens: Vec<Token> = self.tokens(extent).collect();
        if message.contains("ttribute") || message.starts_with(['\'', '"']) {
            let groups = tokens.iter().filter(|token| token.kind == GroupId);
            let groups = groups.filter_map(|token| self.outline().find(&self.text[token.range]));
            let listed: Vec<Token> = groups.flat_map(|group| self.tokens(group.head)).collect();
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

    fn outline(&self) -> &Outline<'a> {
        self.outline.get_or_init(|| Outline::new(self.text))
    }

    fn tokens(&self, range: TextRange) -> impl Iterator<Item = Token> {
        outline::tokens(self.text, range)
    }

    fn clamped(&self, offset: u32) -> TextSize {
        TextSize::new(self.text.floor_char_boundary(offset as usize) as u32)
    }

    fn first_line(&self, range: TextRange) -> TextRange {
        let line = self.text[range].lines().next().unwrap_or_default();
        TextRange::at(range.start(), TextSize::of(line.trim_end()))
    }

    /// The code on the line where `range` starts.
    fn line_around(&self, range: TextRange) -> TextRange {
        let (before, after) = self.text.as_bytes().split_at(range.start().into());
        let is_line_end = |&byte: &u8| byte == b'\n';
        let back = before.iter().rev().take(LONGEST_SEARCH).position(is_line_end);
        let ahead = after.iter().take(LONGEST_SEARCH).position(is_line_end);
        let (Some(back), Some(ahead)) = (back, ahead) else { return range };
        let line = TextRange::at(
            range.start() - TextSize::new(back as u32),
            TextSize::new((back + ahead) as u32),
        );
        self.tokens(line).map(|token| token.range).reduce(TextRange::cover).unwrap_or(range)
    }
}
