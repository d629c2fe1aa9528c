//! From bytes to a verified module.

use inkwell::context::Context;
use inkwell::module::Module;
use llvm_sys::prelude::{LLVMContextRef, LLVMModuleRef};

use crate::bridge::{self, Bytes, Sink};

/// The verifier can print a whole module for each failure.
const LONGEST_COMPLAINT: usize = 2000;

unsafe extern "C" {
    fn irlens_load(
        context: LLVMContextRef,
        bytes: Bytes,
        layout: Bytes,
        layout_overrides_module: bool,
        complaints: Sink,
    ) -> LLVMModuleRef;
    fn irlens_blank_assembly(module: LLVMModuleRef);
}

/// The data layout to parse with. It decides the alignments that the text leaves out.
#[derive(Clone, Copy)]
pub(crate) enum Layout<'a> {
    Written,
    Fallback(&'a [u8]),
    Forced(&'a [u8]),
}

impl<'a> Layout<'a> {
    /// The fields of the bridge's `Layout`.
    pub(crate) fn parts(self) -> (&'a [u8], bool) {
        match self {
            Self::Written => (&[], false),
            Self::Fallback(layout) => (layout, false),
            Self::Forced(layout) => (layout, true),
        }
    }
}

/// Parses and verifies text or bitcode as `llvm-as` does, stripping broken debug info.
/// The error holds LLVM's complaint.
pub fn load<'c>(context: &'c Context, bytes: &[u8]) -> Result<Module<'c>, String> {
    load_with(context, bytes, Layout::Written)
}

pub(crate) fn load_with<'c>(
    context: &'c Context,
    bytes: &[u8],
    layout: Layout,
) -> Result<Module<'c>, String> {
    let (layout, forced) = layout.parts();
    // SAFETY: the context is live, and the module is new.
    unsafe {
        take_module(bytes, |bytes, sink| {
            irlens_load(context.raw(), bytes, layout.into(), forced, sink)
        })
    }
}

/// Lends `bytes` to `parse` with the NUL after them that LLVM's lexer requires.
///
/// # Safety
///
/// `parse` gives null, or a module that nothing owns and whose context lives for `'c`.
pub(crate) unsafe fn take_module<'c>(
    bytes: &[u8],
    parse: impl FnOnce(Bytes, Sink) -> LLVMModuleRef,
) -> Result<Module<'c>, String> {
    let terminated = [bytes, b"\0"].concat();
    let bytes = &terminated[..bytes.len()];
    let (module, mut complaints) = bridge::bytes(|sink| parse(bytes.into(), sink));
    if module.is_null() {
        complaints.truncate(LONGEST_COMPLAINT);
        return Err(String::from_utf8_lossy(&complaints).trim_end().into());
    }
    // SAFETY: the caller's promise.
    Ok(unsafe { Module::new(module) })
}

/// Empties inline and module assembly, which can read files and loop for ever. Constraints stay,
/// so registers are allocated as before.
pub fn blank_assembly(module: &Module) {
    // SAFETY: the module is live.
    unsafe { irlens_blank_assembly(module.as_mut_ptr()) }
}
