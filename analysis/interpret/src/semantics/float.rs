//! Float instructions and intrinsics, in the default environment, and the fast-math flags.

use std::cmp::Ordering;

use ir::{Flag, Flags, FloatClass, FloatKind, FloatPredicate};
use num_traits::{One, ToPrimitive};
use rustc_apfloat::{Float, Round};

pub(crate) use super::float_formats::{
    class, convert, decompose, is_nan, is_negative, show, underflows,
};
use super::float_formats::{default_nan, negate, order, square_root, to_integer, with_format};
use super::{Context, Exact, Failure, Lane};
use crate::host::ChoiceKind;
use crate::shape::Shape;
use crate::value::{Location, Value, sign_extend};

#[derive(Clone, Copy, Debug)]
pub(crate) enum Function {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Negate,
    Abs,
    CopySign,
    Canonicalize,
    SquareRoot,
    FusedMultiplyAdd,
    MultiplyAdd,
    /// The least or the greatest, by its order to the other operand.
    Extreme(Ordering, NanRule),
    Integral(Round),
    /// `lround` and its kin.
    ToInteger(Round),
    Scale,
    /// `frexp`, whose fields are the fraction and the exponent.
    Split,
    /// `modf`, whose fields are the fraction and the integer part.
    Parts,
    IntegerPower,
    SineAndCosine,
    IsClass,
    /// A function whose result only approximates the true one, in `float` and in `double`.
    Approximate(fn(f32, f32) -> f32, fn(f64, f64) -> f64),
}

/// Which NaN operands make a minimum or a maximum a NaN, though the other is a number.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum NanRule {
    Any,
    Signaling,
    None,
}

macro_rules! approximate {
    (|$x:ident, $y:ident| $body:expr) => {
        Function::Approximate(|$x, $y| $body, |$x, $y| $body)
    };
    ($method:ident) => {
        approximate!(|x, _y| x.$method())
    };
    ($single:path, $double:path) => {
        Function::Approximate(|x, _| $single(x), |x, _| $double(x))
    };
}

impl Function {
    /// The function that C and LLVM's intrinsics call by this name, with its number of operands.
    pub fn named(name: &str) -> Option<(Self, usize)> {
        use Ordering::{Greater, Less};
        let unary = match name {
            "fabs" => Self::Abs,
            "sqrt" => Self::SquareRoot,
            "canonicalize" => Self::Canonicalize,
            "floor" => Self::Integral(Round::TowardNegative),
            "ceil" => Self::Integral(Round::TowardPositive),
            "trunc" => Self::Integral(Round::TowardZero),
            "round" => Self::Integral(Round::NearestTiesToAway),
            "rint" | "nearbyint" | "roundeven" => Self::Integral(Round::NearestTiesToEven),
            "lround" | "llround" => Self::ToInteger(Round::NearestTiesToAway),
            "lrint" | "llrint" => Self::ToInteger(Round::NearestTiesToEven),
            "frexp" => Self::Split,
            "modf" => Self::Parts,
            "sincos" => Self::SineAndCosine,
            "sin" => approximate!(sin),
            "cos" => approximate!(cos),
            "tan" => approximate!(tan),
            "asin" => approximate!(asin),
            "acos" => approximate!(acos),
            "atan" => approximate!(atan),
            "sinh" => approximate!(sinh),
            "cosh" => approximate!(cosh),
            "tanh" => approximate!(tanh),
            "exp" => approximate!(exp),
            "exp2" => approximate!(exp2),
            "expm1" => approximate!(exp_m1),
            "log" => approximate!(ln),
            "log2" => approximate!(log2),
            "log10" => approximate!(log10),
            "log1p" => approximate!(ln_1p),
            "cbrt" => approximate!(cbrt),
            "exp10" => approximate!(libm::exp10f, libm::exp10),
            "asinh" => approximate!(libm::asinhf, libm::asinh),
            "acosh" => approximate!(libm::acoshf, libm::acosh),
            "atanh" => approximate!(libm::atanhf, libm::atanh),
            "erf" => approximate!(libm::erff, libm::erf),
            "erfc" => approximate!(libm::erfcf, libm::erfc),
            "tgamma" => approximate!(libm::tgammaf, libm::tgamma),
            "lgamma" => approximate!(libm::lgammaf, libm::lgamma),
            "fma" => return Some((Self::FusedMultiplyAdd, 3)),
            "fmuladd" => return Some((Self::MultiplyAdd, 3)),
            _ => {
                let binary = match name {
                    "fmod" => Self::Remainder,
                    "copysign" => Self::CopySign,
                    "minnum" => Self::Extreme(Less, NanRule::Signaling),
                    "maxnum" => Self::Extreme(Greater, NanRule::Signaling),
                    "minimum" => Self::Extreme(Less, NanRule::Any),
                    "maximum" => Self::Extreme(Greater, NanRule::Any),
                    "minimumnum" | "fmin" => Self::Extreme(Less, NanRule::None),
                    "maximumnum" | "fmax" => Self::Extreme(Greater, NanRule::None),
                    "ldexp" | "scalbn" => Self::Scale,
                    "powi" => Self::IntegerPower,
                    "is.fpclass" => Self::IsClass,
                    "pow" => approximate!(|x, y| x.powf(y)),
                    "atan2" => approximate!(|x, y| x.atan2(y)),
                    "hypot" => approximate!(|x, y| x.hypot(y)),
                    "remainder" => Self::Approximate(libm::remainderf, libm::remainder),
                    "nextafter" => Self::Approximate(libm::nextafterf, libm::nextafter),
                    "fdim" => Self::Approximate(libm::fdimf, libm::fdim),
                    _ => return None,
                };
                return Some((binary, 2));
            }
        };
        Some((unary, 1))
    }

