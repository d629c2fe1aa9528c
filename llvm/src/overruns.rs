//! The accesses that a loop takes out of their object. The work is in `bridge/overruns.cpp`.

use inkwell::context::Context;
use protocol::overruns::{FindOverruns, Overrun};

use crate::bridge::AsCxx;
use crate::target::{self, Settings};

#[cxx::bridge(namespace = "irlens")]
mod ffi {
    struct Overrun {
        access: u32,
        test: u32,
        object: u32,
        excess: i64,
        access_size: u64,
        is_constant: bool,
        size: u64,
        trips: u64,
        factor: u64,
        is_first: bool,
        may_stop: bool,
    }

    unsafe extern "C++" {
        include!("overruns.h");

        #[namespace = "llvm"]
        type Module = crate::bridge::Module;

        fn find_overruns(module: Pin<&mut Module>) -> Vec<Overrun>;
    }
}

/// Finds none in a function that LLVM rejects, as verifying reports that.
pub(crate) fn find(FindOverruns { slice, target }: FindOverruns) -> Vec<Overrun> {
    let context = Context::create();
    let loaded =
        target::load_for_analysis(&context, slice.as_bytes(), &target, Settings::default());
    let Ok((module, _)) = loaded else { return Vec::new() };
    let convert = |found: ffi::Overrun| {
        let ffi::Overrun { access, test, object, excess, access_size, is_first, may_stop, .. } =
            found;
        let constants = found.is_constant.then_some((found.size, found.trips));
        let factor = (found.factor > 0).then_some(found.factor);
        Overrun { access, test, object, excess, access_size, constants, factor, is_first, may_stop }
    };
    ffi::find_overruns(module.as_cxx()).into_iter().map(convert).collect()
}
