//! Time, and what a runtime asks of Linux at its start, for a process that has one thread and
//! gets no signal.

use ir::Architecture;

use super::builtin::{Table, width};
use super::{Continuation, EINVAL, Effect, Library};
use crate::fault::{Fallible, not_modelled};
use crate::host::SystemCall;
use crate::memory::Allocator;
use crate::value::{Pointer, Value, sign_extend};

const ENOSYS: i32 = 38;
const PAGE_SIZE: u64 = 4096;
const PROCESS_ID: u32 = 1000;
const NANOSECONDS: u64 = 1_000_000_000;

pub(super) const FUNCTIONS: Table = &[
    ("time", "l:p", |it| {
        let seconds = it.now()? / NANOSECONDS;
        it.write_longs(0, &[seconds]).and_then(|()| it.number(seconds))
    }),
    ("clock", "l:", |it| {
        let now = it.now()? - it.state.slept;
        let epoch = *it.state.epoch.get_or_insert(now);
        it.number(now.saturating_sub(epoch) / 1000)
    }),
    ("clock_gettime", "i:ip", |it| {
        let now = it.now()?;
        it.write_longs(1, &[now / NANOSECONDS, now % NANOSECONDS]).and_then(|()| it.number(0))
    }),
    ("gettimeofday", "i:pp", |it| {
        let now = it.now()?;
        it.write_longs(0, &[now / NANOSECONDS, now % NANOSECONDS / 1000])
            .and_then(|()| it.number(0))
    }),
    ("sleep", "i:i", |it| it.sleep(it.unsigned(0) * NANOSECONDS)),
    ("usleep", "i:i", |it| it.sleep(it.unsigned(0) * 1000)),
    ("nanosleep", "i:pp", |it| {
        let bits = width(b'l', it.program);
        let (start, size) = (it.pointer(0), u64::from(bits / 8));
        let seconds = it.memory.read_integer(start, size)?;
        let rest = it.memory.read_integer(start.offset(size), size)?;
        if sign_extend(seconds, bits) < 0 || rest >= NANOSECONDS {
            return it.set_errno(EINVAL).and_then(|()| it.number(-1));
        }
        it.sleep(seconds.saturating_mul(NANOSECONDS).saturating_add(rest))
    }),
    ("difftime", "d:ll", |it| {
        Ok(Effect::Return(Value::Bits((it.signed(0) as f64 - it.signed(1) as f64).to_bits())))
    }),
    ("getpid gettid", "i:", |it| it.number(PROCESS_ID)),
    ("getpagesize", "i:", |it| it.number(PAGE_SIZE)),
    ("sysconf", "l:i", |it| match it.signed(0) {
        30 => it.number(PAGE_SIZE),
        83 | 84 => it.number(1),
        name => Err(not_modelled(format!("`sysconf({name})`"))),
    }),
    ("getauxval", "l:l", |it| it.number(0)),
    ("getrandom", "z:pzi", |it| it.random_bytes(0)),
    ("syscall", "l:l.", |it| {
        match (it.program.triple.architecture, it.unsigned(0), it.arguments.len()) {
            (Architecture::X86_64, 186, _) | (Architecture::AArch64, 178, _) => {
                it.number(PROCESS_ID)
            }
            (Architecture::X86_64, 318, 3..) | (Architecture::AArch64, 278, 3..) => {
                it.random_bytes(1)
            }
            (_, number, _) => Err(not_modelled(format!("system call {number}"))),
        }
    }),
    ("poll", "i:pli", |it| {
        // With no event asked for, it only tells whether the files are open.
        for entry in (0..it.unsigned(1)).map(|index| it.arguments[0].pointer().offset(index * 8)) {
            if it.memory.read_integer(entry, 4)? > 2
                || it.memory.read_integer(entry.offset(4), 2)? != 0
            {
                return Err(not_modelled("waiting for a file with `poll`"));
            }
            it.memory.write_integer(entry.offset(6), 2, 0)?;
        }
        it.number(0)
    }),
    ("signal", "p:ip", |_| Ok(Pointer::NULL.into())),
    ("sigemptyset", "i:p", |it| it.clear(0, 128)),
    ("sigaction", "i:ipp", |it| it.clear(2, 128 + 3 * it.memory.word_size())),
    ("sigaltstack", "i:pp", |it| it.clear(1, 3 * it.memory.word_size())),
    ("mmap", "p:pziiil", |it| it.map()),
    ("mmap64", "p:pziiiq", |it| it.map()),
    ("munmap", "i:pz", |it| match it.memory.freeable(it.pointer(0), Allocator::Map) {
        Ok(object) if object.size == it.unsigned(1).next_multiple_of(PAGE_SIZE) => {
            it.memory.free(it.pointer(0), Allocator::Map, it.site).and_then(|()| it.number(0))
        }
        _ => Err(not_modelled("unmapping anything but one whole mapping")),
    }),
    ("pthread_self", "l:", |it| it.number(PROCESS_ID)),
    ("pthread_getattr_np", "i:lp", |it| it.number(ENOSYS)),
    ("pthread_mutexattr_settype", "i:pi", |it| it.number(0)),
    ("pthread_mutexattr_init pthread_mutexattr_destroy", "i:p", |it| it.number(0)),
    ("pthread_mutex_init", "i:pp", |it| it.number(0)),
    ("pthread_mutex_lock pthread_mutex_unlock pthread_mutex_destroy", "i:p", |it| it.number(0)),
    ("pthread_once", "i:pp", |it| {
        if it.memory.read_integer(it.pointer(0), 4)? != 0 {
            return it.number(0);
        }
        it.memory.write_integer(it.pointer(0), 4, 2)?;
        Ok(Effect::Call {
            function: it.pointer(1),
            arguments: Vec::new(),
            then: Continuation::Return(Value::Bits(0)),
        })
    }),
    ("pthread_key_create", "i:pp", |it| {
        it.state.keys.push(Pointer::NULL);
        it.memory
            .write_integer(it.pointer(0), 4, it.state.keys.len() as u64 - 1)
            .and_then(|()| it.number(0))
    }),
    ("pthread_key_delete", "i:i", |it| it.number(0)),
    ("pthread_getspecific", "p:i", |it| {
        Ok(it.state.keys.get(it.unsigned(0) as usize).map_or(Pointer::NULL, |&it| it).into())
    }),
    ("pthread_setspecific", "i:ip", |it| {
        let (key, value) = (it.unsigned(0) as usize, it.pointer(1));
        let is_set = it.state.keys.get_mut(key).map(|slot| *slot = value).is_some();
        it.number(if is_set { 0 } else { EINVAL })
    }),
];

