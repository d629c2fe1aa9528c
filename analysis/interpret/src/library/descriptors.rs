//! Files by their POSIX numbers and by their names.

use super::builtin::Table;
use super::streams::position;
use super::{EINVAL, ERANGE, Effect, Library};
use crate::fault::{Fallible, not_modelled};
use crate::host::{OpenMode, SystemCall};
use crate::value::Pointer;

/// The most that one `read` gives.
const MAX_READ: u64 = 1 << 20;

pub(super) const FUNCTIONS: Table = &[
    ("open open64", "i:pi.", |it| {
        // These are Linux's flags.
        let (path, flags) = (it.string(0)?, it.unsigned(1));
        let [create, exclusive, truncate, append] =
            [0o100, 0o200, 0o1000, 0o2000].map(|it| flags & it != 0);
        let (read, write) = (flags & 3 != 1, flags & 3 != 0);
        it.forward(SystemCall::Open(
            &path,
            OpenMode { read, write, append, create, truncate, exclusive },
        ))
    }),
    ("close", "i:i", |it| it.forward(SystemCall::Close(it.file()))),
    ("read", "z:ipz", |it| {
        let bytes =
            it.system_bytes(SystemCall::Read(it.file(), it.unsigned(2).min(MAX_READ) as usize))?;
        let Some(bytes) = bytes else { return it.number(-1) };
        it.memory.write(it.pointer(1), &bytes)?;
        it.number(bytes.len() as u64)
    }),
    ("write", "z:ipz", |it| {
        let bytes = it.outgoing(it.pointer(1), it.unsigned(2))?;
        it.forward(SystemCall::Write(it.file(), &bytes))
    }),
    ("writev", "z:ipi", |it| {
        let (word, mut bytes) = (it.memory.word_size(), Vec::new());
        for index in 0..it.unsigned(2) {
            let entry = it.pointer(1).offset(index * 2 * word);
            let (start, size) =
                (it.memory.read_pointer(entry)?, it.memory.read_integer(entry.offset(word), word)?);
            bytes.extend(it.outgoing(start, size)?);
        }
        it.forward(SystemCall::Write(it.file(), &bytes))
    }),
    ("lseek", "l:ili", |it| it.seek_file()),
    ("lseek64", "q:iqi", |it| it.seek_file()),
    ("getcwd", "p:pz", |it| match it.system_bytes(SystemCall::Folder)? {
        None => Ok(Pointer::NULL.into()),
        Some(_) if it.pointer(0).is_null() => Err(not_modelled("`getcwd` with no buffer")),
        Some(path) if path.len() as u64 >= it.unsigned(1) => {
            it.set_errno(ERANGE).map(|()| Pointer::NULL.into())
        }
        Some(path) => {
            it.write_truncated(it.pointer(0), it.unsigned(1), &path).map(|()| it.pointer(0).into())
        }
    }),
    ("isatty", "i:i", |it| it.number(0)),
    ("remove unlink", "i:p", |it| {
        it.string(0).and_then(|path| it.forward(SystemCall::Remove(&path)))
    }),
    ("rename", "i:pp", |it| {
        let (from, to) = (it.string(0)?, it.string(1)?);
        it.forward(SystemCall::Rename(&from, &to))
    }),
];

impl Library<'_> {
    fn file(&self) -> i32 {
        self.signed(0) as i32
    }

    fn seek_file(&mut self) -> Fallible<Effect> {
        match position(self.signed(1), self.signed(2)) {
            Some(position) => self.forward(SystemCall::Seek(self.file(), position)),
            None => self.set_errno(EINVAL).and_then(|()| self.number(-1)),
        }
    }
}
