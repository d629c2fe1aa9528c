//! A function's and its loops' figures, side by side: size, registers, spills, trips and cycles.

use document::wording::rounded;
use document::{Context, Document};
use ir::{Body, Instruction, LoopId, Opcode};
use itertools::Itertools;
use protocol::allocation::{Allocation, SpillCounts};
use protocol::cost::{MachineCode, MeasureCode, Vectorization, Vectorize};
use protocol::gpu::PtxasCounts;
use protocol::request::{Failure, Llvm};
use serde::Serialize;
use syntax::TextSize;

use crate::gpu::Vendor;
use crate::operations::accessed_type;
use crate::pressure::{CompileResult, SpillAnalysis, Unoptimized};
use crate::slice::{self, Extras, refusal, source_loop};
use crate::source::{SourcePlace, function_name, loop_node};
use crate::{aggregates, facts};

/// Figures that end in `per_call` or `per_trip` are weighted by LLVM's block frequencies. Others
/// count the code. Spills that are weighted include reloads.
#[derive(Clone, Debug, Default, Serialize)]
pub struct FunctionProfile {
    /// The demangled name.
    pub function: String,
    pub row: u32,
    pub source: Option<SourceLine>,
    pub target: String,
    /// Whether the function was not optimized, so that the figures are those after `default<O2>`.
    pub after_o2: bool,
    pub instructions: u32,
    /// The back end's count on a GPU, and otherwise our estimate of the peak.
    pub registers: Vec<RegisterUse>,
    pub spills: Option<u32>,
    pub reloads: Option<u32>,
    pub spills_per_call: f64,
    pub cycles_per_call: Option<f64>,
    /// The stack frame. On a GPU that is local memory.
    pub stack_bytes: u64,
    /// Waves for each SIMD unit on AMDGPU, and warps for each multiprocessor on NVPTX.
    pub occupancy: Option<u32>,
    pub is_gpu: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ptxas: Option<PtxasCounts>,
    #[serde(skip)]
    pub loops: Vec<LoopProfile>,
}

#[derive(Clone, Debug, Serialize)]
pub struct RegisterUse {
    pub class: &'static str,
    pub count: u32,
    pub is_estimate: bool,
}

/// A loop's figures leave out the loops inside it, but for `nest_spills_per_call`.
#[derive(Clone, Debug, Default, Serialize)]
pub struct LoopProfile {
    pub header: String,
    pub row: u32,
    pub source: Option<SourceLine>,
    pub depth: u32,
    pub instructions_per_trip: f64,
    pub spills_per_trip: f64,
    pub spills_per_call: f64,
    pub nest_spills_per_call: f64,
    pub cycles_per_trip: Option<f64>,
    pub instructions_per_call: f64,
    pub trip_count: Option<String>,
    /// The lanes of its vectors, as in `4` or `vscale x 4`.
    pub vector_width: Option<String>,
    pub not_vectorized: Option<String>,
}

/// A place in the source, with the file's name as the debug info has it.
#[derive(Clone, Debug, Serialize)]
pub struct SourceLine {
    pub filename: String,
    pub row: u32,
    pub column: u32,
}

impl From<&SourcePlace> for SourceLine {
    fn from(SourcePlace { location, .. }: &SourcePlace) -> Self {
        let filename = location.file.name.clone();
        Self { filename, row: location.line, column: location.column.max(1) }
    }
}

