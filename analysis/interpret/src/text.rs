//! Values as people read and write them.

use ir::FloatKind;
use itertools::Itertools;
use num_bigint::{BigInt, BigUint};
use num_traits::{Num, One, Zero};

use crate::semantics::float;
use crate::shape::{Kind, Shape};
use crate::value::{Location, Pointer, Poison, Value, ones};

impl Poison {
    /// Why it is poison, with the operands that made it so.
    pub fn reason(&self) -> String {
        let mut operands = self.operands.iter().map(|(shape, value)| shape.show(value));
        match self.operands.len() {
            0 => self.cause.into(),
            _ => format!("{} (for {})", self.cause, operands.join(", ")),
        }
    }
}

impl Shape {
    /// Spells a value without its type. An undefined hexadecimal digit is a `?`.
    pub fn show(&self, value: &Value) -> String {
        let bits = match value {
            Value::Void => return "void".into(),
            Value::Poison(_) => return "poison".into(),
            Value::List(members) => {
                let (open, close) = self.brackets();
                let mut members = self.members().zip(members.iter()).map(|((_, s), v)| s.show(v));
                let space = if open == '{' { " " } else { "" };
                return format!("{open}{space}{}{space}{close}", members.join(", "));
            }
            _ if !value.is_defined() => return show_undef(value, self.width()),
            _ => value.bits().unwrap_or_default(),
        };
        match self.kind {
            Kind::Integer(1) => bits.is_one().to_string(),
            Kind::Integer(width) if bits.bit(u64::from(width) - 1) => {
                (BigInt::from(bits) - (BigInt::one() << width)).to_string()
            }
            Kind::Float(kind) => float::show(kind, value.float_bits()),
            Kind::Pointer { .. } if bits.is_zero() => "null".into(),
            Kind::Pointer { .. } => format!("{bits:#x}"),
            _ => bits.to_string(),
        }
    }

    /// Reads what [`Self::show`] writes, with or without its type. Of pointers it reads only `null`.
    pub fn parse(&self, text: &str) -> Result<Value, String> {
        let text = text.trim();
        let text = text.strip_prefix(&format!("{self} ")).map_or(text, str::trim_start);
        match (text, &self.kind) {
            ("poison", _) => Ok(self.fill(&|_| Value::poison())),
            ("undef", _) => Ok(self.fill(&|scalar| Value::undef(scalar.width()))),
            ("zeroinitializer", _) => Ok(self.zero()),
            ("null", Kind::Pointer { .. }) => Ok(Pointer::NULL.into()),
            (_, Kind::Integer(width)) => parse_integer(text, *width),
            (_, Kind::Float(kind)) => {
                parse_float(text, *kind).ok_or_else(|| format!("`{text}` is not a `{self}`"))
            }
            _ => self.parse_members(text),
        }
    }

    fn parse_members(&self, text: &str) -> Result<Value, String> {
        let wrong = || format!("`{text}` is not a `{self}`");
        let (open, close) = self.brackets();
        let inner = text.strip_prefix(open).and_then(|rest| rest.strip_suffix(close));
        let inner = inner.or(self.lanes().map(|_| text));
        let mut depth = 0;
        let is_separator = |letter| {
            depth += i32::from("<[{".contains(letter)) - i32::from(">]}".contains(letter));
            letter == ',' && depth == 0
        };
        let inner = inner.filter(|_| self.is_list()).ok_or_else(wrong)?;
        let parts: Vec<_> = inner.split(is_separator).filter(|it| !it.trim().is_empty()).collect();
        if self.members().take(parts.len() + 1).count() != parts.len() {
            return Err(wrong());
        }
        let members = self.members().zip(parts).map(|((_, shape), part)| shape.parse(part));
        members.try_collect().map(Value::List)
    }

    fn brackets(&self) -> (char, char) {
        match self.kind {
            Kind::Vector(..) => ('<', '>'),
            Kind::Array(..) => ('[', ']'),
            _ => ('{', '}'),
        }
    }
}

fn show_undef(value: &Value, width: u32) -> String {
    if value.undef_bits() == ones(width) {
        return "undef".into();
    }
    let [bits, undef] =
        [value.bits().unwrap_or_default(), value.undef_bits()].map(|it| it.to_radix_le(16));
    let digit = |index: usize| match undef.get(index) {
        Some(1..) => '?',
        _ => char::from_digit(bits.get(index).copied().unwrap_or(0).into(), 16).unwrap_or('?'),
    };
    format!("0x{}", (0..width.div_ceil(4) as usize).rev().map(digit).join(""))
}

/// An integer may be written signed or unsigned.
fn parse_integer(text: &str, width: u32) -> Result<Value, String> {
    let (is_negative, digits) = text.strip_prefix('-').map_or((false, text), |rest| (true, rest));
    let read = |digits: &str, radix| {
        BigUint::from_str_radix(digits, radix).map_err(|_| format!("`{text}` is not an integer"))
    };
    let mut undef = BigUint::ZERO;
    let magnitude = match (digits, digits.split_at_checked(2)) {
        ("true", _) => BigUint::one(),
        ("false", _) => BigUint::ZERO,
        (_, Some(("0x", digits))) => {
            undef = read(&digits.replace(|it| it != '?', "0").replace('?', "f"), 16)?;
            read(&digits.replace('?', "0"), 16)?
        }
        (_, Some(("0b", digits))) => read(digits, 2)?,
        _ => read(digits, 10)?,
    };
    let modulus = BigUint::one() << width;
    if magnitude >= modulus || is_negative && magnitude > &modulus >> 1 {
        return Err(format!("`{text}` does not fit in `i{width}`"));
    }
    let bits = if is_negative { (&modulus - magnitude) % &modulus } else { magnitude };
    Ok(Value::partly_undef(bits, undef & ones(width), Location::OUTSIDE))
}

/// A float in decimal, as the bits of a `double` after `0x`, or as its own bits after `f0x`.
fn parse_float(text: &str, kind: FloatKind) -> Option<Value> {
    let double = match text.strip_prefix("0x") {
        Some(digits) => u64::from_str_radix(digits, 16).ok(),
        None => text.parse().ok().filter(|it: &f64| !it.is_finite()).map(f64::to_bits),
    };
    let converted = double.map(|bits| float::convert(FloatKind::Double, kind, bits.into()));
    converted.or_else(|| kind.parse(text).ok()).map(Value::from)
}
