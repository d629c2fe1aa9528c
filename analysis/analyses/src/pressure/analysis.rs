//! Our estimate of a function's pressure, beside what the allocator made of it.

use std::sync::Arc;

use document::Context;
use ir::{Body, LoopId};
use itertools::Itertools;
use protocol::allocation::{AllocateRegisters, Allocation, Region, SpillCounts};
use protocol::request::{Failure, INSTALL_PROGRAMS, Llvm};

use super::registers::Allocator;
use super::{Pressure, Registers, Unoptimized};
use crate::slice;
use crate::slice::Extras;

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
        Self::without_compiling(context).map_or_else(|| Self::compile(context, llvm, false), Ok)
    }

    /// Compiles it after `default<O2>`, which may inline its callees.
    pub fn after_optimizing(context: &Context, llvm: &dyn Llvm) -> Result<Self, Failure> {
        Self::compile(context, llvm, true)
    }

    /// The outcome, where compiling could tell nothing.
    pub fn without_compiling(context: &Context) -> Option<Self> {
        let registers = Registers::estimated(context);
        let reason = match () {
            () if !context.item.is_valid() => "the function has errors".into(),
            () if context.module.is_partial() => {
                "this snapshot omits what the function uses".into()
            }
            () if registers.kind == Allocator::Virtual => {
                format!("LLVM allocates no registers for {}", registers.target)
            }
            () => return Unoptimized::of(context).map(Self::Unoptimized),
        };
        Some(Self::Unknown(reason))
    }

    fn compile(context: &Context, llvm: &dyn Llvm, optimizes: bool) -> Result<Self, Failure> {
        let callees = optimizes || context.module.compiles_callees();
        let slice =
            slice::text(context, Extras { callees, ..Extras::default() }).map_err(refusal)?;
        let target = context.module.target().clone();
        let flags = context.module.allocation_flags();
        if !flags.is_empty() && !llvm.has_programs() {
            let flags = flags.join(" ");
            return Err(Failure::Refused(format!("`{flags}` needs `llc`; {INSTALL_PROGRAMS}")));
        }
        let request = AllocateRegisters { slice, target, optimizes, flags };
        let allocation = llvm.send(&request)?.map_err(refusal)?;
        Ok(Self::Compiled(Arc::new(allocation)))
    }
}

impl From<Failure> for CompileResult {
    fn from(failure: Failure) -> Self {
        Self::Unknown(failure.summary())
    }
}

/// The failure that stands for a slice that cannot be made, or for a back end's own error.
pub fn refusal(reason: impl ToString) -> Failure {
    Failure::Refused(reason.to_string())
}

pub struct SpillAnalysis<'a> {
    pub(super) context: &'a Context<'a>,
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
        &self.pressure.registers.target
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
        slice::caveat(self.context).map(|caveat| format!(" ({caveat})")).unwrap_or_default()
    }

    /// The machine's loops that spill or reload, each with the loop that it was compiled from.
    pub fn spilling_loops(&self) -> Vec<(LoopId, &Region)> {
        let regions = self.allocation().into_iter().flat_map(|it| it.regions.iter().skip(1));
        let spilling = regions.filter(|region| region.spill_counts != SpillCounts::default());
        let placed = spilling.filter_map(|region| Some((source_loop(self.body, region)?, region)));
        placed.sorted_by_key(|&(id, _)| self.body.loops()[id].header).collect()
    }

    pub fn loop_name(&self, id: LoopId) -> String {
        self.body[self.body.loops()[id].header].name.spelling(self.context.source()).into()
    }
}

/// Instructions move into and out of loops, so the loop that most of them come from wins.
pub(super) fn source_loop(body: &Body, region: &Region) -> Option<LoopId> {
    let instructions = region.lines.iter().filter_map(|&line| slice::instruction(body, line));
    let votes = instructions.map(|id| body.loops().innermost(body[id].block)).counts();
    votes.into_iter().max_by_key(|&(id, count)| (count, id))?.0
}
