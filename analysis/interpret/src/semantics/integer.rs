//! Integer instructions and intrinsics. Operands and results are unsigned numbers of `width` bits.

use ir::{Flag, Flags, IntegerPredicate, Opcode};

use super::{Exact, Failure, require};

pub(super) const BY_ZERO: &str = "this divides by zero";
const NUW: &str = "it is `nuw`, and the unsigned result does not fit";
const NSW: &str = "it is `nsw`, and the signed result does not fit";
const EXACT: &str = "it is `exact`, and something is left over";
pub(super) const LONG_SHIFT: &str = "the shift is by the width or more";

pub(super) fn divides(opcode: Opcode) -> bool {
    matches!(opcode, Opcode::UDiv | Opcode::SDiv | Opcode::URem | Opcode::SRem)
}

pub(crate) fn resizes(opcode: Opcode) -> bool {
    matches!(opcode, Opcode::Trunc | Opcode::ZExt | Opcode::SExt)
}

#[inline(always)]
pub(crate) fn binary<N: Exact>(
    opcode: Opcode,
    flags: Flags,
    width: u32,
    a: N,
    b: N,
) -> Result<N, Failure> {
    use Opcode::*;
    let has = |flag| flags.contains(flag);
    macro_rules! wrapping {
        ($operation:expr) => {{
            require(
                !has(Flag::Nsw) || $operation(a.signed(width), b.signed(width)).fits_signed(width),
                NSW,
            )?;
            let result = $operation(a, b);
            require(!has(Flag::Nuw) || result.fits_unsigned(width), NUW)?;
            result
        }};
    }
    let result = match opcode {
        Add => wrapping!(N::add),
        Sub => wrapping!(N::sub),
        Mul => wrapping!(N::times),
        Shl => {
            let amount = shift_amount(&b, width)?;
            wrapping!(|a: N, _| a << amount)
        }
        LShr | AShr => {
            let amount = shift_amount(&b, width)?;
            require(!has(Flag::Exact) || amount == 0 || a.truncate(amount).is_zero(), EXACT)?;
            (if opcode == AShr { a.signed(width) } else { a }) >> amount
        }
        And => a & b,
        Or => {
            let cause = "it is `disjoint`, and the operands share a set bit";
            require(!has(Flag::Disjoint) || (a.clone() & b.clone()).is_zero(), cause)?;
            a | b
        }
        Xor => a ^ b,
        _ => divide(opcode, has(Flag::Exact), width, a, b)?,
    };
    Ok(result.truncate(width))
}

#[inline(always)]
fn shift_amount<N: Exact>(amount: &N, width: u32) -> Result<u32, Failure> {
    amount.small().filter(|&amount| amount < width).ok_or(Failure::Poison(LONG_SHIFT))
}

#[inline(never)]
fn divide<N: Exact>(opcode: Opcode, is_exact: bool, width: u32, a: N, b: N) -> Result<N, Failure> {
    if b.is_zero() {
        return Err(Failure::Division(BY_ZERO));
    }
    let is_signed = matches!(opcode, Opcode::SDiv | Opcode::SRem);
    let (a, b) = if is_signed { (a.signed(width), b.signed(width)) } else { (a, b) };
    let quotient = a.clone() / b.clone();
    if is_signed && !quotient.fits_signed(width) {
        return Err(Failure::Division("this divides the smallest integer by -1, which overflows"));
    }
    let remainder = a - quotient.clone().times(b);
    require(!is_exact || remainder.is_zero(), EXACT)?;
    Ok(if matches!(opcode, Opcode::UDiv | Opcode::SDiv) { quotient } else { remainder })
}

/// `trunc`, `zext` and `sext`.
#[inline(always)]
pub(crate) fn resize<N: Exact>(
    opcode: Opcode,
    flags: Flags,
    [from, to]: [u32; 2],
    a: N,
) -> Result<N, Failure> {
    if !flags.is_empty() {
        require(!flags.contains(Flag::Nuw) || a.fits_unsigned(to), NUW)?;
        require(!flags.contains(Flag::Nsw) || a.signed(from).fits_signed(to), NSW)?;
        require(!flags.contains(Flag::Nneg) || !a.signed(from).is_negative(), NNEG)?;
    }
    Ok(if opcode == Opcode::SExt { a.signed(from) } else { a }.truncate(to))
}

pub(super) const NNEG: &str = "it is `nneg`, and the operand is negative";

