//! A vector as the one integer that has the same bits.

use num_bigint::BigUint;

use crate::shape::Shape;
use crate::value::{Location, Value, ones};

/// The position of a lane's lowest bit. On a big-endian target, lane 0 is the highest.
fn position(lane: usize, shape: &Shape, is_big_endian: bool) -> u32 {
    let last = shape.lanes().unwrap_or(1) - 1;
    (if is_big_endian { last - lane } else { lane }) as u32 * shape.scalar().width()
}

/// The lanes as one integer, which is poison if any of them is.
pub(crate) fn join(vector: &Value, shape: &Shape, is_big_endian: bool) -> Value {
    let lanes = || {
        let lanes = vector.members().iter().enumerate();
        lanes.map(|(index, lane)| (position(index, shape, is_big_endian), lane))
    };
    if shape.width() <= 64 && vector.is_defined() {
        return Value::Bits(lanes().fold(0, |bits, (at, lane)| bits | lane.low_bits() << at));
    }
    let (mut bits, mut undef, mut origin) = (BigUint::ZERO, BigUint::ZERO, Location::OUTSIDE);
    for (position, lane) in lanes() {
        let Some(own) = lane.bits() else { return lane.clone() };
        bits |= own << position;
        undef |= lane.undef_bits() << position;
        origin = lane.undef_origin().unwrap_or(origin);
    }
    Value::partly_undef(bits, undef, origin)
}

/// An integer as the lanes of `shape`.
pub(crate) fn split(whole: &Value, shape: &Shape, is_big_endian: bool) -> Value {
    let width = shape.scalar().width();
    let lane = |index| field(whole, position(index, shape, is_big_endian), width);
    Value::list((0..shape.lanes().unwrap_or(1)).map(lane))
}

/// `width` bits of an integer, from `position` up.
pub(crate) fn field(whole: &Value, position: u32, width: u32) -> Value {
    let Some(bits) = whole.bits() else { return whole.clone() };
    let [bits, undef] = [bits, whole.undef_bits()].map(|bits| (bits >> position) & ones(width));
    Value::partly_undef(bits, undef, whole.undef_origin().unwrap_or(Location::OUTSIDE))
}
