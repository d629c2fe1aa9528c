//! Fixes that make a value of one type into one of another, as C does without being asked.

use ir::{Body, Instruction, Key, Namespace, Opcode, Operand, Term, Type};
use syntax::{TextRange, TextSize};

use crate::wording::quote;
use crate::{Applicability, Context, Edit, Fix};

/// A type and its zero, as an operand.
pub(super) fn zero(ty: &Type) -> String {
    let value = match ty {
        Type::Void => return "void".into(),
        Type::Integer(_) => "0",
        Type::Float(_) => "0.0",
        Type::Pointer(_) => "null",
        _ => "zeroinitializer",
    };
    format!("{ty} {value}")
}

/// A local name like `like` that the function does not have yet.
pub(super) fn fresh_name(body: &Body, like: &str, suffix: &str) -> String {
    let stem = like.get(1..).filter(|it| it.starts_with(char::is_alphabetic)).unwrap_or("value");
    let names = (1..)
        .map(|n| if n == 1 { format!("%{stem}.{suffix}") } else { format!("%{stem}.{suffix}{n}") });
    let mut free = names.filter(|name| body.find(Key::of_token(Namespace::Local, name)).is_none());
    free.next().expect("a function has only so many names")
}

/// Converts an operand of the type `from`, on a line of its own before the instruction. The
/// operand's written type becomes `to` as well.
pub(super) fn convert(context: &Context, operand: &Operand, from: &Type, to: &Type) -> Option<Fix> {
    let body = context.item.body()?;
    let user = &body[body.instruction_at(operand.range.start())?];
    let value = context.text(operand.range);
    let cast = |opcode: &str| format!("{opcode} {from} {value} to {to}");
    const SIGNED: &str = "that the integer is signed";
    const FITS: &str = "that the value fits";
    let is_condition = matches!(user.opcode, Opcode::Br | Opcode::Select) && *to == Type::BOOLEAN;
    let (code, assumption) = match (from, to) {
        _ if user.opcode == Opcode::Phi || user.is_broken || !is_own(user, operand) => return None,
        (Type::Integer(_) | Type::Pointer(_), _) if is_condition && !is_address(body, operand) => {
            let zero = if from.is_pointer() { "null" } else { "0" };
            (format!("icmp ne {from} {value}, {zero}"), "that all but zero is true")
        }
        (Type::Pointer(_), Type::Integer(_) | Type::Float(_)) => {
            (format!("load {to}, {from} {value}"), "that the value at the address was meant")
        }
        (Type::Integer(1), Type::Integer(_)) => (cast("zext"), "that true is 1"),
        (Type::Integer(from), Type::Integer(to)) if from < to => (cast("sext"), SIGNED),
        (Type::Integer(_), Type::Integer(_)) => (cast("trunc"), FITS),
        (Type::Integer(_), Type::Float(_)) => (cast("sitofp"), SIGNED),
        (Type::Float(_), Type::Integer(_)) => (cast("fptosi"), SIGNED),
        (Type::Float(from), Type::Float(to)) if from.bits() < to.bits() => {
            (cast("fpext"), "that the wider type is right")
        }
        (Type::Float(from), Type::Float(to)) if from.bits() > to.bits() => (cast("fptrunc"), FITS),
        _ => return None,
    };
    let opcode = code.split(' ').next().unwrap_or_default();
    let name = fresh_name(body, value, opcode);
    let line = context.item.lines_around(TextRange::empty(user.range.start()));
    let margin = context.text(TextRange::new(line.start(), user.range.start()));
    let indent = if margin.trim().is_empty() { margin } else { "  " };
    let mut edits = vec![
        Edit::insert(user.range.start(), format!("{name} = {code}\n{indent}")),
        Edit::replace(operand.range, name),
    ];
    edits.extend(
        operand
            .type_range()
            .filter(|_| operand.ty != *to)
            .map(|it| Edit::replace(it, to.to_string())),
    );
    let title = format!("Put {} before it, assuming {assumption}", quote(opcode));
    Some(Fix::new(Applicability::Unsafe, title, edits))
}

/// Whether the operand is the instruction's own, and not part of a constant or of metadata.
fn is_own(user: &Instruction, operand: &Operand) -> bool {
    user.operands.iter().any(|own| own.range == operand.range)
}

/// Whether the operand is a variable's address, which is never null.
fn is_address(body: &Body, operand: &Operand) -> bool {
    matches!(operand.term, Term::Global(_))
        || body.defining(operand).is_some_and(|it| it.opcode == Opcode::Alloca)
}

/// Gives a constant another type, where it is a small number of both.
pub(super) fn retype(context: &Context, operand: &Operand, to: &Type) -> Option<Fix> {
    let number = context.text(operand.range).parse::<i64>().ok()?;
    let text = match to {
        Type::Integer(bits) if i64::BITS - number.abs_diff(0).leading_zeros() <= *bits => {
            number.to_string()
        }
        Type::Float(_) if number.unsigned_abs() <= 256 => format!("{number}.0"),
        Type::Pointer(_) if number == 0 => "null".into(),
        _ => return None,
    };
    let (range, code): (TextRange, _) = (operand.full_range(), format!("{to} {text}"));
    let title = format!("Assume that {} was meant", quote(&code));
    (range.len() > TextSize::of(context.text(operand.range)))
        .then(|| Fix::new(Applicability::Unsafe, title, [Edit::replace(range, code)]))
}
