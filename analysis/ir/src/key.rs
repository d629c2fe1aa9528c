//! Names as numbers.

use std::num::NonZeroU64;

use syntax::literal::{self, Spelling};
use syntax::{SyntaxKind, TextRange};
use xxhash_rust::xxh3::xxh3_64;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Namespace {
    /// The values and blocks of one function.
    Local,
    Global,
    Type,
    Comdat,
    AttributeGroup,
    /// Numbered and named nodes.
    Metadata,
    Summary,
}

impl Namespace {
    const ALL: [Self; 7] = {
        use Namespace::*;
        [Local, Global, Type, Comdat, AttributeGroup, Metadata, Summary]
    };

    /// The namespace of a name token at the top level, where `%name` is a type.
    pub fn of_token(kind: SyntaxKind) -> Option<Self> {
        Some(match kind {
            SyntaxKind::Global => Self::Global,
            SyntaxKind::Local => Self::Type,
            SyntaxKind::ComdatName => Self::Comdat,
            SyntaxKind::GroupId => Self::AttributeGroup,
            SyntaxKind::MetadataId | SyntaxKind::MetadataName => Self::Metadata,
            SyntaxKind::SummaryId => Self::Summary,
            _ => return None,
        })
    }

    /// The namespace of a name at the top level, by its first character.
    pub fn of_sigil(sigil: char) -> Option<Self> {
        Self::ALL.into_iter().find(|&it| it != Self::Local && it.sigil() == sigil)
    }

    pub fn sigil(self) -> char {
        match self {
            Self::Local | Self::Type => '%',
            Self::Global => '@',
            Self::Comdat => '$',
            Self::AttributeGroup => '#',
            Self::Metadata => '!',
            Self::Summary => '^',
        }
    }
}

/// A name within its namespace, however it is spelt: `@a`, `@"a"` and `@"\61"` have one key.
///
/// A key holds a number, or 60 bits of a hash, so that threads need no shared table to make one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Key(NonZeroU64);

/// A name where it is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reference {
    pub key: Key,
    pub range: TextRange,
}

const NUMBERED: u64 = 1 << 60;
const NAMESPACE_SHIFT: u32 = 61;

impl Key {
    /// Namespaces count from 1, so that an `Option<Key>` takes no more room.
    fn new(namespace: Namespace, bits: u64) -> Self {
        let key = NonZeroU64::new((namespace as u64 + 1) << NAMESPACE_SHIFT | bits);
        Self(key.expect("the namespace is not 0"))
    }

    /// The key of a name token, which has its sigil or its colon.
    pub fn of_token(namespace: Namespace, token: &str) -> Self {
        match literal::name(token) {
            Spelling::Number(number) => Self::numbered(namespace, number),
            Spelling::Text(name) => Self::named(namespace, &name),
        }
    }

    /// The key of a name without sigil, quotes or escapes.
    pub fn named(namespace: Namespace, name: &[u8]) -> Self {
        Self::new(namespace, xxh3_64(name) % NUMBERED)
    }

    pub fn numbered(namespace: Namespace, number: u64) -> Self {
        Self::new(namespace, NUMBERED | (number % NUMBERED))
    }

    /// The key of `@""`, and of an old global with no name. LLVM gives each the next number.
    pub fn unnamed_global() -> Self {
        Self::named(Namespace::Global, b"")
    }

    pub fn number(self) -> Option<u64> {
        (self.0.get() & NUMBERED != 0).then_some(self.0.get() % NUMBERED)
    }

    pub fn namespace(self) -> Namespace {
        Namespace::ALL[(self.0.get() >> NAMESPACE_SHIFT) as usize - 1]
    }
}
