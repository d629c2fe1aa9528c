//! Vectors, aggregates and `bitcast`.

use ir::{Detail, Opcode, Operation, StructBodies, Type};

use super::{Encoder, Result, Scalar, Value, unmodelled};
use crate::smt::{ChoiceKind, Term};

impl<'a> Encoder<'a, '_> {
    pub(super) fn vector(
        &mut self,
        operation: &Operation,
        operands: &[Value<'a>],
    ) -> Result<Vec<Scalar<'a>>> {
        let (vector, poison) = (&operands[0], self.poison(operation.ty.scalar())?[0]);
        if operation.opcode == Opcode::ShuffleVector {
            let both = [&vector[..], &operands[1]].concat();
            // LLVM reads `undef` in a mask as `poison`.
            let lane = |index: &Scalar| {
                let index = index.bits.small().filter(|_| index.poison.is_zero());
                index.and_then(|index| both.get(index as usize)).copied().unwrap_or(poison)
            };
            let (mut lanes, mut used) = (Vec::new(), Vec::new());
            for lane in operands[2].iter().map(lane) {
                // Each copy of an `undef` lane is `undef` on its own.
                let is_copy = self.has_undef(&[lane]) && used.contains(&lane);
                lanes.push(if is_copy {
                    self.pick_again(&[lane], ChoiceKind::Undef)[0]
                } else {
                    lane
                });
                used.push(lane);
            }
            return Ok(lanes);
        }
        let index = operands[operands.len() - 1][0];
        let position = index.bits.resize(index.bits.width().max(32), false);
        let outside = index.poison | !position.below(position.like(vector.len()));
        let lanes = vector.iter().enumerate().map(|(lane, &old)| (position.is(lane), old));
        Ok(if operation.opcode == Opcode::ExtractElement {
            let picked =
                lanes.fold(poison, |rest, (is_it, lane)| Scalar::select(is_it, lane, rest));
            vec![picked.poison_if(outside)]
        } else {
            let new = operands[1][0];
            lanes.map(|(is_it, old)| Scalar::select(is_it, new, old).poison_if(outside)).collect()
        })
    }

    pub(super) fn aggregate(
        &mut self,
        operation: &Operation,
        operands: &[Value<'a>],
    ) -> Result<Vec<Scalar<'a>>> {
        let Detail::Indices(indices) = &operation.detail else { return unmodelled("this index") };
        let (mut ty, mut start) = (&operation.operands[0].ty, 0);
        for &(index, _) in indices {
            let index = index as usize;
            ty = match (ty, self.subject.module.environment().fields(ty)) {
                (Type::Array(array), _) => {
                    start += index * self.leaves(&array.element)?.len();
                    &array.element
                }
                (_, Some(fields)) => {
                    for earlier in &fields.types[..index] {
                        start += self.leaves(earlier)?.len();
                    }
                    &fields.types[index]
                }
                _ => return unmodelled("this index"),
            };
        }
        let (whole, end) = (&operands[0], start + self.leaves(ty)?.len());
        Ok(match operands.get(1) {
            Some(part) => [&whole[..start], part, &whole[end..]].concat(),
            None => whole[start..end].to_vec(),
        })
    }

    pub(super) fn bitcast(
        &mut self,
        operation: &Operation,
        value: &[Scalar<'a>],
    ) -> Result<Vec<Scalar<'a>>> {
        let leaves = self.leaves(&operation.ty)?;
        Ok(self.regroup(value, self.world.width(&leaves[0])))
    }

    /// The same bits in lanes of another width. A lane is poison if any of its bits was.
    pub(super) fn regroup(&self, lanes: &[Scalar<'a>], width: u32) -> Vec<Scalar<'a>> {
        let ordered = |mut lanes: Vec<Scalar<'a>>| {
            if self.sizes.data.is_big_endian {
                lanes.reverse();
            }
            lanes
        };
        let (lanes, old) = (ordered(lanes.to_vec()), lanes[0].bits.width());
        let lane = |start: u32| {
            let (first, last) = (start / old, (start + width - 1) / old);
            let parts = (first..=last).map(|index| {
                let (low, high) = (start.max(index * old), (start + width).min((index + 1) * old));
                lanes[index as usize].bits.extract(low - index * old, high - low)
            });
            Scalar::from(join(parts), &lanes[first as usize..=last as usize])
        };
        ordered((0..old * lanes.len() as u32).step_by(width as usize).map(lane).collect())
    }
}

/// Some strings of bits as one, the lowest first.
pub(super) fn join<'a>(parts: impl Iterator<Item = Term<'a>>) -> Term<'a> {
    parts.reduce(|low, high| high.concat(low)).expect("a value has at least one bit")
}
