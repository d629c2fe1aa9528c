//! Patterns for files to leave out, written as in `.gitignore`.

use std::path::Path;

use ignore::gitignore::{Gitignore, GitignoreBuilder};

pub(crate) struct Exclusions(GitignoreBuilder);

impl Exclusions {
    /// Starts an empty set. Patterns with a slash are relative to the absolute path `root`.
    pub fn new(root: &Path) -> Self {
        let mut builder = GitignoreBuilder::new(root);
        builder.allow_unclosed_class(false);
        Self(builder)
    }

    pub fn add(&mut self, pattern: &str) -> Result<(), String> {
        // Git's syntax has no `./`, but a shell's completion writes it.
        let anchored = pattern.strip_prefix('.').filter(|rest| rest.starts_with('/'));
        let added = self.0.add_line(None, anchored.unwrap_or(pattern));
        added.map(drop).map_err(|error| error.to_string())
    }

    pub fn build(&self) -> Result<Gitignore, String> {
        self.0.build().map_err(|error| error.to_string())
    }
}

/// Whether `patterns` match an absolute path or a folder above it, short of their own root.
pub(crate) fn matches(patterns: &Gitignore, path: &Path, is_folder: bool) -> bool {
    if patterns.is_empty() {
        return false;
    }
    let found = match path.strip_prefix(patterns.path()) {
        Ok(below) => patterns.matched_path_or_any_parents(below, is_folder),
        Err(_) => patterns.matched(path, is_folder),
    };
    found.is_ignore()
}
