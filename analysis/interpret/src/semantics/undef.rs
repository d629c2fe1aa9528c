//! Which bits of a result are undefined, when some of its operands' are.
//!
//! Real programs compute with partly initialized words, as in setting a bit field, so a bit counts
//! as defined wherever that is simple to show. Most rules compute twice, with the undefined bits
//! at their two extremes, and see what changes. Flags make no poison here.

use ir::{Flags, IntegerPredicate, Opcode};
use num_bigint::BigUint;
use num_traits::{One, Zero};

use super::integer::{Function, LONG_SHIFT};
use super::{Context, Failure, Lane, Operator, require};
use crate::bits;
use crate::shape::Shape;
use crate::value::{Location, Value, ones};

pub(super) fn propagate(
    lane: &Lane,
    scalars: &[Value],
    origin: Location,
    context: &mut Context,
) -> Result<Value, Failure> {
    use Opcode::*;
    let (width, all) = (lane.operand(0).width(), ones(lane.result.width()));
    let (clear, set) = (BigUint::ZERO, ones(width));
    // The result with the first operand's undefined bits from `first`, and the others' from `rest`.
    let mut with = |first: &BigUint, rest: &BigUint| {
        let fillers = std::iter::once(first).chain(std::iter::repeat(rest));
        let filled =
            scalars.iter().zip(fillers).map(|(it, filler)| Value::integer(it.filled(filler)));
        let result = lane.compute(&filled.collect::<Vec<_>>(), Flags::empty(), context)?;
        Ok(result.bits().unwrap_or_default())
    };
    let undefined = scalars.iter().fold(BigUint::ZERO, |mask, it| mask | it.undef_bits());
    let is_defined = |index: usize| scalars[index].is_defined();
    let (one, other, extra) = match lane.computation.operator {
        Operator::Binary(Shl | LShr | AShr) if !is_defined(1) => {
            require(scalars[1].filled(&set) < width.into(), LONG_SHIFT)?;
            let is_zero = scalars[0] == Value::Bits(0);
            (clear.clone(), clear, if is_zero { BigUint::ZERO } else { all })
        }
        Operator::Integer(Function::FunnelLeft | Function::FunnelRight) if !is_defined(2) => {
            (clear.clone(), clear, all)
        }
        Operator::Binary(And | Or | Shl | LShr | AShr)
        | Operator::Cast(Trunc | ZExt | SExt)
        | Operator::Integer(
            Function::ByteSwap
            | Function::BitReverse
            | Function::FunnelLeft
            | Function::FunnelRight,
        ) => (with(&clear, &clear)?, with(&set, &set)?, clear),
        Operator::Cast(PtrToInt | PtrToAddr | IntToPtr | AddrSpaceCast) => {
            let value = bits::field(&scalars[0], 0, lane.result.width());
            return Ok(if value.is_defined() {
                super::defined(lane.result, value.low_bits().into(), context)
            } else {
                value
            });
        }
        Operator::Binary(Xor) => (with(&clear, &clear)?, with(&clear, &clear)?, undefined),
        Operator::Binary(Add) => (with(&clear, &clear)?, with(&set, &set)?, undefined),
        Operator::Binary(Sub) => (with(&clear, &set)?, with(&set, &clear)?, undefined),
        Operator::Binary(Mul) => {
            let zeros = |bits: BigUint| bits.trailing_zeros().unwrap_or(width.into());
            let lowest = |[one, other]: [usize; 2]| {
                zeros(scalars[one].undef_bits()) + zeros(scalars[other].filled(&set))
            };
            let product = with(&clear, &clear)?;
            (product.clone(), product, &all << lowest([0, 1]).min(lowest([1, 0])) & all)
        }
        Operator::Binary(UDiv) | Operator::Binary(URem) if is_defined(1) => {
            let is_quotient = matches!(lane.computation.operator, Operator::Binary(UDiv));
            let largest =
                if is_quotient { with(&set, &set)? } else { scalars[1].filled(&set) - 1u8 };
            (clear.clone(), clear, ones(largest.bits() as u32))
        }
        Operator::Compare(IntegerPredicate::Eq | IntegerPredicate::Ne) => {
            let [left, right] = [0, 1].map(|index| scalars[index].filled(&set) | &undefined);
            let result = with(&clear, &clear)?;
            (result.clone(), result, BigUint::from(left == right))
        }
        Operator::Compare(predicate) => {
            let least = if predicate.is_signed() { BigUint::one() << (width - 1) } else { clear };
            let greatest = set ^ &least;
            (with(&least, &greatest)?, with(&greatest, &least)?, BigUint::zero())
        }
        Operator::Integer(Function::Population) => (clear.clone(), clear, ones(width.ilog2() + 1)),
        Operator::Integer(Function::LeadingZeros | Function::TrailingZeros) => {
            let (most, fewest) = (with(&clear, &clear)?, with(&set, &set)?);
            let unknown = if most == fewest { clear } else { ones(width.ilog2() + 1) };
            (most.clone(), most, unknown)
        }
        _ => (clear.clone(), clear, all),
    };
    let undef = (&one ^ other) | extra;
    Ok(Value::partly_undef(one, undef, origin))
}

/// A value that may be either of two.
pub(super) fn either(shape: &Shape, first: &Value, second: &Value, origin: Location) -> Value {
    match (first.bits(), second.bits()) {
        _ if first == second => first.clone(),
        _ if shape.is_list() => {
            let members = shape.members().zip(first.members().iter().zip(second.members()));
            Value::list(members.map(|((_, shape), (one, other))| either(shape, one, other, origin)))
        }
        (Some(one), Some(other)) if !shape.is_pointer() => {
            let undef = (&one ^ other) | first.undef_bits() | second.undef_bits();
            Value::partly_undef(one, undef, origin)
        }
        _ => Value::undef_from(shape.width(), origin),
    }
}
