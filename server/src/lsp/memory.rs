//! Gives memory back to the system after a large text has been dropped.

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
