//! Prints a module before and after passes, with the means to find the file's numbers again.

use inkwell::context::Context;
use inkwell::module::Module;
use protocol::tools::{
    DebugForm, NODE_TABLE, NUMBERED_PREFIX, PassReport, Rewrite, Rewritten, SIZE_COMMENT,
};

use super::ffi;
use super::input::load_error;
use super::passes::{SETTINGS, Session};
use crate::bridge::AsCxx;
use crate::messages::RemarkFilter;
use crate::{load, target};

pub(crate) fn rewrite(Rewrite(run, form): Rewrite) -> Result<(Rewritten, PassReport), String> {
    let context = Context::create();
    let mut numbering = ffi::new_numbering();
    let loaded = target::read_for_analysis(&run.input.target, SETTINGS, |layout| {
        // SAFETY: `module_with` adds the NUL. The module is new, and its context is dropped last.
        let module = unsafe {
            load::module_with(&run.input.text, |text, error| {
                numbering.pin_mut().load(context.as_cxx(), text, layout, NUMBERED_PREFIX, error)
            })
        };
        module.map_err(load_error)
    })?;
    let print = |module: &Module| {
        numbering.print(module.as_cxx(), NODE_TABLE, SIZE_COMMENT, form == DebugForm::Intrinsics)
    };
    let mut session = Session::new(&context, loaded, &run)?;
    let before = print(&session.module);
    session.run(RemarkFilter::None)?;
    let (after, numbers) = (print(&session.module), numbering.numbers().to_vec());
    Ok((Rewritten { before, after, numbers }, session.report))
}
