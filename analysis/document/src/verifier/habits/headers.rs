//! Functions and globals, declared in the manner of C.

use syntax::{Expected, SyntaxKind};

use super::line::{is_identifier, is_type, is_value, usual_type};
use super::types::c_types;
use super::{Habit, Line};
use crate::Edit;
use crate::wording::quote;

/// `declare … {`, or `define …` with nothing after it.
pub(super) fn declaration_with_body(line: &Line) -> Option<Habit> {
    let is_last = line.range(line.len() - 1).end() == line.context.item.entity_range.end();
    let (message, keyword) = match (line.text(0), line.text(line.stop), line.expected) {
        ("declare", "{", _) => ("a function with a body starts with `define`", "define"),
        ("define", "", Expected::Token(SyntaxKind::LeftBrace)) if is_last => {
            ("a function without a body starts with `declare`", "declare")
        }
        _ => return None,
    };
    Some(Habit::new(message, format!("Use `{keyword}`"), [line.replace(0, keyword)]))
}

/// `define i32 @main {`
pub(super) fn no_parameter_list(line: &Line) -> Option<Habit> {
    let is_missing = line.is_header()
        && line.expected == Expected::Token(SyntaxKind::LeftParen)
        && ["{", ""].contains(&line.text(line.stop));
    let edit = Edit::insert(line.range(line.stop.checked_sub(1)?).end(), "()");
    let message = "a function has a list of parameters, even an empty one";
    is_missing.then(|| Habit::new(message, "Assume that it has no parameters", [edit]))
}

/// `int @count = 0`. An item starts at the name, so no one fix reaches both halves.
pub(super) fn typed_variable(line: &Line) -> Option<Habit> {
    let of_c = c_types(line).first().map(|ty| ty.first);
    let is_led_by_type = of_c.or(line.find(0, is_type)).is_some_and(|ty| {
        line.expected == Expected::Item && (0..ty).all(|at| is_identifier(line.text(at)))
    });
    let message = match line.stop {
        _ if line.body().is_some() || line.find(0, |it| it == "(").is_some() => return None,
        0 if is_led_by_type => "a variable starts with its name, and not with its type",
        2 if line.text(0).starts_with('@') && !line.context.item.starts_line() => {
            "a variable needs `global` and its type after the `=`"
        }
        _ => return None,
    };
    Some(Habit::without_fix(message).help("a variable is written as in `@count = global i32 0`"))
}

/// `@count = 0`, `@count = i32 0` or `@count = global i32`, and `i32 @main() {`
pub(super) fn variable(line: &Line) -> Option<Habit> {
    if line.body().is_some() {
        return None;
    }
    let is_typed = is_type(line.text(0)) || c_types(line).first().is_some_and(|it| it.first == 0);
    if is_typed
        && line.stop == 0
        && line.rest(0).ends_with('{')
        && line.find(0, |it| it == "(").is_some()
    {
        let message = "a function starts with `define`";
        return Some(Habit::new(message, "Add `define`", [line.prefix(0, "define")]));
    }
    let is_keyword = |word: &str| matches!(word, "global" | "constant");
    let last = Some(line.text(line.len() - 1))
        .filter(|_| line.head() == 2 && line.text(0).starts_with('@'))?;
    let (message, title, edit) = match line.find(2, is_keyword) {
        None if line.len() == 3 => {
            let words = format!("global {}", usual_type(last)?);
            (
                "a variable needs `global` and its type",
                format!("Add `{words}`"),
                line.prefix(2, words),
            )
        }
        None if line.stop == 2 && (is_type(line.text(2)) || line.text(2) == "[") => {
            let message = "a variable needs `global` or `constant` before its type";
            (message, "Add `global`".into(), line.prefix(2, "global"))
        }
        Some(at) if at + 2 == line.len() && is_value(last) => {
            let ty = usual_type(last)?;
            (
                "a variable needs its type before its value",
                format!("Assume that it is `{ty}`"),
                line.prefix(at + 1, ty),
            )
        }
        Some(_) if line.stop == line.len() && line.expected == Expected::Value => {
            let title = format!("Assume that {} starts as zero", quote(line.text(0)));
            (
                "a variable needs a first value, unless it is `external`",
                title,
                line.append(" zeroinitializer"),
            )
        }
        _ => return None,
    };
    Some(Habit::new(message, title, [edit]))
}
