//! The seven float types as one: each value is its bits, with a [`FloatKind`] beside it.

use std::cmp::Ordering;

use ir::{FloatClass, FloatKind};
use num_bigint::{BigInt, BigUint};
use num_traits::{Signed, ToPrimitive};
use rustc_apfloat::ieee::{BFloat, Double, Half, Quad, Single, X87DoubleExtended};
use rustc_apfloat::{Float, FloatConvert, Round, Status};

/// Evaluates `$body` with `$format` as the type of `rustc_apfloat` for a [`FloatKind`].
macro_rules! with_format {
    ($kind:expr, $format:ident => $body:expr) => {{
        use rustc_apfloat::{ieee, ppc};
        match $kind {
            FloatKind::Half => {
                type $format = ieee::Half;
                $body
            }
            FloatKind::BFloat => {
                type $format = ieee::BFloat;
                $body
            }
            FloatKind::Float => {
                type $format = ieee::Single;
                $body
            }
            FloatKind::Double => {
                type $format = ieee::Double;
                $body
            }
            FloatKind::X86 => {
                type $format = ieee::X87DoubleExtended;
                $body
            }
            FloatKind::Quad => {
                type $format = ieee::Quad;
                $body
            }
            FloatKind::DoubleDouble => {
                type $format = ppc::DoubleDouble;
                $body
            }
        }
    }};
}

pub(super) use with_format;

fn converted<F: FloatConvert<T>, T: Float>(value: F) -> T {
    value.convert(&mut false).value
}

/// `fp128` holds every value of the other IEEE types exactly.
fn widen(kind: FloatKind, bits: u128) -> Quad {
    match kind {
        FloatKind::Half => converted(Half::from_bits(bits)),
        FloatKind::BFloat => converted(BFloat::from_bits(bits)),
        FloatKind::Float => converted(Single::from_bits(bits)),
        FloatKind::Double => converted(Double::from_bits(bits)),
        FloatKind::X86 => converted(X87DoubleExtended::from_bits(bits)),
        FloatKind::Quad => Quad::from_bits(bits),
        FloatKind::DoubleDouble => {
            let [high, low] =
                [bits as u64 as u128, bits >> 64].map(|it| widen(FloatKind::Double, it));
            if low.is_zero() { high } else { (high + low).value }
        }
    }
}

fn narrow(kind: FloatKind, value: Quad) -> u128 {
    match kind {
        FloatKind::Half => converted::<_, Half>(value).to_bits(),
        FloatKind::BFloat => converted::<_, BFloat>(value).to_bits(),
        FloatKind::Float => converted::<_, Single>(value).to_bits(),
        FloatKind::Double => converted::<_, Double>(value).to_bits(),
        FloatKind::X86 => converted::<_, X87DoubleExtended>(value).to_bits(),
        FloatKind::Quad => value.to_bits(),
        FloatKind::DoubleDouble => {
            let high = narrow(FloatKind::Double, value);
            let rest = (value - widen(FloatKind::Double, high)).value;
            high | if rest.is_finite() { narrow(FloatKind::Double, rest) << 64 } else { 0 }
        }
    }
}

/// Rounds to the nearest value of another type.
pub(crate) fn convert(from: FloatKind, to: FloatKind, bits: u128) -> u128 {
    if from == to { bits } else { narrow(to, widen(from, bits)) }
}

/// A finite value as its sign, and a significand times two to the power of an exponent.
pub(crate) fn decompose(kind: FloatKind, bits: u128) -> Option<(bool, u128, i32)> {
    const FRACTION_BITS: i32 = Quad::PRECISION as i32 - 1;
    let value = Some(widen(kind, bits)).filter(|value| value.is_finite())?;
    let biased = (value.abs().to_bits() >> FRACTION_BITS) as i32;
    let fraction =
        (value.to_bits() % (1 << FRACTION_BITS)) | (u128::from(biased > 0) << FRACTION_BITS);
    Some((value.is_negative(), fraction, biased.max(1) - Quad::MAX_EXP - FRACTION_BITS))
}

