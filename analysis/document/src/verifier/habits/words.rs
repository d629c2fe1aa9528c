//! Words that C spells another way.

use ir::{Opcode, Type};
use itertools::Itertools;
use syntax::language::{self, FLOAT_PREDICATES, INTEGER_PREDICATES};
use syntax::{Expected, TextRange, TextSize};

use super::line::{is_identifier, is_type};
use super::{Habit, Line};
use crate::Edit;
use crate::wording::quote;

pub(super) fn comment(line: &Line) -> Option<Habit> {
    let start = line.range(line.stop).start();
    let rest = &line.context.source()[start.into()..];
    let mark =
        ["//", "# "].into_iter().find(|mark| line.stop < line.len() && rest.starts_with(mark))?;
    let edit = Edit::replace(TextRange::at(start, TextSize::of(mark.trim_end())), ";");
    Some(Habit::new("a comment starts with `;`", "Assume that this is a comment", [edit]))
}

/// The type of IR for the words of a type of C or Rust. Sizes are those of 64-bit Unix.
fn translated(words: &[&str]) -> Option<&'static str> {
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
        _ if has("char") => "i8",
        _ if has("short") => "i16",
        _ if has("long") => "i64",
        _ if has("int") || has("unsigned") || has("signed") => "i32",
        _ => return None,
    })
}

/// Each type of C on the line: its first token, the one after it, and what IR calls it.
pub(super) fn c_type_spans(line: &Line) -> Vec<(usize, usize, &'static str)> {
    let is_part = |word: &str| word == "const" || translated(&[word]).is_some();
    let (mut spans, mut next) = (Vec::new(), 0);
    while let Some(first) = line.find(next, is_part) {
        let stars = line.find(first, |word| !is_part(word)).unwrap_or(line.len());
        next = line.find(stars, |word| word != "*").unwrap_or(line.len());
        let words = (first..stars).map(|index| line.text(index)).filter(|&it| it != "const");
        let ty = translated(&words.collect_vec());
        spans.extend(ty.map(|ty| (first, next, if next > stars { "ptr" } else { ty })));
    }
    spans
}

pub(super) fn c_types(line: &Line) -> Option<Habit> {
    let spans = c_type_spans(line);
    let &(first, end, ty) =
        spans.iter().find(|(first, end, _)| (*first..*end).contains(&line.stop))?;
    // `ptr` needs a space where a star stood against the name.
    let edit = |&(first, end, ty): &(usize, usize, &str)| {
        let touches = line.range(end - 1).end() == line.range(end).start();
        let gap = if touches && !["", ",", ")", "]", "}", "[", ">"].contains(&line.text(end)) {
            " "
        } else {
            ""
        };
        Edit::replace(line.span(first, end), format!("{ty}{gap}"))
    };
    let written = quote(line.context.text(line.span(first, end)));
    let title = format!("Assume that {written} is `{ty}`");
    let habit = Habit::new(format!("IR has no type {written}"), title, spans.iter().map(edit));
    Some(habit.help(match ty {
        "ptr" => "every pointer has the type `ptr`",
        "float" | "double" => "the floating-point types are `float` and `double`",
        _ => "integer types are `i1`, `i8`, `i32` and so on, and have no sign",
    }))
}

/// `i32[10]`
pub(super) fn array_type(line: &Line) -> Option<Habit> {
    let at = line.stop.checked_sub(1)?;
    let at = (at.saturating_sub(1)..=at)
        .find(|&at| is_type(line.text(at)) && line.text(at + 1) == "[")?;
    let count = line.text(at + 2).parse::<u64>().ok().filter(|_| line.text(at + 3) == "]")?;
    let ty = format!("[{count} x {}]", line.text(at));
    let (message, title) = (format!("this array's type is written `{ty}`"), format!("Use `{ty}`"));
    Some(Habit::new(message, title, [Edit::replace(line.span(at, at + 4), ty)]))
}

