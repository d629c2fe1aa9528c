//! Types, with aliases resolved and every pointer opaque.

use std::fmt;
use std::sync::Arc;

use itertools::Itertools;
use syntax::literal;

use crate::{FloatKind, Key};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    /// A type that is broken or undefined, wholly or in part. Nothing is reported about it.
    Unknown,
    Void,
    Label,
    Metadata,
    Token,
    Amx,
    Integer(u32),
    /// Raw memory of this many bits.
    Byte(u32),
    Float(FloatKind),
    /// A pointer into this address space.
    Pointer(u32),
    Vector(Arc<Sequence>),
    Array(Arc<Sequence>),
    Struct(Arc<Fields>),
    /// A named struct. [`StructBodies::fields`] gives its body.
    Named(Arc<NamedStruct>),
    Function(Arc<Signature>),
    Target(Arc<TargetType>),
}

/// `target("name", TYPE…, INTEGER…)`
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct TargetType {
    pub name: Box<[u8]>,
    pub types: Vec<Type>,
    pub integers: Vec<u32>,
}

/// The shape of an array or a vector.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Sequence {
    pub count: u64,
    pub is_scalable: bool,
    pub element: Type,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Fields {
    pub is_packed: bool,
    pub types: Vec<Type>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct NamedStruct {
    pub key: Key,
    /// The name as LLVM prints it, with its `%`.
    pub name: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Signature {
    pub result: Type,
    pub parameters: Vec<Type>,
    pub is_variadic: bool,
}

/// Knows the bodies of a module's named structs.
pub trait StructBodies {
    /// The body of a literal or named struct, unless it is opaque.
    fn fields<'a>(&'a self, ty: &'a Type) -> Option<&'a Fields>;
}

impl Type {
    pub const BOOLEAN: Self = Self::Integer(1);

    pub fn is_known(&self) -> bool {
        !matches!(self, Self::Unknown)
    }

    /// Whether both types are known, and are not the same.
    pub fn conflicts_with(&self, other: &Self) -> bool {
        self != other && self.is_known() && other.is_known()
    }

    /// A vector's element, or else the type itself.
    pub fn scalar(&self) -> &Self {
        self.vector().map_or(self, |vector| &vector.element)
    }

    pub fn vector(&self) -> Option<&Sequence> {
        match self {
            Self::Vector(vector) => Some(vector),
            _ => None,
        }
    }

    /// A vector's count, and whether it scales.
    pub fn lanes(&self) -> Option<(u64, bool)> {
        self.vector().map(|vector| (vector.count, vector.is_scalable))
    }

    /// `element`, in as many lanes as this type has.
    pub fn with_scalar(&self, element: Self) -> Self {
        match self {
            _ if !self.is_known() || !element.is_known() => Self::Unknown,
            Self::Vector(vector) => Self::Vector(Arc::new(Sequence { element, ..**vector })),
            _ => element,
        }
    }

    pub fn is_integer(&self) -> bool {
        matches!(self, Self::Integer(_))
    }

    pub fn is_float(&self) -> bool {
        matches!(self, Self::Float(_))
    }

    pub fn is_pointer(&self) -> bool {
        matches!(self, Self::Pointer(_))
    }

    pub fn is_aggregate(&self) -> bool {
        matches!(self, Self::Array(_) | Self::Struct(_) | Self::Named(_))
    }

    /// The width of an integer, a float, or a vector of them at `vscale` 1.
    pub fn bits(&self) -> Option<u64> {
        match self {
            Self::Integer(bits) | Self::Byte(bits) => Some((*bits).into()),
            Self::Float(kind) => Some(kind.bits().into()),
            Self::Vector(vector) => vector.count.checked_mul(vector.element.bits()?),
            _ => None,
        }
    }

    /// The types written directly inside this one.
    pub fn parts(&self) -> impl Iterator<Item = &Self> {
        let (first, rest): (Option<&Self>, &[Self]) = match self {
            Self::Vector(sequence) | Self::Array(sequence) => (Some(&sequence.element), &[]),
            Self::Struct(fields) => (None, &fields.types),
            Self::Function(signature) => (Some(&signature.result), &signature.parameters),
            Self::Target(target) => (None, &target.types),
            _ => (None, &[]),
        };
        first.into_iter().chain(rest)
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unknown => f.write_str("?"),
            Self::Void => f.write_str("void"),
            Self::Label => f.write_str("label"),
            Self::Metadata => f.write_str("metadata"),
            Self::Token => f.write_str("token"),
            Self::Amx => f.write_str("x86_amx"),
            Self::Integer(bits) => write!(f, "i{bits}"),
            Self::Byte(bits) => write!(f, "b{bits}"),
            Self::Float(kind) => f.write_str(kind.name()),
            Self::Pointer(0) => f.write_str("ptr"),
            Self::Pointer(space) => write!(f, "ptr addrspace({space})"),
            Self::Vector(vector) => write!(f, "<{vector}>"),
            Self::Array(array) => write!(f, "[{array}]"),
            Self::Struct(fields) => fields.fmt(f),
            Self::Named(named) => f.write_str(&named.name),
            Self::Function(signature) => signature.fmt(f),
            Self::Target(target) => target.fmt(f),
        }
    }
}

impl fmt::Display for TargetType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "target(\"{}\"", literal::escape(&self.name))?;
        self.types.iter().try_for_each(|ty| write!(f, ", {ty}"))?;
        self.integers.iter().try_for_each(|integer| write!(f, ", {integer}"))?;
        f.write_str(")")
    }
}

impl fmt::Display for Sequence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let scale = if self.is_scalable { "vscale x " } else { "" };
        write!(f, "{scale}{} x {}", self.count, self.element)
    }
}

impl fmt::Display for Fields {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (open, close) = if self.is_packed { ("<{", "}>") } else { ("{", "}") };
        let space = if self.types.is_empty() { "" } else { " " };
        write!(f, "{open}{space}{}{space}{close}", self.types.iter().format(", "))
    }
}

impl fmt::Display for Signature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parameters = self.parameters.iter().map(|parameter| parameter as &dyn fmt::Display);
        let rest = self.is_variadic.then_some(&"..." as &dyn fmt::Display);
        write!(f, "{} ({})", self.result, parameters.chain(rest).format(", "))
    }
}
