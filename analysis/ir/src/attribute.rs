//! Attributes and their arguments.

use std::fmt;
use std::ops::Range;

use enumset::EnumSet;
use itertools::Itertools;
use num_bigint::BigInt;
use syntax::{TextRange, literal};
use thin_vec::ThinVec;

use crate::keywords::keywords;
use crate::{Captures, FloatClass, Key, MemoryEffects, Type};

#[derive(Clone, Debug, PartialEq)]
pub struct Attribute {
    pub range: TextRange,
    pub kind: AttributeKind,
}

#[derive(Clone, Debug, PartialEq)]
pub enum AttributeKind {
    /// A name from [`syntax::language::ATTRIBUTES`], as written: `nocapture` is not turned into
    /// `captures(none)`.
    Keyword(&'static str, Argument),
    /// `"key"="value"`
    Text(Box<TextAttribute>),
    /// `#0`, which stands for the members of an [`crate::Entity::AttributeGroup`].
    Group(Key),
}

#[derive(Clone, Debug, PartialEq)]
pub struct TextAttribute {
    pub key: Box<str>,
    pub value: Box<str>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Argument {
    None,
    /// The bytes of `align`, `alignstack`, `dereferenceable` and their like.
    Integer(u64),
    Type(Type),
    Range(Box<IntegerRange>),
    Memory(MemoryEffects),
    /// The classes that `nofpclass` rules out.
    FloatClasses(EnumSet<FloatClass>),
    Captures(Captures),
    Denormals(Denormals),
    /// The byte offsets of `initializes`.
    Initializes(ThinVec<Range<i64>>),
    /// The positions of the parameters that `allocsize` names.
    AllocSize {
        size: u32,
        count: Option<u32>,
    },
    AllocKind(EnumSet<AllocKind>),
    UnwindTable(UnwindTable),
    /// The bounds of `vscale_range`, both included.
    VScale {
        minimum: u32,
        maximum: Option<u32>,
    },
    /// An argument that could not be read.
    Unsupported,
}

/// The integers from `start` up to `end`, which is left out. The range may wrap.
#[derive(Clone, Debug, PartialEq)]
pub struct IntegerRange {
    pub ty: Type,
    pub start: BigInt,
    pub end: BigInt,
}

/// What becomes of subnormal results, and of subnormal inputs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Denormals {
    pub default: [DenormalMode; 2],
    /// The modes for the type `float`.
    pub float: [DenormalMode; 2],
}

keywords! {
    pub enum DenormalMode {
        Ieee = "ieee",
        PreserveSign = "preservesign",
        PositiveZero = "positivezero",
        Dynamic = "dynamic",
    }

    pub enum AllocKind {
        Alloc = "alloc",
        Realloc = "realloc",
        Free = "free",
        Uninitialized = "uninitialized",
        Zeroed = "zeroed",
        Aligned = "aligned",
    }

    pub enum UnwindTable {
        Sync = "sync",
        Async = "async",
    }
}

impl Attribute {
    /// The attribute's argument, if it has this keyword.
    pub fn keyword(&self, wanted: &str) -> Option<&Argument> {
        match &self.kind {
            AttributeKind::Keyword(name, argument) if *name == wanted => Some(argument),
            _ => None,
        }
    }

    pub fn is(&self, keyword: &str) -> bool {
        self.keyword(keyword).is_some()
    }

    /// The attribute's value, if it is the string attribute with this key.
    pub fn text(&self, wanted: &str) -> Option<&str> {
        match &self.kind {
            AttributeKind::Text(text) if *text.key == *wanted => Some(&text.value),
            _ => None,
        }
    }

    /// What a function's attribute allows it to do to memory: `memory(…)`, or an old spelling of it.
    pub fn memory_effects(&self) -> Option<MemoryEffects> {
        use crate::MemoryKind::{Argument as Arguments, Inaccessible};
        use crate::ModRef::{self, Read, ReadWrite, Write};
        let AttributeKind::Keyword(name, argument) = &self.kind else { return None };
        let none = MemoryEffects::uniform(ModRef::None);
        Some(match (*name, argument) {
            (_, Argument::Memory(effects)) => *effects,
            ("readnone", _) => none,
            ("readonly", _) => MemoryEffects::uniform(Read),
            ("writeonly", _) => MemoryEffects::uniform(Write),
            ("argmemonly", _) => none.with(Arguments, ReadWrite),
            ("inaccessiblememonly", _) => none.with(Inaccessible, ReadWrite),
            ("inaccessiblemem_or_argmemonly", _) => {
                none.with(Arguments, ReadWrite).with(Inaccessible, ReadWrite)
            }
            _ => return None,
        })
    }
}

/// Spells the attribute as it stands outside a group.
impl fmt::Display for Attribute {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.kind {
            AttributeKind::Keyword(name, Argument::None) => f.write_str(name),
            AttributeKind::Keyword("align", bytes) => write!(f, "align {bytes}"),
            AttributeKind::Keyword(name, argument) => write!(f, "{name}({argument})"),
            AttributeKind::Text(text) => {
                let [key, value] =
                    [&text.key, &text.value].map(|it| literal::escape(it.as_bytes()));
                write!(f, "\"{key}\"=\"{value}\"")
            }
            AttributeKind::Group(key) => write!(f, "#{}", key.number().unwrap_or_default()),
        }
    }
}

/// Spells what stands between the attribute's parentheses.
impl fmt::Display for Argument {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::None => Ok(()),
            Self::Integer(number) => number.fmt(f),
            Self::Type(ty) => ty.fmt(f),
            Self::Range(range) => write!(f, "{} {}, {}", range.ty, range.start, range.end),
            Self::Memory(effects) => effects.fmt(f),
            Self::FloatClasses(classes) => classes.iter().format(" ").fmt(f),
            Self::Captures(captures) => captures.fmt(f),
            Self::Denormals(Denormals { default, float }) => {
                write!(f, "{}", default.iter().format("|"))?;
                if float == default {
                    Ok(())
                } else {
                    write!(f, ", float: {}", float.iter().format("|"))
                }
            }
            Self::Initializes(ranges) => {
                let pairs = ranges.iter().map(|Range { start, end }| format!("({start}, {end})"));
                pairs.format(", ").fmt(f)
            }
            Self::AllocSize { size, count } => {
                std::iter::once(size).chain(count).format(", ").fmt(f)
            }
            Self::AllocKind(kinds) => write!(f, "\"{}\"", kinds.iter().format(",")),
            Self::UnwindTable(kind) => kind.fmt(f),
            Self::VScale { minimum, maximum } => write!(f, "{minimum}, {}", maximum.unwrap_or(0)),
            Self::Unsupported => f.write_str("?"),
        }
    }
}
