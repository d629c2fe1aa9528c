//! Prints a module before and after passes, with the means to find the file's numbers again.

use std::ffi::c_void;
use std::ptr::null_mut;

use inkwell::context::Context;
use inkwell::module::Module;
use llvm_sys::prelude::{LLVMContextRef, LLVMModuleRef};
use protocol::tools::{
    DebugForm, NODE_TABLE, NUMBERED_PREFIX, PassReport, Rewrite, Rewritten, SIZE_COMMENT,
};

use super::passes::{SETTINGS, Session};
use crate::bridge::{self, Bytes, Sink};
use crate::messages::Remarks;
use crate::reading::{self, Layout};
use crate::target;

type Numbering = *mut c_void;

unsafe extern "C" {
    fn irlens_load_numbered(
        context: LLVMContextRef,
        text: Bytes,
        layout: Bytes,
        layout_overrides_module: bool,
        prefix: Bytes,
        numbering: &mut Numbering,
        complaints: Sink,
    ) -> LLVMModuleRef;
    fn irlens_print_numbered(
        module: LLVMModuleRef,
        numbering: Numbering,
        table: Bytes,
        size_comment: Bytes,
        debug_intrinsics: bool,
        text: Sink,
    );
    fn irlens_finish_numbering(numbering: Numbering, json: Sink);
}

pub(super) fn rewrite(Rewrite(run, form): Rewrite) -> Result<(Rewritten, PassReport), String> {
    let (context, mut numbering) = (Context::create(), null_mut());
    let loaded = target::read_for_analysis(&run.input.target, SETTINGS, |layout| {
        load(&context, &run.input.text, layout, &mut numbering).map_err(super::unloadable)
    })?;
    let print = |module: &Module| {
        let intrinsics = form == DebugForm::Intrinsics;
        // SAFETY: the numbering is live, and came with this module.
        bridge::text(|sink| unsafe {
            irlens_print_numbered(
                module.as_mut_ptr(),
                numbering,
                NODE_TABLE.into(),
                SIZE_COMMENT.into(),
                intrinsics,
                sink,
            )
        })
    };
    let outcome = Session::new(&context, loaded, &run).and_then(|mut session| {
        let before = print(&session.module);
        session.run(Remarks::None)?;
        Ok((before, print(&session.module), session.report))
    });
    // SAFETY: the numbering is live, and so is its context.
    let numbers = bridge::json(|sink| unsafe { irlens_finish_numbering(numbering, sink) });
    outcome.map(|(before, after, report)| (Rewritten { before, after, numbers }, report))
}

fn load<'c>(
    context: &'c Context,
    text: &[u8],
    layout: Layout,
    numbering: &mut Numbering,
) -> Result<Module<'c>, String> {
    let (layout, forced) = layout.parts();
    let parse = |text: Bytes, sink: Sink| {
        let prefix = NUMBERED_PREFIX.into();
        // SAFETY: the context is live, and a NUL follows `text`.
        unsafe {
            irlens_load_numbered(
                context.raw(),
                text,
                layout.into(),
                forced,
                prefix,
                numbering,
                sink,
            )
        }
    };
    // SAFETY: the module is new, and belongs to `context`.
    unsafe { reading::take_module(text, parse) }
}
