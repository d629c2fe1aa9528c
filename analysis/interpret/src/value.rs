//! The values that a program computes.

use std::cmp::Ordering;
use std::rc::Rc;

use num_bigint::BigUint;
use num_traits::{One, ToPrimitive, Zero};

use crate::shape::Shape;

/// An instruction or a global, among all those of a program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Location(pub(crate) u32);

impl Location {
    /// The source of what the program was given.
    pub const OUTSIDE: Self = Self(u32::MAX);
}

/// A value does not know its type. Each has one form, the first below that can hold it.
#[derive(Clone, Debug, Default)]
pub enum Value {
    /// No value: the result of a `store`, or of an instruction that has not run.
    #[default]
    Void,
    /// An integer, or the bits of a float, extended with zeros.
    Bits(u64),
    Pointer(Pointer),
    /// A scalar with the undefined bits of the mask `undef`, which are zero in `bits`.
    Undef {
        bits: u64,
        undef: u64,
        origin: Location,
    },
    Wide(Rc<Wide>),
    Poison(Rc<Poison>),
    /// The lanes of a vector or the members of an aggregate. Only scalars are ever poison.
    List(Rc<[Value]>),
}

const _: () = assert!(size_of::<Value>() <= 32);

/// A scalar that needs more than 64 bits. Its fields are those of [`Value::Undef`].
#[derive(Debug)]
pub struct Wide {
    bits: BigUint,
    undef: BigUint,
    origin: Location,
}

/// Where a poison value was made, and why.
#[derive(Debug)]
pub struct Poison {
    pub at: Location,
    pub(crate) cause: &'static str,
    pub(crate) operands: Vec<(Shape, Value)>,
}

/// An address, and the right to use it.
#[derive(Clone, Copy, Debug)]
pub struct Pointer {
    pub address: u64,
    /// The slot of the object that the pointer is based on. Slot 0 holds none.
    pub(crate) object: u32,
    /// Tells the object from others that have had its slot.
    pub(crate) generation: u32,
    /// The pointer argument that it is based on, if that made promises, or else 0.
    pub(crate) grant: u32,
    pub(crate) source: Source,
}

/// It fills a word, since padding would make each copy of a pointer slower.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(u32)]
pub(crate) enum Source {
    Object,
    /// The pointer may be used for any object, and its `object` is only the likeliest.
    Integer,
}

impl Pointer {
    pub const NULL: Self =
        Self { address: 0, object: 0, generation: 0, grant: 0, source: Source::Object };

    pub fn offset(self, bytes: u64) -> Self {
        Self { address: self.address.wrapping_add(bytes), ..self }
    }

    /// Whether it was made from an integer.
    pub(crate) fn is_exposed(self) -> bool {
        self.source == Source::Integer
    }

    pub fn is_null(self) -> bool {
        self.address == 0
    }

    pub fn is_in_object_of(self, other: Self) -> bool {
        (self.object, self.generation) == (other.object, other.generation)
    }
}

impl PartialEq for Pointer {
    fn eq(&self, other: &Self) -> bool {
        self.address == other.address && self.is_in_object_of(*other)
    }
}

/// The number whose lowest `width` bits are set.
pub(crate) fn ones(width: u32) -> BigUint {
    (BigUint::one() << width) - 1u8
}

/// [`ones`], for a width from 1 to 64.
#[inline]
pub(crate) fn mask(width: u32) -> u64 {
    u64::MAX.wrapping_shr(64u32.wrapping_sub(width))
}

/// The lowest `width` bits as a signed number, for a width from 1 to 64.
#[inline]
pub(crate) fn sign_extend(bits: u64, width: u32) -> i64 {
    let spare = 64u32.wrapping_sub(width);
    bits.cast_signed().wrapping_shl(spare).wrapping_shr(spare)
}

impl Value {
    pub const NULL: Self = Self::Pointer(Pointer::NULL);

    pub fn integer(bits: BigUint) -> Self {
        Self::partly_undef(bits, BigUint::ZERO, Location::OUTSIDE)
    }

    pub fn undef(width: u32) -> Self {
        Self::undef_from(width, Location::OUTSIDE)
    }

    pub(crate) fn undef_from(width: u32, origin: Location) -> Self {
        match width {
            ..=64 => Self::Undef { bits: 0, undef: mask(width), origin },
            _ => Self::partly_undef(BigUint::ZERO, ones(width), origin),
        }
    }

    pub fn partly_undef(bits: BigUint, undef: BigUint, origin: Location) -> Self {
        let bits = if undef.is_zero() { bits } else { (bits | &undef) ^ &undef };
        match (bits.to_u64(), undef.to_u64()) {
            (Some(bits), Some(0)) => Self::Bits(bits),
            (Some(bits), Some(undef)) => Self::Undef { bits, undef, origin },
            _ => Self::Wide(Rc::new(Wide { bits, undef, origin })),
        }
    }

    pub fn poison() -> Self {
        Self::poison_from(Location::OUTSIDE, "it was given as `poison`")
    }

