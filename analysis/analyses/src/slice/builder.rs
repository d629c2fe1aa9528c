//! Gathers what a slice needs, and puts it in order.

use std::fmt::Write;

use document::{Context, Edit, Item, ItemId, Module, decode};
use ir::{Entity, Key, Namespace};
use protocol::request::Failure;
use rustc_hash::{FxHashMap, FxHashSet};
use upgrade::Losses;

use super::excerpt::{self, Extent};
use super::tags::{self, VERSION_FLAG};
use super::writer::{Dependency, Writer};

/// How much text the initializers of constants may add.
const INITIALIZER_BUDGET: usize = 256 << 10;

/// Module flags that describe debug info or other functions.
const UNRELATED_FLAGS: [&str; 6] = [
    "Debug Info Version",
    "Dwarf Version",
    "CodeView",
    "CodeViewGHash",
    "debug-info-assignment-tracking",
    "CG Profile",
];

/// What a slice holds beyond the least.
#[derive(Clone, Copy, Debug, Default)]
pub struct Extras {
    /// Whether it has the untagged bodies of the valid functions that its function can reach.
    pub callees: bool,
    /// Whether each intrinsic's result is used by a `freeze` with the call's line and column 1. LLVM
    /// may replace such a call as it parses, and this finds the value that took its place.
    pub probes: bool,
    /// Whether it keeps `#dbg_value`, with made-up variables. Some back ends allocate registers
    /// differently around those.
    pub debug_values: bool,
}

/// Why a function has no slice.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SliceError {
    #[error("it has no body")]
    NoBody,
    #[error("it has errors")]
    Errors,
    #[error("the type `{0}` has errors")]
    BrokenType(String),
    #[error("it depends on bytes that are not UTF-8; write them as escapes, such as `\\E9`")]
    NotUtf8,
}

/// The slice of the function that is `context`'s item, in current syntax.
pub fn text(context: &Context, extras: Extras) -> Result<String, SliceError> {
    edited(context, extras, &[])
}

/// The slice of the function as it would be after `edits`, which are in the order of the text. A
/// new instruction has the tag of the one that it replaces.
pub fn edited(context: &Context, extras: Extras, edits: &[Edit]) -> Result<String, SliceError> {
    of_function(context, extras, edits).map(|(text, _)| text)
}

/// The failure that stands for a slice that cannot be made, or for a back end's own error.
pub fn refusal(reason: impl ToString) -> Failure {
    Failure::Refused(reason.to_string())
}

/// Says that the linked LLVM's answers about a function miss some of its forms, if they do.
pub fn caveat(context: &Context) -> Option<String> {
    upgrade::is_newer(context.module).then_some(())?;
    of_function(context, Extras::default(), &[]).ok()?.1.caveat()
}

fn of_function(
    context: &Context,
    extras: Extras,
    edits: &[Edit],
) -> Result<(String, Losses), SliceError> {
    let body = context.item.body().ok_or(SliceError::NoBody)?;
    if !context.item.is_valid() {
        return Err(SliceError::Errors);
    }
    // In a valid function, two names are alike only if decoding made them so.
    if body.locals().any(|local| body.name(local).is_ambiguous) {
        return Err(SliceError::NotUtf8);
    }
    let (function, key) = (context.item.item(), context.item.key().ok_or(SliceError::Errors)?);
    build(context, extras, |slice| {
        let text = slice.writer.tagged(function, extras, edits);
        slice.insert(key, None, Extent::Whole, text);
    })
}

/// A module of made-up `functions`, without tags, that stand where `context`'s function does.
pub fn of_functions(context: &Context, functions: &[String]) -> Result<String, SliceError> {
    build(context, Extras::default(), |slice| {
        slice.tail.extend(functions.iter().map(|function| slice.writer.untagged(function)));
    })
    .map(|(text, _)| text)
}

fn build(
    context: &Context,
    extras: Extras,
    start: impl Fn(&mut SliceBuilder),
) -> Result<(String, Losses), SliceError> {
    let mut slice = SliceBuilder::gather(context, extras, true, &start)?;
    if slice.writer.has_met_broken_metadata {
        slice = SliceBuilder::gather(context, extras, false, &start)?;
    }
    if slice.writer.has_met_lost_byte {
        return Err(SliceError::NotUtf8);
    }
    let is_old = slice.is_old || upgrade::has_old_layout(context.module);
    let text = slice.finish();
    if !is_old && !upgrade::is_newer(context.module) {
        return Ok((text, Losses::default()));
    }
    let translation = upgrade::for_linked(text.as_bytes(), context.module.release().number);
    Ok((decode(&translation.bytes).into_owned(), translation.losses))
}

struct SliceBuilder<'a> {
    module: &'a Module,
    extras: Extras,
    writer: Writer<'a>,
    /// The text of each entity, and the extent that it has.
    entities: FxHashMap<Key, (SortKey, Extent, String)>,
    /// The text that follows the entities, which nothing refers to.
    tail: String,
    initializer_budget: usize,
    /// Whether some of its text is in the syntax of an earlier release.
    is_old: bool,
}

