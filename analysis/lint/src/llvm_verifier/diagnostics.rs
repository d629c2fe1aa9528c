//! LLVM's diagnostics, and how they bear on those of our engine.

use document::Diagnostic;
use protocol::request::Failure;
use syntax::{TextRange, TextSize};

use crate::rules::llvm::{broken_debug_info, llvm_verifier};

/// What LLVM found in a document.
#[derive(Clone, Debug, Default)]
pub struct LlvmDiagnostics {
    /// What LLVM found and our engine did not, selected and not suppressed.
    pub diagnostics: Vec<Diagnostic>,
    /// Why some snapshots of a pass dump were not verified.
    pub unverified: Option<Failure>,
    /// The modules that LLVM accepts, in order.
    pub(super) accepted: Vec<TextRange>,
    /// The modules that never reached the verifier, each with the offset at which LLVM stopped.
    pub(super) stops: Vec<(TextRange, TextSize)>,
}

/// One of LLVM's messages, in the text.
pub(super) struct LlvmDiagnostic {
    pub(super) diagnostic: Diagnostic,
    /// Where our engine would report the same error.
    pub(super) surroundings: Vec<TextRange>,
}

impl LlvmDiagnostics {
    /// Whether `own` is an error of our engine in a module that LLVM accepts.
    pub fn overrules(&self, own: &Diagnostic) -> bool {
        let next = self.accepted.partition_point(|module| module.start() <= own.range.start());
        own.is_rejection()
            && self.accepted[..next].last().is_some_and(|module| module.contains_range(own.range))
    }

    /// Whether LLVM stopped before it could confirm or refute a diagnostic of an earlier run.
    pub fn leaves_open(&self, earlier: &Diagnostic) -> bool {
        let start = earlier.range.start();
        let is_verifiers = [&llvm_verifier::RULE, &broken_debug_info::RULE].contains(&earlier.rule);
        self.stops
            .iter()
            .any(|&(module, stop)| module.contains(start) && (is_verifiers || stop <= start))
    }

    /// Our engine's diagnostics and LLVM's, in the order of the text.
    pub fn merge(&self, mut own: Vec<Diagnostic>) -> Vec<Diagnostic> {
        own.retain(|diagnostic| !self.overrules(diagnostic));
        own.extend(self.diagnostics.iter().cloned());
        own.sort_by_key(|diagnostic| diagnostic.range.start());
        own
    }
}

impl LlvmDiagnostic {
    pub(super) fn shifted(mut self, offset: TextSize) -> Self {
        self.diagnostic
            .ranges_mut()
            .chain(&mut self.surroundings)
            .for_each(|range| *range += offset);
        self
    }
}
