//! The `[programs]` table: which files are linked together.

use std::path::{Path, PathBuf};

use ignore::WalkBuilder;
use ignore::gitignore::Gitignore;
use itertools::Itertools;

use crate::files::{self, Exclusions};

#[derive(Debug)]
pub(crate) struct Program {
    patterns: Gitignore,
    /// The folders below which the patterns can match.
    folders: Vec<PathBuf>,
}

impl Program {
    /// `patterns` are written as in `.gitignore`, relative to the absolute path `root`.
    pub(super) fn new(root: &Path, patterns: &[String]) -> Result<Self, String> {
        let mut set = Exclusions::new(root);
        patterns.iter().try_for_each(|pattern| set.add(pattern))?;
        let folders = patterns.iter().filter(|it| !it.starts_with('!')).map(|it| start(root, it));
        let folders = folders.sorted().coalesce(|outer, next| {
            if next.starts_with(&outer) { Ok(outer) } else { Err((outer, next)) }
        });
        Ok(Self { patterns: set.build()?, folders: folders.collect() })
    }

    pub fn holds(&self, path: &Path) -> bool {
        path.starts_with(self.patterns.path()) && files::matches(&self.patterns, path, false)
    }

    /// The program's modules, as sorted absolute paths. `.gitignore` does not hide them, since most
    /// are a build's output.
    pub fn members(&self) -> Vec<PathBuf> {
        let walk = |folder| WalkBuilder::new(folder).standard_filters(false).hidden(true).build();
        let paths = self.folders.iter().flat_map(walk).flatten().map(|entry| entry.into_path());
        paths
            .filter(|path| files::is_module(path) && self.holds(path) && path.is_file())
            .sorted()
            .collect()
    }
}

/// The deepest folder that holds all that a pattern matches.
fn start(root: &Path, pattern: &str) -> PathBuf {
    let folders = pattern.trim_end_matches('/').split('/').dropping_back(1);
    let literal =
        folders.take_while(|name| !name.contains(['*', '?', '[', '{', '\\']) && *name != "..");
    root.join(literal.filter(|name| !["", "."].contains(name)).collect::<PathBuf>())
}
