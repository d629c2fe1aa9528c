//! What an item defines.

use std::sync::Arc;

use enumset::EnumSet;
use syntax::TextRange;
use thin_vec::ThinVec;

use crate::keywords::keywords;
use crate::{
    Attribute, Body, CallingConvention, CodeModel, ComdatKind, Key, Operand, SanitizerFlag,
    Signature, Symbol, Type,
};

#[derive(Debug)]
pub enum Entity {
    Function(Box<Function>),
    Variable(Box<Variable>),
    /// An alias or an ifunc.
    Alias(Box<Alias>),
    /// A named type. The module's [`crate::lower::Environment`] has what it stands for.
    Type,
    Comdat(ComdatKind),
    AttributeGroup(ThinVec<Attribute>),
    /// A numbered node, with the values that it wraps. For its fields, parse the item again.
    Metadata(ThinVec<Operand>),
    NamedMetadata,
    /// `target triple`. The module's [`crate::lower::Environment`] has the one that holds.
    Triple,
    /// `target datalayout`. The module's [`crate::lower::Environment`] has the one that holds.
    DataLayout,
    SourceFilename(ThinVec<u8>),
    /// One line of the module's assembly.
    ModuleAsm(ThinVec<u8>),
    Summary,
    /// A use-list order, comments alone, or text that could not be read.
    Other,
}

/// The ways in which an item depends on others without a plain reference to their names.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct HiddenUses {
    /// The item has a `blockaddress` or a summary entry, which deleting code can break.
    pub refers_to_blocks: bool,
    /// The item has a use-list order, which counts the uses of a value.
    pub orders_uses: bool,
    /// The item has assembly, which may name any global.
    pub has_assembly: bool,
    /// The globals that its strings may name, as `"probe-stack"="probe"` does.
    pub globals: Box<[Key]>,
}

#[derive(Debug)]
pub struct Function {
    pub symbol: Symbol,
    /// The range from `define` or `declare` to the last token before the body.
    pub header_range: TextRange,
    /// The header has a syntax error, so the signature means nothing.
    pub is_broken: bool,
    pub signature: Arc<Signature>,
    pub result_range: Option<TextRange>,
    pub convention: CallingConvention,
    pub parameters: Box<[Parameter]>,
    pub result_attributes: Box<[Attribute]>,
    /// The function's own attributes, among them its `align`.
    pub attributes: Box<[Attribute]>,
    /// The name of the garbage collector's strategy.
    pub gc: Option<Box<[u8]>>,
    pub constants: Box<[(FunctionConstant, Operand)]>,
    pub body: Option<Body>,
}

keywords! {
    /// The role of a constant in a function's header. LLVM reads them only in this order.
    pub enum FunctionConstant {
        Prefix = "prefix",
        Prologue = "prologue",
        Personality = "personality",
    }
}

#[derive(Debug)]
pub struct Parameter {
    pub range: TextRange,
    pub attributes: Box<[Attribute]>,
}

#[derive(Debug)]
pub struct Variable {
    pub symbol: Symbol,
    pub is_constant: bool,
    pub is_externally_initialized: bool,
    /// The type of what the variable holds.
    pub ty: Type,
    pub initializer: Option<Operand>,
    pub alignment: Option<u64>,
    pub code_model: Option<CodeModel>,
    pub sanitizer_flags: EnumSet<SanitizerFlag>,
    pub attributes: Box<[Attribute]>,
}

#[derive(Debug)]
pub struct Alias {
    pub symbol: Symbol,
    /// The target is a resolver, which gives the address when the program is loaded.
    pub is_ifunc: bool,
    /// The type of what the alias points to.
    pub ty: Type,
    pub target: Option<Operand>,
}

impl Entity {
    pub fn symbol(&self) -> Option<&Symbol> {
        match self {
            Self::Function(function) => Some(&function.symbol),
            Self::Variable(variable) => Some(&variable.symbol),
            Self::Alias(alias) => Some(&alias.symbol),
            _ => None,
        }
    }

    /// Visits every operand, nested ones too.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Operand)) {
        let operands = match self {
            Self::Function(function) => {
                function.body.iter().for_each(|body| body.walk(visit));
                return function.constants.iter().for_each(|(_, constant)| constant.walk(visit));
            }
            Self::Variable(variable) => variable.initializer.as_slice(),
            Self::Alias(alias) => alias.target.as_slice(),
            Self::Metadata(operands) => operands,
            _ => &[],
        };
        operands.iter().for_each(|operand| operand.walk(visit));
    }
}
