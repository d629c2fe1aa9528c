use ir::{AggregateKind, FloatError, FloatKind, Operand, Term, Type};
use rustc_apfloat::ieee::{BFloat, Double, Half, Single};
use rustc_apfloat::{Float, FloatConvert};
use syntax::Release;

use super::type_mismatch::has_mistyped_name;
use crate::wording::quote;
use crate::{Context, Diagnostic, Edit, Report};

crate::declare_rule! {
    /// Finds a constant that does not fit its type.
    ///
    /// A float needs a decimal point, and before LLVM 23 its type must hold it exactly. A string, an array, a vector
    /// or a struct must have just the elements that its type has.
    ///
    /// ```llvm,bad
    /// @greeting = constant [2 x i8] c"hi\00"
    /// @ratio = constant float 1.1
    /// ```
    ///
    /// ```llvm,good
    /// @greeting = constant [3 x i8] c"hi\00"
    /// @ratio = constant float 0x3FF19999A0000000
    /// ```
    "invalid-constant", Verify, Error
}

pub(super) fn check(context: &Context, report: &mut Report) {
    context.item.entity.walk(&mut |operand| {
        if operand.ty.is_known() && !has_suffix(context, operand) {
            constant(context, operand, report);
        }
    });
}

/// Whether letters follow the constant, as in `0.1f`. That syntax error comes first.
fn has_suffix(context: &Context, operand: &Operand) -> bool {
    !context.item.problems().is_empty()
        && context.source()[operand.range.end().into()..].starts_with(char::is_alphabetic)
}

fn constant(context: &Context, operand: &Operand, report: &mut Report) {
    let fits = match (&operand.term, &operand.ty) {
        (Term::Float(_) | Term::FloatText(_), &Type::Float(kind))
            if is_rounded(context, operand) =>
        {
            return rounded_float(context, operand, kind, report);
        }
        (&Term::Float(value), &Type::Float(kind)) => {
            return float(context, operand, value, kind, report);
        }
        (Term::Bytes(bytes), Type::Array(array))
            if matches!(array.element, Type::Integer(8) | Type::Byte(8)) =>
        {
            return length(operand, bytes.len(), "bytes", report);
        }
        (Term::Aggregate(shape, elements), _) if has_shape(context, &operand.ty, *shape) => {
            return aggregate(context, operand, *shape, elements, report);
        }
        (Term::Integer(_) | Term::WideInteger(_) | Term::UnsupportedInteger, ty) => {
            matches!(ty, Type::Integer(_) | Type::Byte(_))
        }
        (Term::Boolean(_), ty) => *ty == Type::BOOLEAN,
        (&Term::FloatBits(kind, _), ty) => *ty == Type::Float(kind),
        (Term::Null, ty) => ty.is_pointer(),
        (Term::None, ty) => *ty == Type::Token,
        (Term::Expression(operation), ty) => !operation.ty.conflicts_with(ty),
        (Term::Float(_) | Term::FloatText(_) | Term::Bytes(_) | Term::Aggregate(..), _) => false,
        _ => true,
    };
    if !fits && !follows_mistyped_name(context, operand) {
        let what = match &operand.term {
            Term::Expression(operation) => {
                format!("this expression is {}, which", quote(&operation.ty))
            }
            _ => quote(context.text(operand.range)),
        };
        advise(
            context,
            operand,
            report.at(
                operand.range,
                format!("{what} is not a constant of type {}", quote(&operand.ty)),
            ),
        );
    }
}

/// Whether the type is at fault and not the constant, as in `add float %n, 1` where `%n` is an
/// integer.
fn follows_mistyped_name(context: &Context, constant: &Operand) -> bool {
    let Some(body) = context.item.body().filter(|_| constant.type_range().is_none()) else {
        return false;
    };
    body.instruction_at(constant.range.start()).is_some_and(|id| {
        let mut operands = body[id].operands.iter();
        operands.any(|it| it.range == constant.range) && has_mistyped_name(context, &body[id])
    })
}

