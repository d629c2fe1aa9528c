//! How a global is linked and placed.

use crate::keywords::keywords;
use crate::{Attachment, Key, Type};

/// What functions, variables and aliases have in common.
#[derive(Debug)]
pub struct Symbol {
    /// The type of the global's address.
    pub ty: Type,
    pub linkage: Linkage,
    pub visibility: Visibility,
    /// `dso_local` is written. Local linkage, or a visibility other than the default, implies it.
    pub is_dso_local: bool,
    pub dll_storage: Option<DllStorage>,
    pub thread_mode: Option<ThreadMode>,
    pub unnamed_addr: Option<UnnamedAddr>,
    pub section: Option<Box<[u8]>>,
    pub partition: Option<Box<[u8]>>,
    pub comdat: Option<Key>,
    pub attachments: Box<[Attachment]>,
}

keywords! {
    pub enum Linkage {
        External = "external",
        Private = "private",
        Internal = "internal",
        AvailableExternally = "available_externally",
        LinkOnce = "linkonce",
        LinkOnceOdr = "linkonce_odr",
        Weak = "weak",
        WeakOdr = "weak_odr",
        Common = "common",
        Appending = "appending",
        ExternWeak = "extern_weak",
    }

    pub enum Visibility {
        Default = "default",
        Hidden = "hidden",
        Protected = "protected",
    }

    pub enum DllStorage {
        Import = "dllimport",
        Export = "dllexport",
    }

    /// The model of a thread-local global.
    pub enum ThreadMode {
        /// The model of a bare `thread_local`. The text has no word for it.
        GeneralDynamic = "",
        LocalDynamic = "localdynamic",
        InitialExec = "initialexec",
        LocalExec = "localexec",
    }

    /// Where a global's address does not matter: anywhere, or within its module.
    pub enum UnnamedAddr {
        Global = "unnamed_addr",
        Local = "local_unnamed_addr",
    }

    pub enum CodeModel {
        Tiny = "tiny",
        Small = "small",
        Kernel = "kernel",
        Medium = "medium",
        Large = "large",
    }

    pub enum SanitizerFlag {
        NoAddress = "no_sanitize_address",
        NoHwAddress = "no_sanitize_hwaddress",
        Memtag = "sanitize_memtag",
        AddressDynamicInit = "sanitize_address_dyninit",
    }

    /// How the linker chooses among comdats of one name.
    pub enum ComdatKind {
        Any = "any",
        ExactMatch = "exactmatch",
        Largest = "largest",
        NoDeduplicate = "nodeduplicate",
        SameSize = "samesize",
    }
}

impl Linkage {
    /// Whether only the global's own module can see it.
    pub fn is_local(self) -> bool {
        matches!(self, Self::Private | Self::Internal)
    }

    /// Whether the linker may put something different in the place of this definition.
    pub fn is_replaceable(self) -> bool {
        use Linkage::*;
        matches!(self, Weak | LinkOnce | Common | ExternWeak | Appending)
    }
}
