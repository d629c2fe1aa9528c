//! Arrays and arguments that land in a thread's private memory, which is as slow as global memory.

use document::wording::counted;
use document::{Context, Report};
use ir::{Body, Definition, Id, Instruction, Opcode, Operand, ValueId};
use protocol::allocation::{Allocation, StackSlot};
use protocol::request::{Failure, Llvm};
use rustc_hash::FxHashMap;

use super::Vendor;
use crate::layout::Layout;
use crate::operations::{headline, intrinsic, is_kernel};
use crate::pressure::{CompileResult, Registers};
use crate::slice;
use crate::source::{SourcePlace, Variables};

/// The first `getelementptr` that indexes an object with a variable, and that variable.
type Indexing<'a> = (&'a Instruction, &'a Operand);

/// Whether an optimized GPU function has an array, or an argument, that could land there.
pub fn has_candidates(context: &Context, body: &Body) -> bool {
    Vendor::of_optimized(context).is_some() && !indexed(context, body).is_empty()
}

pub fn report_local_memory(
    context: &Context,
    body: &Body,
    llvm: &dyn Llvm,
    report: &mut Report,
) -> Result<(), Failure> {
    let allocation = CompileResult::allocate(context, llvm, false)?;
    let (indexed, variables) = (indexed(context, body), Variables::new(context, body));
    let least = context.options().spill_pressure.scratch_array_bytes.into();
    for slot in allocation.slots.iter().filter(|slot| slot.bytes >= least) {
        let Some(object) = object(context, body, slot, &indexed) else { continue };
        let Some(&(step, index)) = indexed.get(&object) else { continue };
        let (subject, range) = match body[object].definition {
            Definition::Instruction(id) => {
                (copied_argument(context, body, object), headline(&body[id]))
            }
            _ => (Some(object), body[object].name.range),
        };
        let place = SourcePlace::at(context, step.range.start()).map(|it| format!(" at {it}"));
        let message = format!(
            "{} is indexed dynamically{} and {} {}",
            subject.map_or_else(
                || variables.quoted(object),
                |it| format!("the argument {}", variables.quoted(it))
            ),
            place.unwrap_or_default(),
            if subject.is_some() { "is copied to" } else { "lands in" },
            cost(context, &allocation, slot),
        );
        let index =
            index.value().map(|it| variables.quoted(unextended(body, it))).unwrap_or_default();
        let diagnostic = report.at(range, message);
        diagnostic.source = crate::source::attached(&step.attachments);
        diagnostic.label(format!("{} for each lane", counted(slot.bytes, "byte")));
        diagnostic.related(headline(step), format!("the index {index} is not a constant"));
        diagnostic.metric("local_bytes", slot.bytes as f64).help(match subject {
            Some(_) => "pass a pointer to global or constant memory, and index that",
            None => {
                "index it with constants, make it small enough for registers, or move it to \
                     shared memory (address space 3)"
            }
        });
    }
    Ok(())
}

fn cost(context: &Context, allocation: &Allocation, slot: &StackSlot) -> String {
    let target = Registers::estimated(context).target;
    match &allocation.resources {
        Some(resources) => format!("scratch memory on {target}: {resources}"),
        None => format!("local memory on {target}: {} per thread", counted(slot.bytes, "byte")),
    }
}

/// The allocas, and a kernel's `byval` arguments, that are indexed with a variable.
fn indexed<'a>(context: &'a Context<'a>, body: &'a Body) -> FxHashMap<ValueId, Indexing<'a>> {
    let layout = Layout::new(context);
    let is_private = |value: &ValueId| match body[*value].definition {
        Definition::Instruction(id) => body[id].opcode == Opcode::Alloca,
        _ => by_value_size(context, *value).is_some() && is_kernel(context),
    };
    let steps = body.instructions.iter().rev().filter_map(|instruction| {
        let step = layout.step(instruction)?;
        let index = step.variables.first()?.index;
        Some((layout.object(step.base).value().filter(is_private)?, (instruction, index)))
    });
    steps.collect()
}

fn by_value_size(context: &Context, parameter: ValueId) -> Option<u64> {
    let attributes = &context.item.function()?.parameters.get(parameter.index())?.attributes;
    match attributes.iter().find_map(|attribute| attribute.keyword("byval"))? {
        ir::Argument::Type(ty) => Layout::new(context).size(ty),
        _ => None,
    }
}

/// The `alloca` of a slot, or else the argument that the back end has copied there.
fn object(
    context: &Context,
    body: &Body,
    slot: &StackSlot,
    indexed: &FxHashMap<ValueId, Indexing>,
) -> Option<ValueId> {
    let alloca =
        slice::instruction(body, slot.line).filter(|&id| body[id].opcode == Opcode::Alloca);
    let fits = |&value: &ValueId| by_value_size(context, value) == Some(slot.bytes);
    alloca.map_or_else(|| indexed.keys().copied().filter(fits).min(), |id| body[id].result)
}

/// The argument that fills a whole `alloca`, by a store or by `llvm.memcpy`.
fn copied_argument(context: &Context, body: &Body, slot: ValueId) -> Option<ValueId> {
    let layout = Layout::new(context);
    let parameters = &context.item.function()?.parameters;
    body.instructions.iter().find_map(|instruction| {
        let (to, from) = match (instruction.opcode, instruction.arguments()) {
            (Opcode::Store, _) if instruction.operands[0].ty.is_aggregate() => {
                (instruction.address()?, instruction.operands[0].value()?)
            }
            (_, [to, from, ..]) if intrinsic(context, instruction)?.starts_with("memcpy") => {
                let from = layout.object(from).value()?;
                let mut attributes = parameters.get(from.index())?.attributes.iter();
                attributes.any(|it| it.is("byval") || it.is("byref")).then_some((to, from))?
            }
            _ => return None,
        };
        (layout.object(to).value() == Some(slot) && from.index() < parameters.len()).then_some(from)
    })
}

/// An index as it was before it was widened for the address.
fn unextended(body: &Body, index: ValueId) -> ValueId {
    match body[index].definition {
        Definition::Instruction(id) if matches!(body[id].opcode, Opcode::ZExt | Opcode::SExt) => {
            body[id].operands[0].value().unwrap_or(index)
        }
        _ => index,
    }
}