fn has_floats(line: &Line) -> bool {
    let is_float = |word: &str| {
        matches!(word, "half" | "float" | "double")
            || line.type_of(word).as_ref().is_some_and(Type::is_float)
    };
    line.find(line.head(), is_float).is_some()
}

pub(super) fn opcode(line: &Line) -> Option<Habit> {
    let word = Some(line.text(line.stop)).filter(|_| line.expected == Expected::Instruction)?;
    const SIGNED: &str = ", assuming that the values are signed";
    let (opcode, assumption) = match (word, has_floats(line)) {
        ("return", _) => ("ret", ""),
        ("goto" | "jmp" | "jump", _) if line.text(line.stop + 1) != "label" => ("br label", ""),
        ("goto" | "jmp" | "jump" | "branch", _) => ("br", ""),
        ("gep", _) => ("getelementptr", ""),
        ("alloc", _) => ("alloca", ""),
        ("cmp", true) => ("fcmp", ""),
        ("cmp", false) => ("icmp", ""),
        ("div", true) => ("fdiv", ""),
        ("div", false) => ("sdiv", SIGNED),
        ("mod" | "rem", true) => ("frem", ""),
        ("mod" | "rem", false) => ("srem", SIGNED),
        ("shr", _) => ("ashr", SIGNED),
        ("neg", true) => ("fneg", ""),
        ("neg" | "not", _) => return unary(line, word),
        _ => return None,
    };
    let message = format!("there is no instruction `{word}`; IR calls it `{opcode}`");
    Some(Habit::new(
        message,
        format!("Use `{opcode}`{assumption}"),
        [line.replace(line.stop, opcode)],
    ))
}

/// `neg i32 %x` and `not i32 %x`
fn unary(line: &Line, word: &str) -> Option<Habit> {
    let (ty, value) = (line.text(line.stop + 1), line.text(line.stop + 2));
    let code = match word {
        _ if !is_type(ty) || line.len() != line.stop + 3 => return None,
        "neg" => format!("sub {ty} 0, {value}"),
        _ => format!("xor {ty} {value}, {}", if ty == "i1" { "true" } else { "-1" }),
    };
    let message = format!("there is no instruction `{word}`; IR writes {}", quote(&code));
    let edit = Edit::replace(line.span(line.stop, line.len()), &code);
    Some(Habit::new(message, format!("Use {}", quote(code)), [edit]))
}

/// The predicate for one of C's comparisons, as a symbol or as letters.
pub(super) fn comparison(written: &str, is_float: bool) -> Option<&'static str> {
    let (integer, float) = match written.strip_prefix('s').unwrap_or(written) {
        "==" | "eq" | "oeq" => ("eq", "oeq"),
        "!=" | "ne" | "neq" | "one" => ("ne", "une"),
        "<" | "lt" | "olt" => ("slt", "olt"),
        "<=" | "le" | "lte" | "ole" => ("sle", "ole"),
        ">" | "gt" | "ogt" => ("sgt", "ogt"),
        ">=" | "ge" | "gte" | "oge" => ("sge", "oge"),
        _ => return None,
    };
    Some(if is_float { float } else { integer })
}

pub(super) fn predicate(line: &Line) -> Option<Habit> {
    let Expected::OneOf(words) = line.expected else { return None };
    let is_float = words == FLOAT_PREDICATES;
    let end = line.find(line.stop, |it| is_type(it) || it.starts_with('%'))?;
    let range =
        Some(line.span(line.stop, end)).filter(|_| is_float || words == INTEGER_PREDICATES)?;
    let written = line.context.text(range);
    let predicate = comparison(written, is_float)?;
    let message =
        format!("{} is no predicate of {}", quote(written), quote(line.before(line.stop)));
    let assumption =
        if predicate.starts_with('s') { ", assuming that the values are signed" } else { "" };
    let habit = Habit::new(
        message,
        format!("Use `{predicate}`{assumption}"),
        [Edit::replace(range, predicate)],
    );
    Some(habit.help(if is_float {
        "a predicate that starts with `o` is false for a NaN, and one with `u` is true"
    } else {
        "apart from `eq` and `ne`, a predicate starts with `s` for signed or `u` for unsigned"
    }))
}