#[inline(always)]
pub(crate) fn compare<N: Exact>(
    predicate: IntegerPredicate,
    flags: Flags,
    width: u32,
    a: N,
    b: N,
) -> Result<bool, Failure> {
    let (signed_a, signed_b) = (a.signed(width), b.signed(width));
    let cause = "it is `samesign`, and the signs differ";
    let has_one_sign = signed_a.is_negative() == signed_b.is_negative();
    require(has_one_sign || !flags.contains(Flag::SameSign), cause)?;
    Ok(predicate.holds(if predicate.is_signed() { signed_a.cmp(&signed_b) } else { a.cmp(&b) }))
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Sign {
    Unsigned,
    Signed,
}

/// An intrinsic on integers, or an operation that only `atomicrmw` has.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Function {
    Abs,
    Max(Sign),
    Min(Sign),
    ThreeWay(Sign),
    Saturating(Sign, Opcode),
    WithOverflow(Sign, Opcode),
    Population,
    LeadingZeros,
    TrailingZeros,
    ByteSwap,
    BitReverse,
    FunnelLeft,
    FunnelRight,
    CarrylessProduct,
    Nand,
    IncrementWrapping,
    DecrementWrapping,
    SubtractIfPossible,
}

impl Sign {
    fn read<N: Exact>(self, bits: &N, width: u32) -> N {
        if self == Self::Signed { bits.signed(width) } else { bits.clone() }
    }

    fn fits<N: Exact>(self, number: &N, width: u32) -> bool {
        if self == Self::Signed { number.fits_signed(width) } else { number.fits_unsigned(width) }
    }

    /// The number of `width` bits that is nearest to `number`.
    pub(super) fn clamp<N: Exact>(self, number: N, width: u32) -> N {
        let end = N::one() << (width - u32::from(self == Self::Signed));
        let least = if self == Self::Signed { -end.clone() } else { N::zero() };
        number.clamp(least, end - N::one())
    }

    /// The result among all the integers.
    fn exact<N: Exact>(self, opcode: Opcode, width: u32, a: &N, b: &N) -> Result<N, Failure> {
        let (left, right) = (self.read(a, width), self.read(b, width));
        Ok(match opcode {
            Opcode::Add => left + right,
            Opcode::Sub => left - right,
            Opcode::Mul => left.times(right),
            _ => left << shift_amount(b, width)?,
        })
    }
}

impl Function {
    /// The result, or the given field of it. The caller cuts it to the result's width.
    pub fn apply<N: Exact>(
        self,
        width: u32,
        field: usize,
        [a, b, c]: [N; 3],
    ) -> Result<N, Failure> {
        let zero_is_poison = "the operand is zero, and the second argument makes that poison";
        let gather = |source: &dyn Fn(u32) -> u32| {
            let set = (0..width).filter(|&bit| a.is_set(source(bit)));
            set.fold(N::zero(), |bits, bit| bits | N::one() << bit)
        };
        Ok(match self {
            Self::Abs => {
                let result = a.signed(width).abs();
                let cause = "the operand is the smallest integer, and the second argument makes that poison";
                require(b.is_zero() || result.fits_signed(width), cause)?;
                result
            }
            Self::Max(sign) => sign.read(&a, width).max(sign.read(&b, width)),
            Self::Min(sign) => sign.read(&a, width).min(sign.read(&b, width)),
            Self::ThreeWay(sign) => (sign.read(&a, width) - sign.read(&b, width)).signum(),
            Self::Saturating(sign, opcode) => sign.clamp(sign.exact(opcode, width, &a, &b)?, width),
            Self::WithOverflow(sign, opcode) => match sign.exact(opcode, width, &a, &b)? {
                result if field == 0 => result,
                result => u32::from(!sign.fits(&result, width)).into(),
            },
            Self::Population => a.population().into(),
            Self::LeadingZeros => {
                require(b.is_zero() || !a.is_zero(), zero_is_poison)?;
                (width - a.length()).into()
            }
            Self::TrailingZeros => {
                require(b.is_zero() || !a.is_zero(), zero_is_poison)?;
                let lowest = a.clone() & -a;
                if lowest.is_zero() { width } else { lowest.length() - 1 }.into()
            }
            Self::ByteSwap => gather(&|bit| width - 8 - bit / 8 * 8 + bit % 8),
            Self::BitReverse => gather(&|bit| width - 1 - bit),
            Self::FunnelLeft | Self::FunnelRight => {
                let amount = (c % width.into()).small().unwrap_or(0);
                let left = if self == Self::FunnelLeft { amount } else { width - amount };
                a << left | b >> (width - left)
            }
            Self::CarrylessProduct => {
                let set = (0..width).filter(|&bit| b.is_set(bit));
                set.fold(N::zero(), |product, bit| product ^ a.clone() << bit)
            }
            Self::Nand => -(a & b) - N::one(),
            Self::IncrementWrapping if a >= b => N::zero(),
            Self::IncrementWrapping => a + N::one(),
            Self::DecrementWrapping if a.is_zero() || a > b => b,
            Self::DecrementWrapping => a - N::one(),
            Self::SubtractIfPossible if a >= b => a - b,
            Self::SubtractIfPossible => a,
        })
    }
}
