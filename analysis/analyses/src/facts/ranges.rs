//! Ranges of integers and classes of floats, for the eye.

use document::wording::listed;
use num_bigint::BigInt;
use num_traits::{One, Signed, Zero};
use protocol::facts::Bounds;

/// The bits of `llvm.is.fpclass`, by name. Unions come before their parts.
const CLASSES: [(u32, &str); 17] = [
    (0x003, "NaN"),
    (0x001, "signalling NaN"),
    (0x002, "quiet NaN"),
    (0x204, "infinite"),
    (0x060, "zero"),
    (0x090, "subnormal"),
    (0x108, "normal"),
    (0x01c, "below zero"),
    (0x380, "above zero"),
    (0x004, "-infinity"),
    (0x008, "negative normal"),
    (0x010, "negative subnormal"),
    (0x020, "-0.0"),
    (0x040, "+0.0"),
    (0x080, "positive subnormal"),
    (0x100, "positive normal"),
    (0x200, "+infinity"),
];

/// The bounds as a half-open range, as LLVM writes one.
pub(super) fn half_open(bounds: &Bounds) -> String {
    let parse = |end: &str| end.parse::<BigInt>().unwrap_or_default();
    format!("`[{}, {})`", number(&parse(&bounds.least)), number(&(parse(&bounds.most) + 1)))
}

pub(super) fn only_value(bounds: &Bounds) -> Option<BigInt> {
    (bounds.least == bounds.most).then(|| bounds.least.parse().ok())?
}

/// Decimal, unless it is large and near a power of two, or too long to read.
pub(super) fn number(value: &BigInt) -> String {
    let (sign, size) = (if value.is_negative() { "-" } else { "" }, value.abs());
    if size.bits() <= 33 {
        return value.to_string();
    }
    for exponent in [size.bits() - 1, size.bits()] {
        let rest = (&size - (BigInt::one() << exponent)) * value.signum();
        match rest {
            _ if rest.is_zero() => return format!("{sign}2^{exponent}"),
            _ if rest.bits() > 16 => {}
            _ if rest.is_negative() => return format!("{sign}2^{exponent} - {}", -rest),
            _ => return format!("{sign}2^{exponent} + {rest}"),
        }
    }
    match size.bits() {
        ..=128 => value.to_string(),
        bits => format!("about {sign}2^{}", bits - 1),
    }
}

/// Names that together cover exactly the classes in `mask`.
pub(super) fn classes(mask: u32) -> Vec<String> {
    let mut left = mask;
    let named = CLASSES.iter().filter(|&&(class, _)| {
        let is_needed = mask & class == class && left & class != 0;
        left &= if is_needed { !class } else { !0 };
        is_needed
    });
    named.map(|&(_, name)| name.into()).collect()
}

pub(super) fn never(classes: &[String]) -> String {
    format!("never {}", listed(classes, "or"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn large_numbers_are_near_powers() {
        let text = |value: i128| number(&value.into());
        assert_eq!(text(1 << 32), "4294967296");
        assert_eq!(text((1 << 63) - 4), "2^63 - 4");
        assert_eq!(text(1 - (1 << 63)), "-2^63 + 1");
        assert_eq!(text(123_456_789_012), "123456789012");
    }

    #[test]
    fn classes_are_named_by_their_unions() {
        assert_eq!(never(&classes(0x03f)), "never NaN, below zero or -0.0");
        assert_eq!(never(&classes(0x206)), "never quiet NaN or infinite");
    }
}