    pub(crate) fn poison_from(at: Location, cause: &'static str) -> Self {
        Self::poison_for(at, cause, Vec::new())
    }

    pub(crate) fn poison_for(
        at: Location,
        cause: &'static str,
        operands: Vec<(Shape, Self)>,
    ) -> Self {
        Self::Poison(Rc::new(Poison { at, cause, operands }))
    }

    pub fn list(members: impl IntoIterator<Item = Self>) -> Self {
        Self::List(members.into_iter().collect())
    }

    /// The bits of a scalar that is not poison. Undefined ones read as zero.
    pub fn bits(&self) -> Option<BigUint> {
        match self {
            Self::Wide(wide) => Some(wide.bits.clone()),
            Self::Bits(_) | Self::Pointer(_) | Self::Undef { .. } => Some(self.low_bits().into()),
            Self::Void | Self::Poison(_) | Self::List(_) => None,
        }
    }

    /// The lowest 64 of [`Self::bits`], or else zero.
    #[inline]
    pub fn low_bits(&self) -> u64 {
        match self {
            Self::Bits(bits) | Self::Undef { bits, .. } => *bits,
            Self::Pointer(pointer) => pointer.address,
            Self::Wide(wide) => wide.bits.iter_u64_digits().next().unwrap_or(0),
            Self::Void | Self::Poison(_) | Self::List(_) => 0,
        }
    }

    pub(crate) fn float_bits(&self) -> u128 {
        match self {
            Self::Wide(wide) => wide.bits.to_u128().unwrap_or(0),
            _ => self.low_bits().into(),
        }
    }

    /// The mask of a scalar's undefined bits.
    pub fn undef_bits(&self) -> BigUint {
        match self {
            Self::Undef { undef, .. } => (*undef).into(),
            Self::Wide(wide) => wide.undef.clone(),
            _ => BigUint::ZERO,
        }
    }

    /// Where a scalar's undefined bits come from, if it has any.
    pub fn undef_origin(&self) -> Option<Location> {
        match self {
            Self::Undef { origin, .. } => Some(*origin),
            Self::Wide(wide) if !wide.undef.is_zero() => Some(wide.origin),
            _ => None,
        }
    }

    /// The scalar, with its undefined bits taken from `filler`.
    pub(crate) fn filled(&self, filler: &BigUint) -> BigUint {
        self.bits().unwrap_or_default() | (self.undef_bits() & filler)
    }

    pub fn is_poison(&self) -> bool {
        matches!(self, Self::Poison(_))
    }

    /// Whether no part of it is poison or undefined.
    #[inline]
    pub fn is_defined(&self) -> bool {
        matches!(self, Self::Bits(_) | Self::Pointer(_)) || self.first_undefined().is_none()
    }

    /// The first scalar in it that is poison or has undefined bits.
    pub fn first_undefined(&self) -> Option<&Self> {
        match self {
            Self::List(members) => members.iter().find_map(Self::first_undefined),
            _ => (self.is_poison() || self.undef_origin().is_some()).then_some(self),
        }
    }

    /// The members of a list. A scalar has none.
    pub fn members(&self) -> &[Self] {
        match self {
            Self::List(members) => members,
            _ => &[],
        }
    }

    /// One lane of a vector. A scalar stands for each lane.
    pub(crate) fn lane(&self, index: usize) -> &Self {
        self.members().get(index).unwrap_or(self)
    }

    /// The pointer that a defined value is.
    pub(crate) fn pointer(&self) -> Pointer {
        match self {
            Self::Pointer(pointer) => *pointer,
            _ => Pointer { source: Source::Integer, ..Pointer::NULL.offset(self.low_bits()) },
        }
    }

    /// The unsigned order of two defined scalars.
    pub(crate) fn compare(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Bits(left), Self::Bits(right)) => left.cmp(right),
            _ => self.bits().cmp(&other.bits()),
        }
    }
}

impl From<bool> for Value {
    fn from(condition: bool) -> Self {
        Self::Bits(condition.into())
    }
}

impl From<u128> for Value {
    fn from(bits: u128) -> Self {
        u64::try_from(bits).map_or_else(|_| Self::integer(bits.into()), Self::Bits)
    }
}

impl From<Pointer> for Value {
    fn from(pointer: Pointer) -> Self {
        Self::Pointer(pointer)
    }
}

/// Where poison or undefined bits came from makes no difference.
impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Void, Self::Void) | (Self::Poison(_), Self::Poison(_)) => true,
            (Self::Bits(left), Self::Bits(right)) => left == right,
            (Self::Pointer(left), Self::Pointer(right)) => left == right,
            (Self::List(left), Self::List(right)) => left == right,
            (Self::Undef { .. }, Self::Undef { .. }) | (Self::Wide(_), Self::Wide(_)) => {
                self.bits() == other.bits() && self.undef_bits() == other.undef_bits()
            }
            _ => false,
        }
    }
}
