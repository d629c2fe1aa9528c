//! The hash and the growth of `std::unordered_map` on 64-bit targets. Both decide the order in
//! which a program meets the elements, so they give libstdc++'s numbers.

use super::builtin::Table;
use super::{Effect, Library};
use crate::fault::{Fallible, not_modelled};

pub(crate) const FUNCTIONS: Table = &[
    ("_ZSt11_Hash_bytesPKvmm", "q:pqq", |it| it.hash_bytes()),
    ("_ZNKSt8__detail20_Prime_rehash_policy11_M_next_bktEm", "q:pq", |it| {
        it.choose_buckets(it.unsigned(1)).and_then(|buckets| it.number(buckets))
    }),
    ("_ZNKSt8__detail20_Prime_rehash_policy14_M_need_rehashEmmm", "r:pqqq", |it| {
        let buckets = it.grow(it.unsigned(1), it.unsigned(2).saturating_add(it.unsigned(3)))?;
        it.pair([buckets.is_some().into(), buckets.unwrap_or(0)])
    }),
];

/// The offset, in the policy, of the number of elements that fit. The load factor comes before it.
const CAPACITY: u64 = 8;
/// The elements that a table makes room for at its first insertion.
const FIRST_CAPACITY: u64 = 11;
/// Each bucket count is the largest prime within this factor of the one before, or else the next
/// prime. The factor is fitted to the counts that libstdc++ gives, and holds up to [`MAX_BUCKETS`].
const GROWTH: f64 = 1.081_889_467;
const MAX_BUCKETS: u64 = 1 << 31;

fn is_prime(&number: &u64) -> bool {
    (2..=number.isqrt()).all(|divisor| !number.is_multiple_of(divisor))
}

fn bucket_counts() -> impl Iterator<Item = u64> {
    std::iter::successors(Some(2), |&last| {
        let within = (last + 1..=(last as f64 * GROWTH) as u64).rev();
        within.chain(last + 1..).find(is_prime)
    })
}

impl Library<'_> {
    /// MurmurHash64A.
    fn hash_bytes(&mut self) -> Fallible<Effect> {
        let scramble = |word: u64| word.wrapping_mul(0xc6a4_a793_5bd1_e995);
        let fold = |word: u64| word ^ word >> 47;
        let load = if self.memory.is_big_endian { u64::from_be_bytes } else { u64::from_le_bytes };
        let mut hash = self.unsigned(2) ^ scramble(self.unsigned(1));
        let (words, tail) = self.memory.read(self.pointer(0), self.unsigned(1))?.as_chunks();
        for &word in words {
            hash = scramble(hash ^ scramble(fold(scramble(load(word)))));
        }
        if !tail.is_empty() {
            let word = tail.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte));
            hash = scramble(hash ^ word);
        }
        self.number(fold(scramble(fold(hash))))
    }

    /// The new number of buckets, if a table needs more for so many elements.
    fn grow(&mut self, buckets: u64, elements: u64) -> Fallible<Option<u64>> {
        let capacity = self.memory.read_integer(self.pointer(0).offset(CAPACITY), 8)?;
        if elements <= capacity {
            return Ok(None);
        }
        let elements = if capacity == 0 { elements.max(FIRST_CAPACITY) } else { elements };
        let needed = (elements as f64 / self.load_factor()?) as u64;
        if needed < buckets {
            return self.set_capacity(buckets).map(|()| None);
        }
        self.choose_buckets(needed.saturating_add(1).max(buckets.saturating_mul(2))).map(Some)
    }

    fn choose_buckets(&mut self, least: u64) -> Fallible<u64> {
        if least == 0 {
            return Ok(1);
        }
        let mut counts = bucket_counts().take_while(|&count| count <= MAX_BUCKETS);
        let buckets = counts.find(|&count| count >= least);
        let buckets = buckets.ok_or_else(|| not_modelled(format!("a table of {least} buckets")))?;
        self.set_capacity(buckets).map(|()| buckets)
    }

    fn load_factor(&mut self) -> Fallible<f64> {
        Ok(f32::from_bits(self.memory.read_integer(self.pointer(0), 4)? as u32).into())
    }

    fn set_capacity(&mut self, buckets: u64) -> Fallible<()> {
        let capacity = (buckets as f64 * self.load_factor()?) as u64;
        self.memory.write_integer(self.pointer(0).offset(CAPACITY), 8, capacity)
    }
}
