//! One function as a module of its own, for LLVM to analyse or compile.
//!
//! A slice holds what can change LLVM's answers about the function and nothing else: no comment,
//! debug info or other body, and metadata and attribute groups numbered afresh. Its text therefore
//! stays the same under unrelated edits, and answers can be cached by content.
//!
//! The function is the only one with a `DISubprogram`. Each of its instructions has a `!dbg` tag
//! whose line names the instruction (see [`instruction`]). A block is found through the tag of its
//! terminator, and an argument by its position. Numbered globals get names, as LLVM would number
//! them afresh.

mod outline;
mod writer;

use std::fmt::Write;

use document::{Context, Item, ItemId, Module, metadata};
use ir::{Body, Entity, Id, InstructionId, Key, Namespace};
use outline::Form;
use rustc_hash::{FxHashMap, FxHashSet};
use writer::{FLAGS, NUMBERED_GLOBAL, SCOPE, Writer};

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
    /// The untagged bodies of the sound functions that it can reach.
    pub callees: bool,
    /// Each intrinsic's result is used by a `freeze` with the call's line and column 1. LLVM may
    /// replace such a call as it parses, and this finds the value that took its place.
    pub probes: bool,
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
    let body = context.item.body().ok_or(SliceError::NoBody)?;
    if !context.item.is_valid() {
        return Err(SliceError::Errors);
    }
    // In a sound function, two names are alike only if decoding made them so.
    if body.locals().any(|local| body.name(local).is_ambiguous) {
        return Err(SliceError::NotUtf8);
    }
    let (function, key) = (context.item.item(), context.item.key().ok_or(SliceError::Errors)?);
    build(context, extras, |slice| {
        let text = slice.writer.tagged(function, extras.probes);
        slice.insert(key, None, Form::Whole, text);
    })
}

/// A module of made-up `functions`, without tags, that stand where `context`'s function does.
pub fn of_functions(context: &Context, functions: &[String]) -> Result<String, SliceError> {
    build(context, Extras::default(), |slice| {
        slice.tail.extend(functions.iter().map(|function| slice.writer.untagged(function)));
    })
}

fn build(
    context: &Context,
    extras: Extras,
    start: impl Fn(&mut Slice),
) -> Result<String, SliceError> {
    let mut slice = Slice::gather(context, extras, true, &start)?;
    if slice.writer.has_met_broken_metadata {
        slice = Slice::gather(context, extras, false, &start)?;
    }
    if slice.writer.has_met_lost_byte {
        return Err(SliceError::NotUtf8);
    }
    let is_old = slice.is_old || upgrade::is_old(context.module);
    let text = slice.finish();
    Ok(if is_old { upgrade::text(&text) } else { text })
}

/// What LLVM printed of a slice, with the names that the source has.
pub fn source_spelling(text: &str) -> String {
    text.replace(NUMBERED_GLOBAL, "@")
}

/// The instruction whose tag has this line. Line 0 stands for none.
pub fn instruction(body: &Body, line: u32) -> Option<InstructionId> {
    let index = (line as usize).checked_sub(1)?;
    (index < body.instructions.len()).then(|| InstructionId::new(index))
}

/// The line of an instruction's tag.
pub fn line(instruction: InstructionId) -> u32 {
    instruction.index() as u32 + 1
}

struct Slice<'a> {
    module: &'a Module,
    extras: Extras,
    writer: Writer<'a>,
    /// The text of each entity, and the form that it has.
    entities: FxHashMap<Key, (Place, Form, String)>,
    /// What nothing refers to.
    tail: String,
    initializer_budget: usize,
    is_old: bool,
}

/// LLVM requires that types keep their order and precede their uses.
type Place = (Section, Option<ItemId>, usize);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Section {
    Types,
    Metadata,
    Globals,
    Attributes,
}

impl<'a> Slice<'a> {
    fn gather(
        context: &Context<'a>,
        extras: Extras,
        has_metadata: bool,
        start: impl Fn(&mut Slice),
    ) -> Result<Self, SliceError> {
        let (module, function) = (context.module, context.item.item());
        let mut slice = Self {
            module,
            extras,
            writer: Writer::new(module, has_metadata),
            entities: Default::default(),
            tail: String::new(),
            initializer_budget: INITIALIZER_BUDGET,
            is_old: function.is_old,
        };
        start(&mut slice);
        slice.add_named_metadata(function.key());
        while let Some(need) = slice.writer.needs.pop_front() {
            slice.add(need)?;
        }
        Ok(slice)
    }

    fn add(
        &mut self,
        writer::Need { key, name, mut form }: writer::Need,
    ) -> Result<(), SliceError> {
        let placed = self.module.lookup(key);
        if self.extras.callees && placed.is_some_and(|item| item.body().is_some()) {
            form = Form::Whole;
        }
        if self.entities.get(&key).is_some_and(|(_, present, _)| *present >= form) {
            return Ok(());
        }
        let outline = placed
            .and_then(|item| outline::of(self.module, item, form, &mut self.initializer_budget));
        let text = match (outline, key.namespace()) {
            (Some(outline), _) => {
                self.is_old |= placed.is_some_and(|item| item.is_old);
                self.writer.untagged(&outline)
            }
            (None, Namespace::Type) => return Err(SliceError::BrokenType(name)),
            (None, Namespace::Global) => outline::stand_in(&name, placed, form),
            (None, _) => String::new(),
        };
        self.insert(key, placed.map(|placed| placed.item()), form, text);
        Ok(())
    }

    fn insert(&mut self, key: Key, item: Option<&Item>, form: Form, text: String) {
        let found = self.entities.len();
        let place = match key.namespace() {
            Namespace::Type => (Section::Types, item.map(|item| item.id), 0),
            Namespace::Metadata => (Section::Metadata, None, found),
            Namespace::AttributeGroup => (Section::Attributes, None, found),
            _ => (Section::Globals, None, found),
        };
        self.entities.insert(key, (place, form, text));
    }

    /// The module's flags, and the annotations that make the function a CUDA kernel.
    fn add_named_metadata(&mut self, function: Option<Key>) {
        let is_related = |flag: &Item| {
            metadata::flag_name(flag).is_none_or(|name| !UNRELATED_FLAGS.contains(&&*name))
        };
        let mut flags = self.nodes_of("llvm.module.flags", is_related);
        flags.push(format!("!{FLAGS}"));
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
        let mut text = target_lines(self.module) + &scope();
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

/// What the tags refer to. It comes first, because LLVM is slow to resolve forward references.
fn scope() -> String {
    format!(
        "!0 = !DIFile(filename: \"slice\", directory: \"\")
!1 = distinct !DICompileUnit(language: DW_LANG_C, file: !0, emissionKind: NoDebug)
!2 = !DISubroutineType(types: !{{}})
!{SCOPE} = distinct !DISubprogram(name: \"slice\", file: !0, type: !2, spFlags: DISPFlagDefinition, unit: !1)
!{FLAGS} = !{{i32 2, !\"Debug Info Version\", i32 3}}
!llvm.dbg.cu = !{{!1}}
"
    )
}
