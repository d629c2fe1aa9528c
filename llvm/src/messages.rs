//! The diagnostics and remarks that LLVM gives while it works.

use inkwell::context::Context;
use llvm_sys::prelude::LLVMContextRef;
use serde::Deserialize;

use crate::bridge::{self, Bytes, Sink};

unsafe extern "C" {
    fn irlens_start_collecting(context: LLVMContextRef, passes: Bytes, sink: Sink);
    fn irlens_stop_collecting(context: LLVMContextRef);
}

/// Whose remarks are wanted.
#[derive(Clone, Copy)]
pub enum Remarks<'a> {
    None,
    Of(&'a [&'a str]),
    All,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
pub enum Kind {
    Error,
    Warning,
    #[default]
    Note,
    Passed,
    Missed,
    Analysis,
}

/// A field that a message lacks is empty, or zero.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Message {
    pub kind: Kind,
    pub text: String,
    pub pass: String,
    /// What identifies a remark among those of its pass.
    pub name: String,
    pub function: String,
    /// From the debug location.
    pub line: u32,
    /// A remark's parts, as keys and values.
    pub arguments: Vec<(String, String)>,
}

impl Message {
    pub fn argument(&self, key: &str) -> Option<&str> {
        self.arguments.iter().find(|(name, _)| name == key).map(|(_, value)| value.as_str())
    }
}

/// Runs `work` and collects what LLVM says meanwhile. An error then no longer ends the process,
/// and the call that met it may report success: look for [`first_error`].
pub fn collect<T>(
    context: &Context,
    remarks: Remarks,
    work: impl FnOnce() -> T,
) -> (T, Vec<Message>) {
    let passes = match remarks {
        Remarks::None => String::new(),
        Remarks::Of(passes) => passes.join(","),
        Remarks::All => "*".into(),
    };
    // SAFETY: the context forgets the sink before its buffer goes, and a panic ends the process.
    let (result, json) = bridge::bytes(|sink| unsafe {
        irlens_start_collecting(context.raw(), (&passes).into(), sink);
        let result = work();
        irlens_stop_collecting(context.raw());
        result
    });
    let messages = serde_json::Deserializer::from_slice(&json).into_iter();
    (result, messages.collect::<Result<_, _>>().expect("both halves of the bridge agree"))
}

pub fn first_error(messages: &[Message]) -> Option<&Message> {
    messages.iter().find(|message| message.kind == Kind::Error)
}
