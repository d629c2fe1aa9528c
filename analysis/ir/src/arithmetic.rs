//! Integer instructions on constants, which are held as signed.

use num_bigint::BigInt;
use num_traits::{Signed, Zero};

use crate::{Flag, Opcode, Operation};

/// The width of the widest integers that are folded.
const MAX_BITS: u64 = i128::BITS as u64;

/// The same bits, read without a sign. Beyond 128 bits it saturates.
pub fn unsigned(value: i128, bits: u64) -> u128 {
    let spare = MAX_BITS.saturating_sub(bits);
    value.cast_unsigned() << spare >> spare
}

/// The low `bits` bits, read as signed.
pub fn signed(value: i128, bits: u64) -> i128 {
    let spare = MAX_BITS.saturating_sub(bits.max(1));
    value << spare >> spare
}

/// The result of a binary operation or of a cast of `left`, unless it is poison or undefined.
pub fn fold(operation: &Operation, left: i128, right: i128) -> Option<i128> {
    wrapped(operation, left, right).filter(|_| broken_promise(operation, left, right).is_none())
}

/// The result that [`fold`] gives, whatever `nsw` and `nuw` promise.
pub fn wrapped(operation: &Operation, left: i128, right: i128) -> Option<i128> {
    use Opcode::*;
    let is_signed = matches!(operation.opcode, SDiv | SRem | AShr | SExt);
    let result = exact(operation, left, right, is_signed)?;
    let bits = operation.ty.scalar().bits().filter(|&bits| bits <= MAX_BITS)?;
    let low = u128::try_from(result & BigInt::from(u128::MAX)).ok()?;
    Some(signed(low.cast_signed(), bits))
}

/// The `nsw` or `nuw` that does not hold, with the true result.
pub fn broken_promise(operation: &Operation, left: i128, right: i128) -> Option<(Flag, BigInt)> {
    let bits = operation.ty.scalar().bits()?;
    let mut flags = [Flag::Nsw, Flag::Nuw].into_iter().filter(|&f| operation.flags.contains(f));
    flags.find_map(|flag| {
        let result = exact(operation, left, right, flag == Flag::Nsw)?;
        let fits = match flag {
            Flag::Nsw if result.is_negative() => (!&result).bits() < bits,
            Flag::Nsw => result.bits() < bits,
            _ => !result.is_negative() && result.bits() <= bits,
        };
        (!fits).then_some((flag, result))
    })
}

/// The result among all the integers.
fn exact(operation: &Operation, left: i128, right: i128, is_signed: bool) -> Option<BigInt> {
    let bits = operation.operands.first()?.ty.scalar().bits().filter(|&bits| bits <= MAX_BITS)?;
    let amount = Some(unsigned(right, bits)).filter(|&amount| amount < bits.into());
    let read = |value| if is_signed { BigInt::from(value) } else { unsigned(value, bits).into() };
    let (left, right) = (read(left), read(right));
    Some(match operation.opcode {
        Opcode::Add => left + right,
        Opcode::Sub => left - right,
        Opcode::Mul => left * right,
        Opcode::And => left & right,
        Opcode::Or => left | right,
        Opcode::Xor => left ^ right,
        Opcode::Shl => left << amount?,
        Opcode::LShr | Opcode::AShr => left >> amount?,
        Opcode::UDiv | Opcode::SDiv if !right.is_zero() => left / right,
        Opcode::URem | Opcode::SRem if !right.is_zero() => left % right,
        Opcode::Trunc | Opcode::ZExt | Opcode::SExt => left,
        _ => return None,
    })
}
