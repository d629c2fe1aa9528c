//! `<stdio.h>`, but for its formats and the buffering of its output.

use std::collections::VecDeque;
use std::io::SeekFrom;

use super::buffering::Buffering;
use super::builtin::Table;
use super::strings::error_text;
use super::{EINVAL, Effect, Library};
use crate::fault::Fallible;
use crate::host::{OpenMode, SystemCall};
use crate::memory::Allocator;
use crate::value::Pointer;

const EOF: i32 = -1;
/// The size of glibc's `FILE`. Its macros find empty buffers there, and call the library.
const FILE_SIZE: u64 = 216;
const READ_SIZE: usize = 4096;

pub(super) const FUNCTIONS: Table = &[
    ("puts", "i:p", |it| {
        let (line, stream) = ([it.string(0)?, b"\n".into()].concat(), it.standard(1)?.address);
        it.put_and_return(stream, &line, line.len() as i64)
    }),
    ("fputs", "i:pp", |it| {
        it.string(0).and_then(|text| it.put_and_return(it.stream(1)?, &text, 1))
    }),
    ("putchar", "i:i", |it| it.standard(1).and_then(|stream| it.put_byte(stream.address, 0))),
    ("fputc putc _IO_putc", "i:ip", |it| it.put_byte(it.stream(1)?, 0)),
    ("__overflow", "i:pi", |it| it.put_byte(it.stream(0)?, 1)),
    ("fwrite", "z:pzzp", |it| {
        let (stream, size) = (it.stream(3)?, it.unsigned(1).saturating_mul(it.unsigned(2)));
        let bytes = it.outgoing(it.pointer(0), size)?;
        let is_written = size > 0 && it.put(stream, &bytes)?;
        it.number(if is_written { it.unsigned(2) } else { 0 })
    }),
    ("perror", "v:p", |it| {
        let (errno, stream) = (it.errno()?, it.standard(2)?.address);
        let code = it.memory.read_integer(errno, it.int_size())?;
        let prefix = if it.pointer(0).is_null() { Vec::new() } else { it.string(0)? };
        let rest =
            format!("{}{}\n", if prefix.is_empty() { "" } else { ": " }, error_text(code as i64));
        it.put(stream, &[prefix, rest.into()].concat()).map(|_| ().into())
    }),
    ("getchar", "i:", |it| it.standard(0).and_then(|stream| it.get_byte(stream.address))),
    ("fgetc getc _IO_getc __uflow", "i:p", |it| it.get_byte(it.stream(0)?)),
    ("ungetc", "i:ip", |it| {
        let (stream, letter) = (it.stream(1)?, it.signed(0));
        if letter != i64::from(EOF) {
            it.push_back(stream, letter as u8);
        }
        it.number(if letter == i64::from(EOF) { letter } else { letter & 0xff })
    }),
    ("fgets", "p:pip", |it| {
        let room = u64::try_from(it.signed(1)).unwrap_or(0);
        let line = it.get_until(it.stream(2)?, room.saturating_sub(1), Some(b'\n'))?;
        if line.is_empty() && room != 1 {
            return Ok(Pointer::NULL.into());
        }
        it.write_truncated(it.pointer(0), room, &line).map(|()| it.pointer(0).into())
    }),
    ("getline", "z:ppp", |it| it.get_line(it.stream(2)?, b'\n')),
    ("getdelim __getdelim", "z:ppip", |it| it.get_line(it.stream(3)?, it.unsigned(2) as u8)),
    ("fread", "z:pzzp", |it| {
        let bytes =
            it.get_until(it.stream(3)?, it.unsigned(1).saturating_mul(it.unsigned(2)), None)?;
        it.memory.write(it.pointer(0), &bytes)?;
        it.number((bytes.len() as u64).checked_div(it.unsigned(1)).unwrap_or(0))
    }),
    ("fopen fopen64", "p:pp", |it| it.open_named().and_then(|opened| it.new_stream(opened))),
    ("tmpfile tmpfile64", "p:", |it| {
        let file = it.system_number(SystemCall::OpenTemporary)?;
        it.new_stream(file.map(|file| Stream::new(file, true)))
    }),
    ("fdopen", "p:ip", |it| {
        let opened = it.open_mode()?.map(|mode| it.stream_on(it.unsigned(0), mode));
        it.new_stream(opened)
    }),
    ("freopen freopen64", "p:ppp", |it| {
        let stream = it.stream(2)?;
        it.flush(stream)?;
        it.system(SystemCall::Close(it.state.streams[&stream].file))?;
        let Some(opened) = it.open_named()? else { return Ok(Pointer::NULL.into()) };
        it.state.streams.insert(stream, opened);
        Ok(it.pointer(2).into())
    }),
    ("fclose", "i:p", |it| {
        let stream = it.stream(0)?;
        let is_written = it.flush(stream)?;
        let file = it.state.streams.remove(&stream).map_or(-1, |stream| stream.file);
        it.memory.free(it.pointer(0), Allocator::Stream, it.site)?;
        let is_closed = it.system(SystemCall::Close(file))?.is_some();
        it.number(if is_written && is_closed { 0 } else { EOF })
    }),
    ("flockfile funlockfile", "v:p", |it| it.stream(0).map(|_| ().into())),
    ("fileno", "i:p", |it| it.number(it.state.streams[&it.stream(0)?].file)),
    ("feof", "i:p", |it| it.number(it.state.streams[&it.stream(0)?].is_at_end)),
    ("ferror", "i:p", |it| it.number(it.state.streams[&it.stream(0)?].has_failed)),
    ("clearerr", "v:p", |it| {
        let stream = it.stream_mut(it.stream(0)?);
        (stream.is_at_end, stream.has_failed) = (false, false);
        Ok(().into())
    }),
    ("fseek fseeko", "i:pli", |it| it.seek_stream()),
    ("fseeko64", "i:pqi", |it| it.seek_stream()),
    ("ftell ftello", "l:p", |it| it.tell()),
    ("ftello64", "q:p", |it| it.tell()),
    ("rewind", "v:p", |it| {
        let stream = it.stream(0)?;
        it.stream_mut(stream).has_failed = false;
        it.seek(stream, SeekFrom::Start(0)).map(|_| ().into())
    }),
];

