//! What the parser has to say about a text. Others put it in words.

use crate::{SyntaxKind, TextRange, Token};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Problem {
    Unexpected {
        expected: Expected,
        found: Token,
        /// The token before, or an empty range at the start of the text.
        after: TextRange,
    },
    /// A [`SyntaxKind::UnknownWord`], past which the parser read on.
    UnknownWord { expected: Expected, found: Token },
    /// An [`SyntaxKind::OddSpace`] or [`SyntaxKind::CurlyQuoted`], read as what it looks like.
    Lookalike(Token),
    /// Nesting passed [`crate::NESTING_LIMIT`] here.
    TooDeep(TextRange),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Expected {
    Token(SyntaxKind),
    /// A comma, or this token to end a list.
    CommaOr(SyntaxKind),
    OneOf(&'static [&'static str]),
    Item,
    Instruction,
    EndOfInstruction,
    Type,
    Value,
    Metadata,
    Attribute,
}

/// A form that an earlier release of LLVM read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum OldForm {
    /// `load i32* %p`
    LoadWithoutType,
    /// `getelementptr i32* %p, …`
    AddressWithoutType,
    /// `alias i32* @x`
    AliasWithoutType,
    /// `alias weak …`
    LinkageAfterAlias,
    /// `byval` with no `(TYPE)`
    AttributeWithoutType,
    /// `!0 = metadata !{metadata !1}`
    MetadataKeyword,
    /// `!MDLocation(…)`
    MetadataNodeName,
    /// `zext (i1 true to i8)`
    ConstantExpression,
    /// `inrange` before an index
    InRangeIndex,
    /// `global i32 0`
    UnnamedGlobal,
    /// A [`crate::RetiredWord`].
    Word,
    /// `@x = dllimport global i32`
    ImportAsLinkage,
    /// `metadata !{i32 %x}`
    LocalMetadata,
    /// A field that a debug-info node has lost, such as `subprograms:`.
    DebugField,
    /// `i32*`, which alone of these LLVM 22 still reads.
    TypedPointer,
    /// `cmpxchg … seq_cst`
    SingleOrdering,
    /// `landingpad … personality …`
    LandingPadPersonality,
    /// `deplibs = […]`
    DependentLibraries,
}

impl OldForm {
    /// Whether the form dates from when a call named its callee's pointer type.
    pub fn predates_explicit_types(self) -> bool {
        use OldForm::*;
        matches!(
            self,
            LoadWithoutType
                | AddressWithoutType
                | LandingPadPersonality
                | MetadataKeyword
                | LocalMetadata
                | SingleOrdering
        )
    }
}
