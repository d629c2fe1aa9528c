//! The addresses that the lanes of one warp access. The work is in `bridge/facts/lanes.cpp`.

use inkwell::context::Context;
use protocol::gpu::{TraceWarp, WarpAccess, WarpQuery, WarpTrace};

use crate::bridge::AsCxx;
use crate::target::{self, Settings};

#[cxx::bridge(namespace = "irlens")]
mod ffi {
    struct WarpQuery {
        line: u32,
        pointer: u32,
        has_guard: bool,
        guard: u32,
    }

    struct WarpTrace {
        width: u32,
        assumes_one_row: bool,
        inferred_columns: u32,
        accesses: Vec<WarpAccess>,
    }

    struct WarpAccess {
        line: u32,
        is_shared: bool,
        object: u32,
        /// A bit for each lane that takes part.
        active: u64,
        offsets: Vec<i64>,
    }

    unsafe extern "C++" {
        include!("warp.h");

        #[namespace = "llvm"]
        type Module = crate::bridge::Module;
        #[namespace = "llvm"]
        type TargetMachine = crate::bridge::TargetMachine;

        fn trace_warp(
            module: Pin<&mut Module>,
            machine: Pin<&mut TargetMachine>,
            queries: &[WarpQuery],
        ) -> WarpTrace;
    }
}

pub(crate) fn trace(TraceWarp { slice, target, queries }: TraceWarp) -> Result<WarpTrace, String> {
    let context = Context::create();
    let (module, machine) =
        target::load_for_code(&context, slice.as_bytes(), &target, Settings::default())?;
    let query = |WarpQuery { line, pointer, guard }| ffi::WarpQuery {
        line,
        pointer,
        has_guard: guard.is_some(),
        guard: guard.unwrap_or(0),
    };
    let queries = Vec::from_iter(queries.into_iter().map(query));
    let ffi::WarpTrace { width, assumes_one_row, inferred_columns, accesses } =
        ffi::trace_warp(module.as_cxx(), machine.as_cxx(), &queries);
    let access = |ffi::WarpAccess { line, is_shared, object, active, offsets }| {
        let lanes = (0..).zip(offsets).filter(|(lane, _)| active >> lane & 1 == 1).collect();
        WarpAccess { line, is_shared, object, lanes }
    };
    let inferred_columns = (inferred_columns > 0).then_some(inferred_columns);
    Ok(WarpTrace {
        width,
        assumes_one_row,
        inferred_columns,
        accesses: accesses.into_iter().map(access).collect(),
    })
}
