//! Types in the manner of C.

use itertools::Itertools;

use super::line::{is_name, is_type};
use super::{Habit, Line};
use crate::Edit;
use crate::wording::quote;

/// A type of C or Rust on a line.
pub(super) struct CType<'a> {
    pub first: usize,
    /// The index of the token after the type.
    pub end: usize,
    /// What IR calls the type, if that is certain.
    pub ir: Option<&'a str>,
    pub is_unsigned: bool,
}

pub(super) fn c_types<'a>(line: &Line<'a>) -> Vec<CType<'a>> {
    let is_foreign = |word: &str| word == "const" || translated(&[word]).is_some();
    let (mut types, mut next) = (Vec::new(), 0);
    while let Some(first) = line.find(next, is_foreign) {
        let stars = line.find(first, |it| !is_foreign(it) && !is_type(it)).unwrap_or(line.len());
        next = line.find(stars, |word| word != "*" && word != "const").unwrap_or(line.len());
        let words = (first..stars).map(|index| line.text(index)).filter(|&it| it != "const");
        let words = words.collect_vec();
        if words.iter().any(|word| is_foreign(word)) {
            let ir = if next > stars { Some("ptr") } else { translated(&words) };
            let is_unsigned = words.iter().any(|it| it.starts_with('u') || *it == "size_t");
            types.push(CType { first, end: next, ir, is_unsigned });
        }
    }
    types
}

/// The type of C that stands before a local name where it is defined.
pub(super) fn declared_type<'a>(line: &Line<'a>, name: &str) -> Option<CType<'a>> {
    let line = name.starts_with('%').then(|| line.defining(name))??;
    c_types(&line).into_iter().find(|ty| line.text(ty.end) == name)
}

/// The type of IR for the words of a type of C or Rust. Sizes are those of 64-bit Unix.
fn translated<'a>(words: &[&'a str]) -> Option<&'a str> {
    let has = |word| words.contains(&word);
    let width = |word: &str| {
        let rest = word.strip_prefix('u').unwrap_or(word);
        let digits = rest.strip_prefix("int").and_then(|it| it.strip_suffix("_t")).unwrap_or(rest);
        ["i8", "i16", "i32", "i64", "i128"]
            .into_iter()
            .find(|ty| rest != *ty && ty[1..] == *digits && digits != word)
    };
    Some(match words {
        ["bool" | "_Bool"] => "i1",
        ["f32"] => "float",
        ["f64"] => "double",
        ["size_t" | "ssize_t" | "usize" | "isize" | "intptr_t" | "uintptr_t" | "ptrdiff_t"] => {
            "i64"
        }
        ["string" | "pointer"] => "ptr",
        [word] if let Some(ty) = width(word) => ty,
        ["signed" | "unsigned", ty] if is_type(ty) && ty.starts_with('i') => ty,
        _ if words.iter().any(|word| is_type(word)) => return None,
        _ if has("char") => "i8",
        _ if has("short") => "i16",
        _ if has("long") => "i64",
        _ if has("int") || has("unsigned") || has("signed") => "i32",
        _ => return None,
    })
}

/// `unsigned long`, `char *`
pub(super) fn c_type(line: &Line) -> Option<Habit> {
    let types = c_types(line);
    let found = types.iter().find(|ty| (ty.first..ty.end).contains(&line.stop))?;
    let written = quote(line.context.text(line.span(found.first, found.end)));
    let message = format!("IR has no type {written}");
    let Some(ir) = found.ir else {
        let help = "the type depends on the target: it is `x86_fp80`, `fp128` or `double`";
        let is_long_double =
            line.before(found.end) == "double" && line.before(found.end - 1) == "long";
        return Some(Habit { help: is_long_double.then_some(help), ..Habit::without_fix(message) });
    };
    // `ptr` needs a space where a star stood against the name.
    let edit = |ty: &CType| {
        let is_joined = line.touches_previous(ty.end)
            && !["", ",", ")", "]", "}", "[", ">"].contains(&line.text(ty.end));
        let gap = if is_joined { " " } else { "" };
        Some(Edit::replace(line.span(ty.first, ty.end), format!("{}{gap}", ty.ir?)))
    };
    let title = format!("Assume that {written} is `{ir}`");
    Some(Habit::new(message, title, types.iter().filter_map(edit)).help(match ir {
        "ptr" => "every pointer has the type `ptr`",
        "float" | "double" => "the floating-point types are `float` and `double`",
        _ => "integer types are `i1`, `i8`, `i32` and so on, and have no sign",
    }))
}

/// `i32[10]`, `i32[2][3]`
pub(super) fn array(line: &Line) -> Option<Habit> {
    let at = line.stop.checked_sub(1)?;
    let at = (at.saturating_sub(1)..=at)
        .find(|&at| is_type(line.text(at)) && line.text(at + 1) == "[")?;
    let (mut counts, mut end) = (Vec::new(), at + 1);
    while let ("[", Ok(count), "]") =
        (line.text(end), line.text(end + 1).parse::<u64>(), line.text(end + 2))
    {
        counts.push(count);
        end += 3;
    }
    // A bracket after a space may start the array's value.
    if counts.is_empty() || line.text(end) == "[" && line.touches_previous(end) {
        return None;
    }
    let element = line.text(at).to_owned();
    let ty = counts.iter().rfold(element, |element, count| format!("[{count} x {element}]"));
    let (message, title) = (format!("this array's type is written `{ty}`"), format!("Use `{ty}`"));
    Some(Habit::new(message, title, [Edit::replace(line.span(at, end), ty)]))
}

/// `@f(i32 %values[])`
pub(super) fn array_parameter(line: &Line) -> Option<Habit> {
    let name = line.stop.checked_sub(1).filter(|_| line.text(line.stop) == "[")?;
    let ty = name.checked_sub(1).filter(|_| line.is_header() && is_name(line.text(name)))?;
    let end = line.find(line.stop, |it| it == "," || it == ")")?;
    let message = "an array is passed as a `ptr` to its first element";
    if !["(", ","].contains(&line.before(ty)) || line.before(end) != "]" {
        return Some(Habit::without_fix(message));
    }
    let code = format!("ptr {}", line.text(name));
    let title = format!("Use {}", quote(&code));
    Some(Habit::new(message, title, [Edit::replace(line.span(ty, end), code)]))
}
