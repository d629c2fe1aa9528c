//! What each instruction and intrinsic computes, when that is all that it does.
//!
//! This file takes vectors apart, and passes on poison. The others each hold one family, and but
//! for `undef` they see only defined operands.

pub(crate) mod address;
mod cast;
mod exact;
pub(crate) mod float;
mod float_formats;
pub(crate) mod integer;
pub(crate) mod intrinsics;
mod lists;
mod undef;

pub(crate) use exact::Exact;
use ir::{Flag, Flags, FloatPredicate, IntegerPredicate, Opcode};
pub(crate) use lists::Rearrangement;
use num_bigint::{BigInt, BigUint};
use smallvec::SmallVec;

use crate::fault::{Fallible, FaultKind, not_modelled, undefined_use};
use crate::host::{Choice, ChoiceKind, Host};
use crate::memory::Memory;
use crate::shape::{Kind, Shape};
use crate::value::{Location, Value, ones};

/// An operation with its types, which lacks only its operands' values.
#[derive(Debug)]
pub(crate) struct Computation {
    pub at: Location,
    pub operator: Operator,
    pub flags: Flags,
    pub operands: Box<[Shape]>,
    pub result: Shape,
    /// The function may treat subnormal floats as zeros.
    pub flushes_subnormals: bool,
}

#[derive(Debug)]
pub(crate) enum Operator {
    Binary(Opcode),
    Integer(integer::Function),
    Compare(IntegerPredicate),
    Float(float::Function),
    FloatCompare(FloatPredicate),
    Cast(Opcode),
    SaturatingCast {
        is_signed: bool,
    },
    Address(Box<[address::Step]>),
    PointerMask,
    Select,
    Freeze,
    Rearrange(Rearrangement),
    /// Combines the lanes in order, after a start value if there is one.
    Reduce(Box<Computation>),
}

/// Why a computation on defined operands has no defined result.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Failure {
    Poison(&'static str),
    Division(&'static str),
    NotModelled(&'static str),
}

pub(crate) struct Context<'a> {
    pub memory: &'a Memory,
    pub host: &'a mut dyn Host,
    /// Whether the target's own NaN is negative, as x86's is.
    pub has_negative_nan: bool,
}

/// One lane of a computation.
struct Lane<'a> {
    computation: &'a Computation,
    index: usize,
    /// Which field of a struct result this is.
    field: usize,
    result: &'a Shape,
}

/// Poison with this cause, unless the condition holds.
#[inline(always)]
fn require(condition: bool, cause: &'static str) -> Result<(), Failure> {
    if condition { Ok(()) } else { Err(Failure::Poison(cause)) }
}

impl Computation {
    pub fn evaluate(&self, values: &[&Value], context: &mut Context) -> Fallible<Value> {
        match (&self.operator, &self.result.kind) {
            (Operator::Freeze, _) => Ok(self.freeze(values[0], context)),
            (Operator::Rearrange(it), _) => Ok(it.apply(self, values, context)),
            (Operator::Reduce(step), _) => {
                let mut lanes = values.iter().flat_map(|value| match value {
                    Value::List(lanes) => &lanes[..],
                    start => std::slice::from_ref(*start),
                });
                let first = lanes.next().cloned().unwrap_or_default();
                let first = float::apply_flags(&step.result, &first, self.flags, self.at);
                lanes.try_fold(first, |sum, lane| step.evaluate(&[&sum, lane], context))
            }
            (Operator::Select, Kind::Struct(_) | Kind::Array(..)) => {
                let condition = self.resolve(values[0], [0, 0], context);
                let chosen = self.select(&self.result, [&condition, values[1], values[2]]);
                Ok(float::apply_flags(&self.result, &chosen, self.flags, self.at))
            }
            (_, Kind::Struct(fields)) => {
                let fields = fields.iter().enumerate();
                let fields = fields.map(|(field, (_, it))| self.lanes(field, it, values, context));
                fields.collect::<Fallible<_>>().map(Value::List)
            }
            _ => self.lanes(0, &self.result, values, context),
        }
    }

    fn lanes(
        &self,
        field: usize,
        shape: &Shape,
        values: &[&Value],
        context: &mut Context,
    ) -> Fallible<Value> {
        let mut lane = |index| {
            let scalar = |(operand, value): (usize, &&Value)| {
                self.resolve(value.lane(index), [operand, index], context)
            };
            let scalars: SmallVec<[Value; 3]> = values.iter().enumerate().map(scalar).collect();
            let lane = Lane { computation: self, index, field, result: shape.scalar() };
            lane.evaluate(&scalars, context)
        };
        match shape.lanes() {
            Some(count) => (0..count).map(lane).collect::<Fallible<_>>().map(Value::List),
            None => lane(0),
        }
    }

    /// Lets the host choose the undefined bits of one lane of an operand.
    fn resolve(&self, scalar: &Value, [operand, lane]: [usize; 2], context: &mut Context) -> Value {
        let width = self.operands[operand].scalar().width();
        let choice = Choice { kind: ChoiceKind::Undef, at: self.at, operand, lane, width };
        match scalar.undef_origin().and_then(|_| context.host.choose(choice)) {
            Some(filler) => {
                defined(self.operands[operand].scalar(), scalar.filled(&filler), context)
            }
            None => scalar.clone(),
        }
    }

    fn freeze(&self, value: &Value, context: &mut Context) -> Value {
        let mut lanes = 0..;
        self.result.map(value, &mut |shape, scalar| {
            let (lane, width) = (lanes.next().unwrap_or(0), shape.width());
            if scalar.is_defined() {
                return scalar.clone();
            }
            let choice = Choice { kind: ChoiceKind::Freeze, at: self.at, operand: 0, lane, width };
            let filler = context.host.choose(choice).unwrap_or_default() & ones(width);
            let bits = if scalar.is_poison() { filler } else { scalar.filled(&filler) };
            defined(shape, bits, context)
        })
    }

