//! What an item defines.

use std::sync::Arc;

use syntax::TextRange;

use crate::{Attachment, Attribute, Body, Key, Operand, Signature, Type};

#[derive(Debug)]
pub enum Entity {
    Function(Box<Function>),
    Variable(Box<Variable>),
    /// Or an ifunc.
    Alias(Box<Alias>),
    /// [`document::Context::fields`] has a struct's body.
    Type,
    Comdat,
    AttributeGroup(Box<[Attribute]>),
    /// With the values that it wraps. For its fields, parse the item again.
    Metadata(Box<[Operand]>),
    NamedMetadata,
    Triple,
    DataLayout,
    SourceFilename,
    ModuleAsm,
    Summary,
    /// A use-list order, comments alone, or text that could not be read.
    Other,
}

/// The ways in which an item depends on others without a plain reference to their names.
#[derive(Debug, Default)]
pub struct HiddenUses {
    /// It has a `blockaddress` or a summary entry, which deleting code can break.
    pub refers_to_blocks: bool,
    /// It has a use-list order, which counts the uses of a value.
    pub orders_uses: bool,
    /// It has assembly, which may name any global.
    pub has_assembly: bool,
    /// The globals that its strings may name, as `"probe-stack"="probe"` does.
    pub globals: Box<[Key]>,
}

/// What functions, variables and aliases have in common.
#[derive(Debug)]
pub struct Symbol {
    /// A pointer.
    pub ty: Type,
    /// Absent where none is written.
    pub linkage: Option<&'static str>,
    pub attachments: Box<[Attachment]>,
}

#[derive(Debug)]
pub struct Function {
    pub symbol: Symbol,
    /// From `define` or `declare` to the last token before the body.
    pub header_range: TextRange,
    /// The header has a syntax error, so the signature means nothing.
    pub is_broken: bool,
    pub signature: Arc<Signature>,
    pub result_range: Option<TextRange>,
    /// Without spaces, and `ccc` when none is written.
    pub convention: Box<str>,
    pub parameters: Box<[Parameter]>,
    pub result_attributes: Box<[Attribute]>,
    pub attributes: Box<[Attribute]>,
    /// Its personality, prefix and prologue.
    pub operands: Box<[Operand]>,
    pub body: Option<Body>,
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
    /// Of what it holds.
    pub ty: Type,
    pub initializer: Option<Operand>,
    pub alignment: Option<u64>,
}

#[derive(Debug)]
pub struct Alias {
    pub symbol: Symbol,
    /// Of what it points to.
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
                &function.operands
            }
            Self::Variable(variable) => variable.initializer.as_slice(),
            Self::Alias(alias) => alias.target.as_slice(),
            Self::Metadata(operands) => operands,
            _ => &[],
        };
        operands.iter().for_each(|operand| operand.walk(visit));
    }
}