    /// A field of the result, if that is a float. `integer` is the second operand, if it is one.
    fn apply<F: Float>(
        self,
        kind: FloatKind,
        field: usize,
        bits @ [x, y, _]: [u128; 3],
        integer: i32,
    ) -> Result<u128, Failure> {
        let [a, b, c] = bits.map(F::from_bits);
        let with_sign =
            |is_wanted| if is_negative(kind, x) == is_wanted { x } else { negate(kind, x) };
        let result = match self {
            Self::Negate => return Ok(negate(kind, x)),
            Self::Abs => return Ok(with_sign(false)),
            Self::CopySign => return Ok(with_sign(is_negative(kind, y))),
            Self::SquareRoot => return Ok(square_root(kind, x)),
            Self::Approximate(single, double) => return approximate(kind, single, double, [x, y]),
            Self::SineAndCosine => {
                let function = if field == 0 { approximate!(sin) } else { approximate!(cos) };
                return function.apply::<F>(kind, field, bits, integer);
            }
            Self::Add => (a + b).value,
            Self::Subtract => (a - b).value,
            Self::Multiply => (a * b).value,
            Self::Divide => (a / b).value,
            Self::Remainder => a.c_fmod(b).value,
            Self::FusedMultiplyAdd => a.mul_add(b, c).value,
            Self::MultiplyAdd => ((a * b).value + c).value,
            Self::Extreme(wanted, rule) => extreme(wanted, rule, a, b),
            Self::Integral(round) => a.round_to_integral(round).value,
            Self::Scale => a.scalbn(integer),
            Self::Split => a.frexp(&mut 0),
            Self::Parts => match a.round_to_integral(Round::TowardZero).value {
                whole if field == 1 => whole,
                _ if a.is_infinite() => F::ZERO.copy_sign(a),
                whole => (a - whole).value.copy_sign(a),
            },
            Self::IntegerPower => integer_power(a, integer),
            Self::Canonicalize | Self::ToInteger(_) | Self::IsClass => a,
        };
        Ok(result.to_bits())
    }
}

