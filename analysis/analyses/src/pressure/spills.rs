//! Which spills cost enough for a warning, and what to say about them.

use document::wording::counted;
use document::{Context, Related, Thresholds};
use ir::{Body, Instruction, InstructionId, LoopId, Opcode, ValueId};
use itertools::Itertools;
use protocol::allocation::{Allocation, Region, Resources};
use rustc_hash::FxHashSet;
use syntax::TextRange;

use super::registers::{GENERAL, VECTOR};
use super::{SpillAnalysis, function_attribute, intrinsic};
use crate::layout::Layout;
use crate::slice;

/// A loop that makes fewer trips than this, for each call of its function, is cold.
const COLD: f64 = 0.5;
const MOST_RELATED: usize = 8;

pub struct Warning {
    pub range: TextRange,
    pub message: String,
    pub label: String,
    pub help: String,
    pub related: Vec<Related>,
}

pub(super) fn is_real_call(context: &Context, instruction: &Instruction) -> bool {
    instruction.opcode.is_call() && intrinsic(context, instruction).is_none()
}

pub(super) fn loop_instructions(
    body: &Body,
    id: LoopId,
) -> impl Iterator<Item = InstructionId> + Clone {
    body.loops()[id].own_blocks.iter().flat_map(|&block| body[block].instructions())
}

/// The allocas that are indexed with a variable, each with the first instruction to do so.
pub(super) fn indexed_arrays(context: &Context, body: &Body) -> Vec<(ValueId, InstructionId)> {
    let layout = Layout::new(context);
    let indexed = body.instructions.entries().filter_map(|(id, instruction)| {
        let step = layout.step(instruction).filter(|step| !step.variables.is_empty())?;
        let mut base = layout.address(step.base).base;
        if let Some(cast) = body.defining(base).filter(|it| it.opcode == Opcode::AddrSpaceCast) {
            base = layout.address(cast.operands.first()?).base;
        }
        let slot = body.defining(base).filter(|slot| slot.opcode == Opcode::Alloca)?;
        Some((slot.result?, id))
    });
    indexed.unique_by(|&(slot, _)| slot).collect()
}