/// The value nearest to `magnitude` times two to the power of `exponent`.
fn compose(kind: FloatKind, magnitude: &BigUint, exponent: i32) -> u128 {
    // The lowest bit stands for all that are dropped, which is enough to round rightly.
    let dropped = magnitude.bits().saturating_sub(127);
    let is_inexact = magnitude.trailing_zeros().is_some_and(|zeros| zeros < dropped);
    let kept = (magnitude >> dropped).to_u128().unwrap_or(0) | u128::from(is_inexact);
    with_format!(kind, F => {
        let rounded = F::from_u128(kept).value;
        match kind {
            // Its range is too small for the significand on its own.
            FloatKind::Half => narrow(kind, Quad::from_bits(compose(FloatKind::Quad, magnitude, exponent))),
            _ => rounded.scalbn(exponent + dropped as i32).to_bits(),
        }
    })
}

pub(super) fn from_integer(kind: FloatKind, number: &BigInt) -> u128 {
    let bits = compose(kind, number.magnitude(), 0);
    if number.is_negative() { negate(kind, bits) } else { bits }
}

/// The integer part of a finite value.
pub(super) fn to_integer(kind: FloatKind, bits: u128) -> Option<BigInt> {
    let (is_negative, significand, exponent) = decompose(kind, bits)?;
    let significand = BigInt::from(significand);
    let magnitude = if exponent < 0 { significand >> -exponent } else { significand << exponent };
    Some(if is_negative { -magnitude } else { magnitude })
}

/// The square root, rounded as IEEE 754 demands.
pub(super) fn square_root(kind: FloatKind, bits: u128) -> u128 {
    const EXTRA_BITS: i32 = 256;
    if order(kind, bits, 0).is_none_or(Ordering::is_lt) {
        return default_nan(kind);
    }
    let Some((_, significand @ 1.., exponent)) = decompose(kind, bits) else { return bits };
    let shift = EXTRA_BITS + exponent.rem_euclid(2);
    let scaled = BigUint::from(significand) << shift;
    let root = scaled.sqrt();
    let is_inexact = &root * &root != scaled;
    compose(kind, &(root << 1 | BigUint::from(is_inexact)), (exponent - shift) / 2 - 1)
}

pub(super) fn order(kind: FloatKind, left: u128, right: u128) -> Option<Ordering> {
    with_format!(kind, F => F::from_bits(left).partial_cmp(&F::from_bits(right)))
}

fn sign_bit(kind: FloatKind) -> u128 {
    1 << (if kind == FloatKind::DoubleDouble { 63 } else { kind.bits() - 1 })
}

pub(crate) fn is_negative(kind: FloatKind, bits: u128) -> bool {
    bits & sign_bit(kind) != 0
}

pub(super) fn negate(kind: FloatKind, bits: u128) -> u128 {
    bits ^ sign_bit(kind) ^ if kind == FloatKind::DoubleDouble { 1 << 127 } else { 0 }
}

pub(super) fn default_nan(kind: FloatKind) -> u128 {
    with_format!(kind, F => F::NAN.to_bits())
}

/// Whether a literal is too small for a normal number, and must be rounded.
pub(crate) fn underflows(kind: FloatKind, literal: &str) -> bool {
    with_format!(kind, F => F::from_str_r(literal, Round::NearestTiesToEven)
        .is_ok_and(|read| read.status.contains(Status::UNDERFLOW)))
}

pub(crate) fn is_nan(kind: FloatKind, bits: u128) -> bool {
    with_format!(kind, F => F::from_bits(bits).is_nan())
}

pub(crate) fn class(kind: FloatKind, bits: u128) -> FloatClass {
    use FloatClass::*;
    with_format!(kind, F => {
        let value = F::from_bits(bits);
        let [positive, negative] = match () {
            () if value.is_signaling() => [SignalingNan; 2],
            () if value.is_nan() => [QuietNan; 2],
            () if value.is_infinite() => [PositiveInfinity, NegativeInfinity],
            () if value.is_zero() => [PositiveZero, NegativeZero],
            () if value.is_denormal() => [PositiveSubnormal, NegativeSubnormal],
            () => [PositiveNormal, NegativeNormal],
        };
        if value.is_negative() { negative } else { positive }
    })
}

/// The shortest decimal for `float` and `double`, and for the others one that reads back the same.
pub(crate) fn show(kind: FloatKind, bits: u128) -> String {
    match kind {
        _ if is_nan(kind, bits) => "NaN".into(),
        FloatKind::Double => format!("{:?}", f64::from_bits(bits as u64)),
        FloatKind::Half | FloatKind::BFloat | FloatKind::Float => {
            format!("{:?}", f32::from_bits(convert(kind, FloatKind::Float, bits) as u32))
        }
        _ => with_format!(kind, F => F::from_bits(bits).to_string()),
    }
}
