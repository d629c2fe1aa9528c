//! How far columns fall behind offsets in text that is not ASCII. With it, no line need be walked.

use std::ops::Add;

use syntax::TextSize;

use super::Item;
use crate::Encoding;

/// How many more bytes a text has than characters, and than units of UTF-16.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Surplus {
    over_characters: u32,
    over_utf16: u32,
}

/// How many bytes lie between two of an item's stored sums.
const STRIDE: usize = 256;

impl Surplus {
    fn of(bytes: &[u8]) -> Self {
        let count = |is_it: fn(&&u8) -> bool| bytes.iter().filter(is_it).count() as u32;
        let continuing = count(|byte| (0x80..0xC0).contains(*byte));
        // A character of four bytes takes two units. A slice may end within it, so sums wrap.
        Self {
            over_characters: continuing,
            over_utf16: continuing.wrapping_sub(count(|&&byte| byte >= 0xF0)),
        }
    }

    pub fn over(self, encoding: Encoding) -> u32 {
        match encoding {
            Encoding::Utf8 => 0,
            Encoding::Utf16 => self.over_utf16,
            Encoding::Characters => self.over_characters,
        }
    }
}

impl Add for Surplus {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            over_characters: self.over_characters + other.over_characters,
            over_utf16: self.over_utf16.wrapping_add(other.over_utf16),
        }
    }
}

impl Item {
    pub(super) fn surplus_before(&self, offset: TextSize) -> Surplus {
        if self.is_ascii() {
            return Surplus::default();
        }
        let bytes = self.text().as_bytes();
        let sums = self.derived().surpluses.get_or_init(|| {
            let add = |sum: &mut Surplus, chunk| {
                *sum = *sum + Surplus::of(chunk);
                Some(*sum)
            };
            let sums = bytes.chunks(STRIDE).scan(Surplus::default(), add);
            std::iter::once(Surplus::default()).chain(sums).collect()
        });
        let offset = usize::from(offset).min(bytes.len());
        sums[offset / STRIDE] + Surplus::of(&bytes[offset - offset % STRIDE..offset])
    }
}
