//! What calls have besides their operands.

use std::ops::Range;
use std::sync::Arc;

use enumset::EnumSet;
use syntax::TextRange;

use crate::keywords::keywords;
use crate::{Attribute, CallingConvention, Signature};

/// The details of a `call`, an `invoke` or a `callbr`.
#[derive(Clone, Debug)]
pub struct Call {
    /// The signature that is written, or else one made from the result's and the arguments' types.
    pub signature: Arc<Signature>,
    pub has_written_signature: bool,
    /// The arguments end in `...`, so a `musttail` call hands on the caller's variadic ones.
    pub forwards_variadic_arguments: bool,
    pub convention: CallingConvention,
    pub result_attributes: Box<[Attribute]>,
    pub attributes: Box<[Attribute]>,
    pub arguments: Box<[CallArgument]>,
    /// The range of the argument list, with its parentheses.
    pub arguments_range: TextRange,
    pub bundles: Box<[Bundle]>,
}

#[derive(Clone, Debug)]
pub struct CallArgument {
    pub attributes: Box<[Attribute]>,
}

/// An operand bundle, such as `"deopt"(i32 1)`.
#[derive(Clone, Debug)]
pub struct Bundle {
    pub tag: Box<[u8]>,
    /// The positions of the bundle's operands among those of the call.
    pub operands: Range<usize>,
}

#[derive(Clone, Debug)]
pub struct InlineAsm {
    pub flags: EnumSet<AsmFlag>,
    pub template: Box<[u8]>,
    pub constraints: Box<[u8]>,
}

keywords! {
    /// A flag of inline assembly. LLVM reads the flags only in this order.
    pub enum AsmFlag {
        SideEffect = "sideeffect",
        AlignStack = "alignstack",
        IntelDialect = "inteldialect",
        Unwind = "unwind",
    }
}
