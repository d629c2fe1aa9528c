//! What `_FORTIFY_SOURCE` calls in place of a function that writes to a buffer: the same function,
//! with the size of the buffer as one more argument.

use super::builtin::{Builtin, Table};
use super::{Effect, Library};
use crate::fault::{Fallible, FaultKind};

pub(super) const FUNCTIONS: Table = &[
    ("__memcpy_chk __mempcpy_chk __memmove_chk __strncpy_chk", "p:ppzz", |it| {
        it.run_fortified(it.unsigned(2))
    }),
    ("__memset_chk", "p:pizz", |it| it.run_fortified(it.unsigned(2))),
    ("__strcpy_chk __stpcpy_chk", "p:ppz", |it| {
        it.length(1, u64::MAX).and_then(|length| it.run_fortified(length + 1))
    }),
    ("__strcat_chk", "p:ppz", |it| it.append_fortified(u64::MAX)),
    ("__strncat_chk", "p:ppzz", |it| it.append_fortified(it.unsigned(2))),
    ("__sprintf_chk", "i:pizp.", |it| it.print_fortified()),
    ("__vsprintf_chk", "i:pizpp", |it| it.print_fortified()),
    ("__snprintf_chk", "i:pzizp.", |it| it.print_truncated_fortified()),
    ("__vsnprintf_chk", "i:pzizpp", |it| it.print_truncated_fortified()),
];

impl Library<'_> {
    /// Aborts if `size` bytes are more than the argument `room` allows.
    fn check_room(&self, size: u64, room: usize) -> Fallible<()> {
        let (name, room) = (self.name, self.unsigned(room));
        if size <= room {
            return Ok(());
        }
        Err(FaultKind::Abort.fault(format!("`@{name}` needs {size} bytes in a buffer of {room}")))
    }

    /// Runs the plain function, which writes `size` bytes.
    fn run_fortified(&mut self, size: u64) -> Fallible<Effect> {
        self.check_room(size, self.arguments.len() - 1)?;
        let plain = Builtin::named(self.name.trim_start_matches('_').trim_end_matches("_chk"));
        (plain.expect("each fortified function has its plain one").run)(self)
    }

    fn append_fortified(&mut self, limit: u64) -> Fallible<Effect> {
        let size = self.length(0, u64::MAX)? + self.length(1, limit)? + 1;
        self.run_fortified(size)
    }

    fn print_fortified(&mut self) -> Fallible<Effect> {
        let length = self.print_into(self.unsigned(2), 3)?;
        self.check_room(length + 1, 2).and_then(|()| self.number(length))
    }

    fn print_truncated_fortified(&mut self) -> Fallible<Effect> {
        self.check_room(self.unsigned(1), 3)?;
        self.print_to_buffer(self.unsigned(1), 4)
    }
}
