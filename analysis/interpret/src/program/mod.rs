//! Modules linked into a program, and each function decoded into the form that runs.

pub(crate) mod aliasing;
mod calls;
pub(crate) mod code;
mod constants;
mod decode;
mod link;
pub(crate) mod promises;
mod scope;
pub(crate) mod shortcuts;

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use code::Code;
use document::{ItemId, Module, PlacedItem};
use ir::{Architecture, DataLayout, Id, InstructionId, Key, Namespace, Triple, Type};
pub use link::LinkError;
use rustc_hash::FxHashMap;
use scope::Scope;
use syntax::TextRange;

use crate::fault::Fallible;
use crate::memory::{Memory, ObjectKind};
use crate::shape::Shape;
use crate::value::{Location, Pointer};

pub struct Program {
    modules: Vec<LinkedModule>,
    pub(crate) layout: DataLayout,
    pub(crate) triple: Triple,
    /// Every module's functions, variables and aliases, in the order of their locations.
    symbols: Vec<Symbol>,
    /// The globals, as each run finds them.
    pub(crate) memory: Memory,
    pub(crate) types: RefCell<aliasing::TypeTree>,
    /// The functions to call before `main`, and after it, in order.
    pub(crate) constructors: Vec<Pointer>,
    pub(crate) destructors: Vec<Pointer>,
}

struct LinkedModule {
    module: Module,
    names: FxHashMap<Key, SymbolId>,
    shapes: RefCell<FxHashMap<Type, Shape>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SymbolId(u32);

/// One module's declaration or definition of a global.
struct Symbol {
    /// The name without sigil, quotes or escapes.
    name: Rc<str>,
    module: usize,
    item: ItemId,
    /// A function's instructions have the locations that follow.
    location: Location,
    /// The symbol that linking chose for the name.
    chosen: SymbolId,
    is_defined: bool,
    /// The address of a chosen function or variable.
    pointer: Option<Pointer>,
    code: OnceCell<Fallible<Code>>,
}

/// What a [`Location`] stands for.
#[derive(Clone, Copy, Debug)]
pub struct Place<'a> {
    /// The position of its module among the program's.
    pub module: usize,
    pub item: PlacedItem<'a>,
    pub instruction: Option<InstructionId>,
}

impl<'a> Place<'a> {
    pub fn instruction(&self) -> Option<&'a ir::Instruction> {
        Some(&self.item.item().body()?[self.instruction?])
    }

    /// The range in the document of the instruction, or else of the global's name.
    pub fn range(&self) -> TextRange {
        let name = self.item.definition.map_or(self.item.entity_range, |name| name.range);
        self.instruction().map_or(name, |instruction| instruction.range) + self.item.start
    }
}

impl SymbolId {
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

impl Program {
    /// The global that a module means by a name.
    pub fn find(&self, module: usize, key: Key) -> Option<SymbolId> {
        Some(self.symbol(*self.modules.get(module)?.names.get(&key)?).chosen)
    }

    /// The first global of this name, which may be spelt as in IR or be bare.
    pub fn named(&self, name: &str) -> Option<SymbolId> {
        let key = if name.starts_with('@') {
            Key::of_token(Namespace::Global, name)
        } else {
            Key::named(Namespace::Global, name.as_bytes())
        };
        (0..self.modules.len()).find_map(|module| self.find(module, key))
    }

    pub fn name(&self, symbol: SymbolId) -> &str {
        &self.symbol(symbol).name
    }

    pub fn location(&self, symbol: SymbolId) -> Location {
        self.symbol(symbol).location
    }

    pub fn address(&self, symbol: SymbolId) -> Option<Pointer> {
        self.symbol(self.symbol(symbol).chosen).pointer
    }

    /// The bytes that the globals take in each run.
    pub fn global_bytes(&self) -> u64 {
        self.memory.used()
    }

    pub fn module(&self, index: usize) -> &Module {
        &self.modules[index].module
    }

    pub fn shape(&self, module: usize, ty: &Type) -> Fallible<Shape> {
        Scope::new(self, module).shape(ty)
    }

    /// The place of any location but [`Location::OUTSIDE`].
    pub fn place(&self, location: Location) -> Place<'_> {
        let symbol = self.symbol(self.symbol_of(location));
        let index = (location.0 - symbol.location.0).checked_sub(1);
        let instruction = index.map(|index| InstructionId::new(index as usize));
        let place = Place { module: symbol.module, item: self.item(symbol), instruction };
        let count = place.item.body().map_or(0, |body| body.instructions.len());
        Place { instruction: instruction.filter(|id| id.index() < count), ..place }
    }

    /// The location of an instruction in a function of a module.
    pub fn locate(&self, module: usize, key: Key, instruction: InstructionId) -> Option<Location> {
        let symbol = self.symbol(*self.modules.get(module)?.names.get(&key)?);
        Some(Location(symbol.location.0 + 1 + instruction.index() as u32))
    }

    /// The global that a location is, or is in.
    pub fn symbol_of(&self, location: Location) -> SymbolId {
        SymbolId(self.symbols.partition_point(|symbol| symbol.location <= location) as u32 - 1)
    }

    /// The global that a pointer is based on.
    pub fn symbol_at(&self, memory: &Memory, pointer: Pointer) -> Option<SymbolId> {
        let object = memory.object(memory.resolve(pointer))?;
        match object.kind {
            ObjectKind::Function(index) => Some(SymbolId(index)),
            ObjectKind::Global => Some(self.symbol_of(object.made[0])),
            _ => None,
        }
    }

    pub(crate) fn is_defined(&self, symbol: SymbolId) -> bool {
        self.symbol(symbol).is_defined
    }

    pub(crate) fn has_negative_nan(&self) -> bool {
        matches!(self.triple.architecture, Architecture::X86 | Architecture::X86_64)
    }

    /// The code of a function that is defined.
    #[inline]
    pub(crate) fn code(&self, id: SymbolId) -> Fallible<&Code> {
        let code = self.symbol(id).code.get_or_init(|| decode::function(self, id));
        code.as_ref().map_err(Clone::clone)
    }

    fn symbol(&self, id: SymbolId) -> &Symbol {
        &self.symbols[id.0 as usize]
    }

    fn item(&self, symbol: &Symbol) -> PlacedItem<'_> {
        self.module(symbol.module).item(symbol.item).expect("a symbol's module has its item")
    }
}