impl FunctionProfile {
    pub fn new(document: &Document, context: &Context, llvm: &dyn Llvm) -> Result<Self, Failure> {
        let body = context.item.body().ok_or_else(|| refusal("it has no body"))?;
        if aggregates::has_huge(context) {
            return Err(refusal(aggregates::TOO_SLOW));
        }
        let optimizes = Unoptimized::of(context).is_some();
        let callees = optimizes || context.module.compiles_callees();
        let extras = Extras { callees, debug_values: true, ..Extras::default() };
        let slice = slice::text(context, extras).map_err(refusal)?;
        let target = context.module.target().clone();
        let code = llvm.send(&MeasureCode { slice, target, optimizes })?.map_err(refusal)?;
        let outcome = match CompileResult::of(context, llvm)? {
            CompileResult::Unoptimized(_) => CompileResult::after_optimizing(context, llvm)?,
            outcome => outcome,
        };
        let analysis =
            SpillAnalysis::new(context, outcome).ok_or_else(|| refusal("it is too large"))?;
        let row = |offset: TextSize| document.line_of(context.item.start + offset) + 1;
        let mut profile = Self {
            function: function_name(&context.item).unwrap_or_default(),
            row: row(context.item.entity_range.start()),
            source: SourcePlace::of_function(context).as_ref().map(Into::into),
            target: analysis.target().into(),
            after_o2: optimizes,
            instructions: code.regions.iter().map(|region| region.size).sum(),
            registers: estimated_registers(&analysis, body),
            cycles_per_call: code.has_model.then(|| rounded(code.work().cycles)),
            stack_bytes: code.stack_bytes,
            is_gpu: Vendor::of(context).is_some(),
            ..Self::default()
        };
        analysis.allocation().inspect(|allocation| profile.add_allocation(allocation));
        let ids = body.loops().all.ids().collect_vec();
        let mut loops =
            ids.iter().map(|&id| LoopProfile::new(context, body, id, &row)).collect_vec();
        add_machine_figures(&mut loops, body, &code, analysis.allocation());
        // The optimizer unrolls and vectorizes, so the loops as written have other counts.
        if !ids.is_empty() && !optimizes {
            add_trip_counts(&mut loops, context, &ids, llvm)?;
        }
        if !ids.is_empty() && !profile.is_gpu {
            add_vector_widths(&mut loops, context, body, optimizes, llvm)?;
        }
        // The optimizer or the back end has unrolled or removed the others.
        profile.loops = loops.into_iter().filter(|it| it.instructions_per_trip > 0.0).collect();
        Ok(profile)
    }

    fn add_allocation(&mut self, allocation: &Allocation) {
        let exact = |class, count| RegisterUse { class, count, is_estimate: false };
        if let Some(counts) = &allocation.ptxas {
            // A register has four bytes.
            (self.spills, self.reloads) =
                (Some(counts.spill_store_bytes / 4), Some(counts.spill_load_bytes / 4));
            self.registers = vec![exact("register", counts.registers)];
            (self.stack_bytes, self.occupancy) =
                (counts.stack_bytes.into(), Some(counts.occupancy()));
            self.ptxas = Some(counts.clone());
            return;
        }
        let SpillCounts { spills, folded_spills, reloads, folded_reloads } =
            allocation.spill_counts();
        (self.spills, self.reloads) =
            (Some(spills + folded_spills), Some(reloads + folded_reloads));
        self.spills_per_call =
            rounded(allocation.regions.iter().map(|it| it.frequency * it.traffic()).sum());
        let Some(resources) = &allocation.resources else { return };
        (self.spills, self.reloads) = (Some(resources.vgpr_spills + resources.sgpr_spills), None);
        self.occupancy = resources.occupancy;
        self.stack_bytes = resources.scratch_bytes.map_or(self.stack_bytes, u64::from);
        if let Some((scalar, vector)) = resources.sgprs.zip(resources.vgprs) {
            self.registers = vec![exact("SGPR", scalar), exact("VGPR", vector)];
        }
    }
}

impl LoopProfile {
    fn new(context: &Context, body: &Body, id: LoopId, row: &dyn Fn(TextSize) -> u32) -> Self {
        let header = &body[body.loops()[id].header];
        let place =
            loop_node(context, id).and_then(|key| SourcePlace::of_node(context.module, key));
        Self {
            header: header.name.spelling(context.source()).into(),
            row: row(header.range.start()),
            source: place.as_ref().map(Into::into),
            depth: body.loops()[id].depth,
            ..Self::default()
        }
    }
}

fn estimated_registers(analysis: &SpillAnalysis, body: &Body) -> Vec<RegisterUse> {
    let peak = analysis.pressure.peak(body.instructions.ids());
    let classes =
        analysis.pressure.registers.classes.iter().zip(peak).filter(|&(_, count)| count > 0);
    classes
        .map(|(class, count)| RegisterUse { class: class.abbreviation(), count, is_estimate: true })
        .collect()
}

