//! Types, measured under the program's data layout.

use std::fmt;
use std::ops::Deref;
use std::rc::Rc;

use ir::{FloatKind, Type};

use crate::value::Value;

/// A type with its size and the places of its parts. A clone is cheap.
#[derive(Clone, Debug)]
pub struct Shape(Rc<Measures>);

#[derive(Debug)]
pub struct Measures {
    pub ty: Type,
    pub kind: Kind,
    /// The distance between two elements of an array, in bytes.
    pub size: u64,
    /// The bytes that a load or a store touches.
    pub store_size: u64,
    pub alignment: u64,
    /// How many scalars a value holds.
    pub(crate) scalars: u64,
}

#[derive(Debug, PartialEq)]
pub enum Kind {
    /// `void`, and the types whose values say nothing at run time, such as `metadata`.
    Void,
    Integer(u32),
    Float(FloatKind),
    Pointer {
        bits: u32,
        index_bits: u32,
    },
    Vector(Shape, usize),
    Array(Shape, usize),
    /// The fields, each with its offset.
    Struct(Vec<(u64, Shape)>),
}

impl Shape {
    pub(crate) fn new(ty: Type, kind: Kind, [size, store_size, alignment]: [u64; 3]) -> Self {
        let scalars = match &kind {
            Kind::Vector(element, count) | Kind::Array(element, count) => {
                element.scalars.saturating_mul(*count as u64)
            }
            Kind::Struct(fields) => {
                fields.iter().fold(0u64, |sum, (_, field)| sum.saturating_add(field.scalars))
            }
            _ => 1,
        };
        Self(Rc::new(Measures { ty, kind, size, store_size, alignment, scalars: scalars.max(1) }))
    }

    /// A vector's element, or else the shape itself.
    pub fn scalar(&self) -> &Self {
        match &self.kind {
            Kind::Vector(element, _) => element,
            _ => self,
        }
    }

    pub fn lanes(&self) -> Option<usize> {
        match self.kind {
            Kind::Vector(_, count) => Some(count),
            _ => None,
        }
    }

    /// The bits of a scalar or a vector.
    pub fn width(&self) -> u32 {
        match &self.kind {
            Kind::Integer(bits) | Kind::Pointer { bits, .. } => *bits,
            Kind::Float(kind) => kind.bits(),
            Kind::Vector(element, count) => element.width().saturating_mul(*count as u32),
            Kind::Void | Kind::Array(..) | Kind::Struct(_) => 0,
        }
    }

    pub fn float(&self) -> Option<FloatKind> {
        match self.kind {
            Kind::Float(kind) => Some(kind),
            _ => None,
        }
    }

    pub fn is_pointer(&self) -> bool {
        matches!(self.kind, Kind::Pointer { .. })
    }

    /// Whether its values are [`Value::List`]s.
    pub fn is_list(&self) -> bool {
        matches!(self.kind, Kind::Vector(..) | Kind::Array(..) | Kind::Struct(_))
    }

    /// One member of a list, with its offset. Lanes that are not whole bytes have no true offset.
    pub fn member(&self, index: usize) -> Option<(u64, &Self)> {
        match &self.kind {
            Kind::Vector(element, count) if index < *count => {
                Some((index as u64 * element.store_size, element))
            }
            Kind::Array(element, count) if index < *count => {
                Some((index as u64 * element.size, element))
            }
            Kind::Struct(fields) => fields.get(index).map(|(offset, field)| (*offset, field)),
            _ => None,
        }
    }

    pub fn members(&self) -> impl Iterator<Item = (u64, &Self)> {
        (0..).map_while(|index| self.member(index))
    }

    /// The value that has `scalar` of each of its scalars.
    pub(crate) fn fill(&self, scalar: &impl Fn(&Self) -> Value) -> Value {
        match &self.kind {
            Kind::Void => Value::Void,
            Kind::Vector(element, count) | Kind::Array(element, count) => {
                Value::list(std::iter::repeat_n(element.fill(scalar), *count))
            }
            Kind::Struct(fields) => Value::list(fields.iter().map(|(_, it)| it.fill(scalar))),
            _ => scalar(self),
        }
    }

    pub fn zero(&self) -> Value {
        self.fill(&|scalar| if scalar.is_pointer() { Value::NULL } else { Value::Bits(0) })
    }

    /// `value`, with each of its scalars changed.
    pub(crate) fn map(
        &self,
        value: &Value,
        change: &mut impl FnMut(&Self, &Value) -> Value,
    ) -> Value {
        if !self.is_list() {
            return change(self, value);
        }
        let members = self.members().zip(value.members());
        Value::list(members.map(|((_, shape), member)| shape.map(member, change)))
    }
}

impl Deref for Shape {
    type Target = Measures;

    fn deref(&self) -> &Measures {
        &self.0
    }
}

/// The names of structs make no difference, since each module has its own.
impl PartialEq for Shape {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0) || self.kind == other.kind
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.ty.fmt(f)
    }
}
