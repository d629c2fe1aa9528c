//! The diagnostics and remarks that LLVM gives while it works.

pub(crate) use ffi::{Message, MessageKind};
use inkwell::context::Context;

use crate::bridge::AsCxx;

#[cxx::bridge(namespace = "irlens")]
mod ffi {
    enum MessageKind {
        Error,
        Warning,
        Note,
        Passed,
        Missed,
        Analysis,
    }

    /// A diagnostic or a remark. A field that it lacks is empty, or zero.
    struct Message {
        kind: MessageKind,
        text: String,
        pass: String,
        /// What identifies a remark among those of its pass.
        name: String,
        function: String,
        /// The line of the debug location.
        line: u32,
        arguments: Vec<RemarkArgument>,
    }

    struct RemarkArgument {
        key: String,
        value: String,
    }

    unsafe extern "C++" {
        include!("messages.h");

        #[namespace = "llvm"]
        type LLVMContext = crate::bridge::LLVMContext;

        /// `passes` names those whose remarks are wanted, with commas between, or is `*`.
        fn start_collecting(context: Pin<&mut LLVMContext>, passes: &str);

        /// # Safety
        ///
        /// The context's diagnostic handler is that of `start_collecting`.
        unsafe fn stop_collecting(context: Pin<&mut LLVMContext>) -> Vec<Message>;
    }
}

/// The passes whose remarks are wanted.
#[derive(Clone, Copy)]
pub(crate) enum RemarkFilter<'a> {
    None,
    Of(&'a [&'a str]),
    All,
}

impl Message {
    pub fn argument(&self, key: &str) -> Option<&str> {
        self.arguments.iter().find(|it| it.key == key).map(|it| it.value.as_str())
    }
}

/// Runs `work` and collects what LLVM says meanwhile. An error then no longer ends the process,
/// and the call that met it may report success: look for [`first_error`].
pub(crate) fn collect<T>(
    context: &Context,
    remarks: RemarkFilter,
    work: impl FnOnce() -> T,
) -> (T, Vec<Message>) {
    let passes = match remarks {
        RemarkFilter::None => String::new(),
        RemarkFilter::Of(passes) => passes.join(","),
        RemarkFilter::All => "*".into(),
    };
    ffi::start_collecting(context.as_cxx(), &passes);
    let result = work();
    // SAFETY: nothing else leaves a handler installed.
    (result, unsafe { ffi::stop_collecting(context.as_cxx()) })
}

pub(crate) fn first_error(messages: &[Message]) -> Option<&Message> {
    messages.iter().find(|message| message.kind == MessageKind::Error)
}
