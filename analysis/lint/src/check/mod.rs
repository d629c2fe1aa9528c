//! The driver of a check, in three stages: our own engine, LLVM's verifier, and the rules that ask
//! LLVM about one function at a time.
//!
//! [`run`] does all three at once. An editor runs them one by one, and keeps their results in
//! [`LlvmFindings`]. A stage is cancelled through its [`Llvm`].

mod gaps;
mod incremental;
mod verification;

use std::cmp::Reverse;
use std::sync::Arc;

use document::{Content, Diagnostic, Document, Options, Rule};
pub use gaps::Gap;
pub use incremental::{Candidate, FunctionQueue, LlvmFindings};
use itertools::Itertools;
use protocol::request::{Failure, Llvm};
use protocol::shared_text::SharedText;
use rayon::prelude::*;
pub use verification::Verification;

use crate::llvm_lints::{self, LlvmLints, SkippedRule};
use crate::llvm_verifier;

/// The size from which a pool of threads is cheap beside the work.
const LARGE: usize = 4 << 20;

/// What both engines found in one text.
pub struct CheckResult {
    pub document: Document,
    /// The diagnostics, in the order of the text.
    pub diagnostics: Vec<Diagnostic>,
    /// Why LLVM did not verify the text, or why it stopped responding.
    pub failure: Option<Failure>,
    /// Why LLVM did not verify some snapshots of a pass dump.
    unverified_snapshots: Option<Failure>,
    /// The rules that could not check a function, in the order of the text.
    skipped: Vec<SkippedRule>,
}

/// Checks a file's bytes with the selected rules. Without `llvm`, only our own engine runs.
pub fn run(bytes: &Content, options: Arc<Options>, llvm: Option<&dyn Llvm>) -> CheckResult {
    let Some(llvm) = llvm else {
        let (document, own) = analyse(bytes.text.clone(), options);
        return CheckResult::new(document, own, Verification::default());
    };
    // The third stage needs nothing of the second, which takes longest in a large file.
    let mut lints = Vec::new();
    let mut result =
        verify_and(bytes, options, llvm, |document| lints = lint_functions(document, llvm));
    if verification::allows_llvm_lints(result.failure.as_ref()) {
        result.add_lints(lints);
    }
    result
}

/// Runs the first two stages, which find every error.
pub fn verify(bytes: &Content, options: Arc<Options>, llvm: &dyn Llvm) -> CheckResult {
    verify_and(bytes, options, llvm, |_| {})
}

fn verify_and(
    bytes: &Content,
    options: Arc<Options>,
    llvm: &dyn Llvm,
    meanwhile: impl FnOnce(&Document) + Send,
) -> CheckResult {
    let mut own = Vec::new();
    let (document, response) = llvm_verifier::verify_while(bytes, llvm, |text| {
        let document;
        (document, own) = beside_llvm(text.len(), || analyse(text, options));
        meanwhile(&document);
        document
    });
    CheckResult::new(document, own, response.into())
}

/// Runs `work` on one core fewer while LLVM reads a large text, since LLVM is the slower.
fn beside_llvm<T: Send>(size: usize, work: impl FnOnce() -> T + Send) -> T {
    let pool = || {
        rayon::ThreadPoolBuilder::new()
            .num_threads((rayon::current_num_threads() - 1).max(1))
            .build()
            .ok()
    };
    match (size >= LARGE).then(pool).flatten() {
        Some(pool) => pool.install(work),
        None => work(),
    }
}

fn lint_functions(document: &Document, llvm: &dyn Llvm) -> Vec<Result<LlvmLints, Failure>> {
    // The largest go first, so that no core is left alone with one at the end.
    let functions =
        llvm_lints::functions(document).sorted_by_key(|function| Reverse(function.len()));
    let mut results: Vec<_> = functions
        .par_bridge()
        .map(|function| (function, llvm_lints::run(document, function, llvm)))
        .collect();
    results.sort_by_key(|(function, _)| function.start());
    results.into_iter().map(|(_, result)| result).collect()
}

/// Whether `rule` reports anything in a document that LLVM accepts. Stops at the first diagnostic.
pub fn reports(document: &Document, rule: &Rule, llvm: &dyn Llvm) -> bool {
    let has_rule = |diagnostics: Vec<Diagnostic>| diagnostics.iter().any(|it| it.rule == rule);
    has_rule(crate::diagnostics(document))
        || Candidate::all(document).into_iter().any(|function| {
            function.lint(document, llvm).is_ok_and(|lints| has_rule(lints.diagnostics))
        })
}

fn analyse(text: SharedText, options: Arc<Options>) -> (Document, Vec<Diagnostic>) {
    let document = crate::analyse_owned(text, options);
    let diagnostics = crate::diagnostics(&document);
    (document, diagnostics)
}

impl CheckResult {
    pub fn first_error(&self) -> Option<&Diagnostic> {
        self.diagnostics.iter().find(|diagnostic| diagnostic.is_rejection())
    }

    /// Why the text, or a part of it, was not verified.
    pub fn unverified(&self) -> Option<&Failure> {
        self.failure.as_ref().or(self.unverified_snapshots.as_ref())
    }

    /// The selected rules that could not check all of the text.
    pub fn gaps(&self) -> Vec<Gap> {
        gaps::find(&self.document, &self.skipped, self.first_error().is_some())
    }

    fn new(document: Document, own: Vec<Diagnostic>, verification: Verification) -> Self {
        let Verification { llvm, failure } = verification;
        let diagnostics = llvm.merge(own);
        Self {
            document,
            diagnostics,
            failure,
            unverified_snapshots: llvm.unverified,
            skipped: Vec::new(),
        }
    }

    fn add_lints(&mut self, results: Vec<Result<LlvmLints, Failure>>) {
        for result in results {
            match result {
                Ok(lints) => {
                    self.diagnostics.extend(lints.diagnostics);
                    self.skipped.extend(lints.skipped);
                }
                Err(failure) => self.failure = Some(failure),
            }
        }
        self.diagnostics.sort_by_key(|diagnostic| diagnostic.range.start());
    }
}
