//! The `target datalayout` string.

use super::targets;
use crate::Module;

/// Alignments are in bytes, and are those of the ABI.
#[derive(Clone, Debug, PartialEq)]
pub struct DataLayout {
    pub origin: Origin,
    pub is_big_endian: bool,
    /// Each is a width in bits and its alignment. Of two for one width, the later holds.
    integers: Vec<(u64, u64)>,
    floats: Vec<(u64, u64)>,
    vectors: Vec<(u64, u64)>,
    pointers: Vec<Pointer>,
    non_integral_spaces: Vec<u64>,
    pub(super) aggregate_alignment: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Written,
    /// It follows from the triple.
    Target,
    /// LLVM's default, which the machine that the code is compiled for may not share.
    Guessed,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Pointer {
    space: u64,
    pub bits: u64,
    pub alignment: u64,
    index_bits: u64,
    is_integral: bool,
}

impl DataLayout {
    /// The layout of a target that the user chose over the module's, else the module's own, else
    /// that of its target.
    pub fn of(module: &Module) -> Self {
        let target = module.target();
        let chosen = target.explicit.triple.as_deref();
        let is_overridden = chosen.is_some() && chosen != module.triple();
        match module.data_layout().filter(|written| !written.is_empty() && !is_overridden) {
            Some(written) => Self::parse(written, Origin::Written),
            None => match target.triple.as_deref().and_then(targets::layout_of) {
                Some(implied) => Self::parse(&implied, Origin::Target),
                None => Self::parse("", Origin::Guessed),
            },
        }
    }

    /// Malformed parts, which LLVM reports, are passed over.
    pub fn parse(text: &str, origin: Origin) -> Self {
        let mut layout = Self {
            origin,
            is_big_endian: false,
            integers: vec![(8, 1), (16, 2), (32, 4), (64, 4)],
            floats: vec![(16, 2), (32, 4), (64, 8), (128, 16)],
            vectors: vec![(64, 8), (128, 16)],
            pointers: vec![Pointer {
                space: 0,
                bits: 64,
                alignment: 8,
                index_bits: 64,
                is_integral: true,
            }],
            non_integral_spaces: Vec::new(),
            aggregate_alignment: 1,
        };
        for part in text.split('-') {
            layout.read(part);
        }
        layout
    }

    fn read(&mut self, part: &str) -> Option<()> {
        let rest = part.trim_start_matches(|letter: char| letter.is_ascii_alphabetic());
        let letters = &part[..part.len() - rest.len()];
        let number = |text: &str| if text.is_empty() { Some(0) } else { text.parse::<u32>().ok() };
        let numbers: Vec<u64> =
            rest.split(':').map(|text| number(text).map(u64::from)).collect::<Option<_>>()?;
        let bytes = |bits: u64| Some((bits / 8).max(1)).filter(|bytes| bytes.is_power_of_two());
        match (letters, &numbers[..]) {
            ("e" | "E", _) => self.is_big_endian = letters == "E",
            ("i", &[bits, abi, ..]) => self.integers.push((bits, bytes(abi)?)),
            ("f", &[bits, abi, ..]) => self.floats.push((bits, bytes(abi)?)),
            ("v", &[bits, abi, ..]) => self.vectors.push((bits, bytes(abi)?)),
            ("a", &[_, abi, ..]) => self.aggregate_alignment = bytes(abi)?,
            ("ni", [_, spaces @ ..]) => self.non_integral_spaces.extend(spaces),
            (_, &[space, bits @ (1..), abi, ..]) if letters.starts_with('p') => {
                let index_bits = numbers.get(4).copied().unwrap_or(bits).max(1);
                let (alignment, is_integral) = (bytes(abi)?, letters == "p");
                self.pointers.push(Pointer { space, bits, alignment, index_bits, is_integral });
            }
            _ => return None,
        }
        Some(())
    }

    pub fn is_guessed(&self) -> bool {
        self.origin == Origin::Guessed
    }

    pub fn pointer_bits(&self, space: u32) -> u64 {
        self.pointer(space).bits
    }

    /// The width at which `getelementptr` computes.
    pub fn index_bits(&self, space: u32) -> u64 {
        self.pointer(space).index_bits
    }

    /// Whether a pointer is no more than its bits.
    pub fn is_integral(&self, space: u32) -> bool {
        self.pointer(space).is_integral && !self.non_integral_spaces.contains(&space.into())
    }

    pub(super) fn pointer(&self, space: u32) -> Pointer {
        let find = |space| self.pointers.iter().rfind(|pointer| pointer.space == space);
        *find(space.into()).or_else(|| find(0)).unwrap_or(&self.pointers[0])
    }

    /// That of the next wider integer in the layout, or else of the widest.
    pub(super) fn integer_alignment(&self, bits: u64) -> u64 {
        let widths = || self.integers.iter().map(|&(width, _)| width);
        let width = widths().filter(|&width| width >= bits).min().or_else(|| widths().max());
        exact_or_natural(&self.integers, width.unwrap_or(bits))
    }

    pub(super) fn float_alignment(&self, bits: u64) -> u64 {
        exact_or_natural(&self.floats, bits)
    }

    pub(super) fn vector_alignment(&self, bits: u64) -> u64 {
        exact_or_natural(&self.vectors, bits)
    }
}

fn exact_or_natural(alignments: &[(u64, u64)], bits: u64) -> u64 {
    let exact = alignments.iter().rfind(|&&(width, _)| width == bits);
    exact.map_or_else(|| bits.div_ceil(8).next_power_of_two(), |&(_, alignment)| alignment)
}
