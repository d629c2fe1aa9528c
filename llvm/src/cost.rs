//! Compiles a slice and reads what its finished code costs.

use inkwell::context::Context;
use protocol::cost::{MachineCode, MeasureCode, RegionCost, Work};

use crate::bridge::AsCxx;
use crate::messages::RemarkFilter;
use crate::slice::Slice;

#[cxx::bridge(namespace = "irlens")]
mod ffi {
    struct MachineCode {
        regions: Vec<RegionCost>,
        has_model: bool,
        stack_bytes: u64,
    }

    struct RegionCost {
        lines: Vec<u32>,
        frequency: f64,
        size: u32,
        trips: u32,
        instructions: f64,
        micro_operations: f64,
        accesses: f64,
        calls: f64,
        cycles: f64,
    }

    unsafe extern "C++" {
        include!("cost.h");

        #[namespace = "llvm"]
        type Module = crate::bridge::Module;
        #[namespace = "llvm"]
        type TargetMachine = crate::bridge::TargetMachine;

        /// The code of the tagged function, if it has any. The module is of no use afterwards.
        fn measure_code(
            module: Pin<&mut Module>,
            machine: Pin<&mut TargetMachine>,
            counts_trips: bool,
        ) -> Vec<MachineCode>;
    }
}

pub(crate) fn measure(request: MeasureCode) -> Result<MachineCode, String> {
    let context = Context::create();
    let slice = Slice::load(&context, &request.slice, &request.target)?;
    let (mut measured, _) = slice.run(request.optimizes, RemarkFilter::None, || {
        ffi::measure_code(slice.module.as_cxx(), slice.machine.as_cxx(), request.optimizes)
    })?;
    let ffi::MachineCode { regions, has_model, stack_bytes } =
        measured.pop().ok_or("the back end writes no machine code for this function")?;
    let region = |region: ffi::RegionCost| {
        let ffi::RegionCost { instructions, micro_operations, accesses, calls, cycles, .. } =
            region;
        let cycles = if has_model { cycles } else { instructions };
        let work = Work { instructions, micro_operations, accesses, calls, cycles };
        let ffi::RegionCost { lines, frequency, size, trips, .. } = region;
        RegionCost { lines, frequency, size, trips: (trips > 0).then_some(trips), work }
    };
    Ok(MachineCode { regions: regions.into_iter().map(region).collect(), has_model, stack_bytes })
}
