//! What keeps a worker from harming the machine, or outliving its parent.

use std::fs::File;
use std::io;
use std::os::fd::{AsFd, AsRawFd};
use std::os::unix::net::UnixStream;
use std::sync::atomic::{AtomicBool, Ordering};

static RETIRING: AtomicBool = AtomicBool::new(false);

/// Makes the current response this worker's last, so that its handler may leak.
pub(crate) fn retire() {
    RETIRING.store(true, Ordering::Relaxed);
}

pub(crate) fn is_retiring() -> bool {
    RETIRING.load(Ordering::Relaxed)
}

/// Takes the channel off standard input, where LLVM or a user's program could read it.
pub(crate) fn take_channel() -> io::Result<UnixStream> {
    let channel = UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?);
    channel.local_addr()?;
    let nothing = File::open("/dev/null")?;
    // SAFETY: both descriptors are open.
    match unsafe { libc::dup2(nothing.as_raw_fd(), libc::STDIN_FILENO) } {
        -1 => Err(io::Error::last_os_error()),
        _ => Ok(channel),
    }
}

/// Bounds the heap, and forbids core files. A lower limit that is already in force stays.
pub(crate) fn limit_memory(bytes: u64) {
    for (resource, max) in [(libc::RLIMIT_DATA, bytes), (libc::RLIMIT_CORE, 0)] {
        let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
        // SAFETY: `limit` is live.
        unsafe {
            libc::getrlimit(resource, &mut limit);
            limit.rlim_cur = limit.rlim_cur.min(max);
            libc::setrlimit(resource, &limit);
        }
    }
}

/// The most memory that the process has held, in bytes.
pub(crate) fn peak_memory() -> u64 {
    // SAFETY: all zeros is a valid `rusage`.
    let usage = unsafe {
        let mut usage = std::mem::zeroed();
        libc::getrusage(libc::RUSAGE_SELF, &mut usage);
        usage
    };
    usage.ru_maxrss as u64 * if cfg!(target_os = "macos") { 1 } else { 1024 }
}

/// Waits until the parent's end of the channel closes, as it does however the parent ends. Then
/// ends this process, whatever LLVM is doing, and any that a user's program started.
pub(crate) fn end_with_parent(channel: &UnixStream) -> ! {
    let mut hangup = libc::pollfd { fd: channel.as_raw_fd(), events: libc::POLLHUP, revents: 0 };
    // SAFETY: `hangup` is live. Only a group that this process leads has its id.
    unsafe {
        while libc::poll(&mut hangup, 1, -1) < 1 {}
        libc::killpg(libc::getpid(), libc::SIGKILL);
        libc::_exit(0)
    }
}
