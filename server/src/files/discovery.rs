//! The files that a list of paths stands for.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, anyhow};
use ignore::gitignore::Gitignore;
use ignore::{DirEntry, WalkBuilder};
use rustc_hash::FxHashSet;

use super::{Exclusions, absolute, matches};

/// The files that count in a folder.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum FileKinds {
    Text,
    /// Text and machine IR.
    Tests,
    /// Text, machine IR and bitcode.
    All,
}

/// Whether an absolute path, of a folder or not, is left out.
type ExclusionTest = dyn Fn(&Path, bool) -> bool + Send + Sync;

pub(crate) struct Finder<'a> {
    pub kinds: FileKinds,
    /// The exclusions of the configuration.
    pub is_excluded: Arc<ExclusionTest>,
    /// Patterns relative to the working folder, besides those of the configuration.
    pub exclude: &'a [String],
    /// Whether exclusions hold for the paths themselves, and not only below them.
    pub force_exclude: bool,
    pub stdin_name: Option<&'a Path>,
}

#[derive(Default)]
pub(crate) struct Search {
    /// The files, sorted by path, each once.
    pub files: Vec<FoundFile>,
    /// Folders that could not be read.
    pub errors: Vec<anyhow::Error>,
    /// Whether a tool such as pre-commit passed paths that it expects to see dropped.
    pub may_be_empty: bool,
}

pub(crate) struct FoundFile {
    pub path: PathBuf,
    pub is_stdin: bool,
    /// Whether the user named the file, rather than a folder or a tool that forces exclusions.
    pub is_named: bool,
}

impl FoundFile {
    /// A file that the user named. `-` is standard input.
    pub fn named(path: &Path, stdin_name: Option<&Path>) -> Self {
        let is_stdin = path == Path::new("-");
        let path = stdin_name.filter(|_| is_stdin).unwrap_or(path);
        Self { path: plain(path).into(), is_stdin, is_named: true }
    }

    pub fn has_bitcode_name(&self) -> bool {
        has_extension(&self.path, "bc")
    }

    pub fn has_machine_ir_name(&self) -> bool {
        has_extension(&self.path, "mir")
    }
}

impl Finder<'_> {
    pub fn find(&self, paths: &[PathBuf]) -> Result<Search> {
        let mut exclusions = Exclusions::new(&absolute(Path::new(".")));
        let added = self.exclude.iter().try_for_each(|pattern| exclusions.add(pattern));
        let patterns = added.and_then(|()| exclusions.build());
        let patterns = patterns.map_err(|message| anyhow!("--exclude: {message}"))?;
        let mut search = Search::default();
        for path in paths {
            if path != Path::new("-") && path.is_dir() {
                self.walk(path, &patterns, &mut search)?;
                continue;
            }
            let mut found = FoundFile::named(path, self.stdin_name);
            found.is_named = found.is_stdin || !self.force_exclude;
            search.may_be_empty |= !found.is_named;
            let whole = absolute(&found.path);
            let excluded = matches(&patterns, &whole, false) || (self.is_excluded)(&whole, false);
            if !(excluded && self.force_exclude && !found.is_stdin) {
                search.files.push(found);
            }
        }
        search.files.sort_by(|a, b| a.path.cmp(&b.path).then(b.is_named.cmp(&a.is_named)));
        if paths.len() > 1 {
            let mut seen = FxHashSet::default();
            search.files.retain(|found| seen.insert(absolute(&found.path)));
        }
        Ok(search)
    }

    /// Searches `folder`. Links to folders are not followed, so no loop is.
    fn walk(&self, folder: &Path, patterns: &Gitignore, search: &mut Search) -> Result<()> {
        let root = absolute(folder);
        let (is_configured, patterns) = (self.is_excluded.clone(), patterns.clone());
        let excluded = move |path: &Path, is_folder: bool| {
            matches(&patterns, path, is_folder) || is_configured(path, is_folder)
        };
        // To name an excluded folder is to ask for what it holds.
        let is_excluded = excluded(&root, true);
        let (asked_for, kinds) = (is_excluded && !self.force_exclude, self.kinds);
        search.may_be_empty |= is_excluded && self.force_exclude;
        let mut walk = WalkBuilder::new(&root);
        walk.require_git(false).filter_entry(move |entry| {
            let is_folder = entry.file_type().is_some_and(|kind| kind.is_dir());
            (is_folder || is_ir(entry, kinds)) && (asked_for || !excluded(entry.path(), is_folder))
        });
        for entry in walk.build() {
            match entry {
                Ok(entry) if is_ir(&entry, kinds) => {
                    let path = plain(folder).join(entry.path().strip_prefix(&root)?);
                    search.files.push(FoundFile { path, is_stdin: false, is_named: false });
                }
                Ok(_) => {}
                Err(error) => search.errors.push(anyhow!("cannot search {error}")),
            }
        }
        Ok(())
    }
}

/// Whether `entry` is a file of IR. A broken link is, so that it is reported. A pipe or a device,
/// which may never end, is not.
fn is_ir(entry: &DirEntry, kinds: FileKinds) -> bool {
    let leads_to_file = || entry.path().metadata().map_or(true, |target| target.is_file());
    let extensions: &[&str] = match kinds {
        FileKinds::Text => &["ll"],
        FileKinds::Tests => &["ll", "mir"],
        FileKinds::All => &["ll", "mir", "bc"],
    };
    extensions.iter().any(|extension| has_extension(entry.path(), extension))
        && entry.file_type().is_some_and(|kind| kind.is_file() || leads_to_file())
}

/// Whether a file's name is that of a module, as text or as bitcode.
pub(crate) fn is_module(path: &Path) -> bool {
    has_extension(path, "ll") || has_extension(path, "bc")
}

fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}

fn plain(path: &Path) -> &Path {
    path.strip_prefix(".").ok().filter(|rest| *rest != Path::new("-")).unwrap_or(path)
}
