//! Makes a module's summary.

use document::{Context, Document, Encoding, Module, PlacedItem};
use ir::{Body, Entity, Instruction, Key, Linkage, MemoryKind, Namespace, Opcode, Term};
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::shape::Shapes;
use super::{
    Binding, Call, Content, Function, Offsets, Prototype, Summary, Symbol, TargetLine, Variable,
};

/// The most ways to call one function without a prototype that are kept.
const MOST_CALLS: usize = 16;

/// What a module's code does with one global that it only declares.
#[derive(Default)]
struct Uses {
    is_called: bool,
    calls: Vec<Call>,
    store: Option<Offsets>,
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
        let constructors = Key::named(Namespace::Global, b"llvm.global_ctors");
        Some(Self {
            triple: builder.line(module.triple(), |it| matches!(it, Entity::Triple)),
            data_layout: builder.line(module.data_layout(), |it| matches!(it, Entity::DataLayout)),
            symbols,
            has_constructors: module.lookup(constructors).is_some(),
            shapes: builder.shapes.all,
        })
    }
}

impl Builder<'_> {
    fn line(&self, value: Option<&str>, is_it: fn(&Entity) -> bool) -> Option<TargetLine> {
        let value = value.filter(|value| !value.is_empty())?.into();
        let item = self.module.items().find(|item| is_it(&item.entity))?;
        let range = item.entity_range + item.start;
        let excerpt = self.document.excerpt(range, self.encoding);
        Some(TargetLine { value, place: range.into(), excerpt })
    }

    fn note_use(&mut self, item: PlacedItem, body: &Body, instruction: &Instruction) -> Option<()> {
        if instruction.opcode == Opcode::Store {
            let address = instruction.address()?;
            let base = match &address.term {
                Term::Expression(step) => step.operands.first()?,
                _ => address,
            };
            let uses = self.uses.get_mut(&base.global()?)?;
            uses.store.get_or_insert((address.range + item.start).into());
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
            Linkage::External if symbol.comdat.is_none() => Binding::Strong,
            _ => Binding::Weak,
        };
        let (range, uses) = (definition.range + item.start, self.uses.remove(&definition.key));
        let context = Context::new(self.module, item);
        Some(Symbol {
            name: name.into(),
            binding,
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
                let mut effects = attributes().filter_map(ir::Attribute::memory_effects);
                let promised = (
                    effects.all(|it| {
                        [MemoryKind::Other, MemoryKind::Errno]
                            .iter()
                            .any(|&kind| it.on(kind).may_write())
                    }),
                    !attributes().any(|attribute| attribute.is("noreturn")),
                );
                let done = function.body.as_ref().map(Body::conduct);
                let (writes_global, returns) =
                    done.map_or(promised, |it| (it.writes_global, it.always_returns));
                let prototype = Prototype::of_function(function, &mut self.shapes);
                let Uses { is_called, calls, .. } = uses;
                Content::Function(Function { prototype, is_called, calls, writes_global, returns })
            }
            Entity::Variable(variable) => Content::Variable(Variable {
                shape: self.shapes.of(&variable.ty),
                alignment: variable.alignment,
                is_constant: variable.is_constant,
                is_thread_local: variable.symbol.thread_mode.is_some(),
                store: uses.store,
            }),
            Entity::Alias(alias) if !alias.is_ifunc => {
                let target = alias.target.as_ref().and_then(|it| context.global(it));
                match target.map(|item| &item.entity) {
                    Some(entity @ Entity::Function(function))
                        if alias.ty == ir::Type::Function(function.signature.clone()) =>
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
}
