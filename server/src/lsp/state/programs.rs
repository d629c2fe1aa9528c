//! The programs that open files belong to, with a summary of each of their modules.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use analyses::summary::Summary;
use document::Document;
use itertools::Itertools;
use parking_lot::Mutex;
use protocol::bitcode::{Disassemble, is_bitcode};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::context::RequestContext;
use super::snapshot::Snapshot;
use crate::files::{self, Stamp};

/// The summaries of the modules that are not open.
#[derive(Default)]
pub struct SavedSummaries(Mutex<FxHashMap<PathBuf, Saved>>);

/// A file that cannot be read has no summary.
type Saved = (Stamp, Option<Arc<Summary>>);

/// A module of a program.
#[derive(Clone)]
pub struct ProgramModule {
    pub path: PathBuf,
    pub summary: Arc<Summary>,
    /// The module's text in the editor, which counts in place of its file.
    pub open: Option<Snapshot>,
}

impl SavedSummaries {
    /// Forgets those of the files that are no longer `wanted`.
    pub fn retain(&self, wanted: impl Fn(&Path) -> bool) {
        self.0.lock().retain(|path, _| wanted(path));
    }

    fn get(&self, context: &RequestContext, path: &Path) -> Option<Arc<Summary>> {
        let stamp = files::stamp(path)?;
        if let Some((_, summary)) = self.0.lock().get(path).filter(|(known, _)| *known == stamp) {
            return summary.clone();
        }
        let summary = context.read_module(path).and_then(|it| Summary::of(&it, context.encoding()));
        let summary = summary.map(Arc::new);
        if !context.is_cancelled() {
            self.0.lock().insert(path.into(), (stamp, summary.clone()));
        }
        summary
    }
}

impl Snapshot {
    /// The paths of the modules of each program that `irlens.toml` puts this file in.
    pub fn program_paths(&self) -> Vec<Vec<PathBuf>> {
        let Some(path) = self.path() else { return Vec::new() };
        let with_own =
            |members: Vec<PathBuf>| members.into_iter().merge([path.clone()]).dedup().collect();
        self.config().programs_of(&path).map(|program| with_own(program.members())).collect()
    }

    /// The other modules of this file's programs.
    pub fn linked_modules(&self) -> Vec<ProgramModule> {
        let (own, paths) = (self.path(), self.program_paths().into_iter().kmerge().dedup());
        self.context.program_modules(&paths.filter(|path| Some(path) != own.as_ref()).collect_vec())
    }

    fn summary(&self) -> Option<Arc<Summary>> {
        let summarize = || Summary::of(&self.document, self.context.encoding()).map(Arc::new);
        self.revision.summary.get_or_init(summarize).clone()
    }
}

impl RequestContext {
    /// The modules at `paths`, without those that cannot be read.
    pub fn program_modules(&self, paths: &[PathBuf]) -> Vec<ProgramModule> {
        let open: FxHashMap<PathBuf, Snapshot> =
            self.snapshots().into_iter().filter_map(|it| Some((it.path()?, it))).collect();
        let module = |path: &PathBuf| {
            let open = open.get(path).cloned();
            let saved = || self.session.summaries.get(self, path);
            let summary = open.as_ref().map_or_else(saved, Snapshot::summary)?;
            Some(ProgramModule { path: path.clone(), summary, open })
        };
        paths.par_iter().filter_map(module).collect()
    }

    /// A module that is not open, as text or as bitcode.
    pub fn read_module(&self, path: &Path) -> Option<Document> {
        let mut bytes = files::read(path).ok()?;
        if is_bitcode(&bytes) {
            bytes = self.llvm().send(&Disassemble { bitcode: bytes }).ok()?.ok()?.into_vec();
        }
        Some(document::parse(&document::decode(&bytes)))
    }
}