fn approximate(
    kind: FloatKind,
    single: fn(f32, f32) -> f32,
    double: fn(f64, f64) -> f64,
    operands: [u128; 2],
) -> Result<u128, Failure> {
    match kind {
        FloatKind::Double => {
            let [x, y] = operands.map(|bits| f64::from_bits(bits as u64));
            Ok(double(x, y).to_bits().into())
        }
        FloatKind::Half | FloatKind::BFloat | FloatKind::Float => {
            let [x, y] =
                operands.map(|it| f32::from_bits(convert(kind, FloatKind::Float, it) as u32));
            Ok(convert(FloatKind::Float, kind, single(x, y).to_bits().into()))
        }
        _ => Err(Failure::NotModelled("this function of a float wider than `double`")),
    }
}

fn extreme<F: Float>(wanted: Ordering, rule: NanRule, a: F, b: F) -> F {
    let spreads = |it: F| match rule {
        NanRule::Any => it.is_nan(),
        NanRule::Signaling => it.is_signaling(),
        NanRule::None => false,
    };
    let order = match a.partial_cmp(&b) {
        _ if spreads(a) || spreads(b) => return F::NAN,
        None => return if a.is_nan() { b } else { a },
        Some(order) => order.then(b.is_negative().cmp(&a.is_negative())),
    };
    if order == wanted { a } else { b }
}

/// By squaring, as the compiler's runtime does.
fn integer_power<F: Float>(mut base: F, exponent: i32) -> F {
    let (one, mut rest) = (F::from_u128(1).value, exponent.unsigned_abs());
    let mut result = one;
    while rest != 0 {
        if rest & 1 == 1 {
            result = (result * base).value;
        }
        (base, rest) = ((base * base).value, rest >> 1);
    }
    if exponent < 0 { (one / result).value } else { result }
}

pub(super) fn compute(
    lane: &Lane,
    mut function: Function,
    scalars: &[Value],
    context: &mut Context,
) -> Result<Value, Failure> {
    let kind = lane.operand(0).float().unwrap_or(FloatKind::Double);
    let bits = [0, 1, 2].map(|index| scalars.get(index).map_or(0, Value::float_bits));
    if let Function::IsClass = function {
        return Ok((bits[1] >> class(kind, bits[0]) as u32 & 1 == 1).into());
    }
    check_operands(lane, scalars)?;
    if lane.result.float().is_none() {
        return Ok(integer_result(lane, function, kind, bits[0]));
    }
    if matches!(function, Function::MultiplyAdd)
        && lane.choose(ChoiceKind::Fuse, 1, context).is_some_and(|it| it.is_one())
    {
        function = Function::FusedMultiplyAdd;
    }
    let integer = scalars.get(1).map_or(0, |second| {
        let integer = sign_extend(second.low_bits(), lane.operand(1).width().min(64));
        integer.clamp(i32::MIN.into(), i32::MAX.into()) as i32
    });
    let mut result = with_format!(kind, F => function.apply::<F>(kind, lane.field, bits, integer))?;
    let only_sets_sign = matches!(function, Function::Negate | Function::Abs | Function::CopySign);
    if !only_sets_sign && is_nan(kind, result) {
        let is_float = |&index: &usize| lane.operand(index).float().is_some();
        let mut operands = (0..scalars.len()).filter(is_float).map(|index| bits[index]);
        result = match operands.find(|&operand| is_nan(kind, operand)) {
            Some(operand) => operand | default_nan(kind),
            None if context.has_negative_nan => negate(kind, default_nan(kind)),
            None => default_nan(kind),
        };
        result = choose_nan(lane, result, context);
    }
    check_subnormal(lane, kind, result)?;
    Ok(lane.finish_float(result.into(), context))
}

/// The result of `lround` and its kin, or the exponent of `frexp`. An unspecified one is zero.
fn integer_result(lane: &Lane, function: Function, kind: FloatKind, bits: u128) -> Value {
    let number = with_format!(kind, F => match function {
        Function::ToInteger(round) => {
            to_integer(kind, F::from_bits(bits).round_to_integral(round).value.to_bits())
        }
        _ => Some(F::from_bits(bits)).filter(|it| it.is_finite_non_zero()).map(|it| (it.ilogb() + 1).into()),
    });
    let width = lane.result.width();
    number.filter(|it| it.fits_signed(width)).unwrap_or_default().truncate(width).into_value()
}

