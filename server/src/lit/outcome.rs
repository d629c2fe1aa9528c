//! How a test ended.

use std::path::Path;
use std::time::Duration;

use document::{Diagnostic, Document};
use serde::Serialize;
use tools::test_failure;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Verdict {
    Passed,
    Failed,
    ExpectedFailure,
    Unsupported,
}

pub(crate) struct Outcome {
    pub verdict: Verdict,
    /// What lit printed for a failure.
    pub output: String,
    /// Why the test counts as failed, if not for a command that failed.
    reason: Option<String>,
}

impl Outcome {
    /// The outcome for one of lit's result codes.
    pub(super) fn new(code: &str) -> Option<Self> {
        let (verdict, reason) = match code {
            "PASS" | "FLAKYPASS" => (Verdict::Passed, None),
            "XFAIL" => (Verdict::ExpectedFailure, None),
            "UNSUPPORTED" | "SKIPPED" | "EXCLUDED" => (Verdict::Unsupported, None),
            "FAIL" | "UNRESOLVED" | "TIMEOUT" => (Verdict::Failed, None),
            "XPASS" => {
                (Verdict::Failed, Some("the test passes, though `XFAIL:` says that it fails"))
            }
            _ => return None,
        };
        Some(Self { verdict, output: String::new(), reason: reason.map(String::from) })
    }

    /// The outcome of a test that its suite's configuration leaves out.
    pub(super) fn left_out() -> Self {
        Self { verdict: Verdict::Unsupported, output: String::new(), reason: None }
    }

    pub(super) fn stopped(limit: Duration) -> Self {
        let reason = format!("the test was stopped at the time limit of {} s", limit.as_secs());
        Self { verdict: Verdict::Failed, output: String::new(), reason: Some(reason) }
    }

    /// The failures, in the `document` of the test at the absolute `path`.
    pub fn diagnostics(&self, document: &Document, path: &Path) -> Vec<Diagnostic> {
        match (&self.reason, self.verdict) {
            (Some(reason), _) => vec![test_failure::of_whole_test(document, reason)],
            (_, Verdict::Failed) => {
                test_failure::diagnostics(document, &path.to_string_lossy(), &self.output)
            }
            _ => Vec::new(),
        }
    }
}
