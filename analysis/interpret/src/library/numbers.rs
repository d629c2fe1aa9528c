//! The functions of `<stdlib.h>` that read and make numbers.

use std::collections::VecDeque;

use ir::FloatKind;

use super::builtin::Table;
use super::characters::is_space;
use super::{EINVAL, ERANGE, Effect, Library, float_text};
use crate::fault::{Fallible, FaultKind};
use crate::value::{Pointer, mask};

pub(super) const FUNCTIONS: Table = &[
    ("atoi", "i:p", |it| it.read_integer(10, true)),
    ("atol", "l:p", |it| it.read_integer(10, true)),
    ("atoll", "q:p", |it| it.read_integer(10, true)),
    ("strtol", "l:ppi", |it| it.read_integer(it.signed(2), true)),
    ("strtoll strtoimax", "q:ppi", |it| it.read_integer(it.signed(2), true)),
    ("strtoul", "l:ppi", |it| it.read_integer(it.signed(2), false)),
    ("strtoull strtoumax", "q:ppi", |it| it.read_integer(it.signed(2), false)),
    ("atof", "d:p", |it| it.read_float()),
    ("strtod", "d:pp", |it| it.read_float()),
    ("strtof", "f:pp", |it| it.read_float()),
    ("strtold", "L:pp", |it| it.read_float()),
    ("abs", "i:i", |it| it.absolute()),
    ("labs", "l:l", |it| it.absolute()),
    ("llabs imaxabs", "q:q", |it| it.absolute()),
    ("div", "r:ii", |it| it.divide()),
    ("ldiv", "r:ll", |it| it.divide()),
    ("lldiv imaxdiv", "r:qq", |it| it.divide()),
    ("htonl ntohl", "i:i", |it| it.network_order(32)),
    ("htons ntohs", "s:s", |it| it.network_order(16)),
    ("rand_r", "i:p", |it| {
        // Three steps of the C standard's sample generator give 11, 10 and 10 bits.
        let (mut seed, mut number) = (it.memory.read_integer(it.pointer(0), 4)? as u32, 0);
        for bits in [11, 10, 10] {
            seed = seed.wrapping_mul(1_103_515_245).wrapping_add(12345);
            number = number << bits | u64::from(seed >> 16) & mask(bits);
        }
        it.memory.write_integer(it.pointer(0), 4, seed.into()).and_then(|()| it.number(number))
    }),
    ("rand", "i:", |it| it.random()),
    ("random", "l:", |it| it.random()),
    ("srand srandom", "v:i", |it| {
        it.state.random = Random::seeded(it.unsigned(0) as u32);
        Ok(().into())
    }),
];

/// The additive generator that glibc documents, so that a seed gives the same numbers. It is empty
/// until it is seeded.
#[derive(Clone, Default)]
pub(super) struct Random(VecDeque<u32>);

impl Random {
    const DEGREE: usize = 31;
    const SEPARATION: usize = 3;

    fn seeded(seed: u32) -> Self {
        let next = |&last: &i64| Some((last * 16807).rem_euclid(i32::MAX.into()));
        let words = std::iter::successors(Some(i64::from(seed.max(1).cast_signed())), next);
        let mut random = Self(words.take(Self::DEGREE).map(|word| word as u32).collect());
        random.0.rotate_left(Self::SEPARATION);
        (0..10 * Self::DEGREE).for_each(|_| _ = random.next());
        random
    }

    pub fn next(&mut self) -> u32 {
        if self.0.is_empty() {
            *self = Self::seeded(1);
        }
        let word = self.0[0].wrapping_add(self.0[Self::DEGREE - Self::SEPARATION]);
        self.0.pop_front();
        self.0.push_back(word);
        word >> 1
    }
}

/// The integer that `text` starts with, held near the range of 64 bits, and its length.
pub(super) fn parse_integer(text: &[u8], base: u32) -> Option<(i128, usize)> {
    let sign = usize::from(matches!(text.first(), Some(b'+' | b'-')));
    let (base, prefix) = match (base, &text[sign..]) {
        (0 | 16, [b'0', b'x' | b'X', digit, ..]) if digit.is_ascii_hexdigit() => (16, 2),
        (0, [b'0', ..]) => (8, 0),
        (0, _) => (10, 0),
        _ => (base, 0),
    };
    let digits = text[sign + prefix..].iter().map_while(|&byte| char::from(byte).to_digit(base));
    let append = |(number, count): (i128, usize), digit| {
        ((number * i128::from(base) + i128::from(digit)).min(1 << 65), count + 1)
    };
    let (magnitude, count) = digits.fold((0, 0), append);
    (count > 0)
        .then(|| (if text[0] == b'-' { -magnitude } else { magnitude }, sign + prefix + count))
}

