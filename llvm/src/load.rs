//! From bytes to a verified module.

pub(crate) use ffi::Layout;
use inkwell::context::Context;
use inkwell::module::Module;

use crate::bridge::{self, AsCxx};

#[cxx::bridge(namespace = "irlens")]
mod ffi {
    /// The data layout to parse with. It decides the alignments that the text leaves out.
    #[derive(Default)]
    struct Layout {
        /// The layout, or nothing to keep the module's.
        text: String,
        /// Whether it holds even for a module that has its own.
        overrides_module: bool,
    }

    unsafe extern "C++" {
        include!("load.h");

        #[namespace = "llvm"]
        type LLVMContext = crate::bridge::LLVMContext;
        #[namespace = "llvm"]
        type Module = crate::bridge::Module;

        /// A new module, or else null and an `error`.
        ///
        /// # Safety
        ///
        /// A NUL follows `bytes`.
        unsafe fn load_module(
            context: Pin<&mut LLVMContext>,
            bytes: &[u8],
            layout: &Layout,
            error: &mut String,
        ) -> *mut Module;

        fn blank_assembly(module: Pin<&mut Module>);
    }
}

/// Parses and verifies text or bitcode as `llvm-as` does, stripping broken debug info.
/// The error is LLVM's message.
pub(crate) fn module<'c>(
    context: &'c Context,
    bytes: &[u8],
    layout: &Layout,
) -> Result<Module<'c>, String> {
    // SAFETY: `module_with` adds the NUL, and the module is new and belongs to `context`.
    unsafe {
        module_with(bytes, |bytes, error| ffi::load_module(context.as_cxx(), bytes, layout, error))
    }
}

/// Lends `bytes` to `parse` with the NUL after them that LLVM's lexer requires.
///
/// # Safety
///
/// `parse` gives null, or a module that nothing owns and whose context lives for `'c`.
pub(crate) unsafe fn module_with<'c>(
    bytes: &[u8],
    parse: impl FnOnce(&[u8], &mut String) -> *mut bridge::Module,
) -> Result<Module<'c>, String> {
    let (terminated, mut error) = ([bytes, b"\0"].concat(), String::new());
    let module = parse(&terminated[..bytes.len()], &mut error);
    if module.is_null() {
        return Err(error.trim_end().into());
    }
    // SAFETY: the caller's promise.
    Ok(unsafe { Module::new(module.cast()) })
}

/// Empties inline and module assembly, which can read files and loop for ever. Constraints stay,
/// so registers are allocated as before.
pub(crate) fn blank_assembly(module: &Module) {
    ffi::blank_assembly(module.as_cxx());
}
