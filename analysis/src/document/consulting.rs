//! Runs the rules that ask LLVM about a function.

use syntax::TextRange;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{Context, Document, Report};
use crate::Diagnostic;
use crate::question::{Failure, Llvm};
use crate::rules::{Check, Rule};

/// What the rules that ask LLVM make of one function.
#[derive(Debug, Default)]
pub struct LlvmLints {
    pub diagnostics: Vec<Diagnostic>,
    pub skipped: Vec<SkippedRule>,
}

/// A rule that could not check a function, or not all of it.
#[derive(Debug)]
pub struct SkippedRule {
    pub rule: &'static Rule,
    pub function: TextRange,
    pub cause: Failure,
}

impl Document {
    /// The functions that a selected rule might ask LLVM about. Nothing is analysed yet.
    pub fn llvm_subjects(&self) -> impl Iterator<Item = TextRange> {
        self.subjects().map(|context| context.item.range())
    }

    /// Those that a rule does want to ask about, each with a stamp that changes whenever the
    /// function or something it refers to does.
    pub fn llvm_candidates(&self) -> Vec<(TextRange, u64)> {
        let wanted = self.subjects().filter(|context| self.llvm_rules(context).next().is_some());
        let stamped = wanted.map(|Context { module, item, .. }| {
            (item.range(), xxh3_64_with_seed(item.text().as_bytes(), module.epoch))
        });
        stamped.collect()
    }

    /// Runs the selected rules that need LLVM on one of the [`Self::llvm_subjects`].
    pub fn llvm_diagnostics(
        &self,
        function: TextRange,
        llvm: &dyn Llvm,
    ) -> Result<LlvmLints, Failure> {
        let mut lints = LlvmLints::default();
        let Some(context) = self.context_at(function.start()) else { return Ok(lints) };
        for rule in self.llvm_rules(&context) {
            if let (Check::Llvm { check, .. }, Some(function), Some(body)) =
                (rule.check, context.item.function(), context.item.body())
            {
                let mut report = Report::new(rule);
                match check(&context, function, body, llvm, &mut report) {
                    Err(cause) if cause.is_due_to_question() => {
                        lints.skipped.push(SkippedRule {
                            rule,
                            function: context.item.range(),
                            cause,
                        });
                    }
                    outcome => outcome?,
                }
                let complete = |finding| context.module.complete(context.item, finding, false);
                lints.diagnostics.extend(report.findings.iter().map(complete));
            }
        }
        lints.diagnostics.retain(self.admission());
        lints.diagnostics.iter_mut().for_each(|diagnostic| self.guard_fix(diagnostic));
        Ok(lints)
    }

    fn subjects(&self) -> impl Iterator<Item = Context<'_>> {
        let asks_llvm =
            self.directives.rules.iter().any(|rule| matches!(rule.check, Check::Llvm { .. }));
        let modules = self.modules().filter(move |module| asks_llvm && !module.is_partial());
        modules.flat_map(|module| {
            let functions = module.items().filter(|item| item.body().is_some());
            functions.map(move |item| Context::new(module, item))
        })
    }

    fn llvm_rules(&self, context: &Context) -> impl Iterator<Item = &'static Rule> {
        self.directives.rules.iter().filter(|rule| {
            match (rule.check, context.item.function(), context.item.body()) {
                (Check::Llvm { wanted, .. }, Some(function), Some(body)) => {
                    context.item.is_sound() && wanted(context, function, body)
                }
                _ => false,
            }
        })
    }
}
