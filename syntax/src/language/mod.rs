//! Facts about the language, one table each.

mod attributes;
pub mod intrinsics;
pub mod metadata;
mod opcodes;
mod words;

use std::sync::LazyLock;

pub use attributes::{
    ABI_ATTRIBUTES, ATTRIBUTES, Argument, AttributeInfo, Places, STRING_ATTRIBUTES, attribute,
};
pub use opcodes::{Family, Flag, Opcode};
use rustc_hash::FxHashMap;
pub use words::*;

/// A word of the language, explained.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Term {
    pub word: &'static str,
    /// Plain text, with code in backticks.
    pub text: &'static str,
    /// The anchor of the word's section in the Language Reference.
    pub anchor: &'static str,
}

/// Rows of a word, its anchor and its text.
macro_rules! glossary {
    ($($word:literal $anchor:literal $text:literal)*) => {
        &[$(Term { word: $word, anchor: $anchor, text: $text },)*]
    };
}
use glossary;

impl Term {
    pub fn find(terms: &[Self], word: &str) -> Option<Self> {
        terms.iter().copied().find(|term| term.word == word)
    }

    pub fn url(&self) -> String {
        format!("https://llvm.org/docs/LangRef.html#{}", self.anchor)
    }
}

/// `i1`, `i32` and the rest.
pub const INTEGER_TYPE: Term = Term {
    word: "iN",
    text: "An integer of this many bits. It has no sign: each instruction says how it reads one.",
    anchor: "integer-type",
};

/// `b8`, `b64` and the rest.
pub const BYTE_TYPE: Term = Term {
    word: "bN",
    text: "This many bits of raw memory. Each may be poison or part of a pointer, and a copy keeps that.",
    anchor: "byte-type",
};

pub const TARGET_TYPE: Term = Term {
    word: "target",
    text: "A type that only the target understands. Optimizations leave its values alone.",
    anchor: "target-extension-type",
};

/// What a word is, among those that the grammar recognises wherever they stand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Opcode(Opcode),
    Attribute(&'static AttributeInfo),
    Linkage,
    Convention,
    Type,
    Constant,
}

static CLASSES: LazyLock<FxHashMap<&str, Class>> = LazyLock::new(|| {
    let lists = [
        (LINKAGES, Class::Linkage),
        (SYMBOL_PROPERTIES, Class::Linkage),
        (CONVENTIONS, Class::Convention),
        (TYPES, Class::Type),
        (CONSTANTS, Class::Constant),
    ];
    let words =
        lists.into_iter().flat_map(|(words, class)| words.iter().map(move |&word| (word, class)));
    words
        .chain(Opcode::ALL.iter().map(|&opcode| (opcode.name(), Class::Opcode(opcode))))
        .chain(ATTRIBUTES.iter().map(|info| (info.name, Class::Attribute(info))))
        .collect()
});

pub fn class(word: &str) -> Option<Class> {
    match word.as_bytes() {
        [b'i', b'0'..=b'9', ..] => Some(Class::Type),
        [b'b', width @ ..] if !width.is_empty() && width.iter().all(u8::is_ascii_digit) => {
            Some(Class::Type)
        }
        [b'c', b'c', b'0'..=b'9', ..] => Some(Class::Convention),
        _ => CLASSES.get(word).copied(),
    }
}
