//! The calls that were running when the user's code crashed.

use std::ffi::{c_int, c_void};
use std::io;
use std::ptr::null_mut;
use std::sync::atomic::{AtomicPtr, Ordering};

use protocol::tools::CrashSite;

use super::child::shared_words;
use crate::tools::ffi::LineRow;

/// The most calls that are recorded.
const MAX_CALLS: usize = 256;
/// The stack on which the handler runs, since the program's own may be what has overflowed.
const HANDLER_STACK_BYTES: usize = 256 << 10;
const CRASHES: [c_int; 6] =
    [libc::SIGSEGV, libc::SIGBUS, libc::SIGFPE, libc::SIGILL, libc::SIGABRT, libc::SIGTRAP];

static CALLS: AtomicPtr<u64> = AtomicPtr::new(null_mut());

/// What a crash leaves behind, in memory that outlives the process that crashed.
pub(super) struct Record {
    /// The line of the last `ret` that noted itself.
    last_return: &'static mut u64,
    /// An address in each running call, innermost first, and then zeros.
    calls: &'static mut [u64],
}

impl Record {
    pub fn new() -> io::Result<Self> {
        let (last_return, calls) =
            shared_words(1 + MAX_CALLS)?.split_first_mut().expect("there is one");
        Ok(Self { last_return, calls })
    }

    pub fn return_address(&mut self) -> u64 {
        std::ptr::from_mut(self.last_return).expose_provenance() as u64
    }

    /// Makes a crash of this thread fill the record.
    pub fn arm(&mut self) {
        CALLS.store(self.calls.as_mut_ptr(), Ordering::Relaxed);
        handle_crashes();
    }

    /// A crash with none of the user's code on the stack came after a return.
    pub fn site(&self, rows: &[LineRow]) -> CrashSite {
        match self.calls.iter().filter_map(|&address| line(address, rows)).collect::<Vec<_>>() {
            stack if stack.is_empty() && *self.last_return != 0 => {
                CrashSite { stack: vec![*self.last_return as u32], is_after_return: true }
            }
            stack => CrashSite { stack, is_after_return: false },
        }
    }
}

fn handle_crashes() {
    let room = vec![0u8; HANDLER_STACK_BYTES].leak();
    // SAFETY: the stack is never freed, and the handler has the type that `SA_SIGINFO` calls for.
    unsafe {
        // The first call loads the unwinder, which a handler could not do safely.
        libc::backtrace([null_mut()].as_mut_ptr(), 1);
        let stack =
            libc::stack_t { ss_sp: room.as_mut_ptr().cast(), ss_flags: 0, ss_size: room.len() };
        libc::sigaltstack(&stack, null_mut());
        let mut action: libc::sigaction = std::mem::zeroed();
        action.sa_sigaction = handle as *const () as usize;
        action.sa_flags =
            libc::SA_SIGINFO | libc::SA_ONSTACK | libc::SA_RESETHAND | libc::SA_NODEFER;
        for signal in CRASHES {
            libc::sigaction(signal, &action, null_mut());
        }
    }
}

extern "C" fn handle(signal: c_int, info: *mut libc::siginfo_t, context: *mut c_void) {
    // SAFETY: the kernel passes live structures, and the record has room for `MAX_CALLS`.
    unsafe {
        let record = CALLS.load(Ordering::Relaxed);
        let exact = interrupted_instruction(signal, info, context.cast());
        // On a stack that the program has overwritten, the unwinder itself may crash.
        record.write(exact);
        let mut calls = [null_mut(); MAX_CALLS];
        let count = libc::backtrace(calls.as_mut_ptr(), MAX_CALLS as c_int) as usize;
        for (index, call) in calls[..count].iter().map(|&call| call as u64).enumerate() {
            // The others are return addresses, which lie just past their calls.
            record.add(index).write(if call == exact { call } else { call - 1 });
        }
        libc::raise(signal);
    }
}

/// The address of the instruction that crashed. If a call went to an address that has no code, the
/// context is first put back into that call, where the unwinder can start.
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
unsafe fn interrupted_instruction(
    signal: c_int,
    info: *mut libc::siginfo_t,
    context: *mut libc::ucontext_t,
) -> u64 {
    let [counter, stack] = [libc::REG_RIP, libc::REG_RSP].map(|register| register as usize);
    // SAFETY: the caller's promise. A call has just pushed its return address.
    unsafe {
        let registers = &mut (*context).uc_mcontext.gregs;
        if signal == libc::SIGSEGV && (*info).si_addr() as i64 == registers[counter] {
            // A `ret` to such an address leaves the stack aligned, and no call to go back into.
            if registers[stack] % 16 == 0 {
                libc::raise(signal);
            }
            registers[counter] = *(registers[stack] as *const i64) - 1;
            registers[stack] += 8;
        }
        registers[counter] as u64 - u64::from(signal == libc::SIGTRAP)
    }
}

#[cfg(all(target_os = "linux", target_arch = "aarch64"))]
unsafe fn interrupted_instruction(
    signal: c_int,
    info: *mut libc::siginfo_t,
    context: *mut libc::ucontext_t,
) -> u64 {
    // SAFETY: the caller's promise.
    unsafe {
        let registers = &mut (*context).uc_mcontext;
        if signal == libc::SIGSEGV
            && (*info).si_addr() as u64 == registers.pc
            && registers.pc != registers.regs[30]
        {
            registers.pc = registers.regs[30] - 4;
        }
        registers.pc
    }
}

#[cfg(not(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64"))))]
unsafe fn interrupted_instruction(_: c_int, _: *mut libc::siginfo_t, _: *mut c_void) -> u64 {
    0
}

/// The line of an address, if that is in the user's code.
fn line(address: u64, rows: &[LineRow]) -> Option<u32> {
    let holds =
        |pair: &[LineRow]| !pair[0].is_end && (pair[0].address..pair[1].address).contains(&address);
    let (before, after) = rows.split_at(rows.windows(2).position(holds)? + 1);
    // Code that stands for no one instruction, such as a prologue, takes the nearest line.
    let (before, after) = (
        before.iter().rev().take_while(|row| !row.is_end),
        after.iter().take_while(|row| !row.is_end),
    );
    before.chain(after).map(|row| row.line).find(|&line| line != 0)
}
