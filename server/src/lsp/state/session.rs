//! Everything that lasts from `initialize` to `exit`.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;
use tokio::sync::Semaphore;
use tokio_util::task::TaskTracker;
use tower_lsp_server::{Client, ls_types as lsp};

use super::editor::Editor;
use super::file::{JobWakeups, OpenFile};
use super::permissions::Permissions;
use super::programs::SavedSummaries;
use super::progress::ProgressTokens;
use super::settings::Settings;
use super::view_files::ViewFiles;
use super::views::Views;
use super::wakeup::Wakeup;
use crate::files;
use crate::lsp::convert::path_of;
use crate::lsp::memory;
use crate::lsp::transport::{Outbox, ParentWatch};
use crate::workers::Pool;

/// Bounds the threads of each kind of work, so that no kind queues behind another.
pub struct ConcurrencyLimits {
    /// Permits for requests: many, as a request mostly waits for LLVM and uses no core.
    pub requests: Semaphore,
    pub interactive_jobs: Semaphore,
    pub background_jobs: Semaphore,
    /// Permits for the steps of a check that need LLVM.
    pub checks: Semaphore,
}

pub struct Session {
    pub editor: Editor,
    pub parent: ParentWatch,
    /// What `initialize` granted.
    pub permissions: OnceLock<Permissions>,
    pub pool: Pool,
    /// The background work. The server is idle when none is left.
    pub tasks: TaskTracker,
    pub progress_tokens: ProgressTokens,
    pub views: Views,
    pub view_files: ViewFiles,
    pub summaries: SavedSummaries,
    /// Wakes the job that checks programs, once that has started.
    pub linker: OnceLock<Wakeup>,
    pub limits: ConcurrencyLimits,
    pub folders: Mutex<Vec<PathBuf>>,
    settings: Mutex<Arc<Settings>>,
    files: Mutex<BTreeMap<Vec<u8>, Arc<OpenFile>>>,
    is_shut_down: AtomicBool,
}

impl Session {
    pub fn new(client: Client, outbox: Outbox) -> Arc<Self> {
        let tasks = TaskTracker::new();
        // A closed tracker still takes tasks, and its `wait` returns whenever it is empty.
        tasks.close();
        Arc::new(Self {
            editor: Editor::new(client, outbox, tasks.clone()),
            parent: ParentWatch::default(),
            permissions: OnceLock::new(),
            pool: Pool::frugal(),
            tasks,
            progress_tokens: ProgressTokens::default(),
            views: Views::default(),
            view_files: ViewFiles::default(),
            summaries: SavedSummaries::default(),
            linker: OnceLock::new(),
            limits: ConcurrencyLimits {
                requests: Semaphore::new(32),
                interactive_jobs: Semaphore::new(4),
                background_jobs: Semaphore::new(1),
                checks: Semaphore::new(2),
            },
            folders: Mutex::default(),
            settings: Mutex::default(),
            files: Mutex::default(),
            is_shut_down: AtomicBool::new(false),
        })
    }

    /// Opens a document. The caller starts its jobs.
    pub fn open(&self, item: lsp::TextDocumentItem) -> Option<(Arc<OpenFile>, JobWakeups)> {
        self.close(&item.uri);
        if files::is_flex(item.text.as_bytes()) {
            let uri = item.uri.as_str();
            self.editor.warn_once(format!("{uri} is a flex scanner, so irlens leaves it alone."));
            return None;
        }
        let size = item.text.len();
        let opened = OpenFile::open(self, item);
        memory::release_after(size);
        opened.inspect(|(file, _)| {
            self.files.lock().insert(key(&file.uri), file.clone());
            self.relink();
        })
    }

    pub fn close(&self, uri: &lsp::Uri) {
        let Some(file) = self.files.lock().remove(&key(uri)) else { return };
        file.close(self);
        self.relink();
    }

    /// Has the open files checked against their programs again.
    pub fn relink(&self) {
        self.linker.get().inspect(|linker| linker.wake(&self.tasks));
    }

    pub fn file(&self, uri: &lsp::Uri) -> Option<Arc<OpenFile>> {
        self.files.lock().get(&key(uri)).cloned()
    }

    pub fn files(&self) -> Vec<Arc<OpenFile>> {
        self.files.lock().values().cloned().collect()
    }

    pub fn settings(&self) -> Arc<Settings> {
        self.settings.lock().clone()
    }

    pub fn set_settings(&self, settings: Settings) {
        if let Some(granted) = self.permissions.get() {
            granted.check_folders(&settings, &self.editor);
            self.pool.use_build(granted.llvm_bin().as_deref());
            self.pool.ptxas(granted.ptxas().as_deref());
        }
        *self.settings.lock() = Arc::new(settings);
        self.reconfigure();
    }

    /// Reads each open file's `irlens.toml` again, and redoes the files whose choices changed.
    pub fn reconfigure(&self) {
        for file in self.files() {
            file.reconfigure(self);
        }
        self.relink();
    }

    pub fn change_folders(
        &self,
        added: impl IntoIterator<Item = lsp::Uri>,
        removed: impl IntoIterator<Item = lsp::Uri>,
    ) {
        let mut folders = self.folders.lock();
        for path in removed.into_iter().filter_map(|uri| path_of(&uri)) {
            folders.retain(|folder| *folder != path);
        }
        for path in added.into_iter().filter_map(|uri| path_of(&uri)) {
            if !folders.contains(&path) {
                folders.push(path);
            }
        }
    }

    pub fn shut_down(&self) {
        self.is_shut_down.store(true, Ordering::SeqCst);
        self.end();
    }

    pub fn was_shut_down(&self) -> bool {
        self.is_shut_down.load(Ordering::SeqCst)
    }

    /// Stops background work and removes temporary files.
    pub fn end(&self) {
        for file in self.files() {
            file.revision().superseded.cancel();
        }
        self.view_files.clear();
    }
}

/// A URI without escapes. Clients differ in what they escape, even from one message to the next.
fn key(uri: &lsp::Uri) -> Vec<u8> {
    percent_encoding::percent_decode_str(uri.as_str()).collect()
}
