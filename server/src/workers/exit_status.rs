//! Why a worker ended, in words.

use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;

use protocol::request::Failure;
use rustix::process::Signal;

use super::limits;

/// What LLVM, C++ and Rust print when an allocation fails. LLVM throws no other exception.
const OUT_OF_MEMORY: [&str; 4] = [
    "LLVM ERROR: out of memory",
    "std::bad_alloc",
    "cannot catch foreign exceptions",
    "memory allocation of ",
];

const MAX_LINES: usize = 6;
const MAX_LINE_LENGTH: usize = 300;

/// The failure that a worker's end stands for. `log` is the end of its standard error.
pub(super) fn explain(status: ExitStatus, log: &str, memory_limit: u64) -> Failure {
    if OUT_OF_MEMORY.iter().any(|message| log.contains(message)) {
        return limits::out_of_memory(memory_limit);
    }
    let cause = match status.signal().and_then(Signal::from_named_raw) {
        Some(Signal::KILL) => {
            return Failure::Killed("SIGKILL, as when the system runs out of memory".into());
        }
        Some(Signal::TERM) => return Failure::Killed("SIGTERM".into()),
        Some(Signal::INT) => return Failure::Killed("SIGINT".into()),
        Some(Signal::HUP) => return Failure::Killed("SIGHUP".into()),
        _ if log.contains("has overflowed its stack") => "stack overflow".into(),
        Some(Signal::SEGV) => "segmentation fault".into(),
        Some(Signal::BUS) => "bus error".into(),
        Some(Signal::ILL | Signal::TRAP) => "trap".into(),
        Some(Signal::FPE) => "arithmetic exception".into(),
        Some(Signal::ABORT) => final_message(log).unwrap_or_else(|| "abort".into()),
        _ => final_message(log).unwrap_or_else(|| status.to_string()),
    };
    Failure::Crash(cause)
}

/// LLVM's fatal error if it gave one, or else the last lines.
fn final_message(log: &str) -> Option<String> {
    let fatal = log.rsplit_once("LLVM ERROR: ").map(|(_, message)| message);
    let lines: Vec<&str> = fatal.unwrap_or(log).trim().lines().collect();
    let skipped = if fatal.is_some() { 0 } else { lines.len().saturating_sub(MAX_LINES) };
    // LLVM only warns of a CPU that it does not know, and may then die of the one it takes instead.
    let ignored = fatal.and(log.lines().find(|line| line.contains("not a recognized processor")));
    let shown = lines.iter().skip(skipped).take(MAX_LINES).chain(&ignored);
    let shown: Vec<&str> =
        shown.map(|line| &line[..line.floor_char_boundary(MAX_LINE_LENGTH)]).collect();
    (!shown.is_empty()).then(|| shown.join("\n"))
}
