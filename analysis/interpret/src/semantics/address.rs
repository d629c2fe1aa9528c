//! `getelementptr` and `llvm.ptrmask`.

use ir::{Flag, Flags};
use num_bigint::BigInt;

use super::{Exact, Failure, Lane, require};
use crate::memory::Memory;
use crate::shape::{Kind, Shape};
use crate::value::{Pointer, Value, mask as low_bits};

const NUSW: &str = "it is `inbounds` or `nusw`, and the address wraps";
const NUW: &str = "it is `nuw`, and the address wraps";
const OUTSIDE: &str = "it is `inbounds`, and the address leaves the object";

/// What one index means.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Step {
    /// So many elements of this size.
    Elements(u64),
    /// The field at this offset.
    Field(u64),
}

/// An address on its way through the indices.
pub(crate) struct Walk<'a> {
    pointer: Pointer,
    /// The width of the arithmetic.
    width: u32,
    flags: Flags,
    /// The sum of the offsets so far, read as signed.
    total: i128,
    memory: &'a Memory,
}

impl<'a> Walk<'a> {
    #[inline(always)]
    pub fn new(pointer: Pointer, width: u32, mut flags: Flags, memory: &'a Memory) -> Self {
        if flags.contains(Flag::InBounds) {
            flags.insert(Flag::Nusw);
        }
        Self { pointer, width, flags, total: 0, memory }
    }

    /// Moves on by `index` elements. The index has `index_width` bits.
    #[inline(always)]
    pub fn advance<N: Exact>(
        &mut self,
        index: N,
        index_width: u32,
        size: u64,
    ) -> Result<(), Failure> {
        let (width, flags) = (self.width, self.flags);
        let has = |flag| flags.contains(flag);
        if index.is_zero() {
            return Ok(());
        }
        if index_width > width {
            require(!has(Flag::Nusw) || index.signed(index_width).fits_signed(width), NUSW)?;
            require(!has(Flag::Nuw) || index.fits_unsigned(width), NUW)?;
        }
        let index = i128::from(index.signed(index_width).truncate(width).into_value().low_bits());
        let (offset, start) = (index.signed(width).times(size.into()), self.pointer.address);
        let low = i128::from(start).truncate(width);
        if has(Flag::Nusw) {
            self.total = self.total.wrapping_add(offset);
            let fits = offset.fits_signed(width) && self.total.fits_signed(width);
            require(fits && (low + offset).fits_unsigned(width), NUSW)?;
        }
        if has(Flag::Nuw) {
            let offset = index.times(size.into());
            require(offset.fits_unsigned(width) && (low + offset).fits_unsigned(width), NUW)?;
        }
        let end = start & !low_bits(width) | start.wrapping_add(offset as u64) & low_bits(width);
        if has(Flag::InBounds) {
            match self.memory.bounds(self.pointer) {
                Some(object) => require(object.reaches(start) && object.reaches(end), OUTSIDE)?,
                None => {
                    let is_null = self.pointer.object == 0 && !self.pointer.is_exposed();
                    require(!is_null || start == end, "it is `inbounds`, and its base is null")?;
                }
            }
        }
        self.pointer.address = end;
        Ok(())
    }

    #[inline(always)]
    pub fn finish(self) -> Pointer {
        self.pointer
    }
}

pub(crate) fn index_width(pointer: &Shape) -> u32 {
    match pointer.kind {
        Kind::Pointer { index_bits, .. } => index_bits,
        _ => pointer.width(),
    }
}

pub(super) fn compute(
    lane: &Lane,
    steps: &[Step],
    scalars: &[Value],
    memory: &Memory,
) -> Result<Value, Failure> {
    let width = index_width(lane.result);
    let mut walk = Walk::new(scalars[0].pointer(), width, lane.computation.flags, memory);
    for (position, (&step, index)) in (1..).zip(steps.iter().zip(&scalars[1..])) {
        match (step, lane.operand(position).width()) {
            (Step::Field(offset), _) => walk.advance(i128::from(offset), width, 1)?,
            (Step::Elements(size), bits @ ..=64) => walk.advance(i128::of(index), bits, size)?,
            (Step::Elements(size), bits) => walk.advance(BigInt::of(index), bits, size)?,
        }
    }
    Ok(walk.finish().into())
}

pub(super) fn mask(lane: &Lane, scalars: &[Value]) -> Value {
    let pointer = scalars[0].pointer();
    let kept = scalars[1].low_bits() | !low_bits(lane.operand(1).width().min(64));
    Pointer { address: pointer.address & kept, ..pointer }.into()
}