fn advise(context: &Context, operand: &Operand, diagnostic: &mut Diagnostic) {
    let (help, replacement) = match (&operand.term, &operand.ty) {
        (&Term::Integer(value), &Type::Float(kind)) => {
            let is_exact = value as f64 as i128 == value.into()
                && nearest_float(value as f64, kind) == Some(value as f64);
            (
                "a floating-point constant needs a decimal point",
                is_exact.then(|| format!("{value}.0")),
            )
        }
        (Term::Integer(0), Type::Pointer(_)) => {
            ("the null pointer is written `null`", Some("null".into()))
        }
        (Term::Integer(0) | Term::Null, ty) if ty.is_aggregate() || ty.vector().is_some() => {
            ("all zeros are written `zeroinitializer`", Some("zeroinitializer".into()))
        }
        (
            Term::Integer(_) | Term::WideInteger(_) | Term::Float(_) | Term::Boolean(_),
            Type::Vector(vector),
        ) => {
            let splat = format!("splat ({} {})", vector.element, context.text(operand.range));
            ("one value for every lane is written with `splat`", Some(splat))
        }
        (Term::Integer(_) | Term::WideInteger(_), Type::Pointer(_)) => {
            ("make a pointer from a number with `inttoptr`", None)
        }
        (&Term::Boolean(value), Type::Integer(_)) => {
            ("`true` and `false` are `i1`", Some(u8::from(value).to_string()))
        }
        (Term::Null, Type::Integer(_)) => ("`null` is a pointer", Some("0".into())),
        (Term::Bytes(_), Type::Pointer(_)) => {
            ("put the string in a global array, and use that global's name", None)
        }
        (
            Term::Aggregate(AggregateKind::Struct | AggregateKind::PackedStruct, _),
            Type::Struct(_) | Type::Named(_),
        ) => ("a packed struct is written `<{ … }>`, and any other `{ … }`", None),
        _ => return,
    };
    diagnostic.help(help);
    if let Some(replacement) = replacement {
        diagnostic.safe_fix(
            format!("Write {}", quote(&replacement)),
            [Edit::replace(operand.range, replacement)],
        );
    }
}

/// Whether a float literal is read as LLVM 23 reads it.
fn is_rounded(context: &Context, literal: &Operand) -> bool {
    matches!(literal.term, Term::FloatText(_))
        || context.module.release().number >= Release::ROUNDED_DECIMALS
            && !context.text(literal.range).starts_with("0x")
}

fn rounded_float(context: &Context, operand: &Operand, kind: FloatKind, report: &mut Report) {
    let text = context.text(operand.range);
    let Err(error) = kind.parse(text) else { return };
    let (literal, ty) = (quote(text), kind.name());
    let message = match error {
        FloatError::Width => format!("a `{ty}` has {} digits after `f0x`", kind.bits() / 4),
        FloatError::Overflow => format!("{literal} is too large for `{ty}`"),
        FloatError::Underflow => format!("{literal} is too small for `{ty}`"),
        FloatError::Malformed => format!("{literal} is not a constant of type `{ty}`"),
    };
    report.at(operand.range, message);
}

fn float(context: &Context, operand: &Operand, value: f64, kind: FloatKind, report: &mut Report) {
    let message =
        || format!("`{}` cannot hold {} exactly", kind.name(), quote(context.text(operand.range)));
    match nearest_float(value, kind) {
        Some(nearest) if nearest == value || value.is_nan() => {}
        Some(nearest) => {
            let spelling = format!("0x{:016X}", nearest.to_bits());
            report
                .at(operand.range, message())
                .help(format!(
                    "LLVM rounds only from release 23 on; the nearest `{}` is {nearest:?}, written `{spelling}`",
                    kind.name()
                ))
                .unsafe_fix(
                    "Assume that the nearest value will do",
                    [Edit::replace(operand.range, spelling)],
                );
        }
        None => {
            let prefix = match kind {
                FloatKind::X86 => "0xK",
                FloatKind::Quad => "0xL",
                _ => "0xM",
            };
            let name = kind.name();
            let diagnostic = report.at(
                operand.range,
                format!("a constant of type `{name}` is written as its bits, after `{prefix}`"),
            );
            if !context.text(operand.range).starts_with("0x") {
                diagnostic.help(
                    "LLVM reads a decimal of this type from release 23 on; \
                     if the file is for that, pass `--llvm-version 23`",
                );
            }
        }
    }
}

