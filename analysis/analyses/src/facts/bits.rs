//! Patterns of `0`, `1` and `?`, for the eye and in words.

use document::wording::counted;
use itertools::Itertools;
use num_bigint::{BigInt, BigUint};
use num_traits::One;
use serde::Serialize;

use super::ranges::number;

const GROUP: usize = 8;
/// A pattern of more groups than this is shortened.
const MOST_GROUPS: usize = 8;
/// The most low bits that are worded as a modulus. More read better as a count.
const WIDEST_MODULUS: usize = 20;

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Bits {
    /// The known bits, one character for each, from the highest.
    pub pattern: String,
    pub description: String,
}

impl Bits {
    pub(super) fn known(pattern: String, is_pointer: bool) -> Self {
        let description = match value(&pattern) {
            Some(value) => constant(&pattern, &value, is_pointer),
            None => partial(&pattern, is_pointer),
        };
        Self { pattern, description }
    }

    pub(super) fn demanded(pattern: String) -> Self {
        let (above, below) = (leading(&pattern, '0'), trailing(&pattern, '0'));
        let count = pattern.matches('1').count();
        let description = match (above, below) {
            _ if count == 0 => "no use depends on any of them".into(),
            _ if above + count + below < pattern.len() => {
                format!("only {} matter", counted(count, "bit"))
            }
            _ if count == 1 => format!("only bit {below} matters"),
            (_, 0) => format!("only the low {count} bits matter"),
            (0, _) => format!("only the top {count} bits matter"),
            _ => format!("only bits {below} to {} matter", below + count - 1),
        };
        Self { pattern, description }
    }

    pub fn is_unknown(&self) -> bool {
        leading(&self.pattern, '?') == self.pattern.len()
    }

    /// The value as a signed number, if every bit is known.
    pub(super) fn value(&self) -> Option<BigInt> {
        Some(signed(&self.pattern, &value(&self.pattern)?))
    }

    /// How many of the top bits are known to equal the sign.
    pub(super) fn sign_bits(&self) -> usize {
        leading(&self.pattern, '0').max(leading(&self.pattern, '1')).max(1)
    }

    /// The pattern in groups from the lowest bit. In a wide pattern, `0×72` stands for 72 zeros.
    pub(super) fn grouped(&self) -> String {
        let groups = self.pattern.as_bytes().rchunks(GROUP).rev();
        let mut groups =
            groups.map(|group| String::from_utf8_lossy(group).into_owned()).collect_vec();
        if groups.len() > MOST_GROUPS {
            groups = groups.chunk_by(|left, right| left == right).flat_map(run).collect();
        }
        if groups.len() > MOST_GROUPS {
            groups.splice(MOST_GROUPS / 2..groups.len() - MOST_GROUPS / 2, ["…".into()]);
        }
        groups.join(" ")
    }

    pub(super) fn text(&self) -> String {
        format!("`{}` {}", self.grouped(), self.description)
    }
}

/// Equal groups as one, if they repeat a single character.
fn run(groups: &[String]) -> Vec<String> {
    match groups {
        [first, _, ..] if first.bytes().all_equal() => {
            vec![format!("{}×{}", &first[..1], GROUP * groups.len())]
        }
        _ => groups.into(),
    }
}

fn constant(pattern: &str, value: &BigUint, is_pointer: bool) -> String {
    match pattern {
        _ if is_pointer && value.bits() == 0 => "always null".into(),
        "0" => "always false".into(),
        "1" => "always true".into(),
        _ => format!("always {}", number(&signed(pattern, value))),
    }
}

fn partial(pattern: &str, is_pointer: bool) -> String {
    let (top, low) =
        (pattern.find('?').unwrap_or(0), pattern.rfind('?').map_or(0, |last| last + 1));
    let digit = if pattern.starts_with('1') { '1' } else { '0' };
    let run = leading(&pattern[..top], digit);
    let word = if digit == '1' { "one" } else { "zero" };
    let mut words = Vec::new();
    match run {
        0 => {}
        1 => words.push(format!("top bit {word}")),
        _ => words.push(format!("top {run} bits {word}")),
    }
    words.extend(low_words(&pattern[low..], is_pointer));
    match pattern[run..low].matches(['0', '1']).count() {
        0 if words.is_empty() => words.push("none known".into()),
        0 => {}
        others if words.is_empty() => words.push(format!("{} known", counted(others, "bit"))),
        others => words.push(format!("{others} more known")),
    }
    words.join(", ")
}

fn low_words(low: &str, is_pointer: bool) -> Option<String> {
    let (rest, modulus) = (value(low)?, 1_u64 << low.len().min(WIDEST_MODULUS));
    Some(match (rest.bits() == 0, is_pointer) {
        (true, _) if low.len() > WIDEST_MODULUS => format!("low {} bits zero", low.len()),
        (false, _) if low.len() > WIDEST_MODULUS => format!("low {} bits known", low.len()),
        (true, true) => format!("aligned to {modulus}"),
        (true, false) => format!("multiple of {modulus}"),
        (false, false) if modulus == 2 => "odd".into(),
        (false, _) => format!("{rest} past a multiple of {modulus}"),
    })
}

fn value(pattern: &str) -> Option<BigUint> {
    BigUint::parse_bytes(pattern.as_bytes(), 2)
}

fn signed(pattern: &str, value: &BigUint) -> BigInt {
    let value = BigInt::from(value.clone());
    if pattern.starts_with('1') { value - (BigInt::one() << pattern.len()) } else { value }
}

fn leading(pattern: &str, digit: char) -> usize {
    pattern.len() - pattern.trim_start_matches(digit).len()
}

fn trailing(pattern: &str, digit: char) -> usize {
    pattern.len() - pattern.trim_end_matches(digit).len()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn known(pattern: &str) -> String {
        Bits::known(pattern.into(), false).text()
    }

    #[test]
    fn words_cover_every_known_bit() {
        assert_eq!(known("0000?????000"), "`0000 ?????000` top 4 bits zero, multiple of 8");
        assert_eq!(known("110??0?1"), "`110??0?1` top 2 bits one, odd, 2 more known");
        assert_eq!(known("??1??110"), "`??1??110` 6 past a multiple of 8, 1 more known");
        assert_eq!(known("?1??"), "`?1??` 1 bit known");
        assert_eq!(known("????"), "`????` none known");
        assert_eq!(known("11111110"), "`11111110` always -2");
        assert_eq!(Bits::known("??0000".into(), true).description, "aligned to 16");
    }

    #[test]
    fn wide_patterns_are_shortened() {
        let wide = "0".repeat(100) + &"?".repeat(25) + "000";
        assert_eq!(known(&wide), "`0×96 0000???? ?×16 ?????000` top 100 bits zero, multiple of 8");
        let busy = Bits::known("0?".repeat(512), false).grouped();
        assert_eq!(busy, format!("{0} … {0}", ["0?0?0?0?"; 4].join(" ")));
    }

    #[test]
    fn demanded_bits_name_their_span() {
        let words = |pattern: &str| Bits::demanded(pattern.into()).description;
        assert_eq!(words("00001111"), "only the low 4 bits matter");
        assert_eq!(words("00111100"), "only bits 2 to 5 matter");
        assert_eq!(words("01000001"), "only 2 bits matter");
        assert_eq!(words("00000100"), "only bit 2 matters");
    }
}
