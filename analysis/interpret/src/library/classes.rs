//! Finds the bases of an object from its `type_info`, for `catch` and `dynamic_cast`.

use itertools::Itertools;

use super::builtin::{ANY_CALL, Table};
use super::{Effect, Library};
use crate::fault::{Fallible, FaultKind, not_modelled};
use crate::value::{Pointer, sign_extend};

pub(crate) const FUNCTIONS: Table = &[
    ("__dynamic_cast", "p:pppz", |it| it.dynamic_cast().map(Effect::from)),
    ("__cxa_pure_virtual", ANY_CALL, |_| {
        Err(FaultKind::InvalidJump.fault("this calls a pure virtual function"))
    }),
    ("__cxa_deleted_virtual", ANY_CALL, |_| {
        Err(FaultKind::InvalidJump.fault("this calls a deleted virtual function"))
    }),
];

/// The most paths to bases that are followed, which in practice only a cycle passes.
const MAX_PARTS: usize = 1 << 12;

/// An object or one of its bases. A virtual base is one part for each path to it.
#[derive(Clone, Copy)]
struct Part {
    class: Pointer,
    object: Pointer,
    /// Whether every step of the path is to a public base.
    is_public: bool,
}

/// The part of this class, if there is just one and some path to it is public.
fn only_public(parts: &[Part], class: Pointer) -> Option<Pointer> {
    let found = parts.iter().filter(|part| part.class.address == class.address);
    let is_unambiguous = found.clone().map(|part| part.object.address).all_equal();
    found.filter(|part| part.is_public && is_unambiguous).map(|part| part.object).next()
}

impl Library<'_> {
    pub(super) fn symbol_name(&self, pointer: Pointer) -> &str {
        self.program.symbol_at(self.memory, pointer).map_or("", |symbol| self.program.name(symbol))
    }

    /// The base `wanted` of an object of `class`, if the object converts to it.
    pub(super) fn public_base(
        &mut self,
        class: Pointer,
        object: Pointer,
        wanted: Pointer,
    ) -> Fallible<Option<Pointer>> {
        Ok(only_public(&self.parts(class, object)?, wanted))
    }

    /// Tries a cast down from the source, and then one across from the whole object.
    fn dynamic_cast(&mut self) -> Fallible<Pointer> {
        let [source, source_class, wanted] = [0, 1, 2].map(|index| self.pointer(index));
        let (table, word) = (self.memory.read_pointer(source)?, self.memory.word_size());
        let class = self.memory.read_pointer(table.offset(word.wrapping_neg()))?;
        let offset_to_top = self.signed_word(table.offset((2 * word).wrapping_neg()))?;
        let parts = self.parts(class, source.offset(offset_to_top as u64))?;
        if let Some(unknown) = parts.iter().find(|part| !self.is_described(part.class)) {
            let name = self.symbol_name(unknown.class);
            return Err(not_modelled(format!("a cast through `@{name}`, which is only declared,")));
        }
        let holds_source = |parts: &[Part]| {
            parts.iter().any(|part| {
                part.is_public
                    && part.class.address == source_class.address
                    && part.object.address == source.address
            })
        };
        let mut derived = Vec::new();
        for part in parts.iter().filter(|part| part.class.address == wanted.address) {
            if holds_source(&self.parts(wanted, part.object)?) {
                derived.push(Part { is_public: true, ..*part });
            }
        }
        let across = || only_public(&parts, wanted).filter(|_| holds_source(&parts));
        Ok(only_public(&derived, wanted).or_else(across).unwrap_or(Pointer::NULL))
    }

    fn is_described(&self, class: Pointer) -> bool {
        self.program.symbol_at(self.memory, class).is_some_and(|it| self.program.is_defined(it))
    }

    fn parts(&mut self, class: Pointer, object: Pointer) -> Fallible<Vec<Part>> {
        let (mut parts, mut visited) = (vec![Part { class, object, is_public: true }], 0);
        while let Some(&part) = parts.get(visited) {
            if parts.len() > MAX_PARTS {
                return Err(not_modelled(format!("a class with more than {MAX_PARTS} bases")));
            }
            parts.extend(self.direct_bases(part)?);
            visited += 1;
        }
        Ok(parts)
    }

    fn direct_bases(&mut self, part: Part) -> Fallible<Vec<Part>> {
        const VIRTUAL: i64 = 1;
        const PUBLIC: i64 = 2;
        if !self.is_described(part.class) {
            return Ok(Vec::new());
        }
        let (word, kind) = (self.memory.word_size(), self.memory.read_pointer(part.class)?);
        let fields = part.class.offset(2 * word);
        if self.symbol_name(kind).contains("__si_class_type_info") {
            return Ok(vec![Part { class: self.memory.read_pointer(fields)?, ..part }]);
        } else if !self.symbol_name(kind).contains("__vmi_class_type_info") {
            return Ok(Vec::new());
        }
        let count = self.memory.read_integer(fields.offset(4), 4)?;
        let base = |index| {
            let entry = fields.offset(8 + index * 2 * word);
            let flags = self.signed_word(entry.offset(word))?;
            let mut offset = flags >> 8;
            if flags & VIRTUAL != 0 {
                let table = self.memory.read_pointer(part.object)?;
                offset = self.signed_word(table.offset(offset as u64))?;
            }
            Ok(Part {
                class: self.memory.read_pointer(entry)?,
                object: part.object.offset(offset as u64),
                is_public: part.is_public && flags & PUBLIC != 0,
            })
        };
        (0..count).map(base).collect()
    }

    fn signed_word(&mut self, at: Pointer) -> Fallible<i64> {
        let word = self.memory.word_size();
        Ok(sign_extend(self.memory.read_integer(at, word)?, word as u32 * 8))
    }
}
