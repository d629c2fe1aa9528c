//! How far loads and stores can move, and what coalescing them saves.

use std::collections::BTreeMap;

use inkwell::context::Context;
use protocol::coalescing::{AccessLimits, Cost, InspectAccesses, Inspection, MeasureTrials};

use crate::bridge::AsCxx;
use crate::load;
use crate::messages::{self, RemarkFilter};
use crate::target::{self, Settings};

/// The passes of `default<O2>` that can coalesce accesses within a block.
const COALESCING_PASSES: &str = "function(early-cse,instcombine<no-verify-fixpoint>,\
    aggressive-instcombine,memcpyopt,dse,slp-vectorizer,vector-combine,instcombine<no-verify-fixpoint>)";

#[cxx::bridge(namespace = "irlens")]
mod ffi {
    /// The tag of an access, and the tag that it need not pass.
    struct Goal {
        line: u32,
        farthest: u32,
    }

    struct Inspection {
        data_layout: String,
        accesses: Vec<AccessLimits>,
        spaces: Vec<SpaceWidths>,
    }

    struct AccessLimits {
        line: u32,
        limit: u32,
        has_alias: bool,
        alias: u32,
        alignment: u64,
        readable: u64,
    }

    struct SpaceWidths {
        address_space: u32,
        widths: Vec<FastWidth>,
    }

    /// A size that one fast access can have, and the alignment that it needs.
    struct FastWidth {
        bytes: u64,
        alignment: u64,
    }

    struct TrialCost {
        function: String,
        loads: u32,
        stores: u32,
        instructions: u32,
    }

    unsafe extern "C++" {
        include!("coalescing.h");

        #[namespace = "llvm"]
        type Function = crate::bridge::Function;
        #[namespace = "llvm"]
        type Module = crate::bridge::Module;
        #[namespace = "llvm"]
        type TargetMachine = crate::bridge::TargetMachine;

        fn inspect_accesses(
            function: Pin<&mut Function>,
            machine: Pin<&mut TargetMachine>,
            goals: &[Goal],
        ) -> Inspection;

        /// Compiles the module, which is of no use afterwards.
        fn measure_trials(
            module: Pin<&mut Module>,
            machine: Pin<&mut TargetMachine>,
        ) -> Vec<TrialCost>;
    }
}

pub(crate) fn inspect(
    InspectAccesses { slice, target, keeps_layout, goals }: InspectAccesses,
) -> Result<Inspection, String> {
    let (context, settings) = (Context::create(), Settings::default());
    let (module, machine) = if keeps_layout {
        let (module, machine) =
            target::load_for_analysis(&context, slice.as_bytes(), &target, settings)?;
        (module, machine.map_or_else(|| target::machine(&target, settings), Ok)?)
    } else {
        target::load_for_code(&context, slice.as_bytes(), &target, settings)?
    };
    let function = crate::slice::tagged_function(&module)?;
    let goals =
        Vec::from_iter(goals.into_iter().map(|[line, farthest]| ffi::Goal { line, farthest }));
    Ok(ffi::inspect_accesses(function.as_cxx(), machine.as_cxx(), &goals).into())
}

pub(crate) fn measure(request: MeasureTrials) -> Result<BTreeMap<String, Cost>, String> {
    let (context, text) = (Context::create(), request.module.as_bytes());
    let (module, machine) =
        target::load_for_code(&context, text, &request.target, Settings::default())?;
    load::blank_assembly(&module);
    let (costs, messages) = messages::collect(&context, RemarkFilter::None, || {
        if request.optimizes {
            crate::slice::optimize(&module, &machine, COALESCING_PASSES)?;
        }
        let costs = ffi::measure_trials(module.as_cxx(), machine.as_cxx()).into_iter();
        let named = |ffi::TrialCost { function, loads, stores, instructions }| {
            (function, Cost { loads, stores, instructions })
        };
        Ok(costs.map(named).collect())
    });
    messages::first_error(&messages).map_or(costs, |error| Err(error.text.clone()))
}

impl From<ffi::Inspection> for Inspection {
    fn from(ffi::Inspection { data_layout, accesses, spaces }: ffi::Inspection) -> Self {
        let limits = |ffi::AccessLimits { line, limit, has_alias, alias, alignment, readable }| {
            (line, AccessLimits { limit, alias: has_alias.then_some(alias), alignment, readable })
        };
        let widths = |ffi::SpaceWidths { address_space, widths }| {
            (address_space, widths.iter().map(|width| (width.bytes, width.alignment)).collect())
        };
        Self {
            data_layout,
            accesses: accesses.into_iter().map(limits).collect(),
            widths: spaces.into_iter().map(widths).collect(),
        }
    }
}
