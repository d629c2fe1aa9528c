//! What the lowered IR does not model.

use std::fmt;

/// Why an item's lowered form says less than its text. An analysis that must be exact gives up on
/// such an item.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Unsupported {
    SyntaxError,
    /// Syntax that LLVM 22 no longer reads.
    OldSyntax,
    /// A type that is undefined, too large to expand, or in an address space of an unknown name.
    UnknownType,
    /// A name or a string with bytes that are not UTF-8, where text is expected.
    Encoding,
    /// A number that is too long.
    Literal,
    AttributeArgument,
    CallingConvention,
    CodeModel,
    /// A debug-info node written as an argument of a call that is not itself debug info.
    DebugInfoArgument,
    UseListOrder,
    /// An entry of a ThinLTO summary.
    Summary,
}

impl fmt::Display for Unsupported {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::SyntaxError => "a syntax error",
            Self::OldSyntax => "syntax of an earlier release",
            Self::UnknownType => "an unknown type",
            Self::Encoding => "bytes that are not UTF-8",
            Self::Literal => "a number that is too long",
            Self::AttributeArgument => "an unknown argument of an attribute",
            Self::CallingConvention => "an unknown calling convention",
            Self::CodeModel => "an unknown code model",
            Self::DebugInfoArgument => "debug info as an argument",
            Self::UseListOrder => "a use-list order",
            Self::Summary => "a summary entry",
        })
    }
}
