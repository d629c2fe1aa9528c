//! Local rewrites, made as each term is built.

use num_bigint::BigInt;
use num_traits::Zero;

use super::{Op, Sort, Term};

/// A simpler term for an operation, if there is one.
pub(super) fn simplify<'a>(op: &Op, arguments: &[Term<'a>], sort: Sort) -> Option<Term<'a>> {
    if let Some(constant) = fold(op, arguments, sort) {
        return Some(constant);
    }
    match (op, arguments, sort) {
        (Op::Not, &[value], _) => value.as_op(&Op::Not).map(|[inner]| inner),
        (&Op::Extract(low), &[value], Sort::Bits(width)) => extract(value, low, width),
        (Op::Ite, &[condition, then, otherwise], _) => select(condition, then, otherwise),
        (Op::Concat, &[high, low], _) => concat(high, low),
        (Op::Unpack, &[bits], _) => unpack(bits, sort),
        (Op::Float(name), &[float], _) => float_test(name, float),
        (Op::Float(name), &[left, right], _) => {
            let commutes = matches!(&**name, "fp.add RNE" | "fp.mul RNE" | "fp.eq");
            (commutes && left.id > right.id).then(|| right.float(name, &[left], sort))
        }
        (Op::Input(_) | Op::Pack, ..) => None,
        (_, &[left, right], _) => binary(op, left, right),
        _ => None,
    }
}

fn fold<'a>(op: &Op, arguments: &[Term<'a>], sort: Sort) -> Option<Term<'a>> {
    let (&first, &last, Sort::Bits(width)) = (arguments.first()?, arguments.last()?, sort) else {
        return None;
    };
    let (left, right) = (BigInt::from(first.constant()?), BigInt::from(last.constant()?));
    let amount = last.small().map_or(width, |amount| amount.min(width.into()) as u32);
    let value = match op {
        Op::Not => !left,
        Op::And => left & right,
        Op::Or => left | right,
        Op::Xor => left ^ right,
        Op::Add => left + right,
        Op::Sub => left - right,
        Op::Mul => left * right,
        Op::URem | Op::SRem if right.is_zero() => left,
        Op::SDiv if right.is_zero() && first.signed()? < right => 1.into(),
        Op::UDiv | Op::SDiv if right.is_zero() => (-1).into(),
        Op::UDiv => left / right,
        Op::URem => left % right,
        Op::SDiv => first.signed()? / last.signed()?,
        Op::SRem => first.signed()? % last.signed()?,
        Op::Shl => left << amount,
        Op::LShr => left >> amount,
        Op::AShr => first.signed()? >> amount,
        Op::Equal => (left == right).into(),
        Op::Below => (left < right).into(),
        Op::Less => (first.signed()? < last.signed()?).into(),
        Op::Concat => left << last.width() | right,
        Op::Extract(low) => left >> low,
        Op::SignExtend => first.signed()?,
        _ => return None,
    };
    Some(first.terms.number(value, width))
}

fn binary<'a>(op: &Op, left: Term<'a>, right: Term<'a>) -> Option<Term<'a>> {
    let commutes = matches!(op, Op::And | Op::Or | Op::Xor | Op::Add | Op::Mul | Op::Equal);
    if commutes && (left.is_constant(), left.id) > (right.is_constant(), right.id) {
        return Some(right.binary(op.clone(), left));
    }
    let no = left.terms.truth(false);
    let is_opposite = |a: Term, b: Term| a.as_op(&Op::Not) == Some([b]);
    let are_opposite = is_opposite(left, right) || is_opposite(right, left);
    Some(match op {
        Op::And | Op::Mul if right.is_zero() => right,
        Op::Or if right.is_ones() => right,
        Op::And if right.is_ones() => left,
        Op::And | Op::Or if left == right => left,
        Op::And if are_opposite => left.like(0),
        Op::Or if are_opposite => left.like(-1),
        Op::Or | Op::Xor | Op::Add | Op::Shl | Op::LShr | Op::AShr if right.is_zero() => left,
        Op::Xor if right.is_ones() => !left,
        Op::Xor | Op::Sub if left == right => left.like(0),
        Op::Mul | Op::UDiv if right.small() == Some(1) => left,
        Op::Below if right.is_zero() || left.is_ones() => no,
        Op::Below | Op::Less if left == right => no,
        Op::Or if left.width() == 1 => return join(left, right),
        Op::Add => return add(left, right),
        Op::Mul | Op::UDiv | Op::SDiv | Op::URem | Op::SRem => return distribute(op, left, right),
        Op::Sub => return subtract(left, right),
        Op::Equal => return equal(left, right),
        _ => return None,
    })
}

