//! Floats as `printf` writes them, exactly rounded, and as `strtod` reads them.

use std::cmp::Ordering;

use ir::{FloatClass, FloatError, FloatKind};
use num_bigint::BigUint;
use num_traits::{One, Zero};

use super::numbers::parse_integer;
use crate::semantics::float;

/// A magnitude: the significand times two to the power of the exponent.
#[derive(Clone, Copy)]
struct Exact(u128, i32);

impl Exact {
    /// The nearest integer to the value times `base` to the power of `power`, or the even one of two.
    fn scaled(self, base: u32, power: i32) -> BigUint {
        let factor = |power: i32| BigUint::from(base).pow(power.max(0).unsigned_abs());
        let numerator = (BigUint::from(self.0) << self.1.max(0)) * factor(power);
        let denominator = (BigUint::one() << (-self.1).max(0)) * factor(-power);
        let (quotient, remainder) = (&numerator / &denominator, numerator % &denominator);
        match (remainder << 1u8).cmp(&denominator) {
            Ordering::Greater => quotient + 1u8,
            Ordering::Equal if quotient.bit(0) => quotient + 1u8,
            _ => quotient,
        }
    }

    fn binary_exponent(self) -> i32 {
        self.0.checked_ilog2().map_or(0, |top| top as i32 + self.1)
    }

    /// The first `count` significant digits, and the power of ten of the first.
    fn significant(self, count: usize) -> (String, i32) {
        let estimate =
            (f64::from(self.binary_exponent()) * std::f64::consts::LOG10_2).floor() as i32;
        let digits = |exponent| {
            (format!("{:0>count$}", self.scaled(10, count as i32 - 1 - exponent)), exponent)
        };
        (estimate..).map(digits).find(|(digits, _)| digits.len() == count).unwrap_or_default()
    }
}

/// `digits` with a point before the last `places` of them.
fn pointed(digits: &str, places: usize, keeps_point: bool) -> String {
    let digits = format!("{digits:0>width$}", width = places + 1);
    let (whole, fraction) = digits.split_at(digits.len() - places);
    if places == 0 && !keeps_point { whole.into() } else { format!("{whole}.{fraction}") }
}

fn trimmed(number: String) -> String {
    if number.contains('.') {
        number.trim_end_matches('0').trim_end_matches('.').into()
    } else {
        number
    }
}

/// The magnitude of a value for `%f`, `%e`, `%g` or `%a`, without the `0x` of the last.
pub(super) fn format(
    kind: FloatKind,
    bits: u128,
    conversion: u8,
    precision: Option<usize>,
    is_alternative: bool,
) -> String {
    let Some((_, significand, exponent)) = float::decompose(kind, bits) else {
        return if float::is_nan(kind, bits) { "nan" } else { "inf" }.into();
    };
    let (value, places) = (Exact(significand, exponent), precision.unwrap_or(6));
    match conversion {
        b'f' => pointed(&value.scaled(10, places as i32).to_string(), places, is_alternative),
        b'e' => {
            let (digits, exponent) = value.significant(places + 1);
            format!("{}e{exponent:+03}", pointed(&digits, places, is_alternative))
        }
        b'g' => {
            let count = places.max(1);
            let (digits, exponent) = value.significant(count);
            let is_fixed = (-4..count as i32).contains(&exponent);
            let places = (count as i32 - 1 - if is_fixed { exponent } else { 0 }) as usize;
            let number = pointed(&digits, places, is_alternative);
            let number = if is_alternative { number } else { trimmed(number) };
            if is_fixed { number } else { format!("{number}e{exponent:+03}") }
        }
        _ => {
            // glibc starts an `x86_fp80` with four bits, and a subnormal `double` with a zero.
            let exponent = match kind {
                _ if significand.is_zero() => 0,
                FloatKind::X86 => value.binary_exponent() - 3,
                FloatKind::Double => value.binary_exponent().max(f64::MIN_EXP - 1),
                _ => value.binary_exponent(),
            };
            let places = precision.unwrap_or(28);
            let digits = format!("{:x}", value.scaled(2, 4 * places as i32 - exponent));
            let number = pointed(&digits, places, is_alternative);
            format!("{}p{exponent:+}", if precision.is_some() { number } else { trimmed(number) })
        }
    }
}

