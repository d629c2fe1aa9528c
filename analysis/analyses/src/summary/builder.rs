//! Makes a module's summary.

use document::{Context, Document, Encoding, Module, PlacedItem};
use ir::{
    Body, ComdatKind, Entity, Instruction, Key, Linkage, MemoryKind, Namespace, Opcode, Operand,
    Term, Type,
};
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::shape::Shapes;
use super::{
    Binding, Call, Content, Function, Offsets, Prototype, Summary, Symbol, TargetLine, Variable,
};
use crate::operations::intrinsic;

/// The most ways to call one function without a prototype that are kept.
const MOST_CALLS: usize = 16;
/// The least alignment of a global that AddressSanitizer has padded.
const RED_ZONE_ALIGNMENT: u64 = 32;

/// What a module's code does with one global that it only declares.
#[derive(Default)]
struct Uses {
    is_called: bool,
    calls: Vec<Call>,
    store: Option<Offsets>,
    is_stored_whole: bool,
}

struct Builder<'a> {
    document: &'a Document,
    module: &'a Module,
    encoding: Encoding,
    shapes: Shapes<'a>,
    uses: FxHashMap<Key, Uses>,
}

impl Summary {
    /// The summary of a document that is one whole module. Excerpts count columns in `encoding`.
    pub fn of(document: &Document, encoding: Encoding) -> Option<Self> {
        let module = document.modules().exactly_one().ok().filter(|it| !it.is_snapshot())?;
        let declared = module.items().filter(|item| document::names::is_declaration(item));
        let uses = declared.filter_map(|item| Some((item.key()?, Uses::default()))).collect();
        let mut builder = Builder { document, module, encoding, shapes: Shapes::new(module), uses };
        for (item, body) in module.items().filter_map(|item| Some((item, item.item().body()?))) {
            body.instructions.iter().for_each(|it| _ = builder.note_use(item, body, it));
        }
        let symbols = module.items().filter_map(|item| builder.symbol(item)).collect();
        Some(Self {
            triple: builder.line(module.triple(), |it| matches!(it, Entity::Triple)),
            data_layout: builder.line(module.data_layout(), |it| matches!(it, Entity::DataLayout)),
            symbols,
            has_constructors: builder.has_global("llvm.global_ctors"),
            is_from_rustc: module.compilers().any(|it| it.starts_with("rustc ")),
            shapes: builder.shapes.all,
        })
    }
}

