//! Whole statements in the manner of C.

use ir::{Opcode, Type};
use syntax::{Expected, TextRange};

use super::line::{is_identifier, is_name, is_type, is_value, usual_type};
use super::{Habit, Line};
use crate::Edit;
use crate::wording::quote;

/// `%loop:`, or `loop` alone.
pub(super) fn label(line: &Line) -> Option<Habit> {
    let word = line.body().map(|_| line.text(0))?;
    let (message, name) = match (word.strip_prefix('%'), line.text(1), line.len()) {
        (Some(name), ":", 2) => ("a label is written without `%` where its block starts", name),
        (None, _, 1)
            if is_identifier(word) && line.context.source().contains(&format!("%{word}")) =>
        {
            ("a label ends with `:`", word)
        }
        _ => return None,
    };
    let edit = Edit::replace(line.span(0, line.len()), format!("{name}:"));
    Some(Habit::new(message, format!("Assume that this starts the block {}", quote(name)), [edit]))
}

/// `i32 %sum = add i32 %a, %b`
pub(super) fn typed_name(line: &Line) -> Option<Habit> {
    let name = line.typed_result().filter(|&name| line.body().is_some() && line.stop <= name)?;
    let message = "a result is named without a type, which its instruction gives";
    Some(Habit::new(message, "Remove the type", [line.delete(0, name)]))
}

/// `%x = 5`, `%x = i32 5` or `%x = %y`
pub(super) fn copy(line: &Line) -> Option<Habit> {
    let value =
        Some(line.text(line.len() - 1)).filter(|it| is_value(it) && line.body().is_some())?;
    let head = line.head();
    let ty = match line.len() - head {
        _ if head == 0 || line.stop != head => return None,
        1 => line.type_of(value).map(|ty| ty.to_string()).or(usual_type(value).map(String::from))?,
        2 if is_type(line.text(head)) => line.text(head).into(),
        _ => return None,
    };
    let code = format!("bitcast {ty} {value} to {ty}");
    let edit = Edit::replace(line.span(head, line.len()), &code);
    let message = "IR has no assignment: only an instruction's result takes a name";
    let habit =
        Habit::new(message, format!("Name it with {}, which changes nothing", quote(code)), [edit]);
    Some(habit.help("use the value itself wherever it is needed; a variable is an `alloca`"))
}

/// `@f(i32 1)`, `i32 @f(i32 1)` or `call @f(i32 1)`
pub(super) fn call(line: &Line) -> Option<Habit> {
    let (head, callee) = (line.head(), line.find(line.head(), |it| it.starts_with('@'))?);
    let before = (callee > head).then(|| line.text(head));
    if line.body().is_none() || line.text(callee + 1) != "(" || callee > head + 1 {
        return None;
    }
    let ty = match line.signature(line.text(callee)) {
        Some(signature) if signature.is_variadic => signature.to_string(),
        Some(signature) => signature.result.to_string(),
        None => if head == 0 { "void" } else { "i32" }.into(),
    };
    let (message, words) = match before {
        None => ("a call starts with `call` and the type of its result", format!("call {ty}")),
        Some("call") => ("`call` needs the type of its result before the function", ty),
        Some(word) if is_type(word) => ("a call starts with `call`", "call".into()),
        _ => return None,
    };
    let at = if words == "call" { head } else { callee };
    Some(Habit::new(message, format!("Add {}", quote(&words)), [line.prefix(at, words)]))
}

/// `ret` alone.
pub(super) fn bare_return(line: &Line) -> Option<Habit> {
    let ty =
        line.result_type().filter(|_| line.len() == 1 && line.opcode() == Some(Opcode::Ret))?;
    let operand = crate::verifier::conversion::zero(ty);
    let message = match ty {
        Type::Void => "a function without a result returns with `ret void`".into(),
        _ => format!("`ret` needs a value of type {}", quote(ty)),
    };
    Some(Habit::new(
        message,
        format!("Use {}", quote(format!("ret {operand}"))),
        [line.append(format!(" {operand}"))],
    ))
}

/// `load %p`, `load ptr %p` or `load i32 %p`
pub(super) fn load(line: &Line) -> Option<Habit> {
    let first = line.head() + 1;
    let pointer = line
        .find(first, is_name)
        .filter(|&at| at <= first + 1 && line.opcode() == Some(Opcode::Load))?;
    let name =
        Some(line.text(pointer)).filter(|_| ["", "align"].contains(&line.text(pointer + 2)))?;
    let written = Some(line.text(first)).filter(|&it| is_type(it) && it != "ptr").map(String::from);
    let ty =
        written.or(line.held_by(name).map(|ty| ty.to_string())).unwrap_or_else(|| "i32".into());
    let range = TextRange::new(line.range(first).start(), line.range(pointer).start());
    let message = "`load` takes the type to read, and then the pointer with its own type";
    let title = format!("Assume that {} was meant", quote(format!("load {ty}, ptr {name}")));
    let is_complete = line.expected != Expected::Value || pointer == first;
    is_complete.then(|| Habit::new(message, title, [Edit::replace(range, format!("{ty}, ptr "))]))
}