/// The nearest value of a float type. There is none for the types wider than `double`.
fn nearest_float(value: f64, kind: FloatKind) -> Option<f64> {
    fn through<Narrow: FloatConvert<Double>>(value: f64) -> f64
    where
        Double: FloatConvert<Narrow>,
    {
        let narrow: Narrow = Double::from_bits(value.to_bits().into()).convert(&mut false).value;
        f64::from_bits(narrow.convert(&mut false).value.to_bits() as u64)
    }
    match kind {
        FloatKind::Half => Some(through::<Half>(value)),
        FloatKind::BFloat => Some(through::<BFloat>(value)),
        FloatKind::Float => Some(through::<Single>(value)),
        FloatKind::Double => Some(value),
        _ => None,
    }
}

fn has_shape(context: &Context, ty: &Type, shape: AggregateKind) -> bool {
    match (shape, ty) {
        (AggregateKind::Array, Type::Array(_)) | (AggregateKind::Splat, Type::Vector(_)) => true,
        (AggregateKind::Vector, Type::Vector(vector)) => !vector.is_scalable,
        (AggregateKind::Struct | AggregateKind::PackedStruct, Type::Struct(_) | Type::Named(_)) => {
            context
                .fields(ty)
                .is_none_or(|fields| fields.is_packed == (shape == AggregateKind::PackedStruct))
        }
        _ => false,
    }
}

fn aggregate(
    context: &Context,
    operand: &Operand,
    shape: AggregateKind,
    elements: &[Operand],
    report: &mut Report,
) {
    let wrong = match (&operand.ty, context.fields(&operand.ty)) {
        (Type::Array(sequence) | Type::Vector(sequence), _) => {
            if shape != AggregateKind::Splat {
                length(operand, elements.len(), "elements", report);
            }
            elements
                .iter()
                .zip(std::iter::repeat(&sequence.element))
                .find(|(element, ty)| element.ty.conflicts_with(ty))
        }
        (_, Some(fields)) if fields.types.len() != elements.len() => {
            let message = format!(
                "this has {} fields, but {} has {}",
                elements.len(),
                quote(&operand.ty),
                fields.types.len()
            );
            report.at(operand.range, message);
            None
        }
        (_, Some(fields)) => {
            elements.iter().zip(&fields.types).find(|(element, ty)| element.ty.conflicts_with(ty))
        }
        _ => None,
    };
    if let Some((element, ty)) = wrong {
        let message = format!(
            "this is {}, but {} has {} here",
            quote(&element.ty),
            quote(&operand.ty),
            quote(ty)
        );
        report.at(element.type_range().unwrap_or(element.range), message);
    }
}

fn length(operand: &Operand, actual: usize, unit: &str, report: &mut Report) {
    let (Type::Array(sequence) | Type::Vector(sequence)) = &operand.ty else { return };
    if sequence.count == actual as u64 {
        return;
    }
    let message = format!(
        "this has {actual} {unit}, but its type {} has {}",
        quote(&operand.ty),
        sequence.count
    );
    let diagnostic = report.at(operand.range, message);
    if matches!(operand.term, Term::Bytes(_)) {
        diagnostic.help("an escape such as `\\0A` is one byte, `\\n` is two, and no NUL is added");
        let edit =
            operand.type_range().map(|range| Edit::replace(range, format!("[{actual} x i8]")));
        diagnostic
            .unsafe_fix(format!("Use `[{actual} x i8]`, assuming that the string is right"), edit);
        diagnostic.fix.take_if(|fix| fix.edits.is_empty());
    }
}
