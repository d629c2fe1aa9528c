//! Read-only temporary files, for clients that cannot show an `irlens:` document.

use std::collections::VecDeque;
use std::io::{
    Write, {self},
};
use std::path::{Path, PathBuf};

use parking_lot::Mutex;
use tempfile::{NamedTempFile, TempDir};
use tower_lsp_server::ls_types::Uri;

const MAX_FILES: usize = 32;
const FOLDER_PREFIX: &str = "irlens-view-";

/// A folder for each view that was shown, the oldest first.
#[derive(Default)]
pub struct ViewFiles(Mutex<VecDeque<(Uri, TempDir)>>);

/// Whether a file is a view. It may be another server's, as an editor can start one for each
/// folder.
pub fn is_view(path: &Path) -> bool {
    let folder = path.parent().and_then(|folder| folder.file_name()?.to_str());
    folder.is_some_and(|folder| folder.starts_with(FOLDER_PREFIX))
        && path.metadata().is_ok_and(|data| data.permissions().readonly())
}

impl ViewFiles {
    /// Writes a view's file. Its path stays the same, so an editor that has the file open reads it
    /// again.
    pub fn write(&self, view: &Uri, name: &str, text: &str) -> io::Result<PathBuf> {
        let mut folders = self.0.lock();
        let known = folders.iter().position(|(uri, _)| uri == view);
        let folder = match known.and_then(|index| folders.remove(index)) {
            Some((_, folder)) => folder,
            None => TempDir::with_prefix(FOLDER_PREFIX)?,
        };
        let mut file = NamedTempFile::new_in(&folder)?;
        file.write_all(text.as_bytes())?;
        let mut permissions = file.as_file().metadata()?.permissions();
        permissions.set_readonly(true);
        file.as_file().set_permissions(permissions)?;
        let path = folder.path().join(name);
        file.persist(&path)?;
        if folders.len() == MAX_FILES {
            folders.pop_front();
        }
        folders.push_back((view.clone(), folder));
        Ok(path)
    }

    pub fn views(&self) -> Vec<Uri> {
        self.0.lock().iter().map(|(uri, _)| uri.clone()).collect()
    }

    pub fn clear(&self) {
        self.0.lock().clear();
    }
}
