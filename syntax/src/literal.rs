//! The meaning of names, strings and numbers.

use std::borrow::Cow;

/// The bytes that a string stands for. `text` is what lies between its quotes.
pub fn unescape(text: &str) -> Cow<'_, [u8]> {
    let mut rest = text.as_bytes();
    if memchr::memchr(b'\\', rest).is_none() {
        return rest.into();
    }
    let digit = |byte: u8| char::from(byte).to_digit(16).map(|digit| digit as u8);
    let mut bytes = Vec::with_capacity(rest.len());
    while let [first, tail @ ..] = rest {
        let (byte, tail) = match (first, tail) {
            (b'\\', [b'\\', tail @ ..]) => (b'\\', tail),
            (b'\\', [high, low, after @ ..]) => match digit(*high).zip(digit(*low)) {
                Some((high, low)) => (high << 4 | low, after),
                None => (b'\\', tail),
            },
            _ => (*first, tail),
        };
        bytes.push(byte);
        rest = tail;
    }
    bytes.into()
}

/// What lies between a string token's quotes.
pub fn unquote(token: &str) -> &str {
    let mut characters = token.chars();
    characters.next();
    characters.next_back();
    characters.as_str()
}

/// A string token's content, for strings that hold text.
pub fn string(token: &str) -> String {
    String::from_utf8_lossy(&unescape(unquote(token))).into_owned()
}

/// What a name token spells. `%"0"` and `%0` are different names.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Spelling<'a> {
    Number(u64),
    Text(Cow<'a, [u8]>),
}

/// Reads any name token, with its sigil or, for a label, its colon.
#[inline]
pub fn name(token: &str) -> Spelling<'_> {
    let bare = match token.strip_suffix(':') {
        Some(label) => label,
        None => token.get(1..).unwrap_or_default().trim_ascii_start(),
    };
    match bare.as_bytes().first() {
        Some(b'"') => Spelling::Text(unescape(unquote(bare))),
        Some(b'0'..=b'9') if let Ok(number) = bare.parse::<u32>() => {
            Spelling::Number(number.into())
        }
        Some(b'0'..=b'9') if bare.bytes().all(|byte| byte.is_ascii_digit()) => {
            let number = bare.parse::<u64>();
            if token.starts_with('!') {
                // LLVM rejects a node's number that does not fit 32 bits.
                number.map_or(Spelling::Text(bare.as_bytes().into()), Spelling::Number)
            } else {
                Spelling::Number(wrapped_number(bare).into())
            }
        }
        _ => Spelling::Text(unescape(bare)),
    }
}

/// The number of a value, a block or an attribute group as LLVM reads it: the low 32 bits, or 0
/// if it sees the digits overflow 64.
fn wrapped_number(digits: &str) -> u32 {
    let append = |number: u64, digit: u8| {
        let longer = number.wrapping_mul(10).wrapping_add((digit - b'0').into());
        (longer >= number).then_some(longer)
    };
    digits.bytes().try_fold(0, append).unwrap_or(0) as u32
}

/// A name without its sigil, as LLVM prints it: in quotes where it needs them.
pub fn print_name(name: &[u8]) -> String {
    let plain = |byte: &u8| byte.is_ascii_alphanumeric() || b"-$._".contains(byte);
    match name.first() {
        Some(first) if !first.is_ascii_digit() && name.iter().all(plain) => escape(name),
        _ => format!("\"{}\"", escape(name)),
    }
}

/// The inverse of [`unescape`].
pub fn escape(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for &byte in bytes {
        match byte {
            b'\\' => text.push_str("\\\\"),
            b' '..=b'~' if byte != b'"' => text.push(byte.into()),
            _ => text.push_str(&format!("\\{byte:02X}")),
        }
    }
    text
}

/// An integer token's value, if it fits.
pub fn integer(token: &str) -> Option<i128> {
    if let Some(digits) = token.strip_prefix("u0x") {
        return i128::from_str_radix(digits, 16).ok();
    }
    if let Some(digits) = token.strip_prefix("s0x") {
        // LLVM takes the highest set bit for the sign.
        let bits = i128::from_str_radix(digits, 16).ok()?;
        let spare = bits.leading_zeros() % i128::BITS;
        return Some(bits << spare >> spare);
    }
    token.parse().ok()
}

/// A float token's value, if it is written as a `double`: in decimal, or after a plain `0x`.
pub fn double(token: &str) -> Option<f64> {
    match token.strip_prefix("0x") {
        Some(digits) => u64::from_str_radix(digits, 16).ok().map(f64::from_bits),
        None => token.parse().ok(),
    }
}

/// The name without `@` and quotes, if `token` is an intrinsic's. Some front ends quote every name.
pub fn intrinsic(token: &str) -> Option<&str> {
    Some(token.strip_prefix('@')?.trim_matches('"')).filter(|name| name.starts_with("llvm."))
}

/// Whether `token` is an intrinsic whose name starts with `stem`, as in `llvm.dbg.`.
pub fn is_intrinsic(token: &str, stem: &str) -> bool {
    intrinsic(token).is_some_and(|name| name.starts_with(stem))
}