/// `a ∧ c ∨ a ∧ ¬c` is `a`, which is the condition of a block where two branches meet.
fn join<'a>(left: Term<'a>, right: Term<'a>) -> Option<Term<'a>> {
    let ([a, b], [c, d]) = (left.as_op(&Op::And)?, right.as_op(&Op::And)?);
    let orders = [(a, b, c, d), (a, b, d, c), (b, a, c, d), (b, a, d, c)];
    orders.into_iter().find(|&(a, b, c, d)| a == c && b == !d).map(|(shared, ..)| shared)
}

/// Moves a costly operation into a selection, where a constant then spares it.
fn distribute<'a>(op: &Op, left: Term<'a>, right: Term<'a>) -> Option<Term<'a>> {
    let cases = |term: Term<'a>| {
        term.as_op(&Op::Ite).filter(|[_, a, b]| a.is_constant() || b.is_constant())
    };
    let apply = |a: Term<'a>, b| a.binary(op.clone(), b);
    match (cases(left), cases(right)) {
        (_, Some([condition, a, b])) => Some(condition.select(apply(left, a), apply(left, b))),
        (Some([condition, a, b]), _) if right.is_constant() => {
            Some(condition.select(apply(a, right), apply(b, right)))
        }
        _ => None,
    }
}

/// A sum's variable part and its constant.
fn split(sum: Term<'_>) -> Option<[Term<'_>; 2]> {
    sum.as_op(&Op::Add).filter(|[_, constant]| constant.is_constant())
}

/// Moves constants outwards, so that two offsets from one pointer differ by a constant.
fn add<'a>(left: Term<'a>, right: Term<'a>) -> Option<Term<'a>> {
    if let Some([value, constant]) = split(left) {
        let is_outermost = right.is_constant();
        return Some(if is_outermost {
            value + (constant + right)
        } else {
            value + right + constant
        });
    }
    if let Some([value, constant]) = split(right) {
        return Some(left + value + constant);
    }
    let undone = |difference: Term<'a>, other| {
        difference.as_op(&Op::Sub).filter(|&[_, taken]| taken == other).map(|[value, _]| value)
    };
    undone(left, right).or_else(|| undone(right, left))
}

fn subtract<'a>(left: Term<'a>, right: Term<'a>) -> Option<Term<'a>> {
    if let Some(constant) = right.signed() {
        return Some(left.plus(-constant));
    }
    if let Some([value, constant]) = split(left) {
        return Some(value - right + constant);
    }
    if let Some([value, constant]) = split(right) {
        return Some(left - value - constant);
    }
    let [a, b] = left.as_op(&Op::Add)?;
    (a == right).then_some(b).or((b == right).then_some(a))
}

fn equal<'a>(left: Term<'a>, right: Term<'a>) -> Option<Term<'a>> {
    if left == right {
        return Some(left.terms.truth(true));
    }
    if left.width() == 1 {
        return Some(!(left ^ right));
    }
    if let Some([high, low]) = left.as_op(&Op::Concat) {
        let is_alike = right.as_op(&Op::Concat).is_some_and(|[_, it]| it.width() == low.width());
        if is_alike || right.is_constant() && high.is_constant() {
            let [other_high, other_low] =
                [right.extract(low.width(), high.width()), right.extract(0, low.width())];
            return Some(high.equals(other_high) & low.equals(other_low));
        }
    }
    if !right.is_constant() {
        let [a, b] = [left, right].map(|sum| split(sum).map_or(sum, |[value, _]| value));
        return (a == b).then(|| (left - right).is(0));
    }
    if let Some([value, constant]) = split(left) {
        return Some(value.equals(right - constant));
    }
    let [condition, then, otherwise] = left.as_op(&Op::Ite)?;
    (then.is_constant() || otherwise.is_constant())
        .then(|| condition.select(then.equals(right), otherwise.equals(right)))
}

fn select<'a>(condition: Term<'a>, then: Term<'a>, otherwise: Term<'a>) -> Option<Term<'a>> {
    if let Some([opposite]) = condition.as_op(&Op::Not) {
        return Some(opposite.select(otherwise, then));
    }
    let nested = |arm: Term<'a>| arm.as_op(&Op::Ite).filter(|&[inner, _, _]| inner == condition);
    if let Some([_, inner, _]) = nested(then) {
        return Some(condition.select(inner, otherwise));
    }
    if let Some([_, _, inner]) = nested(otherwise) {
        return Some(condition.select(then, inner));
    }
    Some(match () {
        () if condition.is_ones() || then == otherwise => then,
        () if condition.is_zero() => otherwise,
        () if then.width() != 1 => return None,
        () if then.is_ones() => condition | otherwise,
        () if then.is_zero() => !condition & otherwise,
        () if otherwise.is_ones() => !condition | then,
        () if otherwise.is_zero() => condition & then,
        () => return None,
    })
}

