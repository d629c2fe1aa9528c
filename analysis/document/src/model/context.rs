//! One item, and its view of the rest of the module.

use std::cell::RefCell;

use ir::{Attribute, AttributeKind, Entity, Fields, Key, Operand, StructBodies, Type};
use syntax::TextRange;

use super::{Item, Module, PlacedItem};
use crate::Options;

/// An item and its module. The context records what is looked up, so that the rules run again when
/// any of that changes. A rule may rely on another item's interface and [`ir::Conduct`], but not
/// on the rest of a function's body, or on a position.
pub struct Context<'a> {
    /// The module, whose target, layout and triple may be read freely. Its items are reached
    /// through [`Self::lookup`].
    pub module: &'a Module,
    pub item: PlacedItem<'a>,
    pub(super) lookups: RefCell<Vec<Key>>,
}

impl<'a> Context<'a> {
    pub fn new(module: &'a Module, item: PlacedItem<'a>) -> Self {
        Self { module, item, lookups: RefCell::default() }
    }

    pub fn options(&self) -> &'a Options {
        &self.module.directives.options
    }

    pub fn is_lit_test(&self) -> bool {
        self.module.directives.is_lit_test()
    }

    /// Whether removing or renaming code could break another item that does not refer to it by name.
    pub fn has_external_block_refs(&self) -> bool {
        self.module.uses.has_external_block_refs()
    }

    /// Whether the module orders the uses of some value, so that none may come or go.
    pub fn has_use_list_order(&self) -> bool {
        self.module.uses.has_use_list_order()
    }

    /// Whether the module holds assembly, which names globals unseen.
    pub fn has_assembly(&self) -> bool {
        self.module.uses.has_assembly()
    }

    /// The item's text.
    pub fn source(&self) -> &'a str {
        self.item.item().text()
    }

    pub fn text(&self, range: TextRange) -> &'a str {
        &self.source()[range]
    }

    fn record(&self, key: Key) {
        let mut lookups = self.lookups.borrow_mut();
        if lookups.last() != Some(&key) {
            lookups.push(key);
        }
    }

    pub fn lookup(&self, key: Key) -> Option<&'a Item> {
        self.record(key);
        self.module.lookup(key).map(PlacedItem::item)
    }

    /// The function, variable or alias that `operand` names.
    pub fn global(&self, operand: &Operand) -> Option<&'a Item> {
        self.lookup(operand.global()?)
    }

    /// The body of a literal or named struct, unless it is opaque.
    pub fn fields<'t>(&self, ty: &'t Type) -> Option<&'t Fields>
    where
        'a: 't,
    {
        if let Type::Named(named) = ty {
            self.record(named.key);
        }
        self.module.environment.fields(ty)
    }

    /// `attributes`, with each group's own in its place. Those have ranges in another item.
    pub fn attributes<'t>(&self, attributes: &'t [Attribute]) -> impl Iterator<Item = &'t Attribute>
    where
        'a: 't,
    {
        attributes.iter().flat_map(|attribute| match attribute.kind {
            AttributeKind::Group(key) => match self.lookup(key).map(|item| &item.entity) {
                Some(Entity::AttributeGroup(members)) => members,
                _ => &[][..],
            },
            _ => std::slice::from_ref(attribute),
        })
    }

    /// Whether the item is the first to define a global, and nothing refers to that.
    pub fn is_unused(&self) -> bool {
        let is_unused =
            |key| self.module.definer(key) == Some(self.item.id) && !self.module.uses.contains(key);
        self.item.entity.symbol().is_some() && self.item.key().is_some_and(is_unused)
    }
}

impl StructBodies for Context<'_> {
    fn fields<'t>(&'t self, ty: &'t Type) -> Option<&'t Fields> {
        Context::fields(self, ty)
    }
}