impl SpillAnalysis<'_> {
    pub fn warnings(&self) -> Vec<Warning> {
        let Some(allocation) = self.allocation() else { return Vec::new() };
        if let Some(resources) = &allocation.resources {
            let arrays = self.scratch_arrays(allocation, resources);
            return self.gpu_spills(resources).into_iter().chain(arrays).collect();
        }
        let function = self.context.item.function().map_or(&[][..], |it| &it.attributes);
        if self.context.attributes(function).any(|attribute| attribute.is("cold")) {
            return Vec::new();
        }
        let mut seen = FxHashSet::default();
        let loops = self.spilling_loops().into_iter();
        let costly = loops.filter(|&(id, region)| self.is_costly(region) && seen.insert(id));
        let in_loops = costly.filter_map(|(id, region)| self.loop_spills(id, region)).collect_vec();
        // Entering and leaving such a loop spills too, and that goes once the loop is fixed.
        let outside = allocation.regions.first().filter(|_| in_loops.is_empty());
        in_loops.into_iter().chain(outside.and_then(|it| self.straight_spills(it))).collect()
    }

    fn thresholds(&self) -> &Thresholds {
        &self.context.options().spill_pressure
    }

    fn is_costly(&self, region: &Region) -> bool {
        let per_trip = region.spills_run + region.reloads_run;
        !region.has_inner_loops
            && !region.has_calls
            && region.frequency >= COLD
            && reaches(per_trip, self.thresholds().per_trip)
            && per_trip * 100.0
                >= region.instructions_run * f64::from(self.thresholds().loop_percent)
    }

    fn loop_spills(&self, id: LoopId, region: &Region) -> Option<Warning> {
        let inside = loop_instructions(self.body, id);
        let class = self.spilled_class(region, inside.clone());
        let message = format!(
            "the loop `{}` runs out of {}s on {}: {} among about {:.0} instructions per trip",
            self.loop_name(id),
            self.pressure.registers.classes[class].name,
            self.target(),
            region.spill_counts,
            region.instructions_run,
        );
        let help =
            "keep fewer values live in the loop: unroll or interleave it less, or split it in two";
        self.at_peak(class, inside, message, help.into())
    }

    fn straight_spills(&self, region: &Region) -> Option<Warning> {
        if !reaches(region.spills_run, self.thresholds().outside_loops) {
            return None;
        }
        let (body, loops) = (self.body, self.body.loops());
        let outside =
            body.instructions.ids().filter(|&id| loops.innermost(body[id].block).is_none());
        let class = self.spilled_class(region, outside.clone());
        let message = format!(
            "`{}` runs out of {}s on {}: {}{}",
            self.context.item.name()?,
            self.pressure.registers.classes[class].name,
            self.target(),
            region.spill_counts,
            if loops.all.is_empty() { "" } else { " outside its loops" },
        );
        let (peak, advice) = (
            self.pressure.peak(outside.clone())[class],
            "compute or load values nearer to their uses",
        );
        let fits = self.pressure.registers.classes[class].available >= Some(peak);
        let calls = outside.clone().filter(|&id| is_real_call(self.context, &body[id]));
        if fits && self.pressure.peak(calls.clone())[class] > 0 {
            let help = format!("a call preserves few registers: {advice}, on the same side of it");
            return self.at_peak(class, calls, message, help);
        }
        if fits {
            self.at_peak(class, body.instructions.ids(), message, advice.into())
        } else {
            self.at_peak(class, outside, message, advice.into())
        }
    }

    /// Folded spills and reloads name no register, so the fullest class stands in for them.
    fn spilled_class(
        &self,
        region: &Region,
        instructions: impl Iterator<Item = InstructionId>,
    ) -> usize {
        let mut words = [0; 3];
        for (letters, count) in region.spilled_words.iter().chain(&region.reloaded_words) {
            words[self.pressure.registers.class_of(letters)] += count;
        }
        let most = words.iter().position_max().filter(|&class| words[class] > 0);
        most.unwrap_or_else(|| self.pressure.fullest(self.pressure.peak(instructions)))
    }

    fn gpu_spills(&self, resources: &Resources) -> Option<Warning> {
        let thresholds = self.thresholds();
        let class = match () {
            () if reaches(resources.vgpr_spills.into(), thresholds.vgpr_spills) => VECTOR,
            () if reaches(resources.sgpr_spills.into(), thresholds.sgpr_spills) => GENERAL,
            () => return None,
        };
        let (name, registers) =
            (self.context.item.name()?, &self.pressure.registers.classes[class]);
        let message =
            format!("`{name}` runs out of {}s on {}: {resources}", registers.name, self.target());
        let budget = counted(registers.available?, registers.name);
        let help = format!("the budget is {budget}, {}", self.budget_cause(class));
        self.at_peak(class, self.body.instructions.ids(), message, help)
    }

    fn budget_cause(&self, class: usize) -> String {
        const GROUP_SIZE: &str = "amdgpu-flat-work-group-size";
        let written =
            |key| Some(format!("`\"{key}\"=\"{}\"`", function_attribute(self.context, key)?));
        let direct = if class == VECTOR { "amdgpu-num-vgpr" } else { "amdgpu-num-sgpr" };
        let available = self.pressure.registers.classes[class].available.unwrap_or_default();
        // LLVM reserves a few of either kind for itself.
        let is_all = available >= if class == VECTOR { 240 } else { 88 };
        match (written(direct).or_else(|| written("amdgpu-waves-per-eu")), written(GROUP_SIZE)) {
            _ if is_all => format!(
                "all that a wave can have, so no `\"{direct}\"` raises it; keep fewer values live"
            ),
            (Some(limit), _) => format!("set by {limit}; relax that, or keep fewer values live"),
            (_, Some(size)) => format!("set by {size}; a smaller work group raises it"),
            _ => format!("set by the default `\"{GROUP_SIZE}\"` of 1024; a smaller one raises it"),
        }
    }

    fn scratch_arrays(&self, allocation: &Allocation, resources: &Resources) -> Vec<Warning> {
        let (body, source) = (self.body, self.context.source());
        let indexed: rustc_hash::FxHashMap<_, _> =
            indexed_arrays(self.context, body).into_iter().collect();
        let warning = |slot: &protocol::allocation::StackSlot| {
            let alloca = &body[slice::instruction(body, slot.line)?];
            let (value, index) = indexed.get_key_value(&alloca.result?)?;
            let (name, target) = (body[*value].name.spelling(source), self.target());
            (slot.bytes >= self.thresholds().scratch_array_bytes.into()).then(|| Warning {
                range: headline(alloca),
                message: format!("`{name}` is indexed dynamically and lands in scratch memory on {target}: {resources}"),
                label: format!("{} for each lane", counted(slot.bytes, "byte")),
                help: "index it with constants, make it small enough for registers, or move it to \
                       local memory (address space 3)".into(),
                related: vec![Related { range: headline(&body[*index]), message: "indexed here".into() }],
            })
        };
        allocation.slots.iter().filter_map(warning).collect()
    }

    fn at_peak(
        &self,
        class: usize,
        instructions: impl Iterator<Item = InstructionId>,
        message: String,
        help: String,
    ) -> Option<Warning> {
        let (pressure, body) = (&self.pressure, self.body);
        let point = pressure.peak_point(class, instructions)?;
        let live = pressure.live_after(point).into_iter();
        let live = live.filter(|&value| pressure.demand(value)[class] > 0).collect_vec();
        let related = live.iter().take(MOST_RELATED).map(|&value| {
            let name = &body[value].name;
            let span = counted(pressure.lifetime(value), "instruction");
            let message = format!("`{}` is live for {span}", name.spelling(self.context.source()));
            Related { range: name.range, message }
        });
        let demand = pressure.after(point)[class];
        let remark = match pressure.registers.classes[class].available >= Some(demand) {
            true if is_real_call(self.context, &body[point]) => ", across this call",
            true => ", and the back end needs more for values of its own",
            false => "",
        };
        let (values, registers) =
            (counted(live.len(), "value"), pressure.describe_class(class, demand));
        let label = format!("the peak: {values} live here would take {registers}{remark}");
        Some(Warning {
            range: headline(&body[point]),
            message,
            label,
            help,
            related: related.collect(),
        })
    }
}

/// Frequencies are rounded as LLVM propagates them.
fn reaches(amount: f64, threshold: u32) -> bool {
    amount + 0.01 >= threshold.max(1).into()
}

/// An instruction's name and opcode.
pub fn headline(instruction: &Instruction) -> TextRange {
    TextRange::new(instruction.range.start(), instruction.opcode_range.end())
}