impl Library<'_> {
    fn now(&mut self) -> Fallible<u64> {
        Ok(self.system_number(SystemCall::Time)?.unwrap_or(0).saturating_add(self.state.slept))
    }

    /// Moves the clock on without waiting, so that replays and steps back take no time.
    fn sleep(&mut self, nanoseconds: u64) -> Fallible<Effect> {
        self.state.slept = self.state.slept.saturating_add(nanoseconds);
        self.number(0)
    }

    /// Writes `long`s where an argument points, unless it is null.
    fn write_longs(&mut self, argument: usize, numbers: &[u64]) -> Fallible<()> {
        let (start, size) = (self.pointer(argument), u64::from(width(b'l', self.program) / 8));
        let mut numbers = (0..).zip(numbers).filter(|_| !start.is_null());
        numbers.try_for_each(|(index, &it)| {
            self.memory.write_integer(start.offset(index * size), size, it)
        })
    }

    /// Zeroes what an argument points to, unless it is null.
    fn clear(&mut self, argument: usize, size: u64) -> Fallible<Effect> {
        if !self.pointer(argument).is_null() {
            self.memory.fill(self.pointer(argument), size, &Value::Bits(0))?;
        }
        self.number(0)
    }

    /// The bytes are the same in every run, so that a report can be had again.
    fn random_bytes(&mut self, first: usize) -> Fallible<Effect> {
        let (buffer, size) = (self.pointer(first), self.unsigned(first + 1));
        self.memory.check_writable(buffer, size)?;
        let bytes: Vec<u8> = (0..size).map(|_| self.state.entropy.next() as u8).collect();
        self.memory.write(buffer, &bytes).and_then(|()| self.number(size))
    }

    fn map(&mut self) -> Fallible<Effect> {
        const READ_AND_WRITE: u64 = 3;
        const FIXED: u64 = 0x10;
        const ANONYMOUS: u64 = 0x20;
        if self.unsigned(2) != READ_AND_WRITE || self.unsigned(3) & (FIXED | ANONYMOUS) != ANONYMOUS
        {
            return Err(not_modelled("a mapping of anything but new memory to read and write"));
        }
        let size = self.unsigned(1).checked_next_multiple_of(PAGE_SIZE).unwrap_or(u64::MAX);
        self.heap_object(Allocator::Map, [size, PAGE_SIZE], true).map(Effect::from)
    }
}
