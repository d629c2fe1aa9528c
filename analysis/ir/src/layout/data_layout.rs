//! The `target datalayout` string.

use super::targets;
use crate::triple::Triple;

/// A parsed data layout. Alignments are in bytes.
#[derive(Clone, Debug)]
pub struct DataLayout {
    pub source: LayoutSource,
    pub is_big_endian: bool,
    /// How symbols are named. Like the three address spaces, it is known only where it is written.
    pub mangling: Option<Mangling>,
    /// The address space of functions.
    pub program_space: Option<u32>,
    pub alloca_space: Option<u32>,
    pub global_space: Option<u32>,
    /// The alignments of integers, sorted by their width in bits, as are the next two.
    integers: Entries<Alignment>,
    floats: Entries<Alignment>,
    vectors: Entries<Alignment>,
    /// The pointers of each address space, from space 0.
    pointers: Entries<Pointer>,
    non_integral_spaces: Vec<u64>,
    /// The names that parts such as `p2(global):32:32` give to address spaces.
    space_names: Vec<(String, u32)>,
    pub(super) aggregate_alignment: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mangling {
    Elf,
    Goff,
    MachO,
    Mips,
    Windows,
    WindowsX86,
    Xcoff,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LayoutSource {
    Written,
    /// The layout follows from the triple.
    Target,
    /// LLVM's default, which the machine that the code is compiled for may not share.
    Guessed,
}

type Entries<T> = Vec<(u64, T)>;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Alignment {
    /// What a field or an access gets.
    pub abi: u64,
    /// What an `alloca` with no `align` gets.
    pub preferred: u64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Pointer {
    pub bits: u64,
    pub alignment: Alignment,
    index_bits: u64,
    is_integral: bool,
}

impl Default for DataLayout {
    fn default() -> Self {
        Self::parse("", LayoutSource::Guessed)
    }
}

impl DataLayout {
    /// The layout that LLVM's back end for the triple uses, if there is one.
    pub fn of_triple(triple: Triple) -> Option<Self> {
        Some(Self::parse(&targets::layout_of(triple)?, LayoutSource::Target))
    }

    /// Reads a layout string. Malformed parts, which LLVM reports, are passed over.
    pub fn parse(text: &str, source: LayoutSource) -> Self {
        let natural = |bits| (bits, Alignment::natural(bits));
        let pointer = Pointer {
            bits: 64,
            alignment: Alignment::natural(64),
            index_bits: 64,
            is_integral: true,
        };
        let mut layout = Self {
            source,
            is_big_endian: false,
            mangling: None,
            program_space: None,
            alloca_space: None,
            global_space: None,
            integers: vec![
                natural(8),
                natural(16),
                natural(32),
                (64, Alignment { abi: 4, preferred: 8 }),
            ],
            floats: [16, 32, 64, 128].map(natural).into(),
            vectors: [64, 128].map(natural).into(),
            pointers: vec![(0, pointer)],
            non_integral_spaces: Vec::new(),
            space_names: Vec::new(),
            aggregate_alignment: 1,
        };
        for part in text.split('-') {
            layout.read(part);
        }
        layout
    }

    fn read(&mut self, part: &str) -> Option<()> {
        if let Some(letter) = part.strip_prefix("m:") {
            self.mangling = Some(Mangling::named(letter)?);
            return Some(());
        }
        if let Some((head, rest)) = part.split_once('(') {
            let (name, sizes) = rest.split_once(')').filter(|(_, sizes)| !sizes.contains('('))?;
            let space = head.trim_start_matches(char::is_alphabetic).parse().unwrap_or(0);
            self.space_names.push((name.into(), space));
            return self.read(&format!("{head}{sizes}"));
        }
        let rest = part.trim_start_matches(|letter: char| letter.is_ascii_alphabetic());
        let letters = &part[..part.len() - rest.len()];
        let number = |text: &str| if text.is_empty() { Some(0) } else { text.parse::<u32>().ok() };
        let numbers: Vec<u64> =
            rest.split(':').map(|text| number(text).map(u64::from)).collect::<Option<_>>()?;
        match (letters, &numbers[..]) {
            ("e" | "E", _) => self.is_big_endian = letters == "E",
            ("i", [bits, rest @ ..]) => set(&mut self.integers, *bits, Alignment::read(rest)?),
            ("f", [bits, rest @ ..]) => set(&mut self.floats, *bits, Alignment::read(rest)?),
            ("v", [bits, rest @ ..]) => set(&mut self.vectors, *bits, Alignment::read(rest)?),
            ("a", [_, rest @ ..]) => self.aggregate_alignment = Alignment::read(rest)?.abi,
            ("P", &[space]) => self.program_space = space.try_into().ok(),
            ("A", &[space]) => self.alloca_space = space.try_into().ok(),
            ("G", &[space]) => self.global_space = space.try_into().ok(),
            ("ni", [_, spaces @ ..]) => self.non_integral_spaces.extend(spaces),
            (_, &[space, bits @ (1..), ref rest @ ..]) if letters.starts_with('p') => {
                let index_bits = rest.get(2).copied().unwrap_or(bits).max(1);
                let (alignment, is_integral) = (Alignment::read(rest)?, letters == "p");
                set(
                    &mut self.pointers,
                    space,
                    Pointer { bits, alignment, index_bits, is_integral },
                );
            }
            _ => return None,
        }
        Some(())
    }

    /// Whether every type has the same size, alignment and byte order under both layouts.
    pub fn places_types_like(&self, other: &Self) -> bool {
        self.is_big_endian == other.is_big_endian
            && self.integers == other.integers
            && self.floats == other.floats
            && self.vectors == other.vectors
            && self.pointers == other.pointers
            && self.non_integral_spaces == other.non_integral_spaces
            && self.aggregate_alignment == other.aggregate_alignment
    }

    /// The address space that `addrspace("name")` means.
    pub fn named_space(&self, name: &str) -> Option<u32> {
        match name {
            "A" => Some(self.alloca_space.unwrap_or(0)),
            "G" => Some(self.global_space.unwrap_or(0)),
            "P" => Some(self.program_space.unwrap_or(0)),
            _ => self.space_names.iter().find(|(own, _)| own == name).map(|&(_, space)| space),
        }
    }

    pub fn is_guessed(&self) -> bool {
        self.source == LayoutSource::Guessed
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
        get(&self.pointers, space.into()).unwrap_or(self.pointers[0].1)
    }

    /// The alignment of the next wider integer in the layout, or else of the widest.
    pub(super) fn integer_alignment(&self, bits: u64) -> Alignment {
        let wider = self.integers.partition_point(|&(width, _)| width < bits);
        self.integers[wider.min(self.integers.len() - 1)].1
    }

    pub(super) fn float_alignment(&self, bits: u64) -> Alignment {
        get(&self.floats, bits).unwrap_or_else(|| Alignment::natural(bits))
    }

    pub(super) fn vector_alignment(&self, bits: u64) -> Alignment {
        get(&self.vectors, bits).unwrap_or_else(|| Alignment::natural(bits))
    }
}

impl Mangling {
    fn named(letter: &str) -> Option<Self> {
        Some(match letter {
            "e" => Self::Elf,
            "l" => Self::Goff,
            "o" => Self::MachO,
            "m" => Self::Mips,
            "w" => Self::Windows,
            "x" => Self::WindowsX86,
            "a" => Self::Xcoff,
            _ => return None,
        })
    }
}

impl Alignment {
    fn natural(bits: u64) -> Self {
        let bytes = bits.div_ceil(8).next_power_of_two();
        Self { abi: bytes, preferred: bytes }
    }

    /// Reads `ABI[:PREFERRED]`, in bits.
    fn read(numbers: &[u64]) -> Option<Self> {
        let bytes = |bits: &u64| Some((bits / 8).max(1)).filter(|bytes| bytes.is_power_of_two());
        let abi = bytes(numbers.first()?)?;
        Some(Self { abi, preferred: numbers.get(1).map_or(Some(abi), bytes)? })
    }
}

fn get<T: Copy>(entries: &[(u64, T)], key: u64) -> Option<T> {
    Some(entries[entries.binary_search_by_key(&key, |entry| entry.0).ok()?].1)
}

fn set<T>(entries: &mut Entries<T>, key: u64, value: T) {
    match entries.binary_search_by_key(&key, |entry| entry.0) {
        Ok(index) => entries[index].1 = value,
        Err(index) => entries.insert(index, (key, value)),
    }
}
