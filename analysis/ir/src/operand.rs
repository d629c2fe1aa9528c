//! Operands and constants.

use num_bigint::BigInt;
use syntax::TextRange;

use crate::keywords::keywords;
use crate::{BlockId, FloatKind, InlineAsm, Key, Metadata, Operation, Reference, Type, ValueId};

#[derive(Clone, Debug)]
pub struct Operand {
    /// The type that is written, or else the one that the operand's position implies.
    pub ty: Type,
    /// Empty if no type is written.
    pub(crate) type_range: TextRange,
    /// The range of the value, without its type.
    pub range: TextRange,
    pub term: Term,
}

#[derive(Clone, Debug)]
pub enum Term {
    Value(ValueId),
    Block(BlockId),
    Global(Key),
    /// A `%name` that nothing in the function defines.
    Undefined,
    /// An integer as written, before it is cut to the type's width.
    Integer(i64),
    /// An integer as written, which does not fit an `i64`.
    WideInteger(Box<BigInt>),
    /// An integer with so many digits that it is not read. Its item is [`crate::Unsupported`].
    UnsupportedInteger,
    Boolean(bool),
    /// A float of any type that is written as a `double`, in decimal or in hexadecimal.
    Float(f64),
    /// `0xH…`, `0xK…` and the like, which spell this type's bits.
    FloatBits(FloatKind, Box<u128>),
    /// A float in a spelling of LLVM 23, whose value depends on its type: see [`FloatKind::parse`].
    FloatText(Box<str>),
    Null,
    None,
    Undef,
    Poison,
    Zero,
    /// `c"…"`
    Bytes(Box<[u8]>),
    Aggregate(AggregateKind, Box<[Operand]>),
    Expression(Box<Operation>),
    BlockAddress(Box<BlockAddress>),
    WrappedPointer(PointerWrapper, Box<[Operand]>),
    InlineAsm(Box<InlineAsm>),
    Metadata(Metadata),
    /// An operand that a syntax error has hidden.
    Missing,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AggregateKind {
    Array,
    Vector,
    Struct,
    PackedStruct,
    Splat,
}

/// `blockaddress(@function, %block)`
#[derive(Clone, Debug)]
pub struct BlockAddress {
    pub function: Key,
    /// The block's name, for [`crate::Body::find`] in that function's body.
    pub block: Reference,
}

keywords! {
    /// A constant that stands for a pointer, which is its first operand.
    pub enum PointerWrapper {
        NoCfi = "no_cfi",
        DsoLocalEquivalent = "dso_local_equivalent",
        /// A signed pointer. The key and the discriminators are the other operands.
        PtrAuth = "ptrauth",
    }
}

impl Operand {
    /// The range of the type, if it is written.
    pub fn type_range(&self) -> Option<TextRange> {
        Some(self.type_range).filter(|range| !range.is_empty())
    }

    /// The range from the type, if it is written, to the end of the value.
    pub fn full_range(&self) -> TextRange {
        self.type_range().map_or(self.range, |ty| ty.cover(self.range))
    }

    pub fn value(&self) -> Option<ValueId> {
        match self.term {
            Term::Value(value) => Some(value),
            _ => None,
        }
    }

    pub fn block(&self) -> Option<BlockId> {
        match self.term {
            Term::Block(block) => Some(block),
            _ => None,
        }
    }

    pub fn global(&self) -> Option<Key> {
        match self.term {
            Term::Global(key) => Some(key),
            _ => None,
        }
    }

    /// An integer constant, or one in every lane: cut to the type's width and read as signed.
    pub fn integer(&self) -> Option<i128> {
        let Type::Integer(bits @ 1..) = *self.ty.scalar() else { return None };
        let written = match &self.term {
            Term::Integer(integer) => i128::from(*integer),
            Term::WideInteger(integer) => i128::try_from(&**integer).ok()?,
            Term::Boolean(boolean) => i128::from(*boolean),
            Term::Zero => 0,
            Term::Aggregate(AggregateKind::Vector | AggregateKind::Splat, lanes) => {
                let first = lanes.first()?.integer();
                return first.filter(|_| lanes[1..].iter().all(|lane| lane.integer() == first));
            }
            _ => return None,
        };
        let spare = i128::BITS.saturating_sub(bits);
        Some(written << spare >> spare)
    }

    /// A scalar integer constant of any width: cut to the type's width and read as signed.
    pub fn wide_integer(&self) -> Option<BigInt> {
        let Type::Integer(bits @ 1..) = self.ty else { return None };
        let Term::WideInteger(written) = &self.term else { return self.integer().map(Into::into) };
        if written.bits() < bits.into() {
            return Some(BigInt::clone(written));
        }
        let modulus = BigInt::from(1) << bits;
        let low: BigInt = &**written & (&modulus - 1);
        Some(if low.bit(u64::from(bits) - 1) { low - modulus } else { low })
    }

    /// The bits of a scalar float constant, as `bitcast` to an integer gives them.
    pub fn float_bits(&self) -> Option<u128> {
        let Type::Float(kind) = self.ty else { return None };
        match self.term {
            Term::Float(value) => kind.encode(value),
            Term::FloatBits(written, ref bits) if written == kind => Some(**bits),
            Term::FloatText(ref text) => kind.parse(text).ok(),
            Term::Zero => Some(0),
            _ => None,
        }
    }

    /// Whether the operand is written as a `double`, and its type cannot hold that exactly.
    pub fn needs_rounding(&self) -> bool {
        matches!(self.term, Term::Float(_)) && self.ty.is_float() && self.float_bits().is_none()
    }

    /// The operands directly inside a constant or metadata.
    pub fn parts(&self) -> &[Operand] {
        match &self.term {
            Term::Aggregate(_, parts) | Term::WrappedPointer(_, parts) => parts,
            Term::Metadata(metadata) => metadata.operands(),
            Term::Expression(operation) => &operation.operands,
            _ => &[],
        }
    }

    /// Visits the operand, and then all that it holds.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Operand)) {
        visit(self);
        self.parts().iter().for_each(|part| part.walk(visit));
    }
}
