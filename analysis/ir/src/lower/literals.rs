//! Constants that are one token.

use num_bigint::BigInt;
use syntax::flat::Node;
use syntax::{SyntaxKind, literal};

use super::Scope;
use crate::{FloatKind, Term, Unsupported};

/// Reading an integer takes time that grows with the square of its length.
const MAX_DIGITS: usize = 20_000;

impl Scope<'_> {
    pub(super) fn literal(self, token: Node) -> Term {
        match (token.kind(), token.text()) {
            (SyntaxKind::Integer, text) => self.integer(text),
            (SyntaxKind::Float, text) => self.float(text),
            (_, "true") => Term::Boolean(true),
            (_, "false") => Term::Boolean(false),
            (_, "null") => Term::Null,
            (_, "none") => Term::None,
            (_, "undef") => Term::Undef,
            (_, "poison") => Term::Poison,
            _ => Term::Zero,
        }
    }

    fn integer(self, token: &str) -> Term {
        if let Some(integer) = literal::integer(token) {
            let wide = |_| Term::WideInteger(Box::new(integer.into()));
            return integer.try_into().map_or_else(wide, Term::Integer);
        }
        let wide = self.require(wide_integer(token), Unsupported::Literal);
        wide.map_or(Term::UnsupportedInteger, |wide| Term::WideInteger(wide.into()))
    }

    fn float(self, token: &str) -> Term {
        let kind = match token.get(..3) {
            Some("0xH") => FloatKind::Half,
            Some("0xR") => FloatKind::BFloat,
            Some("0xK") => FloatKind::X86,
            Some("0xL") => FloatKind::Quad,
            Some("0xM") => FloatKind::DoubleDouble,
            _ if syntax::release::is_new_float(token) => return Term::FloatText(token.into()),
            _ => {
                let value = self.require(literal::double(token), Unsupported::Literal);
                return value.map_or(Term::Missing, Term::Float);
            }
        };
        let bits = self.require(float_bits(kind, &token[3..]), Unsupported::Literal);
        Term::FloatBits(kind, bits.unwrap_or_default().into())
    }
}

/// An integer token's value, however wide.
pub(super) fn wide_integer(token: &str) -> Option<BigInt> {
    let hexadecimal = |digits: &str| BigInt::parse_bytes(digits.as_bytes(), 16);
    match token.split_at_checked(3) {
        _ if token.len() > MAX_DIGITS => None,
        Some(("u0x", digits)) => hexadecimal(digits),
        // LLVM takes the highest set bit for the sign.
        Some(("s0x", digits)) => hexadecimal(digits).map(|bits| match bits.bits() {
            0 => bits,
            width => bits - (BigInt::from(1) << width),
        }),
        _ => token.parse().ok(),
    }
}

/// Reads the digits after `0xH`, `0xK` and the like. The wide types are written as two numbers.
fn float_bits(kind: FloatKind, digits: &str) -> Option<u128> {
    let number = |digits: &str| match digits {
        "" => Some(0),
        _ => u64::from_str_radix(digits, 16).ok().map(u128::from),
    };
    let (high, low) = match kind {
        FloatKind::X86 => digits.split_at_checked(4).unwrap_or((digits, "")),
        FloatKind::Quad | FloatKind::DoubleDouble => {
            let (low, high) = digits.split_at_checked(16).unwrap_or(("", digits));
            (high, low)
        }
        _ => return number(digits).filter(|bits| bits >> kind.bits() == 0),
    };
    Some(number(high)? << 64 | number(low)?)
}
