//! When the bytes that a program writes to a stream reach its file.

use std::cmp::Reverse;
use std::io::SeekFrom;

use super::builtin::Table;
use super::{EINVAL, Library};
use crate::fault::Fallible;
use crate::host::SystemCall;

const EBADF: i32 = 9;
/// The size of the buffer that glibc gives to a pipe, and to a file on most file systems.
const BLOCK_SIZE: usize = 4096;
/// `BUFSIZ`, the size of the buffer that `setbuf` gets.
const SETBUF_SIZE: usize = 8192;

pub(super) const FUNCTIONS: Table = &[
    ("fflush", "i:p", |it| {
        let is_written =
            if it.pointer(0).is_null() { it.flush_all()? } else { it.flush(it.stream(0)?)? };
        it.number(if is_written { 0 } else { -1 })
    }),
    ("setvbuf", "i:ppiz", |it| {
        let size = if it.pointer(1).is_null() { BLOCK_SIZE } else { it.unsigned(3) as usize };
        let buffering = match it.signed(2) {
            0 => Buffering::Full(size),
            1 => Buffering::Line,
            2 => Buffering::None,
            _ => return it.set_errno(EINVAL).and_then(|()| it.number(-1)),
        };
        it.set_buffering(buffering).and_then(|()| it.number(0))
    }),
    ("setbuf", "v:pp", |it| {
        let has_buffer = !it.pointer(1).is_null();
        let buffering = if has_buffer { Buffering::Full(SETBUF_SIZE) } else { Buffering::None };
        it.set_buffering(buffering).map(Into::into)
    }),
    ("setlinebuf", "v:p", |it| it.set_buffering(Buffering::Line).map(Into::into)),
];

#[derive(Clone, Copy)]
pub(super) enum Buffering {
    None,
    Line,
    /// Blocks of this size.
    Full(usize),
}

impl Default for Buffering {
    fn default() -> Self {
        Self::Full(BLOCK_SIZE)
    }
}

impl Buffering {
    /// How many of the waiting bytes go out, now that the last `added` of them have come.
    ///
    /// Passes join and split writes, so the total does not depend on how the bytes came.
    fn due(self, waiting: &[u8], added: usize) -> usize {
        let blocks = |length: usize, size: usize| length.saturating_sub(1) / size * size;
        match self {
            Self::None | Self::Full(0) => waiting.len(),
            Self::Full(size) => blocks(waiting.len(), size),
            Self::Line => {
                let old = waiting.len() - added;
                let lines = memchr::memrchr(b'\n', &waiting[old..]).map_or(0, |it| old + it + 1);
                lines + blocks(waiting.len() - lines, BLOCK_SIZE)
            }
        }
    }
}

impl Library<'_> {
    /// Writes to a stream, and says whether that worked.
    pub(super) fn put(&mut self, stream: u64, bytes: &[u8]) -> Fallible<bool> {
        self.memory.check_side_effect()?;
        if !self.stream_mut(stream).is_writable {
            self.stream_mut(stream).has_failed = true;
            return self.set_errno(EBADF).map(|()| false);
        }
        if !self.stream_mut(stream).unread.is_empty() {
            self.seek(stream, SeekFrom::Current(0))?;
        }
        let own = self.stream_mut(stream);
        own.unwritten.extend(bytes);
        let due = own.buffering.due(&own.unwritten, bytes.len());
        self.send(stream, due)
    }

    pub(super) fn flush(&mut self, stream: u64) -> Fallible<bool> {
        let count = self.stream_mut(stream).unwritten.len();
        self.send(stream, count)
    }

    /// Flushes the newest stream first and the standard ones last, as glibc does.
    pub(super) fn flush_all(&mut self) -> Fallible<bool> {
        let mut streams = Vec::from_iter(self.state.streams.iter().map(|(&at, it)| (it.file, at)));
        streams.sort_by_key(|&(file, address)| Reverse((file.min(3), address)));
        streams.into_iter().try_fold(true, |all, (_, stream)| Ok(self.flush(stream)? && all))
    }

    /// Shows what a run that is cut short has printed. Other files lose what waits, as in a crash.
    pub fn flush_printed(&mut self) {
        for file in [1, 2] {
            let streams = self.state.streams.values_mut();
            for stream in streams.filter(|it| it.file == file && !it.unwritten.is_empty()) {
                self.host.system(SystemCall::Write(file, &std::mem::take(&mut stream.unwritten)));
            }
        }
    }

    /// Writes the first `count` waiting bytes to the file.
    fn send(&mut self, stream: u64, count: usize) -> Fallible<bool> {
        if count == 0 {
            return Ok(true);
        }
        let own = self.stream_mut(stream);
        let (file, bytes) = (own.file, Vec::from_iter(own.unwritten.drain(..count)));
        let is_written = self.system(SystemCall::Write(file, &bytes))?.is_some();
        self.stream_mut(stream).has_failed |= !is_written;
        Ok(is_written)
    }

    fn set_buffering(&mut self, buffering: Buffering) -> Fallible<()> {
        let stream = self.stream(0)?;
        self.stream_mut(stream).buffering = buffering;
        self.flush(stream).map(drop)
    }
}
