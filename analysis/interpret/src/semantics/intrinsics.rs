//! The intrinsics and the `atomicrmw` operations that only compute, by name.

use ir::{AtomicOperation, Opcode};

use super::integer::Function::*;
use super::integer::Sign::{Signed, Unsigned};
use super::{Operator, Rearrangement, float};
use crate::value::Value;

/// The operator of `llvm.STEM`, with the number of arguments that it needs.
pub(crate) fn operator(stem: &str) -> Option<(Operator, usize)> {
    use Rearrangement::*;
    if let Some((function, count)) = integer(stem) {
        return Some((Operator::Integer(function), count));
    } else if let Some((function, count)) = float::Function::named(stem) {
        return Some((Operator::Float(function), count));
    }
    let (rearrangement, count) = match stem {
        "fptosi.sat" => return Some((Operator::SaturatingCast { is_signed: true }, 1)),
        "fptoui.sat" => return Some((Operator::SaturatingCast { is_signed: false }, 1)),
        "ptrmask" => return Some((Operator::PointerMask, 2)),
        "expect"
        | "expect.with.probability"
        | "ssa.copy"
        | "annotation"
        | "ptr.annotation"
        | "arithmetic.fence" => (Identity, 1),
        "launder.invariant.group" | "strip.invariant.group" | "threadlocal.address" => {
            (Identity, 1)
        }
        "is.constant" => (Constant(Value::Bits(0)), 1),
        // 1 is rounding to the nearest.
        "get.rounding" | "allow.ubsan.check" | "allow.runtime.check" => {
            (Constant(Value::Bits(1)), 0)
        }
        "experimental.widenable.condition" => (Constant(Value::Bits(1)), 0),
        "vector.reverse" => (Reverse, 1),
        "vector.splice.left" => (SpliceLeft, 3),
        "vector.splice.right" => (SpliceRight, 3),
        "vector.extract" => (ExtractVector, 2),
        "vector.insert" => (InsertVector, 3),
        "experimental.vector.compress" => (Compress, 3),
        "stepvector" => (Steps, 0),
        "get.active.lane.mask" => (ActiveLanes, 2),
        _ if stem.starts_with("vector.interleave") => (Interleave, 2),
        _ if stem.starts_with("vector.deinterleave") => (Deinterleave, 1),
        _ => return None,
    };
    Some((Operator::Rearrange(rearrangement), count))
}

fn integer(stem: &str) -> Option<(super::integer::Function, usize)> {
    let unsigned = match stem {
        "ctpop" => Some((Population, 1)),
        "bswap" => Some((ByteSwap, 1)),
        "bitreverse" => Some((BitReverse, 1)),
        "abs" => Some((Abs, 2)),
        "ctlz" => Some((LeadingZeros, 2)),
        "cttz" => Some((TrailingZeros, 2)),
        "clmul" => Some((CarrylessProduct, 2)),
        "fshl" => Some((FunnelLeft, 3)),
        "fshr" => Some((FunnelRight, 3)),
        _ => None,
    };
    unsigned.or_else(|| {
        let (sign, rest) = match stem.split_at_checked(1)? {
            ("s", rest) => (Signed, rest),
            ("u", rest) => (Unsigned, rest),
            _ => return None,
        };
        let function = match rest.split_once('.').unwrap_or((rest, "")) {
            ("max", "") => Max(sign),
            ("min", "") => Min(sign),
            ("cmp", "") => ThreeWay(sign),
            (name @ ("add" | "sub" | "shl"), "sat") => Saturating(sign, Opcode::named(name)?),
            (name @ ("add" | "sub" | "mul"), "with.overflow") => {
                WithOverflow(sign, Opcode::named(name)?)
            }
            _ => return None,
        };
        Some((function, 2))
    })
}

/// The operator that joins two lanes in `llvm.vector.reduce.NAME`.
pub(crate) fn reduction(name: &str) -> Option<Operator> {
    let stem = match name {
        "add" | "mul" | "and" | "or" | "xor" => return Opcode::named(name).map(Operator::Binary),
        "fadd" => return Some(Operator::Float(float::Function::Add)),
        "fsub" => return Some(Operator::Float(float::Function::Subtract)),
        "fmul" => return Some(Operator::Float(float::Function::Multiply)),
        "fmax" => "maxnum",
        "fmin" => "minnum",
        "fmaximum" | "fminimum" | "fmaximumnum" | "fminimumnum" => &name[1..],
        "smax" | "smin" | "umax" | "umin" => name,
        _ => return None,
    };
    operator(stem).map(|(operator, _)| operator)
}

/// The operator that makes the new value from the old one and the operand. `xchg` needs none.
pub(crate) fn atomic(operation: AtomicOperation) -> Option<Operator> {
    Some(Operator::Integer(match operation {
        AtomicOperation::Sub => return Some(Operator::Binary(Opcode::Sub)),
        AtomicOperation::Nand => Nand,
        AtomicOperation::Max => Max(Signed),
        AtomicOperation::Min => Min(Signed),
        AtomicOperation::UIncWrap => IncrementWrapping,
        AtomicOperation::UDecWrap => DecrementWrapping,
        AtomicOperation::USubCond => SubtractIfPossible,
        AtomicOperation::USubSat => Saturating(Unsigned, Opcode::Sub),
        _ => return reduction(operation.name()),
    }))
}
