//! LLVM's messages as diagnostics.

use document::wording::quote;
use document::{Diagnostic, Module, metadata};
use ir::{Key, Namespace};
use protocol::verify::{SourceLocation, VerifierMessage};
use rustc_hash::FxHashSet;
use syntax::SyntaxKind::*;
use syntax::{NodeExt, SyntaxNode, TextRange, TextSize, Token, TokenExt, language, lines, literal};

use super::debug_info::{self, Subprogram};
use super::diagnostics::LlvmDiagnostic;
use crate::rules::llvm::{broken_debug_info, llvm_crash, llvm_parser, llvm_verifier};

const MAX_RELATED: usize = 3;

/// The most text that is searched for the word that a message names.
const MAX_SEARCHED: usize = 16 << 10;

/// Makes diagnostics of LLVM's messages about one module, from whose start all offsets count.
pub(super) struct MessageConverter<'a> {
    text: &'a str,
    module: &'a Module,
}

/// The ranges of something that a message names.
#[derive(Clone, Copy)]
struct Mention {
    /// What to underline.
    underlined: TextRange,
    /// The instruction, or the definition without a function's body.
    extent: TextRange,
    /// The same with a function's body.
    whole: TextRange,
}

impl<'a> MessageConverter<'a> {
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
        let before = self.code_before(offset);
        // At the end of the text, the last token shows more than an empty line does.
        let range = self.code_after(offset).or(before).unwrap_or(TextRange::empty(offset));
        diagnostic.range = self.first_line(range);
        diagnostic.label("LLVM's parser stops here");
        LlvmDiagnostic {
            surroundings: before.into_iter().chain([diagnostic.range]).collect(),
            diagnostic,
        }
    }

    pub(super) fn crash(&self, output: &str, intrinsic: Option<TextRange>) -> LlvmDiagnostic {
        let output = lines::split(output).collect::<Vec<_>>().join(" ");
        let message = format!("LLVM crashes as it reads this module: {output}");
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

    pub(super) fn verifier_messages(&self, messages: Vec<VerifierMessage>) -> Vec<LlvmDiagnostic> {
        // The users of an attribute group all fail in the same range.
        let mut seen = FxHashSet::default();
        let converted = messages.into_iter().map(|reported| self.verifier_message(reported));
        converted
            .filter(|LlvmDiagnostic { diagnostic, .. }| {
                seen.insert((diagnostic.range, diagnostic.message.clone()))
            })
            .collect()
    }

    fn verifier_message(&self, reported: VerifierMessage) -> LlvmDiagnostic {
        let VerifierMessage { message, in_debug_info, locations } = reported;
        let rule = if in_debug_info { &broken_debug_info::RULE } else { &llvm_verifier::RULE };
        let message = message.trim_end_matches(['!', '.']);
        let mut diagnostic = Diagnostic::new(rule, TextRange::default(), message);
        let subprograms = self.subprograms(&locations);
        if in_debug_info {
            debug_info::explain(&mut diagnostic, &subprograms);
        }
        let mut mentions = locations.iter().filter_map(|location| self.find(location));
        let Some(mention) = mentions.next() else {
            return LlvmDiagnostic { diagnostic, surroundings: Vec::new() };
        };
        diagnostic.range = self.named_part(message, mention.extent).unwrap_or(mention.underlined);
        diagnostic.label("LLVM's verifier rejects this");
        if !mention.extent.contains_range(diagnostic.range) {
            diagnostic.related(mention.underlined, "it is applied to this");
        }
        for Subprogram { name, range } in
            subprograms.iter().filter(|it| it.range != mention.underlined)
        {
            diagnostic.related(*range, format!("the subprogram of {}", quote(name)));
        }
        let is_new = |other: &Mention| {
            other.underlined != mention.underlined
                && subprograms.iter().all(|it| it.range != other.underlined)
        };
        for other in mentions.filter(is_new).take(MAX_RELATED) {
            diagnostic.related(other.underlined, "LLVM also names this");
        }
        // LLVM names only the entry block, where our engine blames the branch to it.
        let around =
            if message.starts_with("Entry block") { mention.whole } else { mention.extent };
        LlvmDiagnostic { surroundings: vec![around, diagnostic.range], diagnostic }
    }

    /// The `DISubprogram`s among `locations`, in their order.
    fn subprograms(&self, locations: &[SourceLocation]) -> Vec<Subprogram> {
        let subprogram = |node: &str| {
            let item = self.module.lookup(Key::of_token(Namespace::Metadata, node))?;
            let name = metadata::subprogram_name(&item)?;
            Some(Subprogram { name, range: self.definition(node)?.underlined })
        };
        let names = locations.iter().filter_map(|location| location.name.as_deref());
        names
            .filter(|name| name.starts_with('!'))
            .filter_map(subprogram)
            .take(MAX_RELATED)
            .collect()
    }

    fn find(&self, location: &SourceLocation) -> Option<Mention> {
        let defined = location.name.as_ref().and_then(|name| self.definition(name));
        defined.or_else(|| location.span.map(|(start, end)| self.statement(start, end)))
    }

    /// The definition of `name`, which has its sigil.
    fn definition(&self, name: &str) -> Option<Mention> {
        let namespace = Namespace::of_sigil(name.chars().next()?)?;
        let item = self.module.lookup(Key::of_token(namespace, name))?;
        let start = item.start - self.module.range().start();
        let whole = item.entity_range + start;
        let extent = item.function().map_or(whole, |function| function.header_range + start);
        let underlined = match namespace {
            Namespace::Metadata => self.first_line(extent),
            _ => item.definition?.range + start,
        };
        Some(Mention { underlined, extent, whole })
    }

    /// The statement at a span. For a debug record, or a call that the parser replaced, LLVM gives
    /// only a part.
    fn statement(&self, start: u32, end: u32) -> Mention {
        let span = TextRange::new(self.clamped(start), self.clamped(end.max(start)));
        let partial = self.text[span].starts_with(['@', '#']);
        let extent = partial.then(|| self.statement_at(span.start())).flatten().unwrap_or(span);
        Mention { underlined: self.first_line(extent), extent, whole: extent }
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
        if usize::from(extent.len()) > MAX_SEARCHED {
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
            Label | Enumerator if text.ends_with(':') => text.strip_suffix(':'),
            Quoted => Some(literal::unquote(text)).filter(|key| key.contains(['-', '_'])),
            _ => language::attribute(text).map(|_| text),
        }
    }

    /// The root of the tree of the item at `offset`, and where that item starts.
    fn tree_at(&self, offset: TextSize) -> (SyntaxNode, TextSize) {
        let item = self.module.item_at(offset + self.module.range().start());
        (item.syntax(), item.start - self.module.range().start())
    }

    /// The tokens of code in `range`, which lies in one item.
    fn tokens(&self, range: TextRange) -> impl Iterator<Item = Token> + use<> {
        let (root, start) = self.tree_at(range.start());
        let code = root.tokens_in(range - start).filter(TokenExt::is_code);
        code.map(move |token| Token { kind: token.kind(), range: token.text_range() + start })
    }

    /// The last token before `offset`, cut off there: LLVM reads `!0` as two tokens.
    fn code_before(&self, offset: TextSize) -> Option<TextRange> {
        let in_item = |end: TextSize| {
            let (root, start) = self.tree_at(end.checked_sub(1.into())?);
            (root.code_before(end - start)?.text_range() + start).intersect(TextRange::up_to(end))
        };
        in_item(offset).or_else(|| in_item(self.tree_at(offset).1))
    }

    /// The first token from `offset` on, cut off there.
    fn code_after(&self, offset: TextSize) -> Option<TextRange> {
        let start = self.module.range().start();
        self.module.items_from(start + offset).find_map(|item| {
            let inside = (start + offset).checked_sub(item.start).unwrap_or_default();
            let token = item.syntax().code_after(inside)?.text_range();
            Some(TextRange::new(token.start().max(inside), token.end()) + item.start - start)
        })
    }

    fn clamped(&self, offset: u32) -> TextSize {
        TextSize::new(self.text.floor_char_boundary(offset as usize) as u32)
    }

    fn first_line(&self, range: TextRange) -> TextRange {
        let line = lines::first(&self.text[range]);
        TextRange::at(range.start(), TextSize::of(line.trim_end()))
    }
}
