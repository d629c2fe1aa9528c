//! Keeps the server from holding more memory than it uses.

/// The size below which what the allocator keeps is not worth the work.
const LARGE: usize = 1 << 20;

/// Returns freed memory to the system.
///
/// The allocator keeps what is freed for a while, and the next copy of a large text, made on
/// another thread, would come on top of it.
pub fn release_after(bytes_dropped: usize) {
    if bytes_dropped >= LARGE {
        mimalloc::collect(true);
    }
}

/// Does without huge pages. Each thread would touch some of its own, which adds a fifth to the server's memory.
pub fn use_small_pages() {
    #[cfg(target_os = "linux")]
    let _ = rustix::thread::disable_transparent_huge_pages(true);
}
