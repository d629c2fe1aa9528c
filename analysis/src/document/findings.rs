//! Runs the rules on one item, and keeps what they find.

use std::cell::OnceCell;
use std::sync::Arc;

use syntax::TextRange;

use super::{Context, Module, Placed, suppression};
use crate::ir::Key;
use crate::rules::{Check, Rule, verify};
use crate::survey::Survey;
use crate::{Diagnostic, Severity};

#[derive(Debug)]
pub(super) struct Results {
    pub findings: Vec<Finding>,
    pub lookups: Vec<Key>,
    pub is_sound: bool,
}

/// A diagnostic with ranges in its item. What depends on other items is added when it is gathered.
#[derive(Clone, Debug)]
pub(super) struct Finding {
    pub diagnostic: Diagnostic,
    pub repeats: bool,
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
        match self.diagnostic.severity() {
            _ if self.repeats => Tier::Repeated,
            Severity::Error => Tier::Error,
            Severity::Warning => Tier::Warning,
            Severity::Hint => Tier::Hint,
        }
    }
}

/// Where a rule puts what it finds.
pub(crate) struct Report {
    pub(super) rule: &'static Rule,
    pub(super) findings: Vec<Finding>,
}

impl Report {
    pub(super) fn new(rule: &'static Rule) -> Self {
        Self { rule, findings: Vec::new() }
    }

    fn add(&mut self, range: TextRange, message: impl Into<String>) -> &mut Finding {
        let diagnostic = Diagnostic::new(self.rule, range, message);
        self.findings.push_mut(Finding {
            diagnostic,
            repeats: false,
            definition: None,
            wants_suggestion: false,
        })
    }

    pub fn at(&mut self, range: TextRange, message: impl Into<String>) -> &mut Diagnostic {
        &mut self.add(range, message).diagnostic
    }

    /// All those of a module with the same message become one, with the edits of all their fixes.
    pub fn repeated(&mut self, range: TextRange, message: impl Into<String>) -> &mut Diagnostic {
        let finding = self.add(range, message);
        finding.repeats = true;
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

    fn run<'a>(
        &mut self,
        rule: &'static Rule,
        context: &'a Context,
        survey: &OnceCell<Survey<'a>>,
    ) {
        self.rule = rule;
        let definition = || context.item.function().zip(context.item.body());
        match rule.check {
            Check::Item(check) => check(context, self),
            Check::Function(check) => {
                if let Some((function, body)) = definition() {
                    check(context, function, body, self);
                }
            }
            Check::Survey(check) => {
                if let Some((function, body)) = definition() {
                    check(survey.get_or_init(|| Survey::new(context, function, body)), self);
                }
            }
            Check::Elsewhere | Check::Document(_) | Check::Llvm { .. } => {}
        }
    }
}

pub(super) fn check(module: &Module, item: Placed) -> Option<Arc<Results>> {
    let (context, directives) = (Context::new(module, item), &module.directives);
    let survey = OnceCell::new();
    let mut report = Report::new(&verify::encoding::RULE);
    if !verify::encoding::is_not_text(&context, &mut report) {
        verify::RULES.iter().for_each(|rule| report.run(rule, &context, &survey));
    }
    let is_sound = report.findings.is_empty();
    report.findings.retain(|finding| directives.rules.contains(finding.diagnostic.rule));
    let rules =
        if item.body().is_some() { &directives.function_lints } else { &directives.item_lints };
    // A lint may take the verifier's rules for granted. Old syntax is reported come what may.
    let rules = rules.iter().filter(|rule| is_sound || rule.severity == Severity::Error);
    rules.for_each(|rule| report.run(rule, &context, &survey));
    drop(survey);
    suppression::apply(&context, is_sound, &mut report);

    let (findings, mut lookups) = (report.findings, context.lookups.into_inner());
    lookups.sort_unstable();
    lookups.dedup();
    lookups.shrink_to_fit();
    let is_plain = is_sound && findings.is_empty() && lookups.is_empty();
    (!is_plain).then(|| Arc::new(Results { findings, lookups, is_sound }))
}
