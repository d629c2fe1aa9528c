//! The repository that a report is about. Code hosts read its paths from that repository's root.

use std::env;
use std::path::{Path, PathBuf};

use super::FileReport;
use crate::files;

/// Where GitHub and GitLab put a job's checkout.
const WORKSPACE_VARIABLES: [&str; 2] = ["GITHUB_WORKSPACE", "CI_PROJECT_DIR"];

pub(super) struct Repository {
    /// The checkout's root. If there is none, paths are from the current folder.
    pub root: Option<PathBuf>,
}

impl Repository {
    pub fn of(files: &[FileReport]) -> Self {
        Self { root: files.iter().find_map(|file| root_of(&file.path)) }
    }

    /// `path` from the root, or whole if it lies outside. Code hosts show nothing on a symbolic
    /// link, so one that stays inside is followed.
    pub fn path(&self, path: &Path) -> PathBuf {
        let root = self.root.clone().unwrap_or_else(current_folder);
        let inside = |whole: PathBuf| Some(whole.strip_prefix(&root).ok()?.into());
        let found = inside(resolved(path)).or_else(|| spellings(path).into_iter().find_map(inside));
        found.unwrap_or_else(|| files::absolute(path))
    }
}

/// The root of the checkout that holds `path`. A submodule counts as a part of the checkout that
/// the job or the command runs in.
fn root_of(path: &Path) -> Option<PathBuf> {
    let is_checkout = |folder: &&Path| folder.join(".git").exists();
    let workspaces = WORKSPACE_VARIABLES.iter().filter_map(env::var_os).filter(|it| !it.is_empty());
    let workspaces: Vec<PathBuf> = workspaces.map(|folder| resolved(folder.as_ref())).collect();
    let current = current_folder();
    let root = |path: PathBuf| {
        if let Some(workspace) = workspaces.iter().find(|folder| path.starts_with(folder)) {
            // A job may check the repository out into a folder of its workspace.
            let folders = path.ancestors().take_while(|folder| folder.starts_with(workspace));
            return Some(folders.filter(is_checkout).last().unwrap_or(workspace).into());
        }
        let around = current.ancestors().find(is_checkout).filter(|root| path.starts_with(root));
        around.or_else(|| path.ancestors().find(is_checkout)).map(resolved)
    };
    spellings(path).into_iter().find_map(root)
}

/// `path` as a whole path: with the links among its folders followed, and as the user wrote it.
fn spellings(path: &Path) -> [PathBuf; 2] {
    let written = files::absolute(path);
    let followed = written.parent().zip(written.file_name());
    let followed = followed.map(|(folder, name)| resolved(folder).join(name));
    [followed.unwrap_or_else(|| written.clone()), written]
}

fn resolved(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| files::absolute(path))
}

fn current_folder() -> PathBuf {
    resolved(Path::new("."))
}
