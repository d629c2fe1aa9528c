//! What the user allows: running code and programs, and reading source outside the workspace.
//!
//! All are granted in `initializationOptions` and never by later settings, since some editors let
//! a repository supply those.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::context::RequestContext;
use super::editor::Editor;
use super::settings::Settings;

pub const UNTRUSTED: &str = "irlens runs IR and tests only in a trusted workspace";

pub struct Permissions {
    is_trusted: bool,
    /// The roots as the user wrote them.
    source_roots: Vec<PathBuf>,
    llvm_bin: Option<PathBuf>,
    llvm_utils: Option<PathBuf>,
    ptxas: Option<PathBuf>,
}

impl Permissions {
    /// The permissions that the first settings grant. A client that says nothing has no notion of
    /// trust, and its user's request to run is enough.
    pub fn new(initial: &Settings) -> Self {
        let (source_roots, llvm_bin) = (initial.source_roots.clone(), initial.llvm_bin.clone());
        let (is_trusted, llvm_utils) =
            (initial.trusted.unwrap_or(true), initial.llvm_utils.clone());
        Self { is_trusted, source_roots, llvm_bin, llvm_utils, ptxas: initial.ptxas.clone() }
    }

    /// The folder of the user's own build of LLVM.
    pub fn llvm_bin(&self) -> Option<PathBuf> {
        expand(self.llvm_bin.as_ref()?)
    }

    /// NVIDIA's assembler, if the user has named one.
    pub fn ptxas(&self) -> Option<PathBuf> {
        expand(self.ptxas.as_ref()?)
    }

    /// Tells the user of the folders in `settings` that do not count.
    pub fn check_folders(&self, settings: &Settings, editor: &Editor) {
        let roots = settings
            .source_roots
            .iter()
            .map(|it| ("sourceRoots", it, self.source_roots.contains(it)));
        let build = [
            ("llvmBin", &settings.llvm_bin, &self.llvm_bin),
            ("llvmUtils", &settings.llvm_utils, &self.llvm_utils),
            ("ptxas", &settings.ptxas, &self.ptxas),
        ];
        let build = build.into_iter().filter_map(|(setting, named, granted)| {
            let folder = named.as_ref().filter(|it| !it.as_os_str().is_empty())?;
            Some((setting, folder, named == granted))
        });
        for (setting, root, is_granted) in roots.chain(build) {
            let reason = if !is_granted {
                "counts only in `initializationOptions`, as the server starts"
            } else if expand(root).is_none() {
                "must start with `/` or `~/`"
            } else {
                continue;
            };
            let root = root.display();
            editor.warn_once(format!("the setting `irlens.{setting}`: `{root}` {reason}"));
        }
    }
}

impl RequestContext {
    /// Whether code may run. A later setting can withdraw trust, though it cannot grant it.
    pub fn is_trusted(&self) -> bool {
        self.session.permissions.get().is_some_and(|granted| granted.is_trusted)
            && self.settings().trusted != Some(false)
    }

    /// Fails in an untrusted workspace. Whatever runs the workspace's code calls this first.
    pub fn require_trust(&self) -> Result<()> {
        ensure!(self.is_trusted(), UNTRUSTED);
        Ok(())
    }

    /// The folder of LLVM's update scripts, if the user has named one.
    pub fn llvm_utils(&self) -> Option<PathBuf> {
        expand(self.session.permissions.get()?.llvm_utils.as_ref()?)
    }

    /// The folders under which a file that the IR names may be read.
    pub fn readable_folders(&self) -> Vec<PathBuf> {
        let granted = self.session.permissions.get().into_iter();
        let roots = granted.flat_map(|granted| &granted.source_roots);
        self.workspace_folders().into_iter().chain(roots.filter_map(|root| expand(root))).collect()
    }
}

/// The absolute path of a root. A relative one has none, as a workspace could redirect it.
fn expand(root: &Path) -> Option<PathBuf> {
    match root.strip_prefix("~") {
        Ok(rest) => Some(std::env::home_dir()?.join(rest)),
        Err(_) => root.is_absolute().then(|| root.into()),
    }
}