impl Library<'_> {
    /// The text after any spaces in the first argument, as far as it could be a number.
    fn numeral(&mut self) -> Fallible<(Pointer, Vec<u8>)> {
        let start = self.pointer(0).offset(self.span(self.pointer(0), is_space)? as u64);
        let ends = |byte: u8| !byte.is_ascii_alphanumeric() && !b"+-.".contains(&byte);
        Ok((start, self.memory.read_until(start, u64::MAX, ends)?.to_vec()))
    }

    /// Tells the caller where the number ended, if it asks.
    fn report_end(&mut self, start: Pointer, length: Option<usize>) -> Fallible<()> {
        let end = length.map_or(self.pointer(0), |length| start.offset(length as u64));
        match self.arguments.get(1).map(|it| it.pointer()).filter(|it| !it.is_null()) {
            Some(place) => self.memory.write_pointer(place, end),
            None => Ok(()),
        }
    }

    fn read_integer(&mut self, base: i64, is_signed: bool) -> Fallible<Effect> {
        if !matches!(base, 0 | 2..=36) {
            return self.set_errno(EINVAL).and_then(|()| self.number(0));
        }
        let (start, text) = self.numeral()?;
        let parsed = parse_integer(&text, base as u32);
        self.report_end(start, parsed.map(|(_, length)| length))?;
        let width = self.call.map_or(64, |call| call.interface.signature.result.width());
        let (number, end) = (
            parsed.map_or(0, |(number, _)| number),
            1i128 << (width.max(1) - u32::from(is_signed)),
        );
        let held = match number {
            _ if is_signed => number.clamp(-end, end - 1),
            _ if number.abs() >= end => end - 1,
            _ => number,
        };
        if held != number && self.arguments.len() == 1 {
            return Err(self.invalid("reads a number that its result cannot hold"));
        } else if held != number {
            self.set_errno(ERANGE)?;
        }
        self.number(held)
    }

    fn read_float(&mut self) -> Fallible<Effect> {
        let kind = self.call.and_then(|call| call.interface.signature.result.float());
        let (start, mut text) = self.numeral()?;
        if text.to_ascii_lowercase().ends_with(b"nan") {
            let ends = |byte: u8| !byte.is_ascii_alphanumeric() && !b"+-(_".contains(&byte);
            let length = self.memory.read_until(start, u64::MAX, ends)?.len();
            text = self.memory.read(start, length as u64 + 1)?.to_vec();
        }
        let parsed = float_text::parse(kind.unwrap_or(FloatKind::Double), &text);
        self.report_end(start, parsed.as_ref().map(|parsed| parsed.length))?;
        if parsed.as_ref().is_some_and(|parsed| parsed.is_out_of_range) {
            self.set_errno(ERANGE)?;
        }
        Ok(Effect::Return(parsed.map_or(0, |parsed| parsed.bits).into()))
    }

    fn absolute(&self) -> Fallible<Effect> {
        let number = i128::from(self.signed(0));
        if number < 0 && number.unsigned_abs() == self.unsigned(0).into() {
            return Err(self.invalid(format!("gets {number}, whose magnitude does not fit")));
        }
        self.number(number.abs())
    }

    fn divide(&self) -> Fallible<Effect> {
        let (dividend, divisor) = (self.signed(0), self.signed(1));
        let is_least = dividend < 0 && dividend.unsigned_abs() == self.unsigned(0);
        if divisor == 0 || divisor == -1 && is_least {
            let message = format!("`@{}` divides {dividend} by {divisor}", self.name);
            return Err(FaultKind::Division.fault(message));
        }
        self.pair([dividend / divisor, dividend % divisor].map(i64::cast_unsigned))
    }

    fn network_order(&self, bits: u32) -> Fallible<Effect> {
        let number = self.unsigned(0);
        self.number(if self.memory.is_big_endian {
            number
        } else {
            number.swap_bytes() >> (64 - bits)
        })
    }

    fn random(&mut self) -> Fallible<Effect> {
        let number = self.state.random.next();
        self.number(number)
    }
}
