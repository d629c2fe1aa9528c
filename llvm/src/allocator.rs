//! LLVM's allocator. `malloc` stays the C library's, since a user's program may run here.

// The bridge's `new` calls it.
use libmimalloc_sys as _;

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
}
