//! Runs the rules on one item, and keeps what they find.

use std::fmt::Debug;
use std::sync::Arc;

use ir::Key;
use syntax::TextRange;

use super::{Context, Module, PlacedItem};
use crate::{Diagnostic, Rule, RuleSet, Severity};

/// Runs rules on one item. A document calls it whenever the item changes, or anything that the
/// rules looked up through their [`Context`].
pub trait Checker: Debug + Send + Sync {
    /// The findings to keep, and whether the item passes our verifier.
    fn check(&self, context: &Context) -> (Report, bool);
}

/// Makes the checker for the rules that are in force in a file.
pub type MakeChecker = fn(&RuleSet) -> Box<dyn Checker>;

#[derive(Debug)]
pub(super) struct Results {
    pub findings: Vec<Finding>,
    pub lookups: Vec<Key>,
    pub is_valid: bool,
}

/// A diagnostic with ranges in its item. What depends on other items is added when it is gathered.
#[derive(Clone, Debug)]
pub(super) struct Finding {
    pub diagnostic: Diagnostic,
    pub repeats: bool,
    /// Whether this is all there is to say about the file.
    pub is_fatal: bool,
    /// A name whose definition is a related place, and what to say there.
    pub definition: Option<(Key, String)>,
    /// The range holds a module-level name that may be misspelt.
    pub wants_suggestion: bool,
}

/// The order in which findings are kept when there are too many.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Tier {
    Repeated,
    Error,
    Warning,
    Hint,
}

pub(super) const TIERS: usize = 4;

impl Finding {
    pub fn tier(&self) -> Tier {
        match self.diagnostic.severity {
            _ if self.repeats => Tier::Repeated,
            Severity::Error => Tier::Error,
            Severity::Warning => Tier::Warning,
            Severity::Hint => Tier::Hint,
        }
    }
}

/// The findings of the rules on one item.
pub struct Report {
    /// The rule that is running.
    pub rule: &'static Rule,
    pub(super) findings: Vec<Finding>,
}

impl Report {
    pub fn new(rule: &'static Rule) -> Self {
        Self { rule, findings: Vec::new() }
    }

    fn add(&mut self, range: TextRange, message: impl Into<String>) -> &mut Finding {
        let diagnostic = Diagnostic::new(self.rule, range, message);
        self.findings.push_mut(Finding {
            diagnostic,
            repeats: false,
            is_fatal: false,
            definition: None,
            wants_suggestion: false,
        })
    }

    pub fn at(&mut self, range: TextRange, message: impl Into<String>) -> &mut Diagnostic {
        &mut self.add(range, message).diagnostic
    }

    /// Reports a fault that repeats. All in a module with the same message become one, with the
    /// edits of all their fixes.
    pub fn repeated(&mut self, range: TextRange, message: impl Into<String>) -> &mut Diagnostic {
        let finding = self.add(range, message);
        finding.repeats = true;
        &mut finding.diagnostic
    }

    /// Makes the last diagnostic one that repeats.
    pub fn repeat_last(&mut self) {
        if let Some(finding) = self.findings.last_mut() {
            finding.repeats = true;
        }
    }

    /// Reports a fault that hides every other diagnostic, if it is the first of the file.
    pub fn fatal(&mut self, range: TextRange, message: impl Into<String>) -> &mut Diagnostic {
        let finding = self.add(range, message);
        finding.is_fatal = true;
        &mut finding.diagnostic
    }

    /// Adds a related place to the last diagnostic.
    pub fn relate(&mut self, range: TextRange, message: impl Into<String>) {
        if let Some(finding) = self.findings.last_mut() {
            finding.diagnostic.related(range, message);
        }
    }

    /// Adds the definition of a module-level name to the last diagnostic, as a related place.
    pub fn relate_definition(&mut self, key: Key, message: impl Into<String>) {
        if let Some(finding) = self.findings.last_mut() {
            finding.definition = Some((key, message.into()));
        }
    }

    /// Offers the nearest module-level name in place of the one that the last diagnostic marks.
    pub fn suggest_name(&mut self) {
        if let Some(finding) = self.findings.last_mut() {
            finding.wants_suggestion = true;
        }
    }

    pub fn len(&self) -> usize {
        self.findings.len()
    }

    pub fn is_empty(&self) -> bool {
        self.findings.is_empty()
    }

    pub fn retain(&mut self, mut keep: impl FnMut(&Diagnostic) -> bool) {
        self.findings.retain(|finding| keep(&finding.diagnostic));
    }

    /// The diagnostics of a rule that reported in the document's own offsets.
    pub fn into_diagnostics(self) -> impl Iterator<Item = Diagnostic> {
        self.findings.into_iter().map(|finding| finding.diagnostic)
    }

    /// The diagnostics of a rule that reported on an item, moved to the document's offsets.
    pub fn into_placed(self, context: &Context) -> Vec<Diagnostic> {
        self.findings.iter().map(|it| context.module.complete(context.item, it, false)).collect()
    }
}

pub(super) fn check(module: &Module, item: PlacedItem) -> Option<Arc<Results>> {
    let context = Context::new(module, item);
    let (report, is_valid) = module.directives.checker.check(&context);
    let (findings, mut lookups) = (report.findings, context.lookups.into_inner());
    lookups.sort_unstable();
    lookups.dedup();
    lookups.shrink_to_fit();
    let is_plain = is_valid && findings.is_empty() && lookups.is_empty();
    (!is_plain).then(|| Arc::new(Results { findings, lookups, is_valid }))
}