    /// Only the operand that is chosen can pass on its poison.
    fn select(&self, shape: &Shape, [condition, first, second]: [&Value; 3]) -> Value {
        match condition {
            Value::Poison(_) => shape.fill(&|_| condition.clone()),
            Value::Bits(0) => second.clone(),
            Value::Bits(_) => first.clone(),
            _ => undef::either(shape, first, second, condition.undef_origin().unwrap_or(self.at)),
        }
    }

    pub fn poison(&self, cause: &'static str, scalars: &[Value]) -> Value {
        let shapes = self.operands.iter().map(|shape| shape.scalar().clone());
        Value::poison_for(self.at, cause, shapes.zip(scalars.iter().cloned()).collect())
    }
}

/// The scalar with these bits.
fn defined(shape: &Shape, bits: BigUint, context: &Context) -> Value {
    let value = Value::integer(bits);
    if shape.is_pointer() { context.memory.pointer_to(value.low_bits()).into() } else { value }
}

impl Lane<'_> {
    fn operand(&self, index: usize) -> &Shape {
        self.computation.operands[index].scalar()
    }

    fn has(&self, flag: Flag) -> bool {
        self.computation.flags.contains(flag)
    }

    fn choose(&self, kind: ChoiceKind, width: u32, context: &mut Context) -> Option<BigUint> {
        let (at, lane) = (self.computation.at, self.index);
        context.host.choose(Choice { kind, at, operand: 0, lane, width })
    }

    fn evaluate(&self, scalars: &[Value], context: &mut Context) -> Fallible<Value> {
        let computation = self.computation;
        match (&computation.operator, scalars) {
            (Operator::Select, [condition, first, second]) => {
                let chosen = computation.select(self.result, [condition, first, second]);
                return Ok(self.finish_float(chosen, context));
            }
            (Operator::Binary(opcode), [dividend, divisor]) if integer::divides(*opcode) => {
                self.check_division(*opcode, dividend, divisor)?;
            }
            _ => {}
        }
        if let Some(poison) = scalars.iter().find(|scalar| scalar.is_poison()) {
            return Ok(poison.clone());
        }
        let result = match scalars.iter().find_map(Value::undef_origin) {
            Some(origin) => undef::propagate(self, scalars, origin, context),
            None => self.compute(scalars, computation.flags, context),
        };
        result.or_else(|failure| match failure {
            Failure::Poison(cause) => Ok(computation.poison(cause, scalars)),
            Failure::Division(message) => Err(FaultKind::Division.fault(message)),
            Failure::NotModelled(what) => Err(not_modelled(what)),
        })
    }

    /// A division is undefined if any value that its operands could take would make it so.
    fn check_division(&self, opcode: Opcode, dividend: &Value, divisor: &Value) -> Fallible<()> {
        if divisor.is_defined() && dividend.is_defined() {
            return Ok(());
        }
        let width = self.result.width();
        let could_be =
            |value: &Value, bits: BigUint| value.is_poison() || value.filled(&bits) == bits;
        if could_be(divisor, BigUint::ZERO) {
            return Err(match divisor {
                Value::Bits(_) => FaultKind::Division.fault(integer::BY_ZERO),
                _ => undefined_use(divisor, &"the divisor"),
            });
        }
        let could_overflow = matches!(opcode, Opcode::SDiv | Opcode::SRem)
            && could_be(divisor, ones(width))
            && could_be(dividend, ones(width - 1) + 1u8);
        let culprit = if dividend.is_defined() { divisor } else { dividend };
        let what = "an operand of a division that could overflow";
        if could_overflow { Err(undefined_use(culprit, &what)) } else { Ok(()) }
    }

    /// Computes with defined operands.
    fn compute(
        &self,
        scalars: &[Value],
        flags: Flags,
        context: &mut Context,
    ) -> Result<Value, Failure> {
        match &self.computation.operator {
            Operator::Address(steps) => address::compute(self, steps, scalars, context.memory),
            Operator::PointerMask => Ok(address::mask(self, scalars)),
            Operator::Float(function) => float::compute(self, *function, scalars, context),
            Operator::FloatCompare(predicate) => float::compare(self, *predicate, scalars),
            Operator::SaturatingCast { is_signed } => Ok(cast::saturate(self, *is_signed, scalars)),
            Operator::Cast(opcode) if !integer::resizes(*opcode) => {
                cast::compute(self, *opcode, &scalars[0], context)
            }
            _ if self.operand(0).width().max(self.result.width()) <= 64 => {
                self.compute_integer::<i128>(scalars, flags)
            }
            _ => self.compute_integer::<BigInt>(scalars, flags),
        }
    }

    fn compute_integer<N: Exact>(&self, scalars: &[Value], flags: Flags) -> Result<Value, Failure> {
        let operand = |index: usize| scalars.get(index).map_or_else(N::zero, N::of);
        let (width, [a, b]) = (self.operand(0).width(), [0, 1].map(operand));
        let result = match self.computation.operator {
            Operator::Binary(opcode) => integer::binary(opcode, flags, width, a, b)?,
            Operator::Cast(opcode) => {
                integer::resize(opcode, flags, [width, self.result.width()], a)?
            }
            Operator::Compare(predicate) => {
                return integer::compare(predicate, flags, width, a, b).map(Value::from);
            }
            Operator::Integer(function) => {
                function.apply(width, self.field, [a, b, operand(2)])?.truncate(self.result.width())
            }
            _ => unreachable!("no other operator computes on integers"),
        };
        Ok(result.into_value())
    }
}
