//! What a rule tells the user.

use ir::Key;
use serde::{Deserialize, Serialize};
use syntax::TextRange;

use crate::{Edit, Elsewhere, Rule, Severity};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub rule: &'static Rule,
    /// The rule's severity, unless the file's context makes the finding less serious.
    pub severity: Severity,
    pub range: TextRange,
    /// What is wrong. Plain text, with code in backticks.
    pub message: String,
    /// Why, shown under the range.
    pub label: Option<String>,
    /// What to do next.
    pub help: Option<String>,
    pub related: Vec<Related>,
    pub elsewhere: Option<Box<Elsewhere>>,
    pub fix: Option<Fix>,
    /// The figures in the message, for programs.
    pub metrics: Vec<Metric>,
    /// The debug location that places it in the source, if that is not its instruction's.
    pub source: Option<Key>,
}

/// A named figure, to a hundredth.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Metric {
    pub name: &'static str,
    pub hundredths: i64,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Related {
    pub range: TextRange,
    pub message: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fix {
    pub applicability: Applicability,
    pub message: String,
    /// Disjoint. New lines end in `\n`; whoever applies them adapts that to the file.
    pub edits: Vec<Edit>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Applicability {
    /// The meaning is kept.
    Safe,
    /// The fix rests on an assumption, which its message names.
    Unsafe,
}

impl Diagnostic {
    pub fn new(rule: &'static Rule, range: TextRange, message: impl Into<String>) -> Self {
        let (message, severity) = (message.into(), rule.severity);
        Self {
            rule,
            severity,
            range,
            message,
            label: None,
            help: None,
            related: Vec::new(),
            elsewhere: None,
            fix: None,
            metrics: Vec::new(),
            source: None,
        }
    }

    /// Whether LLVM rejects the text for this, even if a test expects it to.
    pub fn is_rejection(&self) -> bool {
        self.rule.severity == Severity::Error && self.severity != Severity::Warning
    }

    pub fn label(&mut self, label: impl Into<String>) -> &mut Self {
        self.label = Some(label.into());
        self
    }

    pub fn help(&mut self, help: impl Into<String>) -> &mut Self {
        self.help = Some(help.into());
        self
    }

    pub fn related(&mut self, range: TextRange, message: impl Into<String>) -> &mut Self {
        self.related.push(Related { range, message: message.into() });
        self
    }

    pub fn metric(&mut self, name: &'static str, value: impl Into<f64>) -> &mut Self {
        self.metrics.push(Metric { name, hundredths: (value.into() * 100.0).round() as i64 });
        self
    }

    pub fn safe_fix(
        &mut self,
        message: impl Into<String>,
        edits: impl IntoIterator<Item = Edit>,
    ) -> &mut Self {
        self.fix = Some(Fix::new(Applicability::Safe, message, edits));
        self
    }

    pub fn unsafe_fix(
        &mut self,
        message: impl Into<String>,
        edits: impl IntoIterator<Item = Edit>,
    ) -> &mut Self {
        self.fix = Some(Fix::new(Applicability::Unsafe, message, edits));
        self
    }

    /// Offers `word` in place of the misspelt one that it marks, and at each related place.
    pub fn suggest(&mut self, word: &str) -> &mut Self {
        let places =
            std::iter::once(self.range).chain(self.related.iter().map(|related| related.range));
        let edits: Vec<Edit> = places.map(|range| Edit::replace(range, word)).collect();
        self.help(format!("did you mean `{word}`?"))
            .unsafe_fix(format!("Assume that `{word}` was meant"), edits)
    }

    /// Every range it holds: its own, the related ones and those of its fix.
    pub fn ranges_mut(&mut self) -> impl Iterator<Item = &mut TextRange> {
        let related = self.related.iter_mut().map(|related| &mut related.range);
        let edits = self.fix.iter_mut().flat_map(|fix| &mut fix.edits).map(|edit| &mut edit.range);
        std::iter::once(&mut self.range).chain(related).chain(edits)
    }
}

impl Fix {
    pub fn new(
        applicability: Applicability,
        message: impl Into<String>,
        edits: impl IntoIterator<Item = Edit>,
    ) -> Self {
        Self { applicability, message: message.into(), edits: edits.into_iter().collect() }
    }
}
