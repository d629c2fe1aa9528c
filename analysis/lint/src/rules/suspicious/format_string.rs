//! The format strings of C's `printf` family.

use analyses::constants::CallSite;

/// A format is read again for each call. C promises no longer string literal.
const LONGEST: usize = 4096;

/// What a conversion takes from the arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wanted {
    Int,
    /// An integer as wide as `long`.
    Long,
    /// An integer as wide as a pointer.
    Size,
    LongLong,
    Double,
    LongDouble,
    /// A string that is read up to its NUL.
    String,
    Pointer,
}

/// The part of a conversion that takes one argument. A `*` takes one of its own.
#[derive(Clone, Copy, Debug)]
pub struct Conversion<'a> {
    pub text: &'a [u8],
    pub wanted: Wanted,
}

/// Which argument is the format. The variadic ones follow it.
pub fn position(site: &CallSite) -> Option<usize> {
    let position = match site.library_name()? {
        "printf" => 0,
        "fprintf" | "sprintf" | "dprintf" | "asprintf" => 1,
        "snprintf" => 2,
        _ => return None,
    };
    let signature = &site.callee?.1.signature;
    // Programs have functions of these names, above all `dprintf`, that take other parameters.
    let fits = [0, position + 1].contains(&signature.parameters.len());
    (signature.is_variadic && fits).then_some(position)
}

/// Gives up on what it does not know, such as `%1$d` and the conversions that C libraries add.
pub fn conversions(bytes: &[u8]) -> Option<Vec<Conversion<'_>>> {
    let end = memchr::memchr(0, &bytes[..bytes.len().min(LONGEST)]).unwrap_or(bytes.len());
    let mut rest = Some(&bytes[..end]).filter(|format| format.len() < LONGEST)?;
    let mut conversions = Vec::new();
    while let Some(start) = memchr::memchr(b'%', rest) {
        rest = &rest[start..];
        let span = |from: usize, set: &[u8]| {
            from + rest[from..].iter().take_while(|b| set.contains(b)).count()
        };
        let modifiers = span(1, b"-+ #0'123456789.*");
        let letter = span(modifiers, b"hljztL");
        let (text, after) = rest.split_at_checked(letter + 1)?;
        let stars = text.iter().filter(|&&byte| byte == b'*');
        conversions.extend(stars.map(|_| Conversion { text, wanted: Wanted::Int }));
        if text != b"%%" {
            let wanted = wanted(&text[modifiers..letter], text[letter], text.contains(&b'.'))?;
            conversions.push(Conversion { text, wanted });
        }
        rest = after;
    }
    Some(conversions)
}

fn wanted(length: &[u8], letter: u8, has_precision: bool) -> Option<Wanted> {
    let (is_integer, is_float) = (b"diouxX".contains(&letter), b"fFeEgGaA".contains(&letter));
    Some(match (length, letter) {
        (b"" | b"h" | b"hh", _) if is_integer => Wanted::Int,
        (b"l", _) if is_integer => Wanted::Long,
        (b"z" | b"t", _) if is_integer => Wanted::Size,
        (b"ll" | b"j", _) if is_integer => Wanted::LongLong,
        (b"" | b"l", _) if is_float => Wanted::Double,
        (b"L", _) if is_float => Wanted::LongDouble,
        (b"" | b"l", b'c') => Wanted::Int,
        (b"", b's') if !has_precision => Wanted::String,
        (_, b's' | b'p' | b'n') => Wanted::Pointer,
        _ => return None,
    })
}
