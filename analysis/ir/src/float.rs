//! The floating-point types, and the bits of their values.

use crate::keywords::keywords;

keywords! {
    pub enum FloatKind {
        Half = "half",
        BFloat = "bfloat",
        Float = "float",
        Double = "double",
        X86 = "x86_fp80",
        Quad = "fp128",
        DoubleDouble = "ppc_fp128",
    }

    /// A class of floating-point values. The variants are in the order of the bits of the masks
    /// that `nofpclass` and `llvm.is.fpclass` take.
    pub enum FloatClass {
        SignalingNan = "snan",
        QuietNan = "qnan",
        NegativeInfinity = "ninf",
        NegativeNormal = "nnorm",
        NegativeSubnormal = "nsub",
        NegativeZero = "nzero",
        PositiveZero = "pzero",
        PositiveSubnormal = "psub",
        PositiveNormal = "pnorm",
        PositiveInfinity = "pinf",
    }
}

const DOUBLE_FRACTION_BITS: u32 = f64::MANTISSA_DIGITS - 1;
const DOUBLE_BIAS: i32 = f64::MAX_EXP - 1;

impl FloatKind {
    pub fn bits(self) -> u32 {
        [16, 16, 32, 64, 80, 128, 128][self as usize]
    }

    /// The bits of `value` in this type, if the type can be written as a `double` and holds the
    /// value exactly. A NaN keeps its payload, and a signaling one is not made quiet.
    pub(crate) fn encode(self, value: f64) -> Option<u128> {
        let fraction_bits = match self {
            Self::Half => 10,
            Self::BFloat => 7,
            Self::Float => 23,
            Self::Double => return Some(value.to_bits().into()),
            Self::X86 | Self::Quad | Self::DoubleDouble => return None,
        };
        let infinite_exponent = (1 << (self.bits() - 1 - fraction_bits)) - 1;
        let fraction = value.to_bits() % (1 << DOUBLE_FRACTION_BITS);
        let exponent = (value.abs().to_bits() >> DOUBLE_FRACTION_BITS) as i32 - DOUBLE_BIAS;
        let (exponent, significand, subnormal_shift) = match exponent + infinite_exponent / 2 {
            _ if value == 0.0 => (0, 0, 0),
            _ if !value.is_finite() => (infinite_exponent, fraction, 0),
            biased if biased >= infinite_exponent => return None,
            biased @ 1.. => (biased, fraction, 0),
            biased => (0, fraction | 1 << DOUBLE_FRACTION_BITS, biased.unsigned_abs() + 1),
        };
        let dropped = DOUBLE_FRACTION_BITS - fraction_bits + subnormal_shift;
        let sign = u128::from(value.is_sign_negative()) << (self.bits() - 1);
        (significand.trailing_zeros() >= dropped).then(|| {
            sign | (exponent as u128) << fraction_bits | u128::from(significand >> dropped)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_float_is_encoded_as_the_hardware_does() {
        let mut random = fastrand::Rng::with_seed(1);
        let values = (0..100_000).map(|_| f32::from_bits(random.u32(..)));
        for value in values.filter(|value| !value.is_nan()).chain([0.0, -0.0, f32::INFINITY]) {
            assert_eq!(FloatKind::Float.encode(value.into()), Some(value.to_bits().into()));
            assert_eq!(FloatKind::Float.encode(f64::from(value).next_down()), None, "{value}");
        }
    }
}
