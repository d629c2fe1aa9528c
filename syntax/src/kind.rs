//! The kinds of tokens and nodes.

macro_rules! kinds {
    ($($(#[$comment:meta])* $kind:ident)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[repr(u16)]
        pub enum SyntaxKind { $($(#[$comment])* $kind,)* }

        impl SyntaxKind {
            pub(crate) const ALL: &[Self] = &[$(Self::$kind,)*];
        }
    };
}

kinds! {
    Whitespace
    Comment
    /// A byte-order mark, a space that is not ASCII, or a terminal's colour code. LLVM rejects them.
    OddSpace

    Equals Comma Colon Star Pipe Bang Ellipsis
    LeftParen RightParen LeftBracket RightBracket LeftBrace RightBrace LeftAngle RightAngle
    /// `%x`, `%"x"` or `%0`
    Local
    /// `@x`, `@"x"` or `@0`
    Global
    /// `$x`
    ComdatName
    /// `#0`
    GroupId
    /// `^0`
    SummaryId
    /// `!0`
    MetadataId
    /// `!dbg` or `!DILocation`
    MetadataName
    /// `#dbg_value`
    RecordName
    /// `entry:`, with its colon. It also names a field of a metadata node.
    Label
    Integer
    Float
    Quoted
    /// A string between curly quotes. LLVM rejects it.
    CurlyQuoted
    UnclosedQuote
    UnclosedComment
    /// A character that starts no token.
    Stray
    End

    /// A bare word. The parser gives each one that it understands one of the kinds below.
    Word
    Keyword
    Opcode
    Flag
    /// The predicate of `icmp` or `fcmp`, or the operation of `atomicrmw`.
    Predicate
    Ordering
    /// A linkage, and also visibility, preemption, storage class and `unnamed_addr`.
    Linkage
    Convention
    AttributeName
    TypeName
    /// `true`, `null`, `poison` and the like.
    ConstantName
    /// `DW_TAG_member`, or a word among an attribute's arguments.
    Enumerator

    /// The root: an entity, and whatever stray text follows it.
    Item
    /// Tokens that recovery skipped.
    Error
    /// A word that may be a later release's attribute or flag, with its arguments.
    UnknownWord
    /// The token that defines a name.
    Name

    SourceFilename TargetDefinition ModuleAsm DependentLibraries TypeDefinition ComdatDefinition
    Variable
    /// An alias or an ifunc.
    Alias
    Function AttributeGroup MetadataDefinition NamedMetadata SummaryEntry UseListOrder

    ParameterList Parameter Body Block Instruction DebugRecord
    /// One `[value, label]` of a `phi`.
    Incoming
    /// One `value, label` of a `switch`.
    Case
    ArgumentList
    Bundle
    Alignment AddressSpace SyncScope CallingConvention ThreadLocal Comdat InRange
    /// A keyword with a string or a constant: `section "x"`, `personality ptr @f`.
    Property
    Attribute
    Attachment

    PrimitiveType PointerType TypedPointerType ArrayType VectorType StructType NamedType
    FunctionType TargetType

    /// A value, after its type and attributes where the grammar has them.
    Operand
    LocalReference GlobalReference Literal StringConstant ArrayConstant VectorConstant
    StructConstant SplatConstant ConstantExpression BlockAddress
    /// `dso_local_equivalent`, `no_cfi` or `ptrauth`.
    WrappedPointer
    InlineAsm

    MetadataReference MetadataString MetadataTuple
    /// `!DILocation(…)` and its kin.
    SpecializedNode
    /// `line: 3`, in a specialized node or a summary.
    Field
    SummaryList
}

impl SyntaxKind {
    pub fn is_trivia(self) -> bool {
        self <= Self::OddSpace
    }

    pub fn is_token(self) -> bool {
        self < Self::Item
    }

    pub fn is_word(self) -> bool {
        (Self::Word..=Self::Enumerator).contains(&self)
    }

    pub fn is_entity(self) -> bool {
        (Self::SourceFilename..=Self::UseListOrder).contains(&self)
    }

    pub fn is_type(self) -> bool {
        (Self::PrimitiveType..=Self::TargetType).contains(&self)
    }

    /// Whether this is the kind of a value's node. Metadata counts as a value.
    pub fn is_value(self) -> bool {
        (Self::LocalReference..=Self::SpecializedNode).contains(&self)
    }

    /// The text of a punctuation token.
    pub fn symbol(self) -> Option<&'static str> {
        const SYMBOLS: [&str; 15] =
            ["=", ",", ":", "*", "|", "!", "...", "(", ")", "[", "]", "{", "}", "<", ">"];
        SYMBOLS.get((self as usize).checked_sub(Self::Equals as usize)?).copied()
    }
}
