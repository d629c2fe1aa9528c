//! Checks the modules of a program against each other.

use document::{Diagnostic, Document};

use crate::in_tests;
pub use crate::program::Member;
use crate::program::{LinkReport, Program};
use crate::rules::{self, Check};

/// The findings of every `link` rule, for each member. [`select`] keeps those that are wanted.
pub fn check(members: &[Member]) -> Vec<Vec<Diagnostic>> {
    let (program, mut findings) = (Program::new(members), vec![Vec::new(); members.len()]);
    for (rule, check) in rules::checks(&rules::all().collect()) {
        if let Check::Link(check) = check {
            let mut report = LinkReport { rule, findings };
            check(&program, &mut report);
            findings = report.findings;
        }
    }
    findings
}

/// The findings in `document` that are selected and not suppressed, in the order of the text.
pub fn select(document: &Document, mut findings: Vec<Diagnostic>) -> Vec<Diagnostic> {
    findings.retain(document.diagnostic_filter());
    in_tests::soften(document, &mut findings);
    findings.sort_by_key(|finding| finding.range.start());
    findings
}