#[derive(Clone, Default)]
pub(super) struct Stream {
    pub file: i32,
    /// What has been read from the file and not yet by the program.
    pub unread: VecDeque<u8>,
    /// What has been written by the program and not yet to the file.
    pub unwritten: Vec<u8>,
    pub buffering: Buffering,
    pub is_writable: bool,
    is_appending: bool,
    is_at_end: bool,
    pub has_failed: bool,
}

impl Stream {
    fn new(file: u64, is_writable: bool) -> Self {
        Self { file: file as i32, is_writable, ..Self::default() }
    }
}

/// A position as `fseek` and `lseek` give it.
pub(super) fn position(offset: i64, whence: i64) -> Option<SeekFrom> {
    match whence {
        0 => offset.try_into().ok().map(SeekFrom::Start),
        1 => Some(SeekFrom::Current(offset)),
        2 => Some(SeekFrom::End(offset)),
        _ => None,
    }
}

impl Library<'_> {
    /// The `FILE` of standard input, output or error.
    pub(super) fn standard(&mut self, file: u8) -> Fallible<Pointer> {
        if let Some(&known) = self.state.statics.get(&[file][..]) {
            return Ok(known);
        }
        let site = std::mem::replace(&mut self.site, crate::memory::site(crate::Location::OUTSIDE));
        let buffering = match file {
            1 if self.state.is_interactive => Buffering::Line,
            2 => Buffering::None,
            _ => Buffering::default(),
        };
        let object =
            self.add_stream(Stream { buffering, ..Stream::new(file.into(), file != 0) })?;
        self.site = site;
        self.state.statics.insert(vec![file], object);
        Ok(object)
    }

    fn add_stream(&mut self, stream: Stream) -> Fallible<Pointer> {
        let object = self.heap_object(Allocator::Stream, [FILE_SIZE, 1], true)?;
        self.state.streams.insert(object.address, stream);
        Ok(object)
    }

    fn new_stream(&mut self, opened: Option<Stream>) -> Fallible<Effect> {
        opened.map_or(Ok(Pointer::NULL), |stream| self.add_stream(stream)).map(Effect::from)
    }

    /// The open stream that an argument is.
    pub(super) fn stream(&self, argument: usize) -> Fallible<u64> {
        self.open_stream(self.pointer(argument))
    }

    fn open_stream(&self, object: Pointer) -> Fallible<u64> {
        if self.state.streams.contains_key(&object.address) {
            return Ok(object.address);
        }
        let fault = self.invalid(if object.is_null() {
            "gets null for a `FILE`"
        } else {
            "gets no open `FILE`"
        });
        Err(match self.memory.object(object) {
            Some(object) => object.explain(fault),
            None => fault,
        })
    }

    pub(super) fn stream_or_standard(
        &mut self,
        argument: Option<usize>,
        file: u8,
    ) -> Fallible<u64> {
        let object =
            argument.map(|index| Ok(self.pointer(index))).unwrap_or_else(|| self.standard(file))?;
        self.open_stream(object)
    }

    pub(super) fn stream_mut(&mut self, stream: u64) -> &mut Stream {
        self.state.streams.entry(stream).or_insert_with(|| Stream::new(u64::MAX, false))
    }

    /// The mode that the second argument spells.
    fn open_mode(&mut self) -> Fallible<Option<OpenMode>> {
        let letters = self.string(1)?;
        let (is_both, exclusive) = (letters.contains(&b'+'), letters.contains(&b'x'));
        let writing =
            OpenMode { read: is_both, write: true, create: true, exclusive, ..OpenMode::default() };
        Ok(match letters.first() {
            Some(b'r') => Some(OpenMode { read: true, write: is_both, ..OpenMode::default() }),
            Some(b'w') => Some(OpenMode { truncate: true, ..writing }),
            Some(b'a') => Some(OpenMode { append: true, ..writing }),
            _ => self.set_errno(EINVAL).map(|()| None)?,
        })
    }

    fn open_named(&mut self) -> Fallible<Option<Stream>> {
        let path = self.string(0)?;
        let Some(mode) = self.open_mode()? else { return Ok(None) };
        let file = self.system_number(SystemCall::Open(&path, mode))?;
        Ok(file.map(|file| self.stream_on(file, mode)))
    }

    fn stream_on(&mut self, file: u64, mode: OpenMode) -> Stream {
        if mode.append && !mode.read {
            // A pipe has no end to go to, which is no error.
            self.host.system(SystemCall::Seek(file as i32, SeekFrom::End(0)));
        }
        Stream { is_appending: mode.append, ..Stream::new(file, mode.write) }
    }

    /// Bytes to be written to a file. Writing a struct's padding is common and harmless, so those
    /// that are undefined go out as zeros.
    pub(super) fn outgoing(&mut self, from: Pointer, size: u64) -> Fallible<Vec<u8>> {
        if let (bytes, None) = self.memory.read_any(from, size)? {
            return Ok(bytes.into());
        }
        let bits = |byte| if let crate::Byte::Bits { bits, .. } = byte { bits } else { 0 };
        Ok(self.memory.bytes(from, size).into_iter().map(bits).collect())
    }

    fn put_and_return(&mut self, stream: u64, bytes: &[u8], result: i64) -> Fallible<Effect> {
        let is_written = self.put(stream, bytes)?;
        self.number(if is_written { result } else { EOF.into() })
    }

    fn put_byte(&mut self, stream: u64, argument: usize) -> Fallible<Effect> {
        let byte = self.unsigned(argument) as u8;
        self.put_and_return(stream, &[byte], byte.into())
    }

    pub(super) fn get(&mut self, stream: u64) -> Fallible<Option<u8>> {
        let Stream { file, ref unread, is_at_end, .. } = *self.stream_mut(stream);
        if unread.is_empty() && !is_at_end {
            self.flush(stream)?;
            let bytes = self.system_bytes(SystemCall::Read(file, READ_SIZE))?;
            let stream = self.stream_mut(stream);
            stream.has_failed |= bytes.is_none();
            stream.is_at_end = bytes.as_ref().is_some_and(Vec::is_empty);
            stream.unread = bytes.unwrap_or_default().into();
        }
        Ok(self.stream_mut(stream).unread.pop_front())
    }

    pub(super) fn push_back(&mut self, stream: u64, byte: u8) {
        let stream = self.stream_mut(stream);
        stream.unread.push_front(byte);
        stream.is_at_end = false;
    }

    fn get_byte(&mut self, stream: u64) -> Fallible<Effect> {
        let byte = self.get(stream)?;
        self.number(byte.map_or(EOF, i32::from))
    }

    /// Reads at most `limit` bytes, up to and with `last`.
    fn get_until(&mut self, stream: u64, limit: u64, last: Option<u8>) -> Fallible<Vec<u8>> {
        let (mut bytes, limit) = (Vec::new(), limit.min(self.memory.limit));
        while (bytes.len() as u64) < limit
            && (last.is_none() || bytes.last().copied() != last)
            && let Some(byte) = self.get(stream)?
        {
            bytes.push(byte);
        }
        Ok(bytes)
    }

    fn get_line(&mut self, stream: u64, last: u8) -> Fallible<Effect> {
        let (line, word) = (self.get_until(stream, u64::MAX, Some(last))?, self.memory.word_size());
        let (mut buffer, size) =
            (self.memory.read_pointer(self.pointer(0))?, line.len() as u64 + 1);
        if buffer.is_null() || self.memory.read_integer(self.pointer(1), word)? < size {
            if !buffer.is_null() {
                self.memory.free(buffer, Allocator::Malloc, self.site)?;
            }
            buffer = self.allocate(size, 1, false)?;
            self.memory.write_pointer(self.pointer(0), buffer)?;
            self.memory.write_integer(self.pointer(1), word, size)?;
        }
        self.write_truncated(buffer, size, &line)?;
        self.number(if line.is_empty() { EOF.into() } else { line.len() as i64 })
    }

    pub(super) fn seek(&mut self, stream: u64, position: SeekFrom) -> Fallible<Option<u64>> {
        if !self.flush(stream)? {
            return Ok(None);
        }
        let Stream { file, ref unread, .. } = *self.stream_mut(stream);
        let position = match position {
            SeekFrom::Current(offset) => {
                SeekFrom::Current(offset.saturating_sub(unread.len() as i64))
            }
            position => position,
        };
        let reached = self.system_number(SystemCall::Seek(file, position))?;
        if reached.is_some() {
            let stream = self.stream_mut(stream);
            (stream.unread, stream.is_at_end) = (VecDeque::new(), false);
        }
        Ok(reached)
    }

    fn seek_stream(&mut self) -> Fallible<Effect> {
        let reached = match (self.stream(0)?, position(self.signed(1), self.signed(2))) {
            (stream, Some(position)) => self.seek(stream, position)?,
            (_, None) => self.set_errno(EINVAL).map(|()| None)?,
        };
        self.number(reached.map_or(EOF, |_| 0))
    }

    fn tell(&mut self) -> Fallible<Effect> {
        let stream = &self.state.streams[&self.stream(0)?];
        let ahead = stream.unwritten.len() as i64 - stream.unread.len() as i64;
        let is_at_end = stream.is_appending && !stream.unwritten.is_empty();
        let start = if is_at_end { SeekFrom::End(0) } else { SeekFrom::Current(0) };
        let reached = self.system_number(SystemCall::Seek(stream.file, start))?;
        self.number(reached.map_or(-1, |reached| reached as i64 + ahead))
    }
}
