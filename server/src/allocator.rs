//! The allocator of `irlens`: mimalloc, with a message and status 2 where Rust would abort.

#![expect(unsafe_code, reason = "an allocator cannot be written without it")]

use std::alloc::{GlobalAlloc, Layout};
use std::ffi::c_long;
use std::io::Write;
use std::sync::Once;

use mimalloc::MiMalloc;
use mimalloc::sys::mi_option_arena_reserve;

/// What mimalloc reserves at a time. Its own 1 GiB would count toward a `ulimit` long before it is used.
const ARENA_KIBIBYTES: c_long = 128 << 10;

pub struct Allocator;

// SAFETY: Each method hands its arguments to mimalloc, and returns what that does.
unsafe impl GlobalAlloc for Allocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // The first allocation comes before `main`.
        static CONFIGURED: Once = Once::new();
        CONFIGURED.call_once(|| mimalloc::option_set(mi_option_arena_reserve, ARENA_KIBIBYTES));
        or_exit(unsafe { MiMalloc.alloc(layout) })
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        or_exit(unsafe { MiMalloc.alloc_zeroed(layout) })
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        or_exit(unsafe { MiMalloc.realloc(block, layout, size) })
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { MiMalloc.dealloc(block, layout) }
    }
}

#[inline]
fn or_exit(block: *mut u8) -> *mut u8 {
    if block.is_null() {
        // The lock is kept, so that no other thread says the same.
        let mut stderr = std::io::stderr().lock();
        let _ = stderr.write_all(b"irlens: error: out of memory\n");
        std::process::exit(2);
    }
    block
}