impl Builder<'_> {
    fn has_global(&self, name: &str) -> bool {
        self.module.definer(Key::named(Namespace::Global, name.as_bytes())).is_some()
    }

    fn line(&self, value: Option<&str>, is_it: fn(&Entity) -> bool) -> Option<TargetLine> {
        let value = value.filter(|value| !value.is_empty())?.into();
        let item = self.module.items().find(|item| is_it(&item.entity))?;
        let range = item.entity_range + item.start;
        let excerpt = self.document.excerpt(range, self.encoding);
        Some(TargetLine { value, place: range.into(), excerpt })
    }

    fn note_use(&mut self, item: PlacedItem, body: &Body, instruction: &Instruction) -> Option<()> {
        if let Some(address) = written_address(&Context::new(self.module, item), instruction) {
            let uses = self.uses.get_mut(&body.base_of(address).global()?)?;
            uses.store.get_or_insert((address.range + item.start).into());
            uses.is_stored_whole |=
                instruction.opcode == Opcode::Store && address.global().is_some();
            return Some(());
        }
        let callee = instruction.callee()?;
        let uses = self.uses.get_mut(&callee.global()?)?;
        uses.is_called = true;
        let signature = &self.module.lookup(callee.global()?)?.item().function()?.signature;
        if !signature.is_variadic
            || !signature.parameters.is_empty()
            || uses.calls.len() == MOST_CALLS
        {
            return None;
        }
        let prototype = Prototype::of_call(instruction, &mut self.shapes)?;
        if uses.calls.iter().all(|call| call.prototype != prototype) {
            let mut operands = body.instructions.iter().flat_map(|it| &it.operands);
            let uses_result = instruction
                .result
                .is_some_and(|result| operands.any(|it| it.value() == Some(result)));
            uses.calls.push(Call {
                place: (callee.range + item.start).into(),
                prototype,
                uses_result,
            });
        }
        Some(())
    }

    fn symbol(&mut self, item: PlacedItem) -> Option<Symbol> {
        let (symbol, definition, name) = (item.entity.symbol()?, item.definition?, item.name()?);
        if definition.key.number().is_some() || syntax::literal::intrinsic(name).is_some() {
            return None;
        }
        let binding = match symbol.linkage {
            Linkage::Private | Linkage::Appending | Linkage::AvailableExternally => return None,
            Linkage::Internal => Binding::Internal,
            Linkage::ExternWeak => Binding::Optional,
            _ if self.uses.contains_key(&definition.key) => Binding::Declared,
            Linkage::External => Binding::Strong,
            _ => Binding::Weak,
        };
        let (range, uses) = (definition.range + item.start, self.uses.remove(&definition.key));
        let context = Context::new(self.module, item);
        Some(Symbol {
            name: name.into(),
            binding,
            is_in_comdat: is_in_comdat(&context, &item.entity),
            is_used: !context.is_unused(),
            place: range.into(),
            excerpt: uses.is_none().then(|| self.document.excerpt(range, self.encoding).into()),
            content: self.content(&context, &item.entity, uses.unwrap_or_default()),
        })
    }

    fn content(&mut self, context: &Context, entity: &Entity, uses: Uses) -> Content {
        match entity {
            Entity::Function(function) if !function.is_broken => {
                let attributes = || context.attributes(&function.attributes);
                let may_write = |kinds: &[MemoryKind]| {
                    let mut effects = attributes().filter_map(ir::Attribute::memory_effects);
                    effects.all(|it| kinds.iter().any(|&kind| it.on(kind).may_write()))
                };
                let prototype = Prototype::of_function(function, &mut self.shapes);
                let (writes_global, writes_argument, returns) = match &function.body {
                    Some(body) => {
                        let conduct = body.conduct();
                        let writes_argument =
                            prototype.parameters.iter().enumerate().any(|(index, it)| {
                                conduct.writes_parameter(index) && it.attribute("byval").is_none()
                            });
                        (conduct.writes_global, writes_argument, conduct.always_returns)
                    }
                    None => (
                        may_write(&[MemoryKind::Other, MemoryKind::Errno]),
                        may_write(&[MemoryKind::Argument]),
                        !attributes().any(|attribute| attribute.is("noreturn")),
                    ),
                };
                let Uses { is_called, calls, .. } = uses;
                Content::Function(Function {
                    prototype,
                    is_called,
                    calls,
                    writes_global,
                    writes_argument,
                    returns,
                })
            }
            Entity::Variable(variable) => Content::Variable(Variable {
                shape: self.shapes.of(self.without_red_zone(variable)),
                alignment: variable.alignment,
                is_constant: variable.is_constant,
                is_thread_local: variable.symbol.thread_mode.is_some(),
                store: uses.store,
                is_stored_whole: uses.is_stored_whole,
            }),
            Entity::Alias(alias) if !alias.is_ifunc => {
                let target = alias.target.as_ref().and_then(|it| context.global(it));
                match target.map(|item| &item.entity) {
                    Some(entity @ Entity::Function(function))
                        if alias.ty == Type::Function(function.signature.clone()) =>
                    {
                        self.content(context, entity, uses)
                    }
                    Some(entity @ Entity::Variable(variable)) if alias.ty == variable.ty => {
                        self.content(context, entity, uses)
                    }
                    _ => Content::Unknown,
                }
            }
            _ => Content::Unknown,
        }
    }

    /// AddressSanitizer puts a variable in a struct, with bytes after it that must not be touched.
    fn without_red_zone<'v>(&self, variable: &'v ir::Variable) -> &'v Type {
        if let Type::Struct(fields) = &variable.ty
            && let [own, Type::Array(zone)] = &fields.types[..]
            && zone.element == Type::Integer(8)
            && variable.alignment >= Some(RED_ZONE_ALIGNMENT)
            && self.has_global("asan.module_ctor")
        {
            own
        } else {
            &variable.ty
        }
    }
}

fn written_address<'i>(context: &Context, instruction: &'i Instruction) -> Option<&'i Operand> {
    if matches!(instruction.opcode, Opcode::Store | Opcode::AtomicRmw) {
        return instruction.address();
    }
    let stem = intrinsic(context, instruction)?.split('.').next()?;
    instruction.arguments().first().filter(|_| matches!(stem, "memset" | "memcpy" | "memmove"))
}

/// An alias is in the comdat of the object that it points into.
fn is_in_comdat(context: &Context, entity: &Entity) -> bool {
    let object = match entity {
        Entity::Alias(alias) => alias.target.as_ref().and_then(|target| {
            let base = match &target.term {
                Term::Expression(step) => step.operands.first()?,
                _ => target,
            };
            Some(&context.global(base)?.entity)
        }),
        _ => Some(entity),
    };
    let comdat = object.and_then(|object| context.lookup(object.symbol()?.comdat?));
    comdat.is_some_and(|it| !matches!(it.entity, Entity::Comdat(ComdatKind::NoDeduplicate)))
}