/// Where a loop has become several, the busiest gives the figures for a trip.
fn add_machine_figures(
    loops: &mut [LoopProfile],
    body: &Body,
    code: &MachineCode,
    allocation: Option<&Allocation>,
) {
    let index = |lines: &[u32]| source_loop(body, lines).map(ir::Id::index);
    for region in code.regions.iter().skip(1) {
        let Some(profile) = index(&region.lines).map(|index| &mut loops[index]) else { continue };
        let weighted = rounded(region.frequency * region.work.instructions);
        if weighted >= profile.instructions_per_call {
            profile.instructions_per_call = weighted;
            profile.instructions_per_trip = rounded(region.work.instructions);
            profile.trip_count = region.trips.map(|trips| trips.to_string());
            profile.cycles_per_trip = code.has_model.then(|| rounded(region.work.cycles));
        }
    }
    let regions = allocation.map_or(&[][..], |allocation| &allocation.regions);
    let mut nests = regions.iter().map(|region| region.frequency * region.traffic()).collect_vec();
    for (position, region) in regions.iter().enumerate().skip(1).rev() {
        nests[region.parent] += nests[position];
        let Some(profile) = index(&region.lines).map(|index| &mut loops[index]) else { continue };
        let weighted = rounded(region.frequency * region.traffic());
        profile.nest_spills_per_call = profile.nest_spills_per_call.max(rounded(nests[position]));
        if weighted >= profile.spills_per_call {
            (profile.spills_per_call, profile.spills_per_trip) =
                (weighted, rounded(region.traffic()));
        }
    }
}

fn add_trip_counts(
    loops: &mut [LoopProfile],
    context: &Context,
    ids: &[LoopId],
    llvm: &dyn Llvm,
) -> Result<(), Failure> {
    let facts = facts::explain(context, llvm, &[], ids).map_err(refusal)?;
    for (profile, facts) in loops.iter_mut().zip(facts.loops) {
        let counts = [facts.trip_count, facts.after_sroa_and_loop_rotate];
        let brief = counts.into_iter().flatten().find_map(|count| count.brief);
        profile.trip_count = brief.map(|it| it.replacen(" trips", "", 1).replacen(" trip", "", 1));
    }
    Ok(())
}

fn add_vector_widths(
    loops: &mut [LoopProfile],
    context: &Context,
    body: &Body,
    optimizes: bool,
    llvm: &dyn Llvm,
) -> Result<(), Failure> {
    let slice = slice::text(context, Extras::default()).map_err(refusal)?;
    let target = context.module.target().clone();
    let outcomes = llvm.send(&Vectorize { slice, target, optimizes })?.map_err(refusal)?;
    let outcomes =
        outcomes.into_iter().filter_map(|(line, it)| Some((source_loop(body, &[line])?, it)));
    let mut outcomes: rustc_hash::FxHashMap<_, _> = outcomes.collect();
    for (profile, (id, this)) in loops.iter_mut().zip(body.loops().all.entries()) {
        let inside = this.own_blocks.iter().flat_map(|&block| body[block].instructions());
        let lanes = inside.filter_map(|id| lanes(&body[id])).max();
        let written = lanes
            .map(|(count, scales)| format!("{}{count}", if scales { "vscale x " } else { "" }));
        (profile.vector_width, profile.not_vectorized) = match (written, outcomes.remove(&id)) {
            _ if !this.children.is_empty() => (None, Some("it has an inner loop".into())),
            (Some(width), _) => (Some(width), None),
            (_, Some(Vectorization::Width(width))) if optimizes => (Some(width), None),
            (_, Some(Vectorization::Width(width))) => {
                (None, Some(format!("not yet; `loop-vectorize` would use {width} lanes")))
            }
            (_, Some(Vectorization::Refused(reason))) => (None, Some(reason)),
            (_, None) => (None, None),
        };
    }
    Ok(())
}

fn lanes(instruction: &Instruction) -> Option<(u64, bool)> {
    match instruction.opcode {
        Opcode::Store => accessed_type(instruction).lanes(),
        _ => instruction.ty.lanes(),
    }
}
