//! The operations that move lanes, members and bits without computing.

use num_traits::ToPrimitive;

use super::{Computation, Context};
use crate::bits;
use crate::value::{Value, mask};

#[derive(Debug)]
pub(crate) enum Rearrangement {
    /// The first operand, as it is.
    Identity,
    Constant(Value),
    BitCast,
    ExtractElement,
    InsertElement,
    Shuffle,
    ExtractValue(Box<[usize]>),
    InsertValue(Box<[usize]>),
    Reverse,
    SpliceLeft,
    SpliceRight,
    ExtractVector,
    InsertVector,
    Interleave,
    Deinterleave,
    Compress,
    Steps,
    ActiveLanes,
}

const NO_LANE: &str = "the vector has no such lane";

impl Rearrangement {
    pub(super) fn apply(
        &self,
        it: &Computation,
        values: &[&Value],
        context: &mut Context,
    ) -> Value {
        let lanes = |operand: usize| values[operand].members();
        let count = it.result.lanes().unwrap_or(1);
        let both =
            |index: usize| lanes(0).get(index).or_else(|| lanes(1).get(index - lanes(0).len()));
        let missing = || Value::poison_from(it.at, NO_LANE);
        let gather = |source: &dyn Fn(usize) -> Option<Value>| {
            Value::list((0..count).map(|index| source(index).unwrap_or_else(missing)))
        };
        let number = |operand: usize| values[operand].low_bits() as usize;
        match self {
            Self::Identity => values[0].clone(),
            Self::Constant(value) => value.clone(),
            Self::BitCast => bit_cast(it, values[0], context.memory.is_big_endian),
            Self::ExtractElement => match position(it, values, 1, context) {
                Ok(index) => lanes(0)[index].clone(),
                Err(lane) => lane,
            },
            Self::InsertElement => match position(it, values, 2, context) {
                Ok(index) => replace(values[0], &[index], values[1]),
                Err(lane) => it.result.fill(&|_| lane.clone()),
            },
            Self::Shuffle => gather(&|index| match lanes(2)[index] {
                Value::Bits(source) => both(source as usize).cloned(),
                _ => Some(Value::poison_from(it.at, "the mask leaves this lane out")),
            }),
            Self::ExtractValue(path) => path.iter().fold(values[0], |it, &at| it.lane(at)).clone(),
            Self::InsertValue(path) => replace(values[0], path, values[1]),
            Self::Reverse => Value::list(lanes(0).iter().rev().cloned()),
            Self::SpliceLeft => gather(&|index| both(index.checked_add(number(2))?).cloned()),
            Self::SpliceRight => {
                gather(&|index| both((index + count).checked_sub(number(2))?).cloned())
            }
            Self::ExtractVector => {
                gather(&|index| lanes(0).get(number(1).checked_add(index)?).cloned())
            }
            Self::InsertVector => gather(&|index| {
                let inserted = index.checked_sub(number(2)).and_then(|index| lanes(1).get(index));
                inserted.or(lanes(0).get(index)).cloned()
            }),
            Self::Interleave => {
                gather(&|index| lanes(index % values.len()).get(index / values.len()).cloned())
            }
            Self::Deinterleave => {
                let ways = it.result.members().count();
                let part = |first| Value::list(lanes(0).iter().skip(first).step_by(ways).cloned());
                Value::list((0..ways).map(part))
            }
            Self::Compress => match values[1].first_undefined() {
                Some(undefined) => it.result.fill(&|_| vague(it, undefined)),
                None => {
                    let kept = lanes(0).iter().zip(lanes(1)).filter(|(_, it)| it.low_bits() == 1);
                    let kept: Vec<_> = kept.map(|(lane, _)| lane).collect();
                    gather(&|index| kept.get(index).copied().or(lanes(2).get(index)).cloned())
                }
            },
            Self::Steps => gather(&|index| {
                Some(Value::Bits(index as u64 & mask(it.result.scalar().width().min(64))))
            }),
            Self::ActiveLanes => gather(&|index| match values.iter().find(|it| !it.is_defined()) {
                Some(undefined) => Some(vague(it, undefined)),
                None => Some((values[0].bits()? + index < values[1].bits()?).into()),
            }),
        }
    }
}

/// A lane of a result that depends on a scalar that is poison or undefined.
fn vague(computation: &Computation, scalar: &Value) -> Value {
    let width = computation.result.scalar().width();
    scalar.undef_origin().map_or_else(|| scalar.clone(), |origin| Value::undef_from(width, origin))
}

/// The lane of the first operand that another names, or else what each lane of the result is.
fn position(
    computation: &Computation,
    values: &[&Value],
    operand: usize,
    context: &mut Context,
) -> Result<usize, Value> {
    let index = computation.resolve(values[operand], [operand, 0], context);
    let largest = index.filled(&index.undef_bits()).to_usize();
    match largest.filter(|&largest| largest < values[0].members().len()) {
        None => Err(Value::poison_from(computation.at, NO_LANE)),
        Some(_) if !index.is_defined() => Err(vague(computation, &index)),
        Some(index) => Ok(index),
    }
}

fn replace(list: &Value, path: &[usize], member: &Value) -> Value {
    let Some((&first, rest)) = path.split_first() else { return member.clone() };
    let members = list.members().iter().enumerate();
    Value::list(
        members.map(|(at, old)| if at == first { replace(old, rest, member) } else { old.clone() }),
    )
}

/// Poison spreads to the lanes that share a bit with it, and no further.
fn bit_cast(computation: &Computation, value: &Value, is_big_endian: bool) -> Value {
    let (from, to) = (&computation.operands[0], &computation.result);
    let poison = value.members().iter().find(|lane| lane.is_poison());
    match (from.lanes(), to.lanes()) {
        (None, None) => value.clone(),
        (Some(before), Some(after)) if before == after => value.clone(),
        (None, Some(1)) => Value::list([value.clone()]),
        (Some(1), None) => value.lane(0).clone(),
        (None, _) => bits::split(value, to, is_big_endian),
        (_, None) => bits::join(value, from, is_big_endian),
        _ if poison.is_none() => {
            bits::split(&bits::join(value, from, is_big_endian), to, is_big_endian)
        }
        _ => {
            let clean = from
                .map(value, &mut |_, it| if it.is_poison() { Value::Bits(0) } else { it.clone() });
            let clean = bit_cast(computation, &clean, is_big_endian);
            let (before, after) = (from.scalar().width() as usize, to.scalar().width() as usize);
            Value::list(clean.members().iter().enumerate().map(|(index, lane)| {
                let sources = &value.members()
                    [index * after / before..((index + 1) * after).div_ceil(before)];
                sources.iter().find(|source| source.is_poison()).unwrap_or(lane).clone()
            }))
        }
    }
}
