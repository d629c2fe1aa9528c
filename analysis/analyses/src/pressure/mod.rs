//! Register pressure, spills and accesses that can merge.
//!
//! LLVM's back end says whether a cost is real. Our own analyses find where to ask, and say why.

mod addresses;
pub mod analysis;
mod divergence;
mod estimate;
pub(crate) mod likelihood;
mod liveness;
mod registers;
mod report;
pub(crate) mod spills;
mod suspects;
mod unoptimized;

pub use analysis::{CompileResult, SpillAnalysis};
use document::Context;
pub use estimate::Pressure;
use ir::{Opcode, Operation, Term, Type};
pub use registers::{Class, Demand, Registers};
pub use report::PressureReport;
pub use spills::headline;
pub use suspects::could_spill;
pub use unoptimized::Unoptimized;

/// The name of the intrinsic that `operation` calls, after its `llvm.`.
pub(crate) fn intrinsic<'a>(context: &Context<'a>, operation: &Operation) -> Option<&'a str> {
    let callee = operation.callee().filter(|callee| matches!(callee.term, Term::Global(_)))?;
    syntax::literal::intrinsic(context.text(callee.range))?.strip_prefix("llvm.")
}

/// The value of a string attribute of the context's function.
fn function_attribute<'a>(context: &Context<'a>, key: &str) -> Option<&'a str> {
    let function = context.item.item().function()?;
    context.attributes(&function.attributes).filter_map(|attribute| attribute.text(key)).last()
}

/// What a load or a store moves.
pub(crate) fn accessed_type(access: &Operation) -> &Type {
    if access.opcode == Opcode::Load { &access.ty } else { &access.operands[0].ty }
}
