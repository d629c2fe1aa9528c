//! Instructions and constant expressions.

use std::ops::Deref;
use std::sync::Arc;

use syntax::TextRange;

use crate::{Attribute, BlockId, Family, Flag, Key, Opcode, Operand, Signature, Type, ValueId};

#[derive(Clone, Debug)]
pub struct Instruction {
    pub operation: Operation,
    /// From its name to its last attachment.
    pub range: TextRange,
    pub block: BlockId,
    pub result: Option<ValueId>,
    pub attachments: Box<[Attachment]>,
    /// It has a syntax error, so any of its operands may be absent.
    pub is_broken: bool,
}

/// What an instruction and a constant expression have in common.
#[derive(Clone, Debug)]
pub struct Operation {
    pub opcode: Opcode,
    pub opcode_range: TextRange,
    pub flags: Flags,
    /// Of the result.
    pub ty: Type,
    /// The type that belongs to no operand: what is loaded, allocated, indexed, cast to or returned.
    pub written: Option<Written>,
    /// In the order of the text, labels included. A call's callee comes first, then its arguments,
    /// then those of its bundles. A `phi` alternates values and blocks.
    pub operands: Box<[Operand]>,
    pub alignment: Option<u64>,
    pub detail: Detail,
}

#[derive(Clone, Debug)]
pub struct Written {
    pub ty: Type,
    pub range: TextRange,
}

#[derive(Clone, Debug)]
pub enum Detail {
    None,
    /// Of a comparison, or the operation of `atomicrmw`.
    Predicate(&'static str),
    /// Of `extractvalue` and `insertvalue`.
    Indices(Box<[(u64, TextRange)]>),
    Call(Box<Call>),
}

#[derive(Clone, Debug)]
pub struct Call {
    /// As written, or else made from the result's and the arguments' types.
    pub signature: Arc<Signature>,
    pub has_written_signature: bool,
    /// Without spaces, and `ccc` when none is written.
    pub convention: Box<str>,
    pub result_attributes: Box<[Attribute]>,
    pub attributes: Box<[Attribute]>,
    pub arguments: Box<[CallArgument]>,
    /// With its parentheses.
    pub arguments_range: TextRange,
}

#[derive(Clone, Debug)]
pub struct CallArgument {
    pub attributes: Box<[Attribute]>,
}

/// `!dbg !7`
#[derive(Clone, Debug)]
pub struct Attachment {
    /// Of `!dbg`.
    pub kind: TextRange,
    pub range: TextRange,
    /// Absent for a node written in place.
    pub node: Option<Key>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Flags(u32);

impl Flags {
    pub fn contains(self, flag: Flag) -> bool {
        self.0 & 1 << flag as u32 != 0
    }
}

impl FromIterator<Flag> for Flags {
    fn from_iter<I: IntoIterator<Item = Flag>>(flags: I) -> Self {
        Self(flags.into_iter().fold(0, |bits, flag| bits | 1 << flag as u32))
    }
}

impl Deref for Instruction {
    type Target = Operation;

    fn deref(&self) -> &Operation {
        &self.operation
    }
}

impl Operation {
    pub fn written_type(&self) -> &Type {
        self.written.as_ref().map_or(&Type::Unknown, |written| &written.ty)
    }

    pub fn call(&self) -> Option<&Call> {
        match &self.detail {
            Detail::Call(call) => Some(call),
            _ => None,
        }
    }

    pub fn callee(&self) -> Option<&Operand> {
        self.call().and(self.operands.first())
    }

    pub fn arguments(&self) -> &[Operand] {
        self.call().and_then(|call| self.operands.get(1..=call.arguments.len())).unwrap_or_default()
    }

    /// The address that a load, a store or an atomic instruction accesses.
    pub fn address(&self) -> Option<&Operand> {
        match self.opcode {
            Opcode::Load | Opcode::CmpXchg | Opcode::AtomicRmw => self.operands.first(),
            Opcode::Store => self.operands.get(1),
            _ => None,
        }
    }

    /// Whether its result is all that it does. No call is taken for pure.
    pub fn is_pure(&self) -> bool {
        use Opcode::*;
        let has = |flag| self.flags.contains(flag);
        match self.opcode {
            Load => !has(Flag::Volatile) && !has(Flag::Atomic),
            Alloca => !has(Flag::InAlloca),
            GetElementPtr | ICmp | FCmp | Phi | Select | Freeze | FNeg => true,
            ExtractValue | InsertValue | ExtractElement | InsertElement | ShuffleVector => true,
            opcode => {
                matches!(
                    opcode.family(),
                    Family::IntegerBinary | Family::FloatBinary | Family::Cast
                )
            }
        }
    }

    /// A `phi`'s values, each with its block.
    pub fn incoming(&self) -> impl Iterator<Item = (&Operand, &Operand)> + Clone {
        let operands = if self.opcode == Opcode::Phi { &*self.operands } else { &[] };
        operands.chunks_exact(2).map(|pair| (&pair[0], &pair[1]))
    }

    /// A terminator's labels.
    pub fn targets(&self) -> impl Iterator<Item = &Operand> + Clone {
        let skipped =
            if self.opcode.is_terminator() { self.arguments().len() } else { self.operands.len() };
        self.operands[skipped..].iter().filter(|operand| operand.ty == Type::Label)
    }
}
