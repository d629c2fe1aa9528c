//! The intrinsics of x86 that shift and average vectors, which InstCombine turns into plain IR.

use super::integer::shifts_too_far;
use super::{Encoder, Scalar, Value};
use crate::smt::{Op, Term};

impl<'a> Encoder<'a, '_> {
    pub(super) fn x86(&mut self, name: &str, arguments: &[Value<'a>]) -> Option<Vec<Scalar<'a>>> {
        let (operation, [left, right]) = (name.split('.').nth(2)?, arguments) else { return None };
        if operation == "pavg" && left[0].bits.width() == right[0].bits.width() {
            let average = |(&a, &b): (&Scalar<'a>, &Scalar<'a>)| {
                let [x, y] = [a, b].map(|it| it.bits.resize(it.bits.width() + 1, false));
                Scalar::from((x + y).plus(1).extract(1, a.bits.width()), &[a, b])
            };
            return Some(left.iter().zip(right.iter()).map(average).collect());
        }
        let (op, form) = match operation.split_at_checked(4)? {
            ("psll", form) => (Op::Shl, form),
            ("psrl", form) => (Op::LShr, form),
            ("psra", form) => (Op::AShr, form),
            _ => return None,
        };
        let amounts = match form {
            "" if right.len() as u32 * right[0].bits.width() == 128 => {
                self.regroup(right, 64)[..1].to_vec()
            }
            "i" | "v" => right.to_vec(),
            _ => return None,
        };
        let shifted = left.iter().zip(amounts.iter().cycle()).map(|(&value, &amount)| {
            Scalar::from(shift(op.clone(), value.bits, amount.bits), &[value, amount])
        });
        Some(shifted.collect())
    }
}

/// A shift by any amount. One by the width or more moves every bit out.
fn shift<'a>(op: Op, value: Term<'a>, amount: Term<'a>) -> Term<'a> {
    let (width, wide) = (value.width(), amount.resize(64, false));
    let narrow = wide.resize(width, false);
    let is_far = !wide.fits(width, false) | shifts_too_far(narrow);
    value.binary(op, is_far.select(value.like(width), narrow))
}
