//! Evaluates constant expressions on plain numbers.

use ir::arithmetic::{unsigned, wrapped};
use ir::{AggregateKind, Detail, Family, FloatKind, Opcode, Operand, Operation, Term, Type};

/// The most lanes that are folded. A few characters can spell a vector of billions of zeros.
const MAX_LANES: usize = 1024;

#[derive(Clone, Copy)]
enum Number {
    /// A value, sign-extended from its width, and that width.
    Integer(i128, u32),
    Float(f64),
}

/// The literal that `operand` comes to. There is none where that depends on an address, or is poison.
pub(super) fn fold(text: &str, operand: &Operand) -> Option<String> {
    let chosen = choose(operand)?;
    if !matches!(chosen.term, Term::Expression(_)) {
        return Some(text[chosen.range].into());
    }
    let Some((count, is_scalable)) = chosen.ty.lanes() else {
        return evaluate(chosen, 0).map(Number::spell);
    };
    let lane = |lane| Some(format!("{} {}", chosen.ty.scalar(), evaluate(chosen, lane)?.spell()));
    let lanes: Vec<String> =
        (0..count as usize).map(lane).take(MAX_LANES).collect::<Option<_>>()?;
    (!is_scalable && lanes.len() as u64 == count).then(|| format!("<{}>", lanes.join(", ")))
}

impl Number {
    fn spell(self) -> String {
        match self {
            Self::Integer(value, 1) => (value != 0).to_string(),
            Self::Integer(value, _) => value.to_string(),
            Self::Float(value) => format!("0x{:016X}", value.to_bits()),
        }
    }
}

/// Looks through the expressions that only pick one of their parts.
fn choose(operand: &Operand) -> Option<&Operand> {
    let Term::Expression(operation) = &operand.term else { return Some(operand) };
    match (operation.opcode, &*operation.operands, &operation.detail) {
        (Opcode::Select, [condition, chosen, other], _) if condition.ty == Type::BOOLEAN => {
            match evaluate(condition, 0)? {
                Number::Integer(0, _) => choose(other),
                _ => choose(chosen),
            }
        }
        (Opcode::ExtractValue, [aggregate], Detail::Indices(indices)) => {
            indices.iter().try_fold(choose(aggregate)?, |outer, &(index, _)| match &outer.term {
                Term::Aggregate(_, members) => choose(members.get(usize::try_from(index).ok()?)?),
                _ => None,
            })
        }
        _ => Some(operand),
    }
}

/// The value of a scalar, or of one `lane` of a vector.
fn evaluate(operand: &Operand, lane: usize) -> Option<Number> {
    let operand = choose(operand)?;
    match (&operand.term, operand.ty.scalar()) {
        (Term::Expression(operation), _) => narrow(apply(operation, lane)?, operation.ty.scalar()),
        (Term::Aggregate(AggregateKind::Vector, lanes), _) => evaluate(lanes.get(lane)?, 0),
        (&Term::Float(value), _) => Some(Number::Float(value)),
        (Term::Zero, Type::Float(_)) => Some(Number::Float(0.0)),
        (Term::Null | Term::Zero, Type::Pointer(_)) => Some(Number::Integer(0, 64)),
        (_, &Type::Integer(bits @ ..=64)) => Some(Number::Integer(operand.integer()?, bits)),
        _ => None,
    }
}

fn narrow(number: Number, ty: &Type) -> Option<Number> {
    match (number, ty) {
        (Number::Integer(value, _), &Type::Integer(bits @ 1..=64)) => {
            Some(Number::Integer(value << (128 - bits) >> (128 - bits), bits))
        }
        (Number::Float(value), Type::Float(FloatKind::Float)) => {
            Some(Number::Float(f64::from(value as f32)))
        }
        (Number::Float(_), Type::Float(FloatKind::Double)) => Some(number),
        _ => None,
    }
}

/// The result of an operation, before it is narrowed to its type.
fn apply(operation: &Operation, lane: usize) -> Option<Number> {
    use Number::{Float, Integer};
    let operands: Vec<Number> =
        operation.operands.iter().map(|operand| evaluate(operand, lane)).collect::<Option<_>>()?;
    let integer = |value| Integer(value, 64);
    Some(match (operation.opcode, &operands[..], &operation.detail) {
        (Opcode::Trunc | Opcode::SExt | Opcode::ZExt, &[Integer(value, _)], _) => {
            integer(wrapped(operation, value, 0)?)
        }
        (Opcode::PtrToInt, &[address], _) => address,
        (Opcode::SIToFP, &[Integer(value, _)], _) => to_float(value, operation.ty.scalar()),
        (Opcode::UIToFP, &[Integer(value, bits)], _) => {
            to_float(unsigned(value, bits.into()).cast_signed(), operation.ty.scalar())
        }
        (Opcode::FPToSI | Opcode::FPToUI, &[Float(value)], _) if value.is_finite() => {
            integer(value as i128)
        }
        (Opcode::FPExt | Opcode::FPTrunc, &[value], _) => value,
        (Opcode::FNeg, &[Float(value)], _) => Float(-value),
        (
            Opcode::ICmp,
            &[Integer(left, _), Integer(right, _)],
            Detail::IntegerPredicate(predicate),
        ) => integer(predicate.compare(left, right).into()),
        (Opcode::FCmp, &[Float(left), Float(right)], Detail::FloatPredicate(predicate)) => {
            integer(predicate.holds(left.partial_cmp(&right)).into())
        }
        (_, &[Integer(left, _), Integer(right, _)], _) => integer(wrapped(operation, left, right)?),
        (opcode, &[Float(left), Float(right)], _) if opcode.family() == Family::FloatBinary => {
            Float(match opcode {
                Opcode::FAdd => left + right,
                Opcode::FSub => left - right,
                Opcode::FMul => left * right,
                Opcode::FDiv => left / right,
                _ => left % right,
            })
        }
        _ => return None,
    })
}

/// Converts an integer. It rounds once, and not first to a `double`.
fn to_float(value: i128, ty: &Type) -> Number {
    Number::Float(if *ty == Type::Float(FloatKind::Float) {
        f64::from(value as f32)
    } else {
        value as f64
    })
}
