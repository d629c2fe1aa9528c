use document::wording::quote;
use document::{Context, Edit, Report};
use ir::{Operand, Term, Type};
use num_bigint::BigInt;

use crate::rules::{Check, rule};

rule! {
    /// Finds an integer literal that fits its type neither as signed nor as unsigned.
    ///
    /// LLVM silently keeps the low bits, so `i8 300` is 44.
    ///
    /// ```llvm,bad
    /// @limit = constant i8 300
    /// ```
    ///
    /// ```llvm,good
    /// @limit = constant i16 300
    /// ```
    "truncated-literal", Suspicious, Warning, Check::Item(check)
}

/// Reading a decimal takes time that grows with the square of its length.
const LONGEST: usize = 4096;

fn check(context: &Context, report: &mut Report) {
    context.item.entity.walk(&mut |operand| {
        if let Some(kept) = truncated(context, operand) {
            let written = quote(context.text(operand.range));
            let message = format!("{written} does not fit in `{}`, and becomes {kept}", operand.ty);
            report.at(operand.range, message).help("use a wider type").unsafe_fix(
                format!("Write {kept}, assuming that the low bits were meant"),
                [Edit::replace(operand.range, kept.to_string())],
            );
        }
    });
}

/// The value that LLVM reads, if it is not the one written.
fn truncated(context: &Context, operand: &Operand) -> Option<BigInt> {
    let Type::Integer(bits @ 1..) = operand.ty else { return None };
    let written: BigInt = match operand.term {
        Term::Integer(value) if bits >= 64 || value >> bits == 0 || value >> (bits - 1) == -1 => {
            return None;
        }
        Term::Integer(value) => value.into(),
        Term::WideInteger(ref value) if context.text(operand.range).len() <= LONGEST => {
            BigInt::clone(value)
        }
        _ => return None,
    };
    let fits = if written < BigInt::ZERO {
        (!&written).bits() < bits.into()
    } else {
        written.bits() <= bits.into()
    };
    (!fits).then(|| {
        let modulus = BigInt::from(1) << bits;
        let low: BigInt = written & (&modulus - 1);
        if bits > 1 && low.bit(u64::from(bits) - 1) { low - modulus } else { low }
    })
}
