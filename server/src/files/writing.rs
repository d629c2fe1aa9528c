//! Writing a file whole or not at all.

use std::fs::{self, File, Metadata, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};
use std::path::Path;

/// Replaces or creates the file that `path` leads to. Its permissions stay, and so do links to it
/// that are symbolic. On any failure the old content is untouched.
pub(crate) fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    match fs::metadata(path) {
        // A device or a pipe, such as `/dev/null`, must not be replaced.
        Ok(old) if !old.is_file() => fs::write(path, bytes),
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
    let mode = Permissions::from_mode(if old.is_some() { 0o600 } else { 0o666 });
    let folder = path.parent().unwrap_or(Path::new("."));
    let temporary =
        tempfile::Builder::new().prefix(".irlens").permissions(mode).tempfile_in(folder);
    // The temporary file's name would only distract from the cause.
    let temporary = temporary.map_err(|error| io::Error::from(error.kind()))?;
    let mut file = temporary.as_file();
    file.write_all(bytes)?;
    if let Some(old) = old {
        // Only the superuser may give a file away; anyone else can at most keep its group.
        let _ = fchown(file, Some(old.uid()), Some(old.gid()))
            .or_else(|_| fchown(file, None, Some(old.gid())));
        file.set_permissions(old.permissions())?;
        // Some file systems report a full disk only now.
        file.sync_data()?;
    }
    temporary.persist(path).map(drop).map_err(|failure| failure.error)
}
