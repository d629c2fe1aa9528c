//! The spellings of floats: those that LLVM 23 reads, and the one that every release does.

use rustc_apfloat::ieee::{BFloat, Double, Half, Quad, Single, X87DoubleExtended};
use rustc_apfloat::{Float, Round, Status, ppc};

use crate::FloatKind;

/// Why a literal is no value of its type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FloatError {
    /// The bits after `f0x` are not as many as the type has.
    Width,
    Overflow,
    /// A literal that is not zero would round to zero.
    Underflow,
    Malformed,
}

/// The time to read a decimal grows faster than its length. No type needs nearly this many digits.
const MAX_LENGTH: usize = 20_000;

impl FloatKind {
    /// The bits that LLVM 23 gives a literal of this type. It does not read the `0x` forms of bits.
    pub fn parse(self, literal: &str) -> Result<u128, FloatError> {
        if let Some(digits) = literal.strip_prefix("f0x") {
            let bits = u128::from_str_radix(digits, 16).ok();
            return bits
                .filter(|_| digits.len() * 4 == self.bits() as usize)
                .ok_or(FloatError::Width);
        }
        match self {
            Self::Half => parse::<Half>(literal),
            Self::BFloat => parse::<BFloat>(literal),
            Self::Float => parse::<Single>(literal),
            Self::Double => parse::<Double>(literal),
            Self::X86 => parse::<X87DoubleExtended>(literal),
            Self::Quad => parse::<Quad>(literal),
            // The second `double` of an infinity or a NaN is zero.
            Self::DoubleDouble if literal.contains('n') => parse::<Double>(literal),
            Self::DoubleDouble => parse::<ppc::DoubleDouble>(literal),
        }
    }

    /// The literal for `bits` that every release reads.
    pub fn hexadecimal(self, bits: u128) -> String {
        let (high, low) = (bits >> 64, bits as u64);
        match self {
            Self::Half => format!("0xH{bits:04X}"),
            Self::BFloat => format!("0xR{bits:04X}"),
            Self::Float => format!("0x{:016X}", widened(bits as u32)),
            Self::Double => format!("0x{bits:016X}"),
            Self::X86 => format!("0xK{bits:020X}"),
            Self::Quad => format!("0xL{low:016X}{high:016X}"),
            Self::DoubleDouble => format!("0xM{low:016X}{high:016X}"),
        }
    }
}

fn parse<F: Float>(literal: &str) -> Result<u128, FloatError> {
    let magnitude = literal.trim_start_matches(['+', '-']);
    let payload = |name: &str| {
        let digits = magnitude.strip_prefix(name)?.strip_prefix("(0x")?.strip_suffix(')')?;
        // LLVM keeps the low bits of a payload.
        u128::from_str_radix(&digits[digits.len().saturating_sub(32)..], 16).ok()
    };
    let value = match (magnitude, payload("nan"), payload("snan")) {
        ("inf", ..) => F::INFINITY,
        ("qnan", ..) => F::qnan(None),
        (_, quiet @ Some(_), _) => F::qnan(quiet),
        (_, _, signaling @ Some(_)) => F::snan(signaling),
        _ if magnitude.len() > MAX_LENGTH => return Err(FloatError::Malformed),
        _ => {
            let read = F::from_str_r(magnitude, Round::NearestTiesToEven);
            let read = read.map_err(|_| FloatError::Malformed)?;
            if read.status.contains(Status::OVERFLOW) {
                return Err(FloatError::Overflow);
            }
            if read.status.contains(Status::UNDERFLOW) && read.value.is_zero() {
                return Err(FloatError::Underflow);
            }
            read.value
        }
    };
    Ok(if literal.starts_with('-') { -value } else { value }.to_bits())
}

/// The bits of the `double` that spells a `float`. A conversion would change a signaling NaN.
fn widened(bits: u32) -> u64 {
    let value = f32::from_bits(bits);
    if !value.is_nan() {
        return f64::from(value).to_bits();
    }
    let payload = u64::from(bits & !f32::NEG_INFINITY.to_bits());
    let sign = u64::from(value.is_sign_negative()) << 63;
    sign | f64::INFINITY.to_bits() | payload << (f64::MANTISSA_DIGITS - f32::MANTISSA_DIGITS)
}
