//! A function's arguments as a user types them, and its result as a user reads it.

use itertools::Itertools;
use num_bigint::{BigInt, BigUint};
use num_traits::{Num, One};

/// How a result is laid out in 64-bit words. Each scalar starts a word.
#[derive(Clone, Debug)]
pub(crate) enum ResultLayout {
    Void,
    /// An integer of so many bits, the lowest word first.
    Integer(u32),
    /// A `float`, held as a `double`.
    Float,
    Double,
    Pointer,
    /// Parts, between these brackets.
    Group((&'static str, &'static str), Vec<ResultLayout>),
}

impl ResultLayout {
    pub fn words(&self) -> usize {
        match self {
            Self::Void => 0,
            Self::Integer(bits) => bits.div_ceil(64) as usize,
            Self::Float | Self::Double | Self::Pointer => 1,
            Self::Group(_, parts) => parts.iter().map(Self::words).sum(),
        }
    }

    pub fn show(&self, mut words: &[u64]) -> Option<String> {
        Some(match self {
            Self::Void => return None,
            Self::Integer(1) => (words[0] == 1).to_string(),
            Self::Integer(bits) => signed(&words[..self.words()], *bits).to_string(),
            Self::Float => format!("{:?}", f64::from_bits(words[0]) as f32),
            Self::Double => format!("{:?}", f64::from_bits(words[0])),
            Self::Pointer if words[0] == 0 => "null".into(),
            Self::Pointer => format!("{:#x}", words[0]),
            Self::Group((open, close), parts) => {
                let mut parts = parts.iter().filter_map(|part| {
                    let own;
                    (own, words) = words.split_at(part.words());
                    part.show(own)
                });
                format!("{open}{}{close}", parts.join(", "))
            }
        })
    }
}

fn signed(words: &[u64], bits: u32) -> BigInt {
    let bytes: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
    let value = BigInt::from(BigUint::from_bytes_le(&bytes));
    if value.bit(u64::from(bits) - 1) { value - (BigInt::one() << bits) } else { value }
}

/// The words of an `iN`, the lowest first. It may be written signed or unsigned.
pub(crate) fn integer(text: &str, bits: u32) -> Result<Vec<u64>, String> {
    let (is_negative, digits) = text.strip_prefix('-').map_or((false, text), |rest| (true, rest));
    let magnitude = match (digits, digits.split_at_checked(2)) {
        ("true", _) => Ok(BigUint::one()),
        ("false", _) => Ok(BigUint::ZERO),
        (_, Some(("0x", digits))) => BigUint::from_str_radix(digits, 16),
        (_, Some(("0b", digits))) => BigUint::from_str_radix(digits, 2),
        _ => BigUint::from_str_radix(digits, 10),
    };
    let magnitude = magnitude.map_err(|_| format!("`{text}` is not an integer"))?;
    let modulus = BigUint::one() << bits;
    if magnitude >= modulus || is_negative && magnitude > &modulus >> 1 {
        return Err(format!("`{text}` does not fit in `i{bits}`"));
    }
    let value = if is_negative { (&modulus - magnitude) % &modulus } else { magnitude };
    Ok(value.iter_u64_digits().pad_using(bits.div_ceil(64) as usize, |_| 0).collect())
}

/// A float that is written in decimal, or as IR spells the bits of a `double`.
pub(crate) fn float(text: &str) -> Result<f64, String> {
    let bits = |digits| u64::from_str_radix(digits, 16).ok().map(f64::from_bits);
    text.strip_prefix("0x")
        .map_or_else(|| text.parse().ok(), bits)
        .ok_or_else(|| format!("`{text}` is not a number"))
}
