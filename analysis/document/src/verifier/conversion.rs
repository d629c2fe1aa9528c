//! Fixes that make a value of one type into one of another, as C does without being asked.

use ir::{
    Body, Detail, Entity, Instruction, IntegerPredicate, Key, Namespace, Opcode, Operand, Term,
    Type,
};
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
    if user.opcode == Opcode::Phi || user.is_broken || !is_own(user, operand) {
        return None;
    }
    let (code, assumption) = match from {
        Type::Pointer(_) if *to != Type::BOOLEAN || is_address(body, operand) => {
            // What is read keeps its own type, and the next fix converts it.
            let held = pointee(context, body, operand).unwrap_or(to);
            let is_number = |ty: &Type| ty.is_integer() || ty.is_float();
            let fits = is_number(held) || held.is_pointer() && *to == Type::BOOLEAN;
            let code = (fits && is_number(to)).then(|| format!("load {held}, {from} {value}"));
            (code?, "that the value at the address was meant")
        }
        _ if *to == Type::BOOLEAN => (truth_test(from, value)?, "that all but zero is true"),
        _ => {
            let (opcode, assumption) = cast(from, to, is_unsigned(user))?;
            (format!("{opcode} {from} {value} to {to}"), assumption)
        }
    };
    let opcode = code.split(' ').next().unwrap_or_default();
    let name = fresh_name(body, value, opcode);
    let mut edits = vec![
        line_before(context, user.range.start(), &format!("{name} = {code}")),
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

/// Puts a line of code before the statement that starts at `start`.
pub(super) fn line_before(context: &Context, start: TextSize, code: &str) -> Edit {
    let line = context.item.lines_around(TextRange::empty(start));
    let margin = context.text(TextRange::new(line.start(), start));
    let indent = if margin.trim().is_empty() { margin } else { "  " };
    Edit::insert(start, format!("{code}\n{indent}"))
}

/// The instruction that makes an `i1` of a value. As in C, all but zero is true, even a NaN.
pub(super) fn truth_test(ty: &Type, value: &str) -> Option<String> {
    Some(match ty {
        Type::Integer(_) => format!("icmp ne {ty} {value}, 0"),
        Type::Pointer(_) => format!("icmp ne {ty} {value}, null"),
        Type::Float(kind) if kind.bits() <= 64 => format!("fcmp une {ty} {value}, 0.0"),
        // The wider types take no decimal constant.
        Type::Float(_) => format!("fcmp une {ty} {value}, zeroinitializer"),
        _ => return None,
    })
}

/// The cast between two types of numbers, and what it assumes.
fn cast(from: &Type, to: &Type, is_unsigned: bool) -> Option<(&'static str, &'static str)> {
    const FITS: &str = "that the value fits";
    let by_sign = |signed, unsigned| match from {
        Type::Integer(1) => (unsigned, "that true is 1"),
        _ if is_unsigned => (unsigned, "that the integer is unsigned"),
        _ => (signed, "that the integer is signed"),
    };
    Some(match (from, to) {
        (Type::Integer(from), Type::Integer(to)) if from < to => by_sign("sext", "zext"),
        (Type::Integer(_), Type::Integer(_)) => ("trunc", FITS),
        (Type::Integer(_), Type::Float(_)) => by_sign("sitofp", "uitofp"),
        (Type::Float(_), Type::Integer(_)) => by_sign("fptosi", "fptoui"),
        (Type::Float(from), Type::Float(to)) if from.bits() < to.bits() => {
            ("fpext", "that the wider type is right")
        }
        (Type::Float(from), Type::Float(to)) if from.bits() > to.bits() => ("fptrunc", FITS),
        _ => return None,
    })
}

/// Whether the instruction reads its operands as unsigned.
fn is_unsigned(user: &Instruction) -> bool {
    use IntegerPredicate::{Uge, Ugt, Ule, Ult};
    matches!(user.opcode, Opcode::UDiv | Opcode::URem | Opcode::LShr)
        || matches!(user.detail, Detail::IntegerPredicate(Ugt | Uge | Ult | Ule))
}

/// The type of what lies at an address, if the address's definition tells.
fn pointee<'a>(context: &Context<'a>, body: &'a Body, address: &Operand) -> Option<&'a Type> {
    if let Some(global) = context.global(address) {
        return Some(match &global.entity {
            Entity::Variable(variable) => &variable.ty,
            _ => &Type::Unknown,
        });
    }
    let definer = body.defining(address).filter(|it| !it.is_broken)?;
    let step = |ty: &'a Type, index: &Operand| match ty {
        Type::Array(sequence) | Type::Vector(sequence) => Some(&sequence.element),
        _ => context.fields(ty)?.types.get(usize::try_from(index.integer()?).ok()?),
    };
    match definer.opcode {
        Opcode::Alloca => Some(definer.written_type()),
        // Steps of `i8` are an offset in bytes, and say nothing of what is there.
        Opcode::GetElementPtr if *definer.written_type() != Type::Integer(8) => {
            definer.operands.iter().skip(2).try_fold(definer.written_type(), step)
        }
        _ => None,
    }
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
