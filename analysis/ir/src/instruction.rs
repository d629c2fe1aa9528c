//! Instructions and constant expressions.

use std::ops::{Deref, Range};

use enumset::EnumSet;
use syntax::TextRange;
use thin_vec::ThinVec;

use crate::keywords::keywords;
use crate::{
    Atomic, Attachment, AttachmentKind, BlockId, Call, Family, Flag, FloatPredicate,
    IntegerPredicate, Opcode, Operand, Type, ValueId,
};

// These make up most of a document's memory, so their rare parts are boxed.
const _: () = assert!(size_of::<Operand>() <= 56);
const _: () = assert!(size_of::<Operation>() <= 104);
const _: () = assert!(size_of::<Instruction>() <= 144);
const _: () = assert!(size_of::<Attachment>() <= 32);
const _: () = assert!(size_of::<crate::Attribute>() <= 40);

#[derive(Clone, Debug)]
pub struct Instruction {
    pub operation: Operation,
    /// The range from the result's name to the last attachment.
    pub range: TextRange,
    pub block: BlockId,
    pub result: Option<ValueId>,
    pub attachments: Box<[Attachment]>,
    /// The instruction has a syntax error, so any of its operands may be absent.
    pub is_broken: bool,
}

/// What an instruction and a constant expression have in common.
#[derive(Clone, Debug)]
pub struct Operation {
    pub opcode: Opcode,
    pub opcode_range: TextRange,
    pub flags: Flags,
    /// The type of the result.
    pub ty: Type,
    /// The type that belongs to no operand: what is loaded, allocated, indexed, cast to or returned.
    pub written: Option<WrittenType>,
    /// The operands in the order of the text, labels included. A call's callee comes first, then
    /// its arguments, then those of its bundles. A `phi` alternates values and blocks.
    pub operands: Box<[Operand]>,
    /// The alignment that is written. Without one, LLVM takes it from the data layout.
    pub alignment: Option<u64>,
    pub detail: Detail,
}

#[derive(Clone, Debug)]
pub struct WrittenType {
    pub ty: Type,
    pub range: TextRange,
}

/// What only some opcodes have.
#[derive(Clone, Debug)]
pub enum Detail {
    None,
    IntegerPredicate(IntegerPredicate),
    FloatPredicate(FloatPredicate),
    Atomic(Box<Atomic>),
    /// The indices of an `extractvalue` or an `insertvalue`.
    Indices(ThinVec<(u64, TextRange)>),
    Call(Box<Call>),
    /// The offsets from the result of a constant `getelementptr` that may be accessed through it.
    InRange(Box<Range<i128>>),
    /// The kind of each operand of a `landingpad`.
    Clauses(ThinVec<Clause>),
    /// The labels of a `catchswitch` are its handlers and then, unless it unwinds to the caller,
    /// the block that it unwinds to.
    CatchSwitch {
        unwinds_to_caller: bool,
    },
}

keywords! {
    /// The kind of a `landingpad`'s clause.
    pub enum Clause {
        Catch = "catch",
        Filter = "filter",
    }
}

/// The flags that are written. None is added for what another implies, as `fast` implies `nnan`
/// and `inbounds` implies `nusw`.
pub type Flags = EnumSet<Flag>;

impl Instruction {
    pub fn attachment(&self, kind: AttachmentKind) -> Option<&Attachment> {
        self.attachments.iter().find(|attachment| attachment.is(kind))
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

    pub fn atomic(&self) -> Option<&Atomic> {
        match &self.detail {
            Detail::Atomic(atomic) => Some(atomic),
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

    /// Whether the operation does nothing but give its result. No call is taken for pure.
    pub fn is_pure(&self) -> bool {
        use Opcode::*;
        let has = |flag| self.flags.contains(flag);
        match self.opcode {
            Load => !has(Flag::Volatile) && !has(Flag::Atomic),
            Alloca => !has(Flag::InAlloca),
            GetElementPtr | ICmp | FCmp | Phi | Select | Freeze | FNeg => true,
            BitExtract | BitInsert => true,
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
