//! Runs the rules that ask LLVM about a function.

use syntax::TextRange;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{Context, Document, Report};
use crate::Diagnostic;
use crate::question::{Failure, Llvm};
use crate::rules::{Check, Rule};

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
    ) -> Result<Vec<Diagnostic>, Failure> {
        let mut diagnostics = Vec::new();
        let Some(context) = self.context_at(function.start()) else { return Ok(diagnostics) };
        for rule in self.llvm_rules(&context) {
            if let (Check::Llvm { check, .. }, Some(function), Some(body)) =
                (rule.check, context.item.function(), context.item.body())
            {
                let mut report = Report::new(rule);
                check(&context, function, body, llvm, &mut report)?;
                let complete = |finding| context.module.complete(context.item, finding, false);
                diagnostics.extend(report.findings.iter().map(complete));
            }
        }
        diagnostics.retain(self.admission());
        Ok(diagnostics)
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
