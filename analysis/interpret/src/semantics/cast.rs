//! The casts that involve floats or pointers.

use ir::{Flag, FloatKind, Opcode};
use num_bigint::BigInt;
use num_traits::{One, Signed, Zero};

use super::integer::{NNEG, Sign};
use super::{Context, Exact, Failure, Lane, address, float, float_formats, require};
use crate::value::{Pointer, Value, mask};

pub(super) fn compute(
    lane: &Lane,
    opcode: Opcode,
    value: &Value,
    context: &mut Context,
) -> Result<Value, Failure> {
    use Opcode::*;
    let (from, to) = (lane.operand(0), lane.result);
    let low = |width: u32| value.low_bits() & mask(width.min(64));
    let kind = from.float().or(to.float()).unwrap_or(FloatKind::Double);
    Ok(match opcode {
        PtrToInt => Value::Bits(low(to.width())),
        PtrToAddr => Value::Bits(low(address::index_width(from))),
        IntToPtr => context.memory.pointer_to(low(to.width())).into(),
        AddrSpaceCast => Pointer { address: low(to.width()), ..value.pointer() }.into(),
        FPTrunc | FPExt => {
            float::check_operands(lane, std::slice::from_ref(value))?;
            let bits = float::convert(kind, to.float().unwrap_or(kind), value.float_bits());
            let bits = float::choose_nan(lane, bits, context);
            lane.finish_float(bits.into(), context)
        }
        UIToFP | SIToFP => {
            let (unsigned, signed) = (BigInt::of(value), BigInt::of(value).signed(from.width()));
            require(!lane.has(Flag::Nneg) || !signed.is_negative(), NNEG)?;
            float_formats::from_integer(kind, if opcode == SIToFP { &signed } else { &unsigned })
                .into()
        }
        _ => {
            let fits = |number: &BigInt| match opcode {
                FPToSI => number.fits_signed(to.width()),
                _ => number.fits_unsigned(to.width()),
            };
            let number = float_formats::to_integer(kind, value.float_bits()).filter(fits);
            let number =
                number.ok_or(Failure::Poison("the float does not fit the integer type"))?;
            number.truncate(to.width()).into_value()
        }
    })
}

/// `llvm.fptosi.sat` and `llvm.fptoui.sat`.
pub(super) fn saturate(lane: &Lane, is_signed: bool, scalars: &[Value]) -> Value {
    let (kind, bits) =
        (lane.operand(0).float().unwrap_or(FloatKind::Double), scalars[0].float_bits());
    let width = lane.result.width();
    let number =
        float_formats::to_integer(kind, bits).unwrap_or_else(|| {
            match float_formats::order(kind, bits, 0) {
                None => BigInt::zero(),
                Some(order) => BigInt::from(order as i8) * (BigInt::one() << width),
            }
        });
    let sign = if is_signed { Sign::Signed } else { Sign::Unsigned };
    sign.clamp(number, width).truncate(width).into_value()
}
