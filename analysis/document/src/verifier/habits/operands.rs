//! Operands that lack their type, or have one too many.

use ir::{Family, Opcode, Type};
use syntax::{Expected, language};

use super::line::{is_type, is_value, usual_type};
use super::{Habit, Line};
use crate::wording::quote;

fn has_one_type(opcode: Opcode) -> bool {
    matches!(opcode.family(), Family::IntegerBinary | Family::FloatBinary)
        || matches!(opcode, Opcode::ICmp | Opcode::FCmp | Opcode::Phi)
}

/// `add i32 %a, i32 %b`
pub(super) fn second_type(line: &Line) -> Option<Habit> {
    let opcode =
        line.opcode().filter(|&it| has_one_type(it) && line.expected == Expected::Value)?;
    let is_extra = |&at: &usize| {
        is_type(line.text(at))
            && [",", "["].contains(&line.before(at))
            && is_value(line.text(at + 1))
    };
    Some(line.stop).filter(is_extra)?;
    let edits = (line.stop..line.len()).filter(is_extra).map(|at| line.delete(at, at + 1));
    let message =
        format!("`{}` has its type written once, before the first operand", opcode.name());
    Some(Habit::new(message, "Remove this type, assuming that the first is right", edits))
}

/// `ret %a`, `br %next`, `add 1, %a`, `call void @f(%a, 0)`
pub(super) fn missing_types(line: &Line) -> Option<Habit> {
    let opcode = line.opcode()?;
    let start = match opcode {
        Opcode::Call => line.find(0, |it| it.starts_with('@'))? + 2,
        // Their first operand is a type, which a name may be too.
        Opcode::Alloca | Opcode::Load | Opcode::GetElementPtr => line.find(0, |it| it == ",")? + 1,
        Opcode::Phi => return phi(line),
        _ => {
            let is_word = |it: &str| {
                language::Flag::named(it).is_some()
                    || language::INTEGER_PREDICATES.contains(&it)
                    || opcode == Opcode::FCmp && language::FLOAT_PREDICATES.contains(&it)
            };
            line.find(line.head() + 1, |it| !is_word(it))?
        }
    };
    let is_bare = |at| {
        (at == start || line.before(at) == ",")
            && is_value(line.text(at))
            && ["", ",", ")", "to"].contains(&line.text(at + 1))
    };
    let count = match opcode {
        _ if has_one_type(opcode) => 1,
        Opcode::ExtractValue => 1,
        Opcode::InsertValue => 2,
        _ => usize::MAX,
    };
    // A comma inside brackets separates the parts of a type or of a constant.
    let depth = |at| {
        let count =
            |marks: [&str; 4]| (start..at).filter(|&it| marks.contains(&line.text(it))).count();
        count(["(", "[", "{", "<"]).abs_diff(count([")", "]", "}", ">"]))
    };
    let operands =
        (start..line.len()).filter(|&at| at == start || line.before(at) == "," && depth(at) == 0);
    let bare = operands.enumerate().take(count).filter(|&(_, at)| is_bare(at));
    let typed = bare.map(|(place, at)| Some((at, wanted_type(line, opcode, place, at)?)));
    let typed = typed.collect::<Option<Vec<_>>>()?;
    let (first, ty) = typed.first().filter(|(at, _)| (*at..at + 2).contains(&line.stop))?;
    let (value, edits) = (line.text(*first), typed.iter().map(|(at, ty)| line.prefix(*at, ty)));
    let message = format!("{} needs its type before it", quote(value));
    let habit = Habit::new(
        message,
        format!("Assume that {} was meant", quote(format!("{ty} {value}"))),
        edits,
    );
    Some(habit.help("an operand is a type and then a value, and a block's type is `label`"))
}

/// The type of the operand at the token `at`, which is the `place`th of its instruction, from 0.
fn wanted_type(line: &Line, opcode: Opcode, place: usize, at: usize) -> Option<String> {
    let value = line.text(at);
    let other = || (at + 1..line.len()).find_map(|index| line.type_of(line.text(index)));
    let ty = line.type_of(value).or_else(|| match opcode {
        Opcode::Ret => line.result_type().filter(|ty| **ty != Type::Void).cloned(),
        Opcode::Br => (place > 0 || line.len() == at + 1).then_some(Type::Label),
        Opcode::Store => line.held_by(line.text(line.len() - 1)),
        Opcode::Call => {
            let callee = line.text(line.find(0, |it| it.starts_with('@'))?);
            line.signature(callee)?.parameters.get(place).cloned()
        }
        Opcode::Select if place > 0 => {
            other().or_else(|| line.type_of(line.before(at - 1)).filter(|_| place == 2))
        }
        _ if has_one_type(opcode) => other(),
        _ => None,
    });
    ty.map(|ty| ty.to_string()).or(usual_type(value).map(String::from))
}

/// `phi [ 0, %entry ], [ %next, %loop ]`
fn phi(line: &Line) -> Option<Habit> {
    let first =
        Some(line.head() + 1).filter(|&at| line.text(at) == "[" && line.text(at + 2) == ",")?;
    let values =
        || (first..line.len()).filter(|&at| line.before(at) == "[").map(|at| line.text(at));
    let named = values().find_map(|value| line.type_of(value)).map(|ty| ty.to_string());
    let ty = named.or_else(|| values().find_map(usual_type).map(String::from))?;
    let title = format!("Assume that it is {}", quote(&ty));
    Some(Habit::new("`phi` needs its type before its entries", title, [line.prefix(first, ty)]))
}
