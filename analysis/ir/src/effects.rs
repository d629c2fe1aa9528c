//! The arguments of `memory(…)` and `captures(…)`.

use std::fmt;

use enumset::EnumSet;
use itertools::Itertools;

use crate::keywords::keywords;

/// What a function may do to each kind of memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MemoryEffects([ModRef; MemoryKind::ALL.len()]);

/// The parts of a pointer that may outlast a call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Captures {
    pub through_result: EnumSet<CaptureComponent>,
    pub otherwise: EnumSet<CaptureComponent>,
}

keywords! {
    pub enum MemoryKind {
        Argument = "argmem",
        Inaccessible = "inaccessiblemem",
        Errno = "errnomem",
        Target0 = "target_mem0",
        Target1 = "target_mem1",
        /// Any memory that is of no other kind, such as globals. The text has no word for it.
        Other = "",
    }

    pub enum ModRef {
        None = "none",
        Read = "read",
        Write = "write",
        ReadWrite = "readwrite",
    }

    pub enum CaptureComponent {
        AddressIsNull = "address_is_null",
        /// A set that has `Address` also has `AddressIsNull`.
        Address = "address",
        ReadProvenance = "read_provenance",
        /// A set that has `Provenance` also has `ReadProvenance`.
        Provenance = "provenance",
    }
}

impl ModRef {
    /// The access that allows both.
    pub fn or(self, other: Self) -> Self {
        Self::ALL[self as usize | other as usize]
    }

    pub fn may_write(self) -> bool {
        matches!(self, Self::Write | Self::ReadWrite)
    }
}

impl MemoryEffects {
    /// The same access to every kind of memory.
    pub fn uniform(access: ModRef) -> Self {
        Self([access; _])
    }

    pub fn with(mut self, kind: MemoryKind, access: ModRef) -> Self {
        self.0[kind as usize] = access;
        self
    }

    pub fn on(self, kind: MemoryKind) -> ModRef {
        self.0[kind as usize]
    }

    pub fn may_write(self) -> bool {
        self.0.iter().any(|access| access.may_write())
    }
}

impl fmt::Display for MemoryEffects {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let default = self.on(MemoryKind::Other);
        let is_written = default != ModRef::None || *self == Self::uniform(default);
        let exceptions = MemoryKind::ALL.iter().filter(|&&kind| self.on(kind) != default);
        let exceptions = exceptions.map(|&kind| format!("{kind}: {}", self.on(kind)));
        is_written.then(|| default.to_string()).into_iter().chain(exceptions).format(", ").fmt(f)
    }
}

impl fmt::Display for Captures {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let list = |components: EnumSet<CaptureComponent>| {
            if components.is_empty() { "none".into() } else { components.iter().join(", ") }
        };
        f.write_str(&list(self.otherwise))?;
        if self.through_result != self.otherwise {
            write!(f, ", ret: {}", list(self.through_result))?;
        }
        Ok(())
    }
}
