//! Keeps the server from holding more memory than it uses.

/// The size below which what the allocator keeps is not worth the work.
const LARGE: usize = 1 << 20;

/// Returns freed memory to the system.
///
/// The allocator keeps some of what is freed, and the next copy of a large text, made on
/// another thread, would come on top of it.
pub fn release_after(bytes_dropped: usize) {
    if bytes_dropped >= LARGE {
        mimalloc::collect(true);
    }
}

/// Trades a little speed for memory, as the server stays for hours.
pub fn be_frugal() {
    mimalloc::option_set(mimalloc::sys::mi_option_purge_delay, 0);
    // Each thread would touch some huge pages of its own, which adds a fifth to the memory.
    #[cfg(target_os = "linux")]
    let _ = rustix::thread::disable_transparent_huge_pages(true);
}
