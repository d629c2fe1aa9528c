//! The second stage of a check: LLVM's verifier.

use document::Document;
use protocol::request::{Failure, Llvm};

use crate::llvm_verifier::{self, LlvmDiagnostics};

/// What came of asking LLVM to verify a document.
#[derive(Default)]
pub struct Verification {
    pub(super) llvm: LlvmDiagnostics,
    /// Why LLVM gave no result at all.
    pub(super) failure: Option<Failure>,
}

impl Verification {
    /// Verifies a document whose text is exact, as an editor's is.
    pub fn run(document: &Document, llvm: &dyn Llvm) -> Self {
        llvm_verifier::verify_document(document, llvm).into()
    }

    /// Why the document, or a part of it, was not verified.
    pub fn unverified(&self) -> Option<&Failure> {
        self.failure.as_ref().or(self.llvm.unverified.as_ref())
    }

    /// Whether the check goes on to the rules that ask LLVM.
    pub fn allows_llvm_lints(&self) -> bool {
        allows_llvm_lints(self.failure.as_ref())
    }
}

impl From<Result<LlvmDiagnostics, Failure>> for Verification {
    fn from(response: Result<LlvmDiagnostics, Failure>) -> Self {
        match response {
            Ok(llvm) => Self { llvm, failure: None },
            Err(failure) => Self { llvm: LlvmDiagnostics::default(), failure: Some(failure) },
        }
    }
}

/// The rules send one function at a time, so they can succeed where the module reached a limit.
pub(super) fn allows_llvm_lints(failure: Option<&Failure>) -> bool {
    !matches!(failure, Some(Failure::Unavailable(_) | Failure::Cancelled))
}
