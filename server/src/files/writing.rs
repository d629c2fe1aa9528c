//! Writing a file whole or not at all.

use std::fs::{
    File, Metadata, Permissions, {self},
};
use std::io::{
    Write, {self},
};
use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};
use std::path::Path;

use tempfile::{Builder, TempPath};
use xattr::FileExt;

const TEMPORARY_PREFIX: &str = ".irlens";

/// Replaces or creates the file that `path` leads to. Its permissions and extended attributes
/// stay, and so do symbolic links to it. On any failure the old content is untouched.
pub(crate) fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    match fs::metadata(path) {
        // A device or a pipe, such as `/dev/null`, must not be replaced.
        Ok(old) if !old.is_file() => fs::write(path, bytes),
        // The superuser could open it all the same.
        Ok(old) if old.permissions().readonly() => Err(rustix::io::Errno::ACCESS.into()),
        Ok(old) => {
            // Renaming would get past a read-only file's protection.
            File::options().write(true).open(path)?;
            replace(&fs::canonicalize(path)?, bytes, Some(&old))
        }
        Err(error) if error.kind() == io::ErrorKind::NotFound => replace(path, bytes, None),
        Err(error) => Err(error),
    }
}

fn replace(path: &Path, bytes: &[u8], old: Option<&Metadata>) -> io::Result<()> {
    let mode = if old.is_some() { 0o600 } else { 0o666 };
    let folder = path.parent().filter(|it| *it != Path::new("")).unwrap_or(Path::new("."));
    let fill = |mut file: &File| {
        file.write_all(bytes)?;
        old.map_or(Ok(()), |old| inherit(file, path, old))
    };
    let temporary = match unnamed::create(folder, mode) {
        Some(file) => fill(&file).and_then(|()| unnamed::link(&file, folder)),
        None => named(folder, mode, fill),
    };
    // The temporary file's name would only distract from the cause.
    let temporary = temporary.map_err(|error| io::Error::from(error.kind()))?;
    temporary.persist(path).map_err(|failure| failure.error)
}

fn named(folder: &Path, mode: u32, fill: impl Fn(&File) -> io::Result<()>) -> io::Result<TempPath> {
    let permissions = Permissions::from_mode(mode);
    let file =
        Builder::new().prefix(TEMPORARY_PREFIX).permissions(permissions).tempfile_in(folder)?;
    fill(file.as_file())?;
    Ok(file.into_temp_path())
}

/// Gives `file` the owner, permissions and extended attributes of the one at `path`.
fn inherit(file: &File, path: &Path, old: &Metadata) -> io::Result<()> {
    // Only the superuser may give a file away; anyone else can at most keep its group.
    let _ = fchown(file, Some(old.uid()), Some(old.gid()))
        .or_else(|_| fchown(file, None, Some(old.gid())));
    // A file system without extended attributes has none to list.
    for name in xattr::list(path).into_iter().flatten() {
        let value = xattr::get(path, &name)?;
        // A security label may be the new file's already, and not ours to set.
        if file.get_xattr(&name)? != value {
            file.set_xattr(&name, &value.unwrap_or_default())?;
        }
    }
    file.set_permissions(old.permissions())?;
    // Some file systems report a full disk only now.
    file.sync_data()
}

/// A file that gets its name only once it is whole, so that a kill leaves nothing behind.
mod unnamed {
    use std::fs::File;
    use std::io;
    use std::os::fd::AsRawFd;
    use std::path::Path;

    use rustix::fs::{AtFlags, CWD, linkat};
    use tempfile::{Builder, TempPath};

    /// Creates the file, unless the file system has no such files.
    #[cfg(target_os = "linux")]
    pub fn create(folder: &Path, mode: u32) -> Option<File> {
        use rustix::fs::{Mode, OFlags, open};
        let flags = OFlags::TMPFILE | OFlags::RDWR | OFlags::CLOEXEC;
        open(folder, flags, Mode::from_raw_mode(mode)).ok().map(File::from)
    }

    #[cfg(not(target_os = "linux"))]
    pub fn create(_: &Path, _: u32) -> Option<File> {
        None
    }

    /// Gives the file a temporary name, as no system call links a file over another.
    pub fn link(file: &File, folder: &Path) -> io::Result<TempPath> {
        let source = format!("/proc/self/fd/{}", file.as_raw_fd());
        let link = |name: &Path| Ok(linkat(CWD, &source, CWD, name, AtFlags::SYMLINK_FOLLOW)?);
        Ok(Builder::new().prefix(super::TEMPORARY_PREFIX).make_in(folder, link)?.into_temp_path())
    }
}
