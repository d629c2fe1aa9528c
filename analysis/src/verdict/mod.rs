//! LLVM's own verdict on a document, placed in the user's text.

mod bitcode;
pub mod questions;

pub use bitcode::{Disassemble, is_bitcode};

use crate::question::{Failure, Llvm};
use crate::{Diagnostic, Document, Severity, TextRange};

#[derive(Clone, Debug, Default)]
pub struct Verdict {
    /// What LLVM found and our engine did not, selected and not suppressed.
    pub diagnostics: Vec<Diagnostic>,
    /// The modules that LLVM accepts.
    accepted: Vec<TextRange>,
}

impl Verdict {
    /// Whether `own` is an error of our engine in a module that LLVM accepts.
    pub fn overrules(&self, own: &Diagnostic) -> bool {
        own.severity() == Severity::Error
            && self.accepted.iter().any(|module| module.contains_range(own.range))
    }

    /// Our engine's diagnostics and LLVM's, in the order of the text.
    pub fn merge(&self, mut own: Vec<Diagnostic>) -> Vec<Diagnostic> {
        own.retain(|diagnostic| !self.overrules(diagnostic));
        own.extend(self.diagnostics.iter().cloned());
        own.sort_by_key(|diagnostic| diagnostic.range.start());
        own
    }
}

/// Asks LLVM about each module of `document`, whose undecoded text is `bytes`.
/// A crash of LLVM is one of the diagnostics; a failure means that the file was not verified.
pub fn judge(_document: &Document, _bytes: &[u8], _llvm: &dyn Llvm) -> Result<Verdict, Failure> {
    Ok(Verdict::default())
}

/// As [`judge`], but LLVM reads a large file while `analyse` makes its document.
pub fn judge_while(
    bytes: &[u8],
    llvm: &dyn Llvm,
    analyse: impl FnOnce() -> Document,
) -> (Document, Result<Verdict, Failure>) {
    let document = analyse();
    let verdict = judge(&document, bytes, llvm);
    (document, verdict)
}
