//! The files, the clock and the environment of a program that is interpreted.

use std::ffi::OsStr;
use std::fs::{self, File, OpenOptions};
use std::io::{self, Cursor, Read, Seek, Write};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::PathBuf;
use std::time::SystemTime;

use interpret::{OpenMode, SystemCall, SystemReply};

const ENOENT: i32 = 2;
const EBADF: i32 = 9;
const EINVAL: i32 = 22;

pub(crate) struct System {
    /// The folder from which the program's relative paths lead.
    folder: PathBuf,
    /// The open files, by their numbers.
    files: Vec<Option<Open>>,
    /// What the program has printed since this was last emptied.
    pub printed: Vec<(Stream, Vec<u8>)>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Stream {
    Output,
    Error,
}

enum Open {
    Input(Cursor<Vec<u8>>),
    Printed(Stream),
    File(File),
}

impl System {
    pub fn new(folder: PathBuf, input: Vec<u8>) -> Self {
        let standard = [
            Open::Input(Cursor::new(input)),
            Open::Printed(Stream::Output),
            Open::Printed(Stream::Error),
        ];
        Self { folder, files: standard.map(Some).into(), printed: Vec::new() }
    }

    pub fn serve(&mut self, call: SystemCall) -> SystemReply {
        self.attempt(call)
            .unwrap_or_else(|error| SystemReply::Error(error.raw_os_error().unwrap_or(EINVAL)))
    }

    fn attempt(&mut self, call: SystemCall) -> io::Result<SystemReply> {
        let path = |bytes| self.folder.join(OsStr::from_bytes(bytes));
        let number = match call {
            SystemCall::Open(name, mode) => open(path(name), mode).map(|file| self.add(file))?,
            SystemCall::OpenTemporary => self.add(tempfile::tempfile()?),
            SystemCall::Close(number) => {
                self.slot(number)?.take().map(|_| 0).ok_or_else(bad_file)?
            }
            SystemCall::Read(number, size) => {
                let mut bytes = vec![0; size];
                let count = match self.slot(number)? {
                    Some(Open::Input(input)) => input.read(&mut bytes)?,
                    Some(Open::File(file)) => file.read(&mut bytes)?,
                    _ => return Err(bad_file()),
                };
                bytes.truncate(count);
                return Ok(SystemReply::Bytes(bytes));
            }
            SystemCall::Write(number, bytes) => {
                match self.slot(number)? {
                    &mut Some(Open::Printed(stream)) => self.print(stream, bytes),
                    Some(Open::File(file)) => file.write_all(bytes)?,
                    _ => return Err(bad_file()),
                }
                bytes.len() as u64
            }
            SystemCall::Seek(number, position) => match self.slot(number)? {
                Some(Open::Input(input)) => input.seek(position)?,
                Some(Open::File(file)) => file.seek(position)?,
                _ => return Err(bad_file()),
            },
            SystemCall::Remove(name) => fs::remove_file(path(name)).map(|()| 0)?,
            SystemCall::Rename(from, to) => fs::rename(path(from), path(to)).map(|()| 0)?,
            SystemCall::Variable(name) => return Ok(Self::variable(name)),
            SystemCall::Folder => {
                return Ok(SystemReply::Bytes(
                    fs::canonicalize(&self.folder)?.into_os_string().into_vec(),
                ));
            }
            SystemCall::Time => {
                SystemTime::UNIX_EPOCH.elapsed().map_or(0, |it| it.as_nanos() as u64)
            }
        };
        Ok(SystemReply::Number(number))
    }

    pub fn variable(name: &[u8]) -> SystemReply {
        let value = std::env::var_os(OsStr::from_bytes(name));
        value.map_or(SystemReply::Error(ENOENT), |value| SystemReply::Bytes(value.into_vec()))
    }

    pub fn print(&mut self, stream: Stream, bytes: &[u8]) {
        match self.printed.last_mut() {
            Some((last, text)) if *last == stream => text.extend(bytes),
            _ => self.printed.push((stream, bytes.into())),
        }
    }

    fn slot(&mut self, number: i32) -> io::Result<&mut Option<Open>> {
        usize::try_from(number)
            .ok()
            .and_then(|index| self.files.get_mut(index))
            .ok_or_else(bad_file)
    }

    /// A file gets the lowest number that is free.
    fn add(&mut self, file: File) -> u64 {
        let number = self.files.iter().position(Option::is_none).unwrap_or(self.files.len());
        self.files.resize_with(self.files.len().max(number + 1), || None);
        self.files[number] = Some(Open::File(file));
        number as u64
    }
}

fn open(path: PathBuf, mode: OpenMode) -> io::Result<File> {
    let OpenMode { read, write, append, create, truncate, exclusive } = mode;
    let mut options = OpenOptions::new();
    options.read(read).write(write).append(append).truncate(truncate);
    options.create(create).create_new(create && exclusive).open(path)
}

fn bad_file() -> io::Error {
    io::Error::from_raw_os_error(EBADF)
}
