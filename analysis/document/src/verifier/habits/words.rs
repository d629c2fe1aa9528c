//! Words that C spells another way.

use ir::{Opcode, Type};
use syntax::language::{self, FLOAT_PREDICATES, INTEGER_PREDICATES};
use syntax::{Expected, TextRange, TextSize};

use super::line::{is_identifier, is_type};
use super::signs::Sign;
use super::types::c_types;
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

fn has_floats(line: &Line) -> bool {
    let is_float = |word: &str| {
        matches!(word, "half" | "float" | "double")
            || line.type_of(word).as_ref().is_some_and(Type::is_float)
    };
    line.find(line.head(), is_float).is_some()
}

pub(super) fn opcode(line: &Line) -> Option<Habit> {
    let word = Some(line.text(line.stop)).filter(|_| line.expected == Expected::Instruction)?;
    let (opcode, assumption) = match (word, has_floats(line)) {
        ("return", _) => ("ret", ""),
        ("goto" | "jmp" | "jump", _) if line.text(line.stop + 1) != "label" => ("br label", ""),
        ("goto" | "jmp" | "jump" | "branch", _) => ("br", ""),
        ("gep", _) => ("getelementptr", ""),
        ("alloc", _) => ("alloca", ""),
        ("cmp", true) => ("fcmp", ""),
        ("cmp", false) => ("icmp", ""),
        ("div", true) => ("fdiv", ""),
        ("div", false) => Sign::of_operands(line).assuming("sdiv", "udiv"),
        ("mod" | "rem", true) => ("frem", ""),
        ("mod" | "rem", false) => Sign::of_operands(line).assuming("srem", "urem"),
        ("shr", _) => Sign::of_first_operand(line).assuming("ashr", "lshr"),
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

/// The predicate for one of C's comparisons, as a symbol or as letters, and what it assumes.
pub(super) fn comparison(
    written: &str,
    is_float: bool,
    sign: Sign,
) -> Option<(&'static str, &'static str)> {
    let (signed, unsigned, float) = match written.strip_prefix('s').unwrap_or(written) {
        "==" | "eq" | "oeq" => ("eq", "eq", "oeq"),
        "!=" | "ne" | "neq" | "one" => ("ne", "ne", "une"),
        "<" | "lt" | "olt" => ("slt", "ult", "olt"),
        "<=" | "le" | "lte" | "ole" => ("sle", "ule", "ole"),
        ">" | "gt" | "ogt" => ("sgt", "ugt", "ogt"),
        ">=" | "ge" | "gte" | "oge" => ("sge", "uge", "oge"),
        _ => return None,
    };
    Some(match () {
        () if is_float => (float, ""),
        () if signed == unsigned => (signed, ""),
        () => sign.assuming(signed, unsigned),
    })
}

pub(super) fn predicate(line: &Line) -> Option<Habit> {
    let Expected::OneOf(words) = line.expected else { return None };
    let is_float = words == FLOAT_PREDICATES;
    let end = line.find(line.stop, |it| is_type(it) || it.starts_with('%')).unwrap_or(line.len());
    let of_c = c_types(line).into_iter().map(|ty| ty.first).find(|&first| first > line.stop);
    let end = of_c.map_or(end, |first| first.min(end));
    let range =
        Some(line.span(line.stop, end)).filter(|_| is_float || words == INTEGER_PREDICATES)?;
    let written = line.context.text(range);
    let (predicate, assumption) = comparison(written, is_float, Sign::of_operands(line))?;
    let message =
        format!("{} is no predicate of {}", quote(written), quote(line.before(line.stop)));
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
        _ if line.is_suffix(line.stop) => {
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
