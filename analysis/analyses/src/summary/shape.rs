//! Types by their structure, since two modules may give one struct different names.

use document::Module;
use document::wording::shortened;
use ir::{FloatKind, StructBodies, Type, TypeSizes};
use itertools::Itertools;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::layout::data_layout;

/// Named structs can nest to an exponential size, so a type with more parts is not compared.
const MOST_PARTS: usize = 256;
/// An array up to this long is passed like its elements.
const SHORT_ARRAY: u64 = 8;
const LONGEST_TEXT: usize = 120;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ShapeId(pub(super) u32);

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Shape {
    pub text: Box<str>,
    /// The scalars and vectors in it, each followed by a comma. An opaque struct hides them.
    pub leaves: Option<Box<str>>,
    /// The register of each leaf, if each fits an ordinary one.
    pub words: Option<Box<[Word]>>,
    pub size: Option<u64>,
    pub alignment: Option<u64>,
    pub form: Form,
    pub is_aggregate: bool,
    /// Whether it is, or ends in, an array of no stated length.
    pub is_open: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Word {
    Integer,
    Float,
}

/// What a type is made of, within its arrays.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Form {
    Scalar,
    NamedStruct,
    LiteralStruct,
    /// Bytes or a packed struct, which compilers shape after an initializer and not after a type.
    Raw,
}

struct Leaves {
    text: String,
    words: Vec<Option<Word>>,
    budget: usize,
}

/// The shapes of one module, each made once.
pub(super) struct Shapes<'a> {
    module: &'a Module,
    sizes: TypeSizes<'a>,
    ids: FxHashMap<Type, ShapeId>,
    pub all: Vec<Shape>,
}

impl<'a> Shapes<'a> {
    pub fn new(module: &'a Module) -> Self {
        let sizes = TypeSizes::new(data_layout(module), module.environment());
        Self { module, sizes, ids: FxHashMap::default(), all: Vec::new() }
    }

    pub fn of(&mut self, ty: &Type) -> ShapeId {
        if let Some(&id) = self.ids.get(ty) {
            return id;
        }
        let mut leaves = Leaves { text: String::new(), words: Vec::new(), budget: MOST_PARTS };
        let is_known = self.add_leaves(ty, &mut leaves).is_some();
        let last = std::iter::successors(Some(ty), |ty| self.fields(ty)?.last());
        let last = last.take(MOST_PARTS).last();
        let id = ShapeId(self.all.len() as u32);
        self.all.push(Shape {
            text: shortened(&ty.to_string(), LONGEST_TEXT).into(),
            leaves: is_known.then(|| leaves.text.into()),
            words: is_known.then(|| leaves.words.into_iter().collect()).flatten(),
            size: self.sizes.size(ty),
            alignment: self.sizes.alignment(ty),
            form: form(ty),
            is_aggregate: ty.is_aggregate(),
            is_open: matches!(last, Some(Type::Array(array)) if array.count == 0),
        });
        self.ids.insert(ty.clone(), id);
        id
    }

    fn fields<'t>(&'t self, ty: &'t Type) -> Option<&'t [Type]> {
        Some(&self.module.environment().fields(ty)?.types)
    }

    fn add_leaves(&self, ty: &Type, leaves: &mut Leaves) -> Option<()> {
        leaves.budget = leaves.budget.checked_sub(1)?;
        match ty {
            Type::Unknown => return None,
            Type::Void => {}
            Type::Struct(_) | Type::Named(_) => {
                for field in self.fields(ty)? {
                    self.add_leaves(field, leaves)?;
                }
            }
            Type::Array(array) if array.count <= SHORT_ARRAY => {
                for _ in 0..array.count {
                    self.add_leaves(&array.element, leaves)?;
                }
            }
            Type::Array(array) => {
                leaves.text.push_str(&format!("{} x (", array.count));
                self.add_leaves(&array.element, leaves)?;
                leaves.text.push_str("),");
                leaves.words.push(None);
            }
            _ => {
                leaves.text.push_str(&format!("{ty},"));
                leaves.words.push(self.word(ty));
            }
        }
        Some(())
    }

    fn word(&self, ty: &Type) -> Option<Word> {
        match ty {
            Type::Pointer(0) => Some(Word::Integer),
            Type::Integer(_) if ty.bits()? <= self.sizes.data.pointer_bits(0) => {
                Some(Word::Integer)
            }
            Type::Float(FloatKind::Float | FloatKind::Double) => Some(Word::Float),
            Type::Vector(vector) if vector.element.is_float() && ty.bits()? == 64 => {
                Some(Word::Float)
            }
            _ => None,
        }
    }
}

fn form(ty: &Type) -> Form {
    match ty {
        Type::Array(array) if array.element == Type::Integer(8) => Form::Raw,
        Type::Array(array) => form(&array.element),
        Type::Struct(fields)
            if fields.is_packed || fields.types.iter().map(form).contains(&Form::Raw) =>
        {
            Form::Raw
        }
        Type::Struct(_) => Form::LiteralStruct,
        Type::Named(_) => Form::NamedStruct,
        _ => Form::Scalar,
    }
}
