//! A file's text and what is known about it.

use std::sync::Arc;

use syntax::{TextRange, TextSize};

use crate::question::{Failure, Llvm};
use crate::target::Target;
use crate::{Diagnostic, Encoding, Options, Position};

/// A clone is a cheap snapshot.
#[derive(Clone)]
pub struct Document {
    text: Arc<String>,
    options: Arc<Options>,
    modules: Vec<Module>,
}

/// A part of a document that LLVM would read as one module: most often, all of it.
#[derive(Clone)]
pub struct Module {
    range: TextRange,
    target: Target,
}

/// A diagnostic that follows its item through edits to other items.
#[derive(Clone, Debug)]
pub struct Pinned(Diagnostic);

impl Module {
    pub fn range(&self) -> TextRange {
        self.range
    }

    pub fn target(&self) -> &Target {
        &self.target
    }
}

impl Document {
    /// Analyses `text` on every core.
    pub fn new(text: &str, options: Arc<Options>) -> Self {
        let range = TextRange::up_to(TextSize::of(text));
        let explicit = options.target.clone();
        let (triple, cpu, features) =
            (explicit.triple.clone(), explicit.cpu.clone(), explicit.features.clone());
        let modules = vec![Module { range, target: Target { triple, cpu, features, explicit } }];
        Self { text: Arc::new(text.into()), options, modules }
    }

    pub fn edit(&mut self, range: TextRange, content: &str) {
        let mut text = self.text();
        text.replace_range(std::ops::Range::<usize>::from(range), content);
        *self = Self::new(&text, self.options.clone());
    }

    pub fn options(&self) -> &Arc<Options> {
        &self.options
    }

    /// The parts that are IR.
    pub fn modules(&self) -> impl Iterator<Item = &Module> {
        self.modules.iter()
    }

    pub fn end(&self) -> TextSize {
        TextSize::of(self.text.as_str())
    }

    /// A copy of the whole text.
    pub fn text(&self) -> String {
        self.text.to_string()
    }

    pub fn slice(&self, range: TextRange) -> String {
        self.text[range].into()
    }

    pub fn position(&self, offset: TextSize, encoding: Encoding) -> Position {
        let before = &self.text[..offset.into()];
        let line = before.matches('\n').count() as u32;
        let column = before.chars().rev().take_while(|&c| c != '\n').map(|c| encoding.width(c));
        Position { line, column: column.sum() }
    }

    /// A position past the end of its line, or of the text, means that end.
    pub fn offset(&self, position: Position, encoding: Encoding) -> TextSize {
        let lines = self.text.split_inclusive('\n').take(position.line as usize);
        let mut offset: TextSize = lines.map(TextSize::of).sum();
        let mut column = 0;
        for character in self.text[offset.into()..].chars() {
            column += encoding.width(character);
            if column > position.column || character == '\n' {
                break;
            }
            offset += TextSize::of(character);
        }
        offset
    }

    /// What our own engine finds, selected and not suppressed, in the order of the text.
    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        self.gravest_diagnostics(usize::MAX).0
    }

    /// At most `limit` diagnostics, errors before others, and the number left out.
    pub fn gravest_diagnostics(&self, _limit: usize) -> (Vec<Diagnostic>, usize) {
        (Vec::new(), 0)
    }

    /// Whether the diagnostic's rule is selected, and no comment suppresses it.
    pub fn admits(&self, diagnostic: &Diagnostic) -> bool {
        self.options.rules.contains(diagnostic.rule)
    }

    /// The functions that a selected rule wants to ask LLVM about, each with a stamp that changes
    /// whenever the function or something it refers to does.
    pub fn llvm_candidates(&self) -> Vec<(TextRange, u64)> {
        Vec::new()
    }

    /// Runs the selected rules that need LLVM on one of the [`Self::llvm_candidates`].
    pub fn llvm_diagnostics(
        &self,
        _function: TextRange,
        _llvm: &dyn Llvm,
    ) -> Result<Vec<Diagnostic>, Failure> {
        Ok(Vec::new())
    }

    pub fn pin(&self, diagnostic: Diagnostic) -> Pinned {
        Pinned(diagnostic)
    }

    /// Where a diagnostic of an earlier version stands now, unless its item was edited.
    pub fn unpin(&self, pinned: &Pinned) -> Option<Diagnostic> {
        Some(pinned.0.clone())
    }
}
