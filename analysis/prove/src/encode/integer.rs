//! Integer arithmetic, casts, `icmp` and `select`.

use ir::{Detail, Flag, IntegerPredicate, Opcode, Operation};

use super::{Encoder, Result, Scalar, unmodelled};
use crate::smt::{Op, Term};

impl<'a> Encoder<'a, '_> {
    pub(super) fn arithmetic(
        &mut self,
        operation: &Operation,
        left: Scalar<'a>,
        right: Scalar<'a>,
    ) -> Scalar<'a> {
        let (a, b) = (left.bits, right.bits);
        let op = match operation.opcode {
            Opcode::Add => Op::Add,
            Opcode::Sub => Op::Sub,
            Opcode::Mul => Op::Mul,
            Opcode::UDiv => Op::UDiv,
            Opcode::SDiv => Op::SDiv,
            Opcode::URem => Op::URem,
            Opcode::SRem => Op::SRem,
            Opcode::Shl => Op::Shl,
            Opcode::LShr => Op::LShr,
            Opcode::AShr => Op::AShr,
            Opcode::And => Op::And,
            Opcode::Or => Op::Or,
            _ => Op::Xor,
        };
        let bits = a.binary(op.clone(), b);
        let mut result = Scalar::from(bits, &[left, right]);
        match op {
            Op::UDiv | Op::URem => self.undefined_if(right.poison | b.is(0)),
            Op::SDiv | Op::SRem => {
                let overflows = (left.poison | a.equals(a.sign_mask())) & b.is(-1);
                self.undefined_if(right.poison | b.is(0) | overflows);
            }
            Op::Shl | Op::LShr | Op::AShr => result.poison |= shifts_too_far(b),
            _ => {}
        }
        for flag in operation.flags {
            result.poison |= match (flag, &op) {
                (Flag::Nsw, Op::Shl) => !bits.binary(Op::AShr, b).equals(a),
                (Flag::Nuw, Op::Shl) => !(bits >> b).equals(a),
                (Flag::Nsw | Flag::Nuw, _) => a.overflows(&op, b, flag == Flag::Nsw),
                (Flag::Exact, Op::UDiv) => !a.binary(Op::URem, b).is(0),
                (Flag::Exact, Op::SDiv) => !a.binary(Op::SRem, b).is(0),
                (Flag::Exact, _) => !(bits << b).equals(a),
                _ => !(a & b).is(0),
            };
        }
        result
    }

    pub(super) fn resize(
        &mut self,
        operation: &Operation,
        value: Scalar<'a>,
    ) -> Result<Scalar<'a>> {
        let width = self.world.width(operation.ty.scalar());
        let bits = value.bits.resize(width, operation.opcode == Opcode::SExt);
        let broken = operation.flags.iter().map(|flag| match flag {
            Flag::Nneg => value.bits.sign(),
            _ => !value.bits.fits(width, flag == Flag::Nsw),
        });
        Ok(Scalar { bits, ..value }.poison_if(self.terms.any(broken)))
    }

    pub(super) fn compare(
        &mut self,
        operation: &Operation,
        left: Scalar<'a>,
        right: Scalar<'a>,
    ) -> Result<Scalar<'a>> {
        let Detail::IntegerPredicate(predicate) = operation.detail else {
            return unmodelled("this `icmp`");
        };
        let has_same_sign = operation.flags.contains(Flag::SameSign);
        let [a, b] = if operation.operands[0].ty.scalar().is_pointer() {
            let is_equality = matches!(predicate, IntegerPredicate::Eq | IntegerPredicate::Ne);
            self.compared_addresses([left.bits, right.bits], is_equality && !has_same_sign)
        } else {
            [left.bits, right.bits]
        };
        let broken = self.terms.truth(has_same_sign) & (a.sign() ^ b.sign());
        Ok(Scalar::from(holds(predicate, a, b), &[left, right]).poison_if(broken))
    }

    /// A `select`, or a `phi` whose value its edge has picked.
    pub(super) fn pick(
        &mut self,
        operation: &Operation,
        operands: &[Scalar<'a>],
    ) -> Result<Scalar<'a>> {
        let picked = match *operands {
            [condition, a, b] => Scalar::select(condition.bits, a, b).poison_if(condition.poison),
            _ => operands[0],
        };
        if operation.flags.is_empty() {
            return Ok(picked);
        }
        let format = self.format(&operation.ty)?;
        Ok(self.flagged_result(operation.flags, format, picked))
    }
}

pub(super) fn shifts_too_far(amount: Term<'_>) -> Term<'_> {
    amount.like(amount.width() - 1).below(amount)
}

pub(super) fn holds<'a>(predicate: IntegerPredicate, a: Term<'a>, b: Term<'a>) -> Term<'a> {
    use IntegerPredicate::*;
    match predicate {
        Eq => a.equals(b),
        Ne => !a.equals(b),
        Ugt => b.below(a),
        Uge => !a.below(b),
        Ult => a.below(b),
        Ule => !b.below(a),
        Sgt => b.less(a),
        Sge => !a.less(b),
        Slt => a.less(b),
        Sle => !b.less(a),
    }
}
