//! Integers with room for the true result of any operation, so that each is defined just once.

use std::ops::{BitAnd, BitOr, BitXor, Shl, Shr};

use num_bigint::BigInt;
use num_traits::{One, Signed, ToPrimitive};

use crate::value::{Value, mask, ones, sign_extend};

/// `i128` serves widths up to 64, and `BigInt` any.
pub(crate) trait Exact:
    Clone
    + Ord
    + Signed
    + From<u32>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
{
    /// A defined scalar, read as unsigned.
    fn of(value: &Value) -> Self;
    /// The scalar with the bits of a number that is not negative.
    fn into_value(self) -> Value;
    /// The lowest `width` bits, read as unsigned.
    fn truncate(&self, width: u32) -> Self;
    /// The lowest `width` bits, read as signed.
    fn signed(&self, width: u32) -> Self;
    /// The product. One that is too large for `Self` keeps its low bits, and fits no width.
    fn times(self, other: Self) -> Self;
    fn small(&self) -> Option<u32>;
    fn is_set(&self, bit: u32) -> bool;
    fn population(&self) -> u32;
    /// The position after the highest set bit.
    fn length(&self) -> u32;

    #[inline(always)]
    fn fits_unsigned(&self, width: u32) -> bool {
        self.truncate(width) == *self
    }

    #[inline(always)]
    fn fits_signed(&self, width: u32) -> bool {
        self.signed(width) == *self
    }
}

impl Exact for i128 {
    fn of(value: &Value) -> Self {
        value.low_bits().into()
    }

    fn into_value(self) -> Value {
        Value::Bits(self as u64)
    }

    #[inline(always)]
    fn truncate(&self, width: u32) -> Self {
        (*self as u64 & mask(width)).into()
    }

    #[inline(always)]
    fn signed(&self, width: u32) -> Self {
        sign_extend(*self as u64, width).into()
    }

    #[inline(always)]
    fn times(self, other: Self) -> Self {
        self.wrapping_mul(other)
    }

    #[inline(always)]
    fn small(&self) -> Option<u32> {
        u32::try_from(*self).ok()
    }

    fn is_set(&self, bit: u32) -> bool {
        self >> bit & 1 == 1
    }

    fn population(&self) -> u32 {
        self.count_ones()
    }

    fn length(&self) -> u32 {
        Self::BITS - self.leading_zeros()
    }
}

impl Exact for BigInt {
    fn of(value: &Value) -> Self {
        value.bits().unwrap_or_default().into()
    }

    fn into_value(self) -> Value {
        Value::integer(self.into_parts().1)
    }

    fn truncate(&self, width: u32) -> Self {
        self & Self::from(ones(width))
    }

    fn signed(&self, width: u32) -> Self {
        let low = self.truncate(width);
        if low.is_set(width - 1) { low - (Self::one() << width) } else { low }
    }

    fn times(self, other: Self) -> Self {
        self * other
    }

    fn small(&self) -> Option<u32> {
        self.to_u32()
    }

    fn is_set(&self, bit: u32) -> bool {
        self.bit(bit.into())
    }

    fn population(&self) -> u32 {
        self.magnitude().count_ones() as u32
    }

    fn length(&self) -> u32 {
        self.bits() as u32
    }
}