/// The float that `text` starts with.
pub(super) struct Parsed {
    pub bits: u128,
    pub length: usize,
    pub is_out_of_range: bool,
}

pub(super) fn parse(kind: FloatKind, text: &[u8]) -> Option<Parsed> {
    let text = text.to_ascii_lowercase();
    let start = usize::from(matches!(text.first(), Some(b'+' | b'-')));
    let signed = |magnitude: f64| if text[0] == b'-' { -magnitude } else { magnitude };
    let of_double =
        |value: f64| float::convert(FloatKind::Double, kind, signed(value).to_bits().into());
    let sign = if text.starts_with(b"-") { "-" } else { "" };
    if let Some(rest) = text[start..].strip_prefix(b"nan") {
        let (payload, length) = nan_payload(rest).unwrap_or_default();
        let bits = kind.parse(&format!("{sign}nan({payload:#x})")).ok()?;
        return Some(Parsed { bits, length: start + "nan".len() + length, is_out_of_range: false });
    }
    for word in ["infinity", "inf"] {
        if text[start..].starts_with(word.as_bytes()) {
            return Some(Parsed {
                bits: of_double(f64::INFINITY),
                length: start + word.len(),
                is_out_of_range: false,
            });
        }
    }
    let hexadecimal =
        text[start..].strip_prefix(b"0x").and_then(|rest| Numeral::read(rest, 16, b'p'));
    let (prefix, mark) = if hexadecimal.is_some() { ("0x", 'p') } else { ("", 'e') };
    let numeral = hexadecimal.or_else(|| Numeral::read(&text[start..], 10, b'e'))?;
    let literal =
        format!("{sign}{prefix}0{}.{}0{mark}{}", numeral.whole, numeral.fraction, numeral.exponent);
    let (bits, is_out_of_range) = match kind.parse(&literal) {
        Ok(bits) => {
            use FloatClass::{NegativeSubnormal, PositiveSubnormal};
            let is_tiny = matches!(float::class(kind, bits), NegativeSubnormal | PositiveSubnormal);
            (bits, is_tiny && float::underflows(kind, &literal))
        }
        Err(FloatError::Overflow) => (of_double(f64::INFINITY), true),
        Err(_) => (of_double(0.0), true),
    };
    Some(Parsed { bits, length: start + prefix.len() + numeral.length, is_out_of_range })
}

/// The payload in the parentheses after `nan`, or zero if it is no number, and their length.
fn nan_payload(text: &[u8]) -> Option<(u64, usize)> {
    let rest = text.strip_prefix(b"(")?;
    let end = rest.iter().position(|&byte| !byte.is_ascii_alphanumeric() && byte != b'_')?;
    let number = parse_integer(&rest[..end], 0).filter(|&(_, length)| length == end);
    let payload = number.map_or(0, |(number, _)| number.try_into().unwrap_or(u64::MAX));
    (rest[end] == b')').then_some((payload, end + 2))
}

struct Numeral<'a> {
    whole: &'a str,
    fraction: &'a str,
    exponent: &'a str,
    length: usize,
}

impl<'a> Numeral<'a> {
    fn read(text: &'a [u8], radix: u32, mark: u8) -> Option<Self> {
        let digits = |from: usize, radix| {
            from + text.iter().skip(from).take_while(|&&it| char::from(it).is_digit(radix)).count()
        };
        let part = |range| str::from_utf8(&text[range]).unwrap_or_default();
        let point = digits(0, radix);
        let has_point = text.get(point) == Some(&b'.');
        let end = if has_point { digits(point + 1, radix) } else { point };
        let (whole, fraction) = (part(0..point), part(point + usize::from(has_point)..end));
        let first = end + 1 + usize::from(matches!(text.get(end + 1), Some(b'+' | b'-')));
        let last =
            Some(digits(first, 10)).filter(|&last| text.get(end) == Some(&mark) && last > first);
        let exponent = last.map_or("0", |last| part(end + 1..last));
        (whole.len() + fraction.len() > 0).then_some(Self {
            whole,
            fraction,
            exponent,
            length: last.unwrap_or(end),
        })
    }
}
