//! The C++ functions of `bridge/verify`.

pub(super) use generated::*;

#[cxx::bridge(namespace = "irlens")]
mod generated {
    struct Verification {
        parses: bool,
        verifies: bool,
        /// Whether the module has a compile unit that LLVM keeps.
        has_debug_info: bool,
        has_broken_debug_info: bool,
        /// Whether the module has debug info, and not the version that LLVM reads.
        has_unversioned_debug_info: bool,
        /// The offset of the parser's error, or -1 if the error has none.
        offset: i64,
        /// The start of what the parser or the verifier printed.
        message: String,
    }

    struct Transcripts {
        /// The lines for the module as written, if LLVM checks its debug info.
        written: Vec<TranscriptLine>,
        /// The lines for the module without its debug info.
        stripped: Vec<TranscriptLine>,
    }

    struct TranscriptLine {
        text: String,
        /// What the line is a print of.
        printed: OptionalLocation,
        /// What the line's words suggest.
        mentioned: OptionalLocation,
        /// The function or instruction that the verifier was at.
        visiting: OptionalLocation,
        /// The function or instruction before that one.
        left: OptionalLocation,
    }

    /// An `Option<SourceLocation>`, in which an empty name stands for none.
    struct OptionalLocation {
        is_present: bool,
        name: String,
        has_span: bool,
        start: u32,
        end: u32,
    }

    unsafe extern "C++" {
        include!("verify/verify.h");

        #[namespace = "llvm"]
        type LLVMContext = crate::bridge::LLVMContext;

        /// Parses and verifies as `llvm-as` does. The module is left for the context to free.
        ///
        /// # Safety
        ///
        /// A NUL follows `text`.
        unsafe fn verify_text(context: Pin<&mut LLVMContext>, text: &[u8]) -> Verification;

        /// Records all that the verifier prints. The module is left for the context to free.
        ///
        /// # Safety
        ///
        /// A NUL follows `text`.
        unsafe fn transcribe_verifier(context: Pin<&mut LLVMContext>, text: &[u8]) -> Transcripts;
    }
}