pub(super) fn compare(
    lane: &Lane,
    predicate: FloatPredicate,
    scalars: &[Value],
) -> Result<Value, Failure> {
    check_operands(lane, scalars)?;
    let kind = lane.operand(0).float().unwrap_or(FloatKind::Double);
    Ok(predicate.holds(order(kind, scalars[0].float_bits(), scalars[1].float_bits())).into())
}

/// Lets the host choose another NaN for a result that is one.
pub(super) fn choose_nan(lane: &Lane, bits: u128, context: &mut Context) -> u128 {
    let Some(kind) = lane.result.float().filter(|&kind| is_nan(kind, bits)) else { return bits };
    let chosen = lane.choose(ChoiceKind::Nan, kind.bits(), context).and_then(|it| it.to_u128());
    chosen.filter(|&chosen| is_nan(kind, chosen)).unwrap_or(bits)
}

/// Why `nnan` or `ninf` makes poison of an operation that takes or gives this value, if one does.
fn broken_flag(flags: Flags, shape: &Shape, value: &Value) -> Option<&'static str> {
    use FloatClass::*;
    let has = |flag| flags.contains(flag) || flags.contains(Flag::Fast);
    let kind = shape.float().filter(|_| !flags.is_empty() && value.is_defined())?;
    match class(kind, value.float_bits()) {
        SignalingNan | QuietNan if has(Flag::Nnan) => Some("it is `nnan`, and meets a NaN"),
        PositiveInfinity | NegativeInfinity if has(Flag::Ninf) => {
            Some("it is `ninf`, and meets an infinity")
        }
        _ => None,
    }
}

pub(super) fn check_operands(lane: &Lane, scalars: &[Value]) -> Result<(), Failure> {
    for (index, scalar) in scalars.iter().enumerate() {
        if let Some(cause) = broken_flag(lane.computation.flags, lane.operand(index), scalar) {
            return Err(Failure::Poison(cause));
        } else if let Some(kind) = lane.operand(index).float() {
            check_subnormal(lane, kind, scalar.float_bits())?;
        }
    }
    Ok(())
}

fn check_subnormal(lane: &Lane, kind: FloatKind, bits: u128) -> Result<(), Failure> {
    use FloatClass::{NegativeSubnormal, PositiveSubnormal};
    if lane.computation.flushes_subnormals
        && matches!(class(kind, bits), NegativeSubnormal | PositiveSubnormal)
    {
        return Err(Failure::NotModelled("a subnormal in a function that may flush it to zero"));
    }
    Ok(())
}

/// The result of a `phi`, a `select` or a call, under its `nnan` and `ninf`.
pub(crate) fn apply_flags(shape: &Shape, value: &Value, flags: Flags, at: Location) -> Value {
    shape.map(value, &mut |shape, scalar| match broken_flag(flags, shape, scalar) {
        Some(cause) => Value::poison_from(at, cause),
        None => scalar.clone(),
    })
}

impl Lane<'_> {
    /// A result under the fast-math flags.
    pub(super) fn finish_float(&self, value: Value, context: &mut Context) -> Value {
        let flags = self.computation.flags;
        let Some(kind) = self.result.float().filter(|_| !flags.is_empty()) else { return value };
        let bits = value.float_bits();
        if (self.has(Flag::Nsz) || self.has(Flag::Fast))
            && value.is_defined()
            && order(kind, bits, 0).is_some_and(Ordering::is_eq)
            && self.choose(ChoiceKind::ZeroSign, 1, context).is_some_and(|it| it.is_one())
        {
            return negate(kind, bits).into();
        }
        apply_flags(self.result, &value, flags, self.computation.at)
    }
}
