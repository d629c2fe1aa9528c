//! Which configuration holds in which folder, for the length of one run.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use super::{Config, ConfigError, FILE_NAME};

type Loaded = Result<Arc<Config>, ConfigError>;

/// The configuration of each folder. Clones share what has been read.
#[derive(Clone)]
pub(crate) enum Configs {
    Fixed(Arc<Config>),
    ByFolder(Arc<Mutex<FxHashMap<PathBuf, Loaded>>>),
}

impl Configs {
    pub fn nearest() -> Self {
        Self::ByFolder(Arc::default())
    }

    pub fn only(path: &Path) -> Result<Self, ConfigError> {
        Ok(Self::Fixed(Config::load(path)?.into()))
    }

    pub fn none() -> Self {
        Self::Fixed(Arc::default())
    }

    /// Whether the configuration that governs an absolute `path` leaves it out. One that cannot be
    /// read leaves out nothing.
    pub fn excludes(&self, path: &Path, is_folder: bool) -> bool {
        self.governing(path).is_ok_and(|config| config.excludes(path, is_folder))
    }

    /// The configuration for the file or folder at an absolute `path`.
    pub fn governing(&self, path: &Path) -> Loaded {
        let mut known = match self {
            Self::Fixed(config) => return Ok(config.clone()),
            Self::ByFolder(known) => known.lock(),
        };
        let mut visited = Vec::new();
        let nearest = path.ancestors().skip(1).find_map(|folder| {
            known.get(folder).cloned().or_else(|| {
                visited.push(folder);
                let file = folder.join(FILE_NAME);
                file.is_file().then(|| Config::load(&file).map(Arc::new))
            })
        });
        let loaded = nearest.unwrap_or_else(|| Ok(Arc::default()));
        known.extend(visited.into_iter().map(|folder| (folder.into(), loaded.clone())));
        loaded
    }
}
