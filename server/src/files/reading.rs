//! Reading, up to a limit.

use std::fs::File;
use std::io::{
    Read, {self},
};
use std::path::Path;

/// The largest file. Offsets have 32 bits, and analysis takes several times its size in memory.
const SIZE_LIMIT: u64 = 1 << 30;

pub(crate) fn read(path: &Path) -> io::Result<Vec<u8>> {
    let file = File::open(path)?;
    let size = file.metadata()?.len();
    within_limit(size)?;
    read_into(Vec::with_capacity(size as usize + 1), file)
}

pub(crate) fn read_from(stream: impl Read) -> io::Result<Vec<u8>> {
    read_into(Vec::new(), stream)
}

fn read_into(mut bytes: Vec<u8>, stream: impl Read) -> io::Result<Vec<u8>> {
    stream.take(SIZE_LIMIT + 1).read_to_end(&mut bytes)?;
    within_limit(bytes.len() as u64)?;
    Ok(bytes)
}

fn within_limit(size: u64) -> io::Result<()> {
    if size > SIZE_LIMIT {
        let message = format!("it is over the file size limit of {} GiB", SIZE_LIMIT >> 30);
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, message));
    }
    Ok(())
}
