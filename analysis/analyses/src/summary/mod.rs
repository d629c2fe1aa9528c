//! What a module offers to the others of its program, and what it expects of them.

mod builder;
mod prototype;
mod shape;

use std::ops::Range;

use document::Excerpt;
use ir::{Key, Namespace};
pub use prototype::{AbiAttribute, Passed, Prototype};
use serde::{Deserialize, Serialize};
pub use shape::{Form, Shape, ShapeId, Word};
use syntax::TextRange;

/// It outlives its document, and is far smaller.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    pub triple: Option<TargetLine>,
    pub data_layout: Option<TargetLine>,
    /// The globals with a name, but for the private ones and LLVM's own.
    pub symbols: Vec<Symbol>,
    /// Whether code runs before `main`, which may fill what others take for constant.
    pub has_constructors: bool,
    pub is_from_rustc: bool,
    shapes: Vec<Shape>,
}

/// A `target triple` or a `target datalayout`.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct TargetLine {
    pub value: String,
    pub place: Offsets,
    pub excerpt: Excerpt,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Symbol {
    /// The name as written, with its `@`.
    pub name: Box<str>,
    pub binding: Binding,
    /// Whether it is in a comdat of which the linker keeps one copy.
    pub is_in_comdat: bool,
    pub is_used: bool,
    pub place: Offsets,
    /// The line of a definition.
    pub excerpt: Option<Box<Excerpt>>,
    pub content: Content,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Binding {
    Declared,
    /// Declared, and content to stay null.
    Optional,
    Strong,
    /// A definition that the linker may drop for another.
    Weak,
    Internal,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub enum Content {
    Function(Function),
    Variable(Variable),
    /// An alias or an ifunc whose target is no function or variable of its own type.
    Unknown,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Function {
    pub prototype: Prototype,
    pub is_called: bool,
    /// For a declaration with `(...)` alone, one call for each way to call it.
    pub calls: Vec<Call>,
    /// For a definition, whether it is sure to write a global. For a declaration, whether it may.
    pub writes_global: bool,
    /// The same, for what a pointer argument points to.
    pub writes_argument: bool,
    /// For a definition, whether it is sure to return. For a declaration, whether it may.
    pub returns: bool,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Call {
    pub place: Offsets,
    pub prototype: Prototype,
    pub uses_result: bool,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Variable {
    pub shape: ShapeId,
    pub alignment: Option<u64>,
    pub is_constant: bool,
    pub is_thread_local: bool,
    /// The first write to any part of it in this module.
    pub store: Option<Offsets>,
    /// Whether some write goes to its own address.
    pub is_stored_whole: bool,
}

/// A range in the module's document.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Offsets(Range<u32>);

impl Summary {
    pub fn shape(&self, id: ShapeId) -> &Shape {
        &self.shapes[id.0 as usize]
    }
}

impl Symbol {
    pub fn key(&self) -> Key {
        Key::of_token(Namespace::Global, &self.name)
    }

    pub fn is_declaration(&self) -> bool {
        matches!(self.binding, Binding::Declared | Binding::Optional)
    }
}

impl Offsets {
    pub fn range(&self) -> TextRange {
        TextRange::new(self.0.start.into(), self.0.end.into())
    }
}

impl From<TextRange> for Offsets {
    fn from(range: TextRange) -> Self {
        Self(range.start().into()..range.end().into())
    }
}
