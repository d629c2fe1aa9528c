//! What holds while LLVM works on a stranger's module.

use std::io::{self, Read};
use std::os::fd::{AsFd, AsRawFd};
use std::thread;

use super::ffi;

const MAX_PRINTED_BYTES: u64 = 16 << 20;

/// Runs `work` unable to open any file, which is what stops `.incbin` however it is spelt. If LLVM
/// dies meanwhile, its message names the pass and the function.
pub(super) fn guarded<T>(work: impl FnOnce() -> T) -> T {
    let mut usual = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
    // SAFETY: both limits are live. The three standard streams take the descriptors that are left.
    unsafe {
        libc::getrlimit(libc::RLIMIT_NOFILE, &mut usual);
        libc::setrlimit(libc::RLIMIT_NOFILE, &libc::rlimit { rlim_cur: 3, ..usual });
    }
    ffi::start_naming_crashes();
    let result = work();
    ffi::stop_naming_crashes();
    // SAFETY: `usual` is live.
    unsafe { libc::setrlimit(libc::RLIMIT_NOFILE, &usual) };
    result
}

/// What `work` writes to standard error. If it dies, its message is lost with the rest.
pub(super) fn printed_by<T>(work: impl FnOnce() -> T) -> io::Result<(T, String)> {
    let (mut reader, writer) = io::pipe()?;
    let log = io::stderr().as_fd().try_clone_to_owned()?;
    let listener = thread::Builder::new().spawn(move || {
        let mut bytes = Vec::new();
        (&mut reader).take(MAX_PRINTED_BYTES).read_to_end(&mut bytes)?;
        if io::copy(&mut reader, &mut io::sink())? > 0 {
            bytes.extend(format!("\n(cut at {} MiB)\n", MAX_PRINTED_BYTES >> 20).bytes());
        }
        io::Result::Ok(bytes)
    })?;
    // SAFETY: both descriptors are open.
    unsafe { libc::dup2(writer.as_raw_fd(), libc::STDERR_FILENO) };
    drop(writer);
    let result = work();
    // SAFETY: as above. This closes the pipe's last writing end.
    unsafe { libc::dup2(log.as_raw_fd(), libc::STDERR_FILENO) };
    let bytes = listener.join().expect("a panic ends the process")?;
    Ok((result, String::from_utf8_lossy(&bytes).into()))
}
