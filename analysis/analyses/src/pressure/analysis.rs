//! Our estimate of a function's pressure, beside what the allocator made of it.

use std::sync::Arc;

use document::Context;
use ir::{Body, LoopId};
use itertools::Itertools;
use protocol::allocation::{AllocateRegisters, Allocation, Region, SpillCounts};
use protocol::request::{Failure, INSTALL_PROGRAMS, Llvm};

use super::registers::Allocator;
use super::{Pressure, Registers, Unoptimized, ptxas};
use crate::aggregates;
use crate::operations::is_kernel;
use crate::slice::{self, Extras, refusal};

/// What came of compiling a function.
#[derive(Clone, Debug)]
pub enum CompileResult {
    Compiled(Arc<Allocation>),
    Unoptimized(Unoptimized),
    /// Why LLVM cannot know.
    Unknown(String),
}

impl CompileResult {
    /// Compiles the function as it is written.
    pub fn of(context: &Context, llvm: &dyn Llvm) -> Result<Self, Failure> {
        Self::without_compiling(context, llvm.has_ptxas())
            .map_or_else(|| Self::compile(context, llvm, false), Ok)
    }

    /// Compiles it after `default<O2>`, which may inline its callees.
    pub fn after_optimizing(context: &Context, llvm: &dyn Llvm) -> Result<Self, Failure> {
        Self::compile(context, llvm, true)
    }

    /// The outcome, where compiling could tell nothing.
    pub fn without_compiling(context: &Context, has_ptxas: bool) -> Option<Self> {
        let registers = Registers::estimated(context);
        let reason = match () {
            () if !context.item.is_valid() => "the function has errors".into(),
            () if context.module.is_partial() => {
                "this snapshot omits what the function uses".into()
            }
            () if registers.kind == Allocator::Virtual => {
                format!("LLVM allocates no registers for {}", registers.target)
            }
            () if registers.kind == Allocator::Ptxas && !has_ptxas => format!(
                "LLVM allocates no registers for {}; put `ptxas` on the `PATH` to have them counted",
                registers.target
            ),
            () if registers.kind == Allocator::Ptxas && !is_kernel(context) => {
                "`ptxas` allocates a function's registers with those of each kernel that calls it"
                    .into()
            }
            () if aggregates::has_huge(context) => aggregates::TOO_SLOW.into(),
            () => return Unoptimized::of(context).map(Self::Unoptimized),
        };
        Some(Self::Unknown(reason))
    }

    fn compile(context: &Context, llvm: &dyn Llvm, optimizes: bool) -> Result<Self, Failure> {
        let mut allocation = Self::allocate(context, llvm, optimizes)?;
        if Registers::estimated(context).kind == Allocator::Ptxas {
            if optimizes {
                return Ok(Self::Unknown("`ptxas` is given only the file as it is".into()));
            }
            allocation.ptxas = Some(ptxas::counts(context, llvm)?);
        }
        Ok(Self::Compiled(Arc::new(allocation)))
    }

    /// What LLVM alone makes of the function's registers and its frame.
    pub(crate) fn allocate(
        context: &Context,
        llvm: &dyn Llvm,
        optimizes: bool,
    ) -> Result<Allocation, Failure> {
        let callees = optimizes || context.module.compiles_callees();
        let extras = Extras { callees, debug_values: true, ..Extras::default() };
        let slice = slice::text(context, extras).map_err(refusal)?;
        let target = context.module.target().clone();
        let flags = context.module.allocation_flags();
        if !flags.is_empty() && !llvm.has_programs() {
            let flags = flags.join(" ");
            return Err(Failure::Refused(format!("`{flags}` needs `llc`; {INSTALL_PROGRAMS}")));
        }
        llvm.send(&AllocateRegisters { slice, target, optimizes, flags })?.map_err(refusal)
    }
}

impl From<Failure> for CompileResult {
    fn from(failure: Failure) -> Self {
        Self::Unknown(failure.summary())
    }
}

pub struct SpillAnalysis<'a> {
    pub(crate) context: &'a Context<'a>,
    pub(super) body: &'a Body,
    pub pressure: Pressure<'a>,
    pub outcome: CompileResult,
}

impl<'a> SpillAnalysis<'a> {
    /// There is none for an item without a body, or one too large to follow.
    pub fn new(context: &'a Context<'a>, outcome: CompileResult) -> Option<Self> {
        let registers = match &outcome {
            CompileResult::Compiled(allocation) => {
                Registers::confirmed(context, &allocation.processor)
            }
            _ => Registers::estimated(context),
        };
        let pressure = Pressure::new(context, registers)?;
        Some(Self { context, body: pressure.body, pressure, outcome })
    }

    pub fn target(&self) -> &str {
        let assembled = self.allocation().and_then(|allocation| allocation.ptxas.as_ref());
        assembled.map_or(&self.pressure.registers.target, |counts| &counts.gpu)
    }

    pub fn allocation(&self) -> Option<&Allocation> {
        match &self.outcome {
            CompileResult::Compiled(allocation) => Some(allocation),
            _ => None,
        }
    }

    /// The highest pressure in words, as in "20 of 16 vector registers".
    pub fn peak(&self) -> String {
        self.pressure.describe(self.pressure.peak(self.body.instructions.ids()))
    }

    /// A sentence, without its full stop, on the spills or on why they are not known.
    pub fn summary(&self) -> String {
        match &self.outcome {
            CompileResult::Compiled(allocation) => {
                format!("{allocation} on {}{}", self.target(), self.caveat())
            }
            CompileResult::Unoptimized(reason) => {
                format!("not optimized ({reason}), so its spills would say nothing")
            }
            CompileResult::Unknown(reason) => format!("spills are not known: {reason}"),
        }
    }

    /// What to add to a message about the spills, if they rest on a respelling that is not exact.
    pub fn caveat(&self) -> String {
        let counts = self.allocation().and_then(|allocation| allocation.ptxas.as_ref());
        let plain = counts.and_then(|counts| counts.without_debug.as_ref()).map(|plain| {
            format!("its debug info holds `ptxas` back; without that, as Triton runs it: {plain}")
        });
        slice::caveat(self.context).into_iter().chain(plain).map(|it| format!(" ({it})")).join("")
    }

    /// The machine's loops that spill or reload, each with the loop that it was compiled from.
    pub fn spilling_loops(&self) -> Vec<(LoopId, &Region)> {
        let regions = self.allocation().into_iter().flat_map(|it| it.regions.iter().skip(1));
        let spilling = regions.filter(|region| region.spill_counts != SpillCounts::default());
        let placed = spilling
            .filter_map(|region| Some((slice::source_loop(self.body, &region.lines)?, region)));
        placed.sorted_by_key(|&(id, _)| self.body.loops()[id].header).collect()
    }

    pub fn loop_name(&self, id: LoopId) -> String {
        self.body[self.body.loops()[id].header].name.spelling(self.context.source()).into()
    }
}
