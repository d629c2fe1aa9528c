//! Runs the user's code in a child of the worker, so that its output outlives its crash.

use std::ffi::CStr;
use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::os::fd::{AsRawFd, RawFd};
use std::ptr::null_mut;
use std::time::Instant;
use std::{env, slice, thread};

use protocol::tools::{Call, Execution, Termination};

/// How often the child is polled while it prints nothing.
const POLL_INTERVAL_MS: i32 = 5;
/// The worker has opened no descriptor above this.
const MAX_DESCRIPTORS: RawFd = 256;

unsafe extern "C" {
    #[cfg_attr(target_os = "macos", link_name = "__stdoutp")]
    static stdout: *mut libc::FILE;
}

pub(super) struct ChildOutput {
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
    /// The words of the result, if the code came to its end.
    pub termination: Result<Vec<u64>, Termination>,
}

/// `code` gets `words` words for its result.
pub(super) fn watch(
    call: &Call,
    words: usize,
    code: impl FnOnce(&mut [u64]),
) -> io::Result<ChildOutput> {
    let (has_returned, result) = shared_words(words + 1)?.split_first_mut().expect("there is one");
    let (input, mut feeder) = io::pipe()?;
    let ((output, output_end), (errors, errors_end)) = (io::pipe()?, io::pipe()?);
    // SAFETY: the only other thread waits in `poll`, and holds no lock.
    let child = match unsafe { libc::fork() } {
        -1 => return Err(io::Error::last_os_error()),
        0 => {
            set_up_child(call, &input, [&output_end, &errors_end]);
            code(result);
            *has_returned = 1;
            // SAFETY: it runs what the code registered with `atexit`, as returning from `main` does.
            unsafe { libc::exit(0) }
        }
        child => child,
    };
    drop((input, output_end, errors_end));
    let stdin = call.stdin.clone();
    thread::Builder::new().spawn(move || feeder.write_all(&stdin))?;

    let mut streams = [output, errors].map(|pipe| Stream { pipe: Some(pipe), bytes: Vec::new() });
    let termination = match supervise(child, call, &mut streams) {
        Termination::Exited(0) if *has_returned == 1 => Ok(result.to_vec()),
        termination => Err(termination),
    };
    let [output, errors] = streams;
    Ok(ChildOutput { stdout: output.bytes, stderr: errors.bytes, termination })
}

/// Zeros that parent and child both see. They are never freed: the worker is about to end.
pub(super) fn shared_words(count: usize) -> io::Result<&'static mut [u64]> {
    let (access, kind) = (libc::PROT_READ | libc::PROT_WRITE, libc::MAP_SHARED | libc::MAP_ANON);
    // SAFETY: the mapping is new, aligned to a page and as long as the slice.
    unsafe {
        match libc::mmap(null_mut(), count * size_of::<u64>(), access, kind, -1, 0) {
            libc::MAP_FAILED => Err(io::Error::last_os_error()),
            start => Ok(slice::from_raw_parts_mut(start.cast(), count)),
        }
    }
}

/// Makes the child look like a program that a shell has started.
fn set_up_child(call: &Call, input: &PipeReader, [output, errors]: [&PipeWriter; 2]) {
    // Without its folder a program merely finds no files.
    let _ = call.folder.as_ref().map(env::set_current_dir);
    // SAFETY: nothing of the worker's runs in this process again.
    unsafe {
        libc::dup2(input.as_raw_fd(), libc::STDIN_FILENO);
        libc::dup2(output.as_raw_fd(), libc::STDOUT_FILENO);
        libc::dup2(errors.as_raw_fd(), libc::STDERR_FILENO);
        for descriptor in 3..MAX_DESCRIPTORS {
            libc::close(descriptor);
        }
        libc::signal(libc::SIGPIPE, libc::SIG_DFL);
        libc::setvbuf(stdout, null_mut(), libc::_IONBF, 0);
    }
}

struct Stream {
    pipe: Option<PipeReader>,
    bytes: Vec<u8>,
}

/// Collects output until the child ends, or must be ended. The worker's own end takes care of any
/// process that the child started.
fn supervise(child: libc::pid_t, call: &Call, streams: &mut [Stream; 2]) -> Termination {
    let (start, mut status, mut has_ended) = (Instant::now(), 0, false);
    let reason = loop {
        // SAFETY: `status` is live.
        has_ended = has_ended || unsafe { libc::waitpid(child, &mut status, libc::WNOHANG) } != 0;
        let had_output = read_some(streams, if has_ended { 0 } else { POLL_INTERVAL_MS });
        if has_ended && !had_output {
            return termination(status);
        } else if streams.iter().any(|stream| stream.bytes.len() > Execution::MAX_OUTPUT) {
            break Termination::TooMuchOutput;
        } else if start.elapsed() > call.time_limit {
            break Termination::TimedOut;
        }
    };
    if !has_ended {
        // SAFETY: the child has not been waited for, so the id is still its own.
        unsafe { libc::kill(child, libc::SIGKILL) };
    }
    reason
}

fn read_some(streams: &mut [Stream; 2], milliseconds: i32) -> bool {
    let mut watched = streams.each_ref().map(|stream| libc::pollfd {
        fd: stream.pipe.as_ref().map_or(-1, AsRawFd::as_raw_fd),
        events: libc::POLLIN,
        revents: 0,
    });
    // SAFETY: `watched` holds two entries.
    let ready = unsafe { libc::poll(watched.as_mut_ptr(), 2, milliseconds) };
    let mut buffer = [0; 64 << 10];
    for (stream, _) in streams.iter_mut().zip(watched).filter(|(_, watched)| watched.revents != 0) {
        match stream.pipe.as_mut().map(|pipe| pipe.read(&mut buffer)) {
            Some(Ok(count @ 1..)) => stream.bytes.extend_from_slice(&buffer[..count]),
            _ => stream.pipe = None,
        }
    }
    ready > 0
}

fn termination(status: i32) -> Termination {
    if !libc::WIFSIGNALED(status) {
        return Termination::Exited(libc::WEXITSTATUS(status));
    }
    // SAFETY: `strsignal` returns a string for any number.
    let name = unsafe { CStr::from_ptr(libc::strsignal(libc::WTERMSIG(status))) };
    Termination::Crashed(name.to_string_lossy().to_lowercase())
}
