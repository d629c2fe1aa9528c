//! Chooses a definition for each name, and gives the globals their memory.

use std::cell::OnceCell;
use std::fmt;

use document::{Item, Module};
use ir::{Argument, DataLayout, Entity, Key, Linkage, Triple, Variable};
use rustc_hash::FxHashMap;
use syntax::literal::{self, Spelling};

use super::constants::Piece;
use super::{LinkedModule, Program, Scope, Symbol, SymbolId};
use crate::fault::Fallible;
use crate::memory::{Memory, ObjectKind, site};
use crate::shape::Shape;
use crate::value::{Location, Pointer, Value};

/// The most that the globals may take, whatever a run's own limit is.
const MAX_GLOBAL_BYTES: u64 = 1 << 32;
/// The addresses that a variable gets when only its declaration is known.
const DECLARED_SIZE: u64 = 64;
/// The priority of a constructor that states none.
const LAST_PRIORITY: u64 = 65535;

#[derive(Debug)]
pub struct LinkError(String);

impl fmt::Display for LinkError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for LinkError {}

/// How strongly a symbol claims its name.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Strength {
    WeakDeclaration,
    Declaration,
    Copy,
    Weak,
    Strong,
}

fn is_defined(item: &Item) -> bool {
    match &item.entity {
        Entity::Function(function) => function.body.is_some(),
        Entity::Variable(variable) => variable.initializer.is_some(),
        _ => true,
    }
}

fn strength(item: &Item, linkage: Linkage) -> Strength {
    match linkage {
        Linkage::ExternWeak => Strength::WeakDeclaration,
        _ if !is_defined(item) => Strength::Declaration,
        Linkage::AvailableExternally => Strength::Copy,
        Linkage::External => Strength::Strong,
        _ => Strength::Weak,
    }
}

impl Program {
    /// Links modules that LLVM accepts. The first one's target is the program's.
    pub fn new(modules: &[&Module], layout: DataLayout) -> Result<Self, LinkError> {
        let triple = modules.first().and_then(|module| module.target_triple());
        Self::for_target(modules, layout, triple.unwrap_or_else(|| Triple::new("")))
    }

    /// [`Self::new`], for a target that the modules need not name.
    pub fn for_target(
        modules: &[&Module],
        layout: DataLayout,
        triple: Triple,
    ) -> Result<Self, LinkError> {
        let mut program = Self {
            modules: Vec::new(),
            triple,
            symbols: Vec::new(),
            memory: Memory::new(&layout),
            layout,
            types: Default::default(),
            constructors: Vec::new(),
            destructors: Vec::new(),
        };
        program.memory.limit = MAX_GLOBAL_BYTES;
        program.add_symbols(modules)?;
        let ids = (0..program.symbols.len() as u32).map(SymbolId);
        let chosen: Vec<_> = ids.filter(|&id| program.symbol(id).chosen == id).collect();
        for &id in &chosen {
            let pointer = program.allocate(id);
            let failed = |why| LinkError(format!("`@{}` does not fit: {why}", program.name(id)));
            program.symbols[id.0 as usize].pointer = pointer.map_err(|it| failed(it.message))?;
        }
        chosen.iter().for_each(|&id| program.initialize(id));
        program.constructors = program.listed("llvm.global_ctors", ".init_array");
        program.destructors = program.listed("llvm.global_dtors", ".fini_array");
        program.destructors.reverse();
        Ok(program)
    }

    fn add_symbols(&mut self, modules: &[&Module]) -> Result<(), LinkError> {
        let mut claims: FxHashMap<Key, (Strength, SymbolId)> = FxHashMap::default();
        let (mut shared, mut location) = (Vec::new(), 0);
        for (index, &module) in modules.iter().enumerate() {
            let mut names = FxHashMap::default();
            for item in module.items() {
                let (Some(symbol), Some(key)) = (item.entity.symbol(), item.key()) else {
                    continue;
                };
                let id = SymbolId(self.symbols.len() as u32);
                let name = match literal::name(item.name().unwrap_or_default()) {
                    Spelling::Number(number) => number.to_string().into(),
                    Spelling::Text(name) => String::from_utf8_lossy(&name).into(),
                };
                let is_private = symbol.linkage.is_local() || symbol.linkage == Linkage::Appending;
                if !is_private && key.number().is_none() {
                    let own = (strength(&item, symbol.linkage), id);
                    let claim = claims.entry(key).or_insert(own);
                    if claim.0 == Strength::Strong && own.0 == Strength::Strong && claim.1 != id {
                        return Err(LinkError(format!("`@{name}` is defined in two modules")));
                    } else if own.0 > claim.0 {
                        *claim = own;
                    }
                    shared.push((id, key));
                }
                names.entry(key).or_insert(id);
                self.symbols.push(Symbol {
                    name,
                    module: index,
                    item: item.id,
                    location: Location(location),
                    chosen: id,
                    is_defined: is_defined(&item),
                    pointer: None,
                    code: OnceCell::new(),
                });
                location += 1 + item.body().map_or(0, |body| body.instructions.len() as u32);
            }
            self.modules.push(LinkedModule {
                module: module.clone(),
                names,
                shapes: Default::default(),
            });
        }
        shared
            .into_iter()
            .for_each(|(id, key)| self.symbols[id.0 as usize].chosen = claims[&key].1);
        Ok(())
    }

