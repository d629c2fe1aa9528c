//! Runs the rules that ask LLVM about a function.

use document::{Context, Diagnostic, Document, Report, Rule};
use protocol::request::{Failure, Llvm};
use syntax::TextRange;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::fix_guard::guard_fixes;
use crate::in_tests;
use crate::rules::{self, Check, LlvmCheck};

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

/// The functions that a selected rule might ask LLVM about. Nothing is analysed yet.
pub fn functions(document: &Document) -> impl Iterator<Item = TextRange> {
    contexts(document).map(|context| context.item.range())
}

/// The functions that a rule does want to ask about, each with a stamp that changes whenever the
/// function or something it refers to does.
pub fn candidates(document: &Document) -> Vec<(TextRange, u64)> {
    let wanted =
        contexts(document).filter(|context| wanted_rules(document, context).next().is_some());
    let stamp = |Context { module, item, .. }: Context| {
        (item.range(), xxh3_64_with_seed(item.text().as_bytes(), module.epoch()))
    };
    wanted.map(stamp).collect()
}

/// Runs the selected rules that need LLVM on one of the [`functions`].
pub fn run(
    document: &Document,
    function: TextRange,
    llvm: &dyn Llvm,
) -> Result<LlvmLints, Failure> {
    let mut lints = LlvmLints::default();
    let Some(context) = document.context_at(function.start()) else { return Ok(lints) };
    let Some((function, body)) = context.item.function().zip(context.item.body()) else {
        return Ok(lints);
    };
    for (rule, check) in wanted_rules(document, &context) {
        let mut report = Report::new(rule);
        match check(&context, function, body, llvm, &mut report) {
            Err(cause) if cause.is_due_to_request() => {
                lints.skipped.push(SkippedRule { rule, function: context.item.range(), cause });
            }
            outcome => outcome?,
        }
        lints.diagnostics.extend(report.into_placed(&context));
    }
    lints.diagnostics.retain(document.diagnostic_filter());
    in_tests::soften(document, &mut lints.diagnostics);
    guard_fixes(document, &mut lints.diagnostics);
    Ok(lints)
}

fn contexts(document: &Document) -> impl Iterator<Item = Context<'_>> {
    let asks_llvm =
        rules::checks(document.rules()).any(|(_, check)| matches!(check, Check::Llvm { .. }));
    let modules = document.modules().filter(move |module| asks_llvm && !module.is_partial());
    modules.flat_map(|module| {
        let functions = module.items().filter(|item| item.body().is_some());
        functions.map(move |item| Context::new(module, item))
    })
}

fn wanted_rules(
    document: &Document,
    context: &Context,
) -> impl Iterator<Item = (&'static Rule, LlvmCheck)> {
    let definition =
        context.item.function().zip(context.item.body()).filter(|_| context.item.is_valid());
    rules::checks(document.rules()).filter_map(move |(rule, check)| {
        let (Check::Llvm { wanted, check }, Some((function, body))) = (check, definition) else {
            return None;
        };
        wanted(context, function, body).then_some((rule, check))
    })
}
