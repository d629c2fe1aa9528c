//! What must be known about a module before its items can be read.

use std::cell::Cell;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use syntax::SyntaxKind;
use syntax::flat::{self, Node};
use syntax::literal::{self, Spelling};

use super::Scope;
use crate::{DataLayout, Fields, Key, LayoutSource, NamedStruct, Namespace, StructBodies, Type};

/// Aliases can double a type's size at each step. One with more parts than this is left to LLVM.
const MAX_ALIAS_PARTS: usize = syntax::NESTING_LIMIT;

#[derive(Debug, Default)]
pub struct Environment {
    pub triple: Option<String>,
    pub data_layout: Option<String>,
    /// The layout that `data_layout` spells, or else LLVM's default.
    pub parsed_layout: DataLayout,
    /// Names for types other than structs, which LLVM replaces as it reads.
    aliases: FxHashMap<Key, Type>,
    /// The named structs. One that is opaque or broken has no fields.
    structs: FxHashMap<Key, (Type, Option<Fields>)>,
}

impl Environment {
    /// Reads the texts of the module's named types and `target` lines, in order.
    pub fn new<'a>(items: impl Iterator<Item = &'a str>) -> Self {
        let mut environment = Self::default();
        let trees: Vec<_> = items.map(syntax::parse).collect();
        let entities = trees.iter().filter_map(syntax::flat::Tree::entity);
        let (types, targets): (Vec<_>, Vec<_>) =
            entities.partition(|entity| entity.kind() == SyntaxKind::TypeDefinition);
        for target in targets {
            if target.has_word("triple") {
                environment.triple = target.string().filter(|triple| !triple.is_empty());
            } else {
                environment.data_layout = target.string();
            }
        }
        if let Some(text) = &environment.data_layout {
            environment.parsed_layout = DataLayout::parse(text, LayoutSource::Written);
        }
        let (aliases, structs): (Vec<_>, Vec<_>) =
            types.into_iter().partition(|&entity| is_alias(entity));
        let structs: Vec<_> =
            structs.into_iter().filter_map(|entity| environment.declare(entity)).collect();
        aliases.into_iter().for_each(|entity| environment.define_alias(entity));
        for (key, body) in structs {
            let fields = Scope::new(&environment, &Cell::default()).fields(body);
            environment.structs.entry(key).and_modify(|entry| entry.1 = Some(fields));
        }
        environment
    }

    /// Makes a struct's name known, and gives its body if this is its first definition.
    fn declare<'a>(&mut self, entity: Node<'a>) -> Option<(Key, flat::Type<'a>)> {
        let token = entity.name()?.text();
        let key = Key::of_token(Namespace::Type, token);
        let name = match literal::name(token) {
            Spelling::Number(number) => format!("%{number}"),
            Spelling::Text(name) => format!("%{}", literal::print_name(&name)),
        };
        let std::collections::hash_map::Entry::Vacant(entry) = self.structs.entry(key) else {
            return None;
        };
        entry.insert((Type::Named(Arc::new(NamedStruct { key, name })), None));
        Some((key, entity.first().filter(|_| !entity.is_broken())?))
    }

    fn define_alias(&mut self, entity: Node) {
        let Some(name) = entity.name() else { return };
        let ty = Scope::new(self, &Cell::default()).ty(entity.first());
        let ty = if fits(&ty, &mut { MAX_ALIAS_PARTS }) { ty } else { Type::Unknown };
        self.aliases.entry(Key::of_token(Namespace::Type, name.text())).or_insert(ty);
    }

    /// Whether items read the same under both, but for the structs that they name.
    pub fn reads_like(&self, other: &Self) -> bool {
        (&self.triple, &self.data_layout, &self.aliases)
            == (&other.triple, &other.data_layout, &other.aliases)
    }

    /// The structs that were added, removed or changed.
    pub fn changed_structs<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = Key> {
        let keys = self.structs.keys().chain(other.structs.keys()).copied();
        keys.filter(|key| self.structs.get(key) != other.structs.get(key))
    }

    pub fn named(&self, key: Key) -> Type {
        let found = self.structs.get(&key).map(|entry| &entry.0).or_else(|| self.aliases.get(&key));
        found.cloned().unwrap_or(Type::Unknown)
    }

    /// The address space of a function or a callee that names none.
    pub(super) fn program_space(&self) -> u32 {
        self.parsed_layout.program_space.unwrap_or(0)
    }
}

impl StructBodies for Environment {
    fn fields<'a>(&'a self, ty: &'a Type) -> Option<&'a Fields> {
        match ty {
            Type::Struct(fields) => Some(fields),
            Type::Named(named) => self.structs.get(&named.key)?.1.as_ref(),
            _ => None,
        }
    }
}

fn is_alias(entity: Node) -> bool {
    !entity.is_broken()
        && entity.first::<flat::Type>().is_some_and(|ty| ty.kind() != SyntaxKind::StructType)
}

fn fits(ty: &Type, budget: &mut usize) -> bool {
    // Printing a target type spells out its name and its integers.
    let cost = match ty {
        Type::Target(target) => 1 + target.name.len() + target.integers.len(),
        _ => 1,
    };
    *budget = budget.saturating_sub(cost);
    *budget > 0 && ty.parts().all(|part| fits(part, budget))
}