/// An entity's position. LLVM requires that types keep their order and precede their uses.
type SortKey = (Section, Option<ItemId>, usize);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Section {
    Types,
    Metadata,
    Globals,
    Attributes,
}

impl<'a> SliceBuilder<'a> {
    fn gather(
        context: &Context<'a>,
        extras: Extras,
        has_metadata: bool,
        start: impl Fn(&mut SliceBuilder),
    ) -> Result<Self, SliceError> {
        let (module, function) = (context.module, context.item.item());
        let mut slice = Self {
            module,
            extras,
            writer: Writer::new(module, has_metadata),
            entities: Default::default(),
            tail: String::new(),
            initializer_budget: INITIALIZER_BUDGET,
            is_old: function.is_old(),
        };
        start(&mut slice);
        slice.add_named_metadata(function.key());
        while let Some(dependency) = slice.writer.dependencies.pop_front() {
            slice.add(dependency)?;
        }
        Ok(slice)
    }

    fn add(&mut self, Dependency { key, name, mut extent }: Dependency) -> Result<(), SliceError> {
        let placed = self.module.lookup(key);
        if self.extras.callees && placed.is_some_and(|item| item.body().is_some()) {
            extent = Extent::Whole;
        }
        if self.entities.get(&key).is_some_and(|(_, present, _)| *present >= extent) {
            return Ok(());
        }
        let excerpt = placed
            .and_then(|item| excerpt::of(self.module, item, extent, &mut self.initializer_budget));
        let text = match (excerpt, key.namespace()) {
            (Some(excerpt), _) => {
                self.is_old |= placed.is_some_and(|item| item.is_old());
                self.writer.untagged(&excerpt)
            }
            (None, Namespace::Type) => return Err(SliceError::BrokenType(name)),
            (None, Namespace::Global) => excerpt::placeholder(&name, placed, extent),
            (None, _) => String::new(),
        };
        self.insert(key, placed.map(|placed| placed.item()), extent, text);
        Ok(())
    }

    fn insert(&mut self, key: Key, item: Option<&Item>, extent: Extent, text: String) {
        let found = self.entities.len();
        let sort_key = match key.namespace() {
            Namespace::Type => (Section::Types, item.map(|item| item.id), 0),
            Namespace::Metadata => (Section::Metadata, None, found),
            Namespace::AttributeGroup => (Section::Attributes, None, found),
            _ => (Section::Globals, None, found),
        };
        self.entities.insert(key, (sort_key, extent, text));
    }

    /// Adds the module's flags, and the annotations that make the function a CUDA kernel.
    fn add_named_metadata(&mut self, function: Option<Key>) {
        let is_related =
            |flag: &Item| flag.first_string().is_none_or(|name| !UNRELATED_FLAGS.contains(&&*name));
        let mut flags = self.nodes_of("llvm.module.flags", is_related);
        flags.push(format!("!{VERSION_FLAG}"));
        let _ = writeln!(self.tail, "!llvm.module.flags = !{{{}}}", flags.join(", "));
        let mentions = |node: &Item| node.references.iter().any(|used| Some(used.key) == function);
        let annotations = self.nodes_of("nvvm.annotations", mentions).join(", ");
        if !annotations.is_empty() {
            let _ = writeln!(self.tail, "!nvvm.annotations = !{{{annotations}}}");
        }
    }

    fn nodes_of(&mut self, name: &str, is_wanted: impl Fn(&Item) -> bool) -> Vec<String> {
        let module = self.module;
        let list = module.lookup(Key::named(Namespace::Metadata, name.as_bytes()));
        let references = list.map_or(&[][..], |list| &list.item().references);
        let mut seen = FxHashSet::default();
        let nodes = references.iter().filter(|reference| {
            let node = module.lookup(reference.key).filter(|node| node.is_valid());
            node.is_some_and(|node| matches!(node.entity, Entity::Metadata(_)) && is_wanted(&node))
                && seen.insert(reference.key)
        });
        nodes.filter_map(|reference| self.writer.node(reference.key)).collect()
    }

    fn finish(self) -> String {
        let mut text = target_lines(self.module) + &tags::scope_nodes();
        let mut entities: Vec<_> = self.entities.into_values().collect();
        entities.sort_unstable();
        text.extend(entities.iter().map(|(.., entity)| entity.as_str()));
        text + &self.tail
    }
}

/// The `target` lines that give another text the data layout and triple of `module`.
pub fn target_lines(module: &Module) -> String {
    let mut text = String::new();
    for (property, value) in [("datalayout", module.data_layout()), ("triple", module.triple())] {
        if let Some(value) = value {
            let value = value.replace('\\', "\\5C").replace('"', "\\22");
            let _ = writeln!(text, "target {property} = \"{value}\"");
        }
    }
    text
}
