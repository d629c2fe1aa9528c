//! Which functions are worth compiling for a warning. Compiling them all would cost as much as `llc`.

use document::Context;
use ir::{
    Architecture, BlockId, Body, Definition, Id, Instruction, InstructionId, LoopId, Operand, Term,
};
use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::liveness::home;
use super::registers::{Allocator, Demand, GENERAL};
use super::spills::loop_instructions;
use super::{CompileResult, Pressure, likelihood};
use crate::layout::data_layout;
use crate::operations::{intrinsic, is_twin_of_kernel};

/// Our estimates are rough, so this much of a limit makes a suspect.
const MARGIN: f32 = 0.75;
/// The back end reorders code and adds values of its own: about one for this many instructions.
const INSTRUCTIONS_PER_VALUE: usize = 4;
/// The most instructions, and registers at its peak, of a GPU function that is too small to
/// compile.
const SMALL_GPU_FUNCTION: usize = 16;
/// The general-purpose registers that a call preserves on the targets that have the fewest.
const PRESERVED: u32 = 4;
/// RISC-V has the narrowest immediates of the targets that are modelled.
const SMALLEST_HOISTED: u64 = 1 << 11;

/// Whether a function is worth compiling. It is not where it plainly cannot earn a warning.
pub fn could_spill(context: &Context, body: &Body) -> bool {
    if CompileResult::without_compiling(context, true).is_some() || is_twin_of_kernel(context) {
        return false;
    }
    let Some(pressure) = Pressure::estimated(context) else { return false };
    let mut callees = body.instructions.iter().filter_map(|it| it.callee());
    if callees.any(|callee| matches!(callee.term, Term::InlineAsm(_))) || is_unknown_target(context)
    {
        return true;
    }
    if matches!(pressure.registers.kind, Allocator::Amdgpu | Allocator::Ptxas) {
        // An attribute can set the budget as low as it likes.
        let registers: u32 = pressure.peak(body.instructions.ids()).iter().sum();
        return body.instructions.len().max(registers as usize) > SMALL_GPU_FUNCTION;
    }
    let least = context.options().spill_pressure.outside_loops as f32;
    body.loops().all.ids().any(|id| is_suspect_loop(context, &pressure, id))
        || at_risk(context, &pressure) >= MARGIN * least
}

/// Nothing rules a spill out where the registers are not known.
fn is_unknown_target(context: &Context) -> bool {
    context.module.target().triple.is_some()
        && context.module.architecture() == Architecture::Unknown
}

/// A value that only passes through the loop can wait in memory at no cost to it.
fn is_suspect_loop(context: &Context, pressure: &Pressure, id: LoopId) -> bool {
    let (body, inside) = (pressure.body, loop_instructions(pressure.body, id));
    let this = &body.loops()[id];
    let touched = |it: InstructionId| pressure.liveness.reads(&body[it]).chain(body[it].result);
    let touched: FxHashSet<_> = inside.clone().flat_map(touched).collect();
    let calls = inside.clone().filter(|&it| may_call(context, &body[it]));
    let across = pressure.peak(calls);
    if across[GENERAL] > PRESERVED || across[GENERAL + 1..].iter().any(|&count| count > 0) {
        return true;
    }
    let mut peak = pressure.peak(inside.clone());
    for &idle in pressure.liveness.at_end[this.header].iter().filter(|&it| !touched.contains(it)) {
        peak =
            std::array::from_fn(|class| peak[class].saturating_sub(pressure.demand(idle)[class]));
    }
    let operands = inside.clone().flat_map(|it| &body[it].operands);
    let constants = operands.filter(|it| is_hoisted(it)).unique_by(|it| context.text(it.range));
    let data = data_layout(context.module);
    for constant in constants {
        let demand = pressure.registers.demand(context, &data, &constant.ty);
        peak = std::array::from_fn(|class| peak[class].saturating_add(demand[class]));
    }
    is_crowded(pressure, peak, inside.count())
}

/// A constant that no instruction can hold is put in a register before the loop.
fn is_hoisted(operand: &Operand) -> bool {
    match operand.term {
        Term::Integer(value) => value.unsigned_abs() >= SMALLEST_HOISTED,
        Term::Float(_) | Term::FloatBits(..) | Term::FloatText(_) | Term::Global(_) => true,
        Term::WideInteger(_) | Term::Aggregate(..) | Term::Expression(_) => true,
        _ => false,
    }
}

/// The registers of the values that live across a call or through a crowded block, each weighted by
/// how likely it is to be computed. No others are spilled outside loops.
fn at_risk(context: &Context, pressure: &Pressure) -> f32 {
    let body = pressure.body;
    let is_in_loop = |block| body.loops().innermost(block).is_some();
    let mut values = FxHashSet::default();
    for block in body.blocks.ids() {
        let all = body[block].instructions();
        let movable = all.clone().count().min(INSTRUCTIONS_PER_VALUE * off_the_chain(body, block));
        let is_full = is_crowded(pressure, pressure.peak(all), movable);
        let is_tight = |id: InstructionId| is_full || may_call(context, &body[id]);
        let live = pressure.liveness.across(body, block, is_tight).into_iter();
        values.extend(
            live.filter(|&it| !is_in_loop(block) || !home(body, it).is_some_and(is_in_loop)),
        );
    }
    let likelihoods = likelihood::of_blocks(body);
    let weight = |value| {
        let registers = pressure.demand(value).iter().sum::<u32>();
        home(body, value).map_or(0.0, |block| likelihoods[block] * registers as f32)
    };
    values.into_iter().map(weight).sum()
}

/// How many of a block's instructions are not on its longest chain of dependencies, along which
/// nothing can be reordered.
fn off_the_chain(body: &Body, block: BlockId) -> usize {
    let range = &body[block].instructions;
    let mut depths: Vec<usize> = Vec::with_capacity(range.len());
    for id in body[block].instructions() {
        let depth = |operand: &Operand| match body[operand.value()?].definition {
            Definition::Instruction(source) => {
                depths.get(source.index().checked_sub(range.start)?).copied()
            }
            _ => None,
        };
        depths.push(1 + body[id].operands.iter().filter_map(depth).max().unwrap_or(0));
    }
    range.len() - depths.into_iter().max().unwrap_or(0)
}

/// Memory and floating-point intrinsics often become library calls.
fn may_call(context: &Context, instruction: &Instruction) -> bool {
    let is_library = |name: &str| name.starts_with("mem") || instruction.ty.scalar().is_float();
    instruction.opcode.is_call() && intrinsic(context, instruction).is_none_or(is_library)
}

fn is_crowded(pressure: &Pressure, peak: Demand, instructions: usize) -> bool {
    let added = (instructions / INSTRUCTIONS_PER_VALUE) as u32;
    let peak = peak.map(|count| if count > 0 { count.saturating_add(added) } else { 0 });
    // Some targets that are not modelled have very few registers.
    let is_modelled = pressure.registers.classes[GENERAL].available.is_some();
    pressure.load(peak) >= if is_modelled { MARGIN } else { MARGIN / 4.0 }
}
