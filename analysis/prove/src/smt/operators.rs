//! The ways to build a term from others.

use std::ops;

use num_bigint::BigInt;

use super::{Op, Sort, Term};

macro_rules! operators {
    ($($op:ident $trait:ident $method:ident,)*) => {$(
        impl ops::$trait for Term<'_> {
            type Output = Self;

            fn $method(self, other: Self) -> Self {
                self.binary(Op::$op, other)
            }
        }
    )*};
}

operators! {
    And BitAnd bitand, Or BitOr bitor, Xor BitXor bitxor, Add Add add, Sub Sub sub, Mul Mul mul,
    Shl Shl shl, LShr Shr shr,
}

impl ops::Not for Term<'_> {
    type Output = Self;

    fn not(self) -> Self {
        self.terms.make(Op::Not, &[self], self.sort())
    }
}

impl ops::Neg for Term<'_> {
    type Output = Self;

    fn neg(self) -> Self {
        self.like(0) - self
    }
}

impl ops::BitOrAssign for Term<'_> {
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}

impl Term<'_> {
    pub fn binary(self, op: Op, other: Self) -> Self {
        debug_assert_eq!(self.sort(), other.sort(), "{op:?}");
        let is_test = matches!(op, Op::Equal | Op::Below | Op::Less);
        self.terms.make(op, &[self, other], if is_test { Sort::Bits(1) } else { self.sort() })
    }

    /// A number of the same width.
    pub fn like(self, value: impl Into<BigInt>) -> Self {
        self.terms.number(value, self.width())
    }

    /// The number of the same width that has only the sign bit set.
    pub fn sign_mask(self) -> Self {
        self.like(BigInt::from(1) << (self.width() - 1))
    }

    pub fn plus(self, value: impl Into<BigInt>) -> Self {
        self + self.like(value)
    }

    pub fn equals(self, other: Self) -> Self {
        self.binary(Op::Equal, other)
    }

    pub fn is(self, value: impl Into<BigInt>) -> Self {
        self.equals(self.like(value))
    }

    /// `<`, without a sign.
    pub fn below(self, other: Self) -> Self {
        self.binary(Op::Below, other)
    }

    /// `<=`, without a sign.
    pub fn at_most(self, other: Self) -> Self {
        !other.below(self)
    }

    /// `<`, with a sign.
    pub fn less(self, other: Self) -> Self {
        self.binary(Op::Less, other)
    }

    pub fn implies(self, other: Self) -> Self {
        !self | other
    }

    pub fn select(self, then: Self, otherwise: Self) -> Self {
        debug_assert_eq!(then.sort(), otherwise.sort());
        self.terms.make(Op::Ite, &[self, then, otherwise], then.sort())
    }

    /// These bits, above those of `low`.
    pub fn concat(self, low: Self) -> Self {
        self.terms.make(Op::Concat, &[self, low], Sort::Bits(self.width() + low.width()))
    }

    pub fn extract(self, low: u32, width: u32) -> Self {
        debug_assert!(width > 0 && low + width <= self.width());
        self.terms.make(Op::Extract(low), &[self], Sort::Bits(width))
    }

    pub fn bit(self, index: u32) -> Self {
        self.extract(index, 1)
    }

    pub fn sign(self) -> Self {
        self.bit(self.width() - 1)
    }

    /// The number cut or extended to `width` bits.
    pub fn resize(self, width: u32, is_signed: bool) -> Self {
        match width.saturating_sub(self.width()) {
            0 => self.extract(0, width),
            _ if is_signed => self.terms.make(Op::SignExtend, &[self], Sort::Bits(width)),
            more => self.terms.number(0, more).concat(self),
        }
    }

    /// Whether the number fits in `width` bits.
    pub fn fits(self, width: u32, is_signed: bool) -> Self {
        self.resize(width, is_signed).resize(self.width(), is_signed).equals(self)
    }

    /// Whether an addition, a subtraction or a multiplication wraps.
    pub fn overflows(self, op: &Op, other: Self, is_signed: bool) -> Self {
        let result = self.binary(op.clone(), other);
        match (op, is_signed) {
            (Op::Add, false) => (!other).below(self),
            (Op::Sub, false) => self.below(other),
            (Op::Add, true) => !(self.sign() ^ other.sign()) & (self.sign() ^ result.sign()),
            (Op::Sub, true) => (self.sign() ^ other.sign()) & (self.sign() ^ result.sign()),
            _ => self.product_overflows(other, is_signed),
        }
    }

    fn product_overflows(self, other: Self, is_signed: bool) -> Self {
        let (value, factor) = if self.is_constant() { (other, self) } else { (self, other) };
        let positive = factor.is_constant() && !factor.is_zero() && factor.sign().is_zero();
        if positive && is_signed {
            let [least, most] = [self.sign_mask(), !self.sign_mask()];
            let [least, most] = [least, most].map(|end| end.binary(Op::SDiv, factor));
            value.less(least) | most.less(value)
        } else if positive {
            self.like(-1).binary(Op::UDiv, factor).below(value)
        } else {
            let [left, right] = [self, other].map(|it| it.resize(2 * self.width(), is_signed));
            !(left * right).fits(self.width(), is_signed)
        }
    }

    /// Applies an operator of the theory of floats to this term and `others`.
    pub fn float(self, operator: &str, others: &[Self], sort: Sort) -> Self {
        self.terms.make(Op::Float(operator.into()), &[&[self], others].concat(), sort)
    }

    pub fn test(self, operator: &str, others: &[Self]) -> Self {
        self.float(operator, others, Sort::Bits(1))
    }

    pub fn unpack(self, sort: Sort) -> Self {
        self.terms.make(Op::Unpack, &[self], sort)
    }

    /// The bits of a float. `nan` must be those of a NaN.
    pub fn pack(self, nan: Self) -> Self {
        self.terms.make(Op::Pack, &[self, nan], nan.sort())
    }
}
