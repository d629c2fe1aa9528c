//! Both engines' findings on one text.

use std::cmp::Reverse;
use std::sync::Arc;

use document::{Diagnostic, Document, Options, Severity};
use itertools::Itertools;
use lint::{SkippedRule, llvm_verifier};
use protocol::request::{Failure, Llvm};
use rayon::prelude::*;

pub(super) struct Examination {
    pub document: Document,
    /// In the order of the text.
    pub diagnostics: Vec<Diagnostic>,
    /// Why there is no verdict from LLVM, or why it stopped answering.
    pub failure: Option<Failure>,
    /// In the order of the text.
    pub skipped: Vec<SkippedRule>,
}

impl Examination {
    pub fn of(bytes: &[u8], options: Arc<Options>, llvm: Option<&dyn Llvm>) -> Self {
        let mut own = Vec::new();
        let analyse = || {
            let document = lint::analyse(&document::decode(bytes), options);
            own = lint::diagnostics(&document);
            document
        };
        let Some(llvm) = llvm else {
            let document = analyse();
            return Self { document, diagnostics: own, failure: None, skipped: Vec::new() };
        };
        match llvm_verifier::verify_while(bytes, llvm, analyse) {
            (document, Ok(verdict)) => {
                let diagnostics = verdict.merge(own);
                Self { document, diagnostics, failure: verdict.unverified, skipped: Vec::new() }
                    .with_function_rules(llvm)
            }
            (document, Err(failure)) => {
                Self { document, diagnostics: own, failure: Some(failure), skipped: Vec::new() }
            }
        }
    }

    pub fn first_error(&self) -> Option<&Diagnostic> {
        self.diagnostics.iter().find(|diagnostic| diagnostic.severity() == Severity::Error)
    }

    fn with_function_rules(mut self, llvm: &dyn Llvm) -> Self {
        let document = &self.document;
        // The largest go first, so that no core is left alone with one at the end.
        let functions =
            lint::llvm_lints::functions(document).sorted_by_key(|function| Reverse(function.len()));
        let mut answers: Vec<_> = functions
            .par_bridge()
            .map(|function| (function, lint::llvm_lints::run(document, function, llvm)))
            .collect();
        answers.sort_by_key(|(function, _)| function.start());
        for (_, answer) in answers {
            match answer {
                Ok(lints) => {
                    self.diagnostics.extend(lints.diagnostics);
                    self.skipped.extend(lints.skipped);
                }
                Err(failure) => self.failure = Some(failure),
            }
        }
        self.diagnostics.sort_by_key(|diagnostic| diagnostic.range.start());
        self
    }
}