    fn allocate(&mut self, id: SymbolId) -> Fallible<Option<Pointer>> {
        let symbol = self.symbol(id);
        let (item, scope) = (self.item(symbol).item(), Scope::new(self, symbol.module));
        let (kind, size, alignment) = match &item.entity {
            entity if entity.symbol().is_some_and(|it| it.linkage == Linkage::ExternWeak) => {
                return Ok(Some(Pointer::NULL));
            }
            Entity::Function(function) => {
                let written =
                    scope.attributes(&function.attributes).find_map(|it| it.keyword("align"));
                let alignment =
                    if let Some(&Argument::Integer(bytes)) = written { bytes } else { 0 };
                // Each block has an address of its own.
                let blocks = item.body().map_or(0, |body| body.blocks.len() as u64);
                (ObjectKind::Function(id.0), blocks + 1, alignment.max(16))
            }
            Entity::Variable(variable) => {
                let shape = scope.shape(&variable.ty).ok();
                let size =
                    shape.as_ref().map(|it| it.size).filter(|&it| it > 0 || symbol.is_defined);
                let alignment = shape.map_or(16, |shape| alignment_of(variable, &shape, &scope));
                (ObjectKind::Global, size.unwrap_or(DECLARED_SIZE), alignment)
            }
            _ => return Ok(None),
        };
        let (is_zeroed, made) = (symbol.is_defined, site(symbol.location));
        self.memory.create(kind, [size, alignment], is_zeroed, made).map(Some)
    }

    fn initialize(&mut self, id: SymbolId) {
        let symbol = self.symbol(id);
        let item = self.item(symbol);
        let Entity::Variable(variable) = &item.item().entity else { return };
        let Some(pointer) = symbol.pointer.filter(|pointer| !pointer.is_null()) else { return };
        let (scope, mut pieces) = (Scope::new(self, symbol.module), Vec::new());
        let flattened = scope.require_valid(item).and_then(|()| {
            let flatten = |it| scope.flatten(it, 0, symbol.location, &mut pieces);
            variable.initializer.as_ref().map_or(Ok(()), flatten)
        });
        let (is_constant, memory) = (variable.is_constant, &mut self.memory);
        let written = pieces.into_iter().try_for_each(|(offset, piece)| match piece {
            Piece::Bytes(bytes) => memory.write(pointer.offset(offset), &bytes),
            Piece::Filled(size, byte) => memory.fill(pointer.offset(offset), size, &byte),
            Piece::Value(shape, value) => {
                memory.initialize(pointer.offset(offset), &shape, &value);
                Ok(())
            }
        });
        memory.set_constant(pointer, is_constant);
        if let Err(fault) = flattened.and(written) {
            memory.set_unknown(pointer, Some(&fault.message));
        }
    }

    /// The variables that are only declared.
    pub(crate) fn declared_variables(&self) -> impl Iterator<Item = (&str, Pointer)> {
        let is_variable = |&pointer: &Pointer| {
            self.memory.object(pointer).is_some_and(|object| object.kind == ObjectKind::Global)
        };
        let declared = self.symbols.iter().filter(|symbol| !symbol.is_defined);
        declared
            .filter_map(move |symbol| Some((&*symbol.name, symbol.pointer.filter(is_variable)?)))
    }

    /// The functions in each module's `list` and in `section`, by their priority.
    fn listed(&self, list: &str, section: &str) -> Vec<Pointer> {
        let mut functions = Vec::new();
        for symbol in self.symbols.iter().filter(|symbol| symbol.is_defined) {
            let Entity::Variable(variable) = &self.item(symbol).item().entity else { continue };
            let own = variable.symbol.section.as_deref().and_then(|it| str::from_utf8(it).ok());
            let suffix = own.and_then(|own| own.strip_prefix(section));
            let Some(operand) = &variable.initializer else { continue };
            if *symbol.name != *list && suffix.is_none() {
                continue;
            }
            let value = Scope::new(self, symbol.module).constant(operand, symbol.location);
            let value = value.unwrap_or_default();
            let priority = suffix.and_then(|suffix| suffix.trim_start_matches('.').parse().ok());
            let entries = if let Value::List(entries) = &value { entries } else { &[value][..] };
            functions.extend(entries.iter().map(|entry| match entry.members() {
                [priority, function, ..] => (priority.low_bits(), function.pointer()),
                _ => (priority.unwrap_or(LAST_PRIORITY), entry.pointer()),
            }));
        }
        functions.sort_by_key(|&(priority, _)| priority);
        functions.into_iter().map(|(_, function)| function).filter(|it| !it.is_null()).collect()
    }
}

/// Without `align`, LLVM gives a variable its type's preferred alignment, and a large one 16.
fn alignment_of(variable: &Variable, shape: &Shape, scope: &Scope) -> u64 {
    let large = if shape.size > 16 { 16 } else { 1 };
    variable.alignment.unwrap_or_else(|| scope.preferred_alignment(shape).max(large))
}
