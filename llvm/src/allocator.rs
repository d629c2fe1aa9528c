//! LLVM's allocator. `malloc` stays the C library's, since a user's program may run here.

use libmimalloc_sys::{mi_option_arena_reserve, mi_option_set};

/// What mimalloc reserves counts toward the limit on memory, so it takes little at a time.
const RESERVE_KIB: libc::c_long = 64 << 10;

#[cxx::bridge(namespace = "irlens")]
mod ffi {
    unsafe extern "C++" {
        include!("allocator.h");

        /// Does nothing, but makes the linker take the file that replaces `new`.
        fn link_allocator();
    }
}

pub(crate) fn install() {
    ffi::link_allocator();
    // SAFETY: no other thread runs yet.
    unsafe { mi_option_set(mi_option_arena_reserve, RESERVE_KIB) };
}
