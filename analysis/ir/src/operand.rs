//! Operands and constants.

use syntax::TextRange;

use crate::{BlockId, FloatKind, Key, Operation, Type, ValueId};

#[derive(Clone, Debug)]
pub struct Operand {
    /// As written, or as its place implies.
    pub ty: Type,
    pub type_range: Option<TextRange>,
    /// Of the value alone.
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
    /// As written, before it is cut to the type's width.
    Integer(i128),
    /// A literal of more than 128 bits.
    HugeInteger,
    Boolean(bool),
    /// Decimal, or a `double` in hexadecimal.
    Float(f64),
    /// `0xH…`, `0xK…` and the like, which spell this type's bits.
    FloatBits(FloatKind),
    Null,
    None,
    Undef,
    Poison,
    Zero,
    /// `c"…"`
    Bytes(Box<[u8]>),
    Aggregate(Shape, Box<[Operand]>),
    Expression(Box<Operation>),
    BlockAddress,
    /// `no_cfi`, `dso_local_equivalent` or `ptrauth`.
    WrappedPointer(Box<[Operand]>),
    InlineAsm,
    /// With the values that it wraps.
    Metadata(Box<[Operand]>),
    /// A syntax error took its place.
    Missing,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Array,
    Vector,
    Struct,
    PackedStruct,
    Splat,
}

impl Operand {
    /// From the type, if it is written, to the end of the value.
    pub fn full_range(&self) -> TextRange {
        self.type_range.map_or(self.range, |ty| ty.cover(self.range))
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
            Term::Integer(integer) => *integer,
            Term::Boolean(boolean) => i128::from(*boolean),
            Term::Zero => 0,
            Term::Aggregate(Shape::Vector | Shape::Splat, lanes) => {
                let first = lanes.first()?.integer();
                return first.filter(|_| lanes[1..].iter().all(|lane| lane.integer() == first));
            }
            _ => return None,
        };
        let spare = i128::BITS.saturating_sub(bits);
        Some(written << spare >> spare)
    }

    /// The operands directly inside a constant or metadata.
    pub fn parts(&self) -> &[Operand] {
        match &self.term {
            Term::Aggregate(_, parts) | Term::WrappedPointer(parts) | Term::Metadata(parts) => {
                parts
            }
            Term::Expression(operation) => &operation.operands,
            _ => &[],
        }
    }

    /// Visits it, and then all that it holds.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Operand)) {
        visit(self);
        self.parts().iter().for_each(|part| part.walk(visit));
    }
}
