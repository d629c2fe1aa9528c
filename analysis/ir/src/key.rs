//! Names as numbers.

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

/// The namespaces of a module, each with the token that names a member of it.
const TOKENS: [(SyntaxKind, Namespace); 7] = [
    (SyntaxKind::Global, Namespace::Global),
    (SyntaxKind::MetadataId, Namespace::Metadata),
    (SyntaxKind::MetadataName, Namespace::Metadata),
    (SyntaxKind::Local, Namespace::Type),
    (SyntaxKind::GroupId, Namespace::AttributeGroup),
    (SyntaxKind::ComdatName, Namespace::Comdat),
    (SyntaxKind::SummaryId, Namespace::Summary),
];

impl Namespace {
    /// The namespace of a name token at the top level, where `%name` is a type.
    pub fn of_token(kind: SyntaxKind) -> Option<Self> {
        TOKENS.iter().find(|(token, _)| *token == kind).map(|&(_, namespace)| namespace)
    }

    /// The namespace of a name at the top level, by its first character.
    pub fn of_sigil(sigil: char) -> Option<Self> {
        TOKENS.iter().map(|&(_, namespace)| namespace).find(|it| it.sigil() == sigil)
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
pub struct Key(u64);

/// A name where it is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reference {
    pub key: Key,
    pub range: TextRange,
}

const NUMBERED: u64 = 1 << 60;
const NAMESPACE_SHIFT: u32 = 61;

impl Key {
    /// The key of a name token, which has its sigil or its colon.
    pub fn of_token(namespace: Namespace, token: &str) -> Self {
        match literal::name(token) {
            Spelling::Number(number) => Self::numbered(namespace, number),
            Spelling::Text(name) => Self::named(namespace, &name),
        }
    }

    /// The key of a name without sigil, quotes or escapes.
    pub fn named(namespace: Namespace, name: &[u8]) -> Self {
        Self((namespace as u64) << NAMESPACE_SHIFT | (xxh3_64(name) % NUMBERED))
    }

    pub fn numbered(namespace: Namespace, number: u64) -> Self {
        Self((namespace as u64) << NAMESPACE_SHIFT | NUMBERED | (number % NUMBERED))
    }

    /// The key of `@""`, and of an old global with no name. LLVM gives each the next number.
    pub fn unnamed_global() -> Self {
        Self::named(Namespace::Global, b"")
    }

    pub fn number(self) -> Option<u64> {
        (self.0 & NUMBERED != 0).then_some(self.0 % NUMBERED)
    }

    pub fn namespace(self) -> Namespace {
        use Namespace::*;
        [Local, Global, Type, Comdat, AttributeGroup, Metadata, Summary]
            [(self.0 >> NAMESPACE_SHIFT) as usize]
    }
}