pub(super) fn constant(line: &Line) -> Option<Habit> {
    let (text, range) = (line.text(line.stop), line.range(line.stop));
    let rest = &line.context.source()[range.start().into()..];
    let is_value = line.expected == Expected::Value && line.stop < line.len();
    let (message, range, new) = match rest.as_bytes() {
        [b'f' | b'F' | b'u' | b'U' | b'l' | b'L', ..]
            if line.stop > 0
                && line.range(line.stop - 1).end() == range.start()
                && text.len() <= 3
                && line.before(line.stop).parse::<f64>().is_ok() =>
        {
            let (number, range) = (line.before(line.stop), line.span(line.stop - 1, line.stop + 1));
            ("a number has no suffix, as its type stands before it", range, number.into())
        }
        _ if !is_value => return None,
        [b'\'', character @ b' '..=b'~', b'\'', ..] => {
            let range = TextRange::at(range.start(), TextSize::new(3));
            ("a character is written as its number", range, character.to_string())
        }
        [b'"', ..] if line.before(line.stop) == "]" => {
            ("a string constant starts with `c`", range, format!("c{text}"))
        }
        _ if matches!(text, "NULL" | "nullptr" | "nil") => {
            ("the null pointer is `null`", range, "null".into())
        }
        _ => return None,
    };
    Some(Habit::new(message, format!("Use {}", quote(&new)), [Edit::replace(range, new)]))
}

/// The sigil that a bare word on the line lacks, if it stands where a name does.
fn sigil(line: &Line, index: usize) -> Option<char> {
    let (word, before, after) = (line.text(index), line.before(index), line.text(index + 1));
    let is_keyword = ["x", "c", "to", "align", "addrspace"].contains(&word)
        && !["", ",", ")", "=", "]", "("].contains(&after);
    if !is_identifier(word) || is_keyword || language::attribute(word).is_some() {
        return None;
    }
    let follows_type = is_type(before) || ["]", "}", ">", "*"].contains(&before);
    match () {
        () if index == 0 && after == "=" => Some(if line.body().is_some() { '%' } else { '@' }),
        () if line.is_header() && after == "(" => (follows_type
            && line.find(0, |it| it.starts_with('@')).is_none_or(|at| at > index))
        .then_some('@'),
        () if line.is_header() => (follows_type && [",", ")"].contains(&after)).then_some('%'),
        () if line.local(&format!("%{word}")).is_some() && after != "(" => Some('%'),
        () if line.global(&format!("@{word}")).is_some() => Some('@'),
        () if after == "(" && follows_type && line.opcode() == Some(Opcode::Call) => Some('@'),
        () => None,
    }
}

pub(super) fn sigils(line: &Line) -> Option<Habit> {
    let word = line.text(line.stop);
    if word.starts_with('@') && line.stop == 0 && line.text(1) == "=" && line.body().is_some() {
        let name = word.replacen('@', "%", 1);
        let message = "a value inside a function is named with `%`";
        return Some(Habit::new(message, format!("Use {}", quote(&name)), [line.replace(0, name)]));
    }
    let name = quote(format!("{}{word}", sigil(line, line.stop)?));
    let edit = |index| Some(Edit::insert(line.range(index).start(), sigil(line, index)?));
    let message = format!("{} lacks the sign that starts every name", quote(word));
    let habit = Habit::new(
        message,
        format!("Assume that {name} was meant"),
        (0..line.len()).filter_map(edit),
    );
    Some(habit.help("`@` starts a function or a global, and `%` a value or a block"))
}
