//! One module of a program: its types, attribute groups and names.

use document::{Item, Module, PlacedItem};
use ir::{
    Attachment, Attribute, AttributeKind, Entity, Key, Operand, StructBodies, Type, TypeSizes,
    Unsupported,
};

use super::code::Signature;
use super::{Program, SymbolId};
use crate::fault::{Fallible, FaultKind, not_modelled};
use crate::shape::{Kind, Shape};

/// The most scalars that one value may hold. Memory has no such limit.
const MAX_SCALARS: u64 = 1 << 20;
/// The widest integer or vector that one value may be, in bits.
const MAX_WIDTH: u32 = 1 << 23;

#[derive(Clone, Copy)]
pub(super) struct Scope<'a> {
    pub program: &'a Program,
    pub index: usize,
    module: &'a Module,
    /// How many aliases are being followed.
    pub alias_depth: usize,
}

impl<'a> Scope<'a> {
    pub fn new(program: &'a Program, index: usize) -> Self {
        Self { program, index, module: program.module(index), alias_depth: 0 }
    }

    pub fn require_valid(&self, item: PlacedItem) -> Fallible<()> {
        use Unsupported::{DebugInfoArgument, OldSyntax, UseListOrder};
        let name = item.name().unwrap_or_default();
        match item.unsupported() {
            _ if !item.is_valid() => {
                Err(FaultKind::NotModelled.fault(format!("`{name}` has errors")))
            }
            None | Some(DebugInfoArgument | OldSyntax | UseListOrder) => Ok(()),
            Some(what) => Err(not_modelled(format!("`{name}`, which has {what},"))),
        }
    }

    /// This module's own declaration or definition of a global.
    pub fn item(&self, key: Key) -> Option<&'a Item> {
        self.module.lookup(key).map(PlacedItem::item)
    }

    pub fn symbol(&self, key: Key) -> Fallible<SymbolId> {
        self.program.find(self.index, key).ok_or_else(|| not_modelled("an undefined global"))
    }

    /// `attributes`, with each group's own in its place.
    pub fn attributes(
        &self,
        attributes: &'a [Attribute],
    ) -> impl Iterator<Item = &'a Attribute> + use<'a> {
        let scope = *self;
        attributes.iter().flat_map(move |attribute| match attribute.kind {
            AttributeKind::Group(key) => match scope.item(key).map(|item| &item.entity) {
                Some(Entity::AttributeGroup(members)) => members,
                _ => &[][..],
            },
            _ => std::slice::from_ref(attribute),
        })
    }

    /// The values in an attached node.
    pub fn attached(&self, attachment: &'a Attachment) -> &'a [Operand] {
        match attachment.node().and_then(|key| self.item(key)).map(|item| &item.entity) {
            Some(Entity::Metadata(operands)) => operands,
            _ => attachment.inline_node().map_or(&[], |node| node.operands()),
        }
    }

    fn sizes(&self) -> TypeSizes<'a> {
        TypeSizes::new(self.program.layout.clone(), self.module.environment())
    }

    /// The alignment of an `alloca` or a global that states none.
    pub fn preferred_alignment(&self, shape: &Shape) -> u64 {
        const AGGREGATE: u64 = 8;
        match &shape.kind {
            Kind::Array(element, _) => self.preferred_alignment(element),
            Kind::Struct(_) => shape.alignment.max(AGGREGATE),
            _ => self.sizes().preferred_alignment(&shape.ty).unwrap_or(shape.alignment),
        }
    }

    pub fn shape(&self, ty: &Type) -> Fallible<Shape> {
        let shapes = &self.program.modules[self.index].shapes;
        if let Some(shape) = shapes.borrow().get(ty) {
            return Ok(shape.clone());
        }
        let shape = self.measure(ty).ok_or_else(|| not_modelled(format!("the type `{ty}`")))?;
        shapes.borrow_mut().insert(ty.clone(), shape.clone());
        Ok(shape)
    }

    /// The shape of a type whose values are to be held in registers.
    pub fn value_shape(&self, ty: &Type) -> Fallible<Shape> {
        let is_small = |shape: &Shape| shape.scalars <= MAX_SCALARS && shape.width() <= MAX_WIDTH;
        let shape = Some(self.shape(ty)?).filter(is_small);
        shape.ok_or_else(|| not_modelled(format!("a value as large as `{ty}`")))
    }

    pub fn signature(&self, signature: &ir::Signature) -> Fallible<Signature> {
        let parameters = signature.parameters.iter().map(|ty| self.value_shape(ty));
        Ok(Signature {
            result: self.value_shape(&signature.result)?,
            parameters: parameters.collect::<Fallible<_>>()?,
            is_variadic: signature.is_variadic,
        })
    }

    fn measure(&self, ty: &Type) -> Option<Shape> {
        if matches!(ty, Type::Void | Type::Metadata | Type::Token | Type::Label) {
            return Some(Shape::new(ty.clone(), Kind::Void, [0, 0, 1]));
        }
        let (sizes, layout) = (self.sizes(), &self.program.layout);
        let measures = [sizes.size(ty)?, sizes.store_size(ty)?, sizes.alignment(ty)?];
        let kind = match ty {
            Type::Integer(bits) => Kind::Integer(*bits),
            Type::Float(kind) => Kind::Float(*kind),
            Type::Pointer(space) => Kind::Pointer {
                bits: Some(layout.pointer_bits(*space) as u32)
                    .filter(|it| (1..=64).contains(it))?,
                index_bits: layout.index_bits(*space) as u32,
            },
            Type::Vector(it) => Kind::Vector(self.shape(&it.element).ok()?, it.count as usize),
            Type::Array(it) => Kind::Array(self.shape(&it.element).ok()?, it.count as usize),
            _ => {
                let (fields, placed) =
                    (self.module.environment().fields(ty)?, sizes.structure(ty)?);
                let fields = placed.offsets.iter().zip(&fields.types);
                Kind::Struct(
                    fields
                        .map(|(&at, ty)| Some((at, self.shape(ty).ok()?)))
                        .collect::<Option<_>>()?,
                )
            }
        };
        Some(Shape::new(ty.clone(), kind, measures))
    }
}