fn extract(value: Term<'_>, low: u32, width: u32) -> Option<Term<'_>> {
    if width == value.width() {
        return Some(value);
    }
    Some(match (value.op(), &value.arguments()[..]) {
        (Op::Extract(inner), &[whole]) => whole.extract(inner + low, width),
        (Op::SignExtend, &[narrow]) if low + width <= narrow.width() => narrow.extract(low, width),
        (Op::Concat, &[high, rest]) => match rest.width().saturating_sub(low) {
            0 => high.extract(low - rest.width(), width),
            below if below >= width => rest.extract(low, width),
            below => high.extract(0, width - below).concat(rest.extract(low, below)),
        },
        (Op::Ite, &[condition, then, otherwise]) => {
            condition.select(then.extract(low, width), otherwise.extract(low, width))
        }
        _ => return None,
    })
}

/// Puts together again what was taken apart, as a load does with the bytes of a store.
fn concat<'a>(high: Term<'a>, low: Term<'a>) -> Option<Term<'a>> {
    let width = high.width() + low.width();
    match (high.op(), &high.arguments()[..], low.op(), &low.arguments()[..]) {
        (Op::Extract(upper), &[whole], Op::Extract(lower), &[same])
            if whole == same && upper == lower + low.width() =>
        {
            Some(whole.extract(lower, width))
        }
        (Op::Ite, &[condition, a, b], Op::Ite, &[same, c, d]) if condition == same => {
            Some(condition.select(a.concat(c), b.concat(d)))
        }
        _ => None,
    }
}

/// Keeps a chain of float operations free of bits, and so of the payloads of its NaNs.
fn unpack(bits: Term<'_>, sort: Sort) -> Option<Term<'_>> {
    Some(match (bits.op(), &bits.arguments()[..]) {
        (Op::Pack, &[float, _]) if float.sort() == sort => float,
        (Op::Ite, &[condition, a, b]) => condition.select(a.unpack(sort), b.unpack(sort)),
        (Op::Xor, &[value, mask]) if mask == mask.sign_mask() => {
            value.unpack(sort).float("fp.neg", &[], sort)
        }
        (Op::And, &[value, mask]) if mask == !mask.sign_mask() => {
            value.unpack(sort).float("fp.abs", &[], sort)
        }
        _ => return None,
    })
}

/// Asks the bits of a float that is not computed.
fn float_test<'a>(name: &str, float: Term<'a>) -> Option<Term<'a>> {
    let ([bits], Sort::Float(exponent, significand)) = (float.as_op(&Op::Unpack)?, float.sort())
    else {
        return None;
    };
    let exponent = bits.extract(significand - 1, exponent);
    let is_round = bits.extract(0, significand - 1).is(0);
    Some(match name {
        "fp.isNaN" => exponent.is(-1) & !is_round,
        "fp.isInfinite" => exponent.is(-1) & is_round,
        "fp.isZero" => exponent.is(0) & is_round,
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;
    use rustc_hash::FxHashMap;

    use super::*;
    use crate::smt::{ChoiceKind, Choices, Side, Terms};

    /// A term of four bits, whose shape depends on the seed alone.
    fn random_term<'a>(seed: u64, leaves: &[Term<'a>]) -> Term<'a> {
        use Op::*;
        let (random, mut made) = (&mut Rng::with_seed(seed), leaves.to_vec());
        made.extend([0, 1, 15, random.u8(..16)].map(|it| leaves[0].like(it)));
        for _ in 0..6 {
            let [a, b, c] =
                [(); 3].map(|()| made[random.usize(..made.len()).max(random.usize(..made.len()))]);
            let op = random
                .choice([And, Or, Xor, Add, Add, Sub, Sub, Mul, UDiv, SRem, Shl, AShr])
                .unwrap();
            let test = a.binary(random.choice([Equal, Equal, Below, Less]).unwrap(), b);
            made.push(match random.u8(..10) {
                0 => test.select(c, a),
                1 => (!test).select(test.select(a, b), c),
                2 => a.concat(b).extract(random.u32(..5), 4),
                3 => a.extract(2, 2).concat(b.extract(0, 2)),
                4 => a.extract(1, 2).resize(6, random.bool()).extract(random.u32(..3), 4),
                5 => {
                    (a.sign() & test | a.sign() & !c.bit(0).select(test, b.sign())).resize(4, false)
                }
                6 => !a,
                _ => a.binary(op, b),
            });
        }
        made[made.len() - 1]
    }

    #[test]
    fn rewrites_keep_every_value() {
        let terms = Terms::default();
        let variables = [1, 2]
            .map(|it| terms.choice((Side::Source, ChoiceKind::Frozen, it), terms.truth(false), 4));
        for seed in 0..3000 {
            let (open, random) = (random_term(seed, &variables), &mut Rng::with_seed(seed));
            for _ in 0..4 {
                let values = [(); 2].map(|()| terms.number(random.u8(..), 4));
                let mut known = FxHashMap::from_iter(variables.into_iter().zip(values));
                let late = open.replace(Choices::all(Side::Source), &mut known, &mut |it| it);
                assert_eq!(late.small(), random_term(seed, &values).small(), "seed {seed}");
            }
        }
    }
}
