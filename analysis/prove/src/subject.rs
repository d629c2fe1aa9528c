//! The functions that a proof is about.

use std::borrow::Cow;
use std::hash::BuildHasher;

use document::{Document, Item, Module, PlacedItem, metadata};
use ir::{
    Attribute, AttributeKind, Body, DataLayout, Entity, Function, Instruction, InstructionId, Key,
    MemoryEffects, MemoryKind, ModRef, Namespace, Reference, TypeSizes, Unsupported,
};
use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use syntax::TextRange;
use syntax::literal::{self, Spelling};

/// A function with a body, and what it means there.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub document: &'a Document,
    pub module: &'a Module,
    pub item: PlacedItem<'a>,
    pub(crate) layout: &'a DataLayout,
    function: &'a Function,
    body: &'a Body,
}

/// For `@src` or `@src_x` the name `@tgt` or `@tgt_x`, and the other way round, with whether `item`
/// is the source.
pub fn counterpart(item: &Item) -> Option<(Key, bool)> {
    let name = bare_name(item)?;
    let (rest, is_source) = match name.split_at_checked(3)? {
        (_, rest) if rest.starts_with(char::is_alphabetic) => return None,
        ("src", rest) => (rest, true),
        ("tgt", rest) => (rest, false),
        _ => return None,
    };
    let other = format!("{}{rest}", if is_source { "tgt" } else { "src" });
    Some((Key::named(Namespace::Global, other.as_bytes()), is_source))
}

fn bare_name(item: &Item) -> Option<String> {
    Some(match literal::name(item.name()?) {
        Spelling::Number(number) => number.to_string(),
        Spelling::Text(name) => String::from_utf8_lossy(&name).into(),
    })
}

/// Whether an attribute of a function says all that the one called `name` does.
pub(crate) fn implies(attribute: &Attribute, name: &str) -> bool {
    attribute.is(name) || name == "mustprogress" && attribute.is("willreturn")
}

/// What all of some attributes allow.
pub(crate) fn memory_effects<'a>(attributes: impl Iterator<Item = &'a Attribute>) -> MemoryEffects {
    let both = |a: MemoryEffects, b: MemoryEffects| {
        let allowed = |kind| ModRef::ALL[a.on(kind) as usize & b.on(kind) as usize];
        MemoryKind::ALL.iter().fold(a, |effects, &kind| effects.with(kind, allowed(kind)))
    };
    attributes
        .filter_map(Attribute::memory_effects)
        .fold(MemoryEffects::uniform(ModRef::ReadWrite), both)
}

impl<'a> Subject<'a> {
    /// The function `key` of one of a document's modules, if it has a body there.
    pub fn new(
        document: &'a Document,
        module: &'a Module,
        key: Key,
        layout: &'a DataLayout,
    ) -> Option<Self> {
        let item = module.lookup(key)?;
        let function = item.item().function()?;
        Some(Self { document, module, item, layout, function, body: function.body.as_ref()? })
    }

    /// The name, with its `@`.
    pub fn name(self) -> &'a str {
        self.item.item().name().unwrap_or_default()
    }

    /// The name, without `@` and quotes.
    pub fn bare_name(self) -> String {
        bare_name(&self.item).unwrap_or_default()
    }

    pub fn function(self) -> &'a Function {
        self.function
    }

    pub(crate) fn body(self) -> &'a Body {
        self.body
    }

    pub(crate) fn sizes(self) -> TypeSizes<'a> {
        TypeSizes::new(self.layout.clone(), self.module.environment())
    }

    /// An instruction's range in the document.
    pub(crate) fn range_of(self, instruction: InstructionId) -> TextRange {
        self.body[instruction].range + self.item.start
    }

    /// The line where a range of the document starts, counted from 1.
    pub fn line_of(self, range: TextRange) -> u32 {
        self.document.line_of(range.start()) + 1
    }

    /// Whether only this module can name a global.
    pub fn is_internal(self, key: Key) -> bool {
        self.module
            .lookup(key)
            .is_some_and(|item| item.entity.symbol().is_some_and(|it| it.linkage.is_local()))
    }

    pub(crate) fn name_of(self, key: Key) -> &'a str {
        self.module.lookup(key).and_then(|item| item.item().name()).unwrap_or("a global")
    }

    /// `attributes`, with the members of each group in its place.
    pub(crate) fn attributes(
        self,
        attributes: &'a [Attribute],
    ) -> impl Iterator<Item = &'a Attribute> {
        attributes.iter().flat_map(move |attribute| match attribute.kind {
            AttributeKind::Group(key) => {
                match self.module.lookup(key).map(|item| &item.item().entity) {
                    Some(Entity::AttributeGroup(members)) => members,
                    _ => &[][..],
                }
            }
            _ => std::slice::from_ref(attribute),
        })
    }

    pub(crate) fn has_attribute(self, name: &str) -> bool {
        self.attributes(&self.function.attributes).any(|attribute| implies(attribute, name))
    }

    /// Whether a call of `name` in this function is never one of the library's function.
    pub(crate) fn forbids_builtin(self, name: &str) -> bool {
        let key = format!("no-builtin-{name}");
        self.attributes(&self.function.attributes)
            .any(|it| it.text("no-builtins").or(it.text(&key)).is_some())
    }

    pub(crate) fn memory_effects(self) -> MemoryEffects {
        memory_effects(self.attributes(&self.function.attributes))
    }

    pub(crate) fn callee(self, call: &Instruction) -> Option<&'a Function> {
        self.module.lookup(call.callee()?.global()?)?.item().function()
    }

    /// The name that a call spells, without `@`. An intrinsic need not be declared.
    pub(crate) fn callee_name(self, call: &Instruction) -> Option<String> {
        let callee = call.callee().filter(|callee| callee.global().is_some())?;
        match literal::name(&self.item.text()[callee.range]) {
            Spelling::Number(number) => Some(number.to_string()),
            Spelling::Text(name) => Some(String::from_utf8_lossy(&name).into()),
        }
    }

    /// A number that only metadata nodes of the same content share.
    pub(crate) fn digest(self, node: Key) -> Option<u64> {
        let spelling = self.spelling(self.module.lookup(node)?);
        Some(FxBuildHasher.hash_one(spelling))
    }

    /// An item and all that it rests on, spelt without its own name and the numbers of metadata and
    /// of attribute groups.
    fn spelling(self, root: PlacedItem<'a>) -> Vec<Cow<'a, str>> {
        let items = self.dependencies(root);
        let positions: FxHashMap<_, _> =
            items.iter().enumerate().map(|(index, it)| (it.0.key(), index)).collect();
        let is_numbered = |it: &&Reference| {
            matches!(it.key.namespace(), Namespace::Metadata | Namespace::AttributeGroup)
        };
        let mut parts = Vec::new();
        for (index, &(item, range)) in items.iter().enumerate() {
            let (item, mut start) = (item.item(), range.start());
            let own = item.definition.iter().filter(|it| index == 0 || is_numbered(it));
            let names = own.chain(item.references.iter().filter(is_numbered));
            for name in names
                .filter(|it| range.contains_range(it.range))
                .sorted_by_key(|it| it.range.start())
            {
                parts.push(item.text()[TextRange::new(start, name.range.start())].into());
                parts.push(format!("{:?}", positions.get(&Some(name.key))).into());
                start = name.range.end();
            }
            parts.push(item.text()[TextRange::new(start, range.end())].into());
        }
        parts
    }

    /// An item, and those that its meaning rests on, each with the range of its text that counts.
    fn dependencies(self, root: PlacedItem<'a>) -> Vec<(PlacedItem<'a>, TextRange)> {
        let (mut seen, mut found) = (FxHashSet::default(), vec![(root, root.entity_range)]);
        let mut next = 0;
        while let Some(&(user, counted)) = found.get(next) {
            next += 1;
            let references =
                user.item().references.iter().filter(|it| counted.contains_range(it.range));
            let items = references
                .filter(|it| seen.insert(it.key))
                .filter_map(|it| self.module.lookup(it.key));
            let is_debug_info = |item: &PlacedItem| {
                matches!(item.entity, Entity::Metadata(_)) && metadata::is_specialized(item)
            };
            found.extend(
                items
                    .filter(|item| !is_debug_info(item))
                    .map(|item| (item, item.interface_range())),
            );
        }
        found
    }

    /// Why the lowered form will not do for a proof, if it will not.
    fn flaw(self) -> Option<String> {
        self.dependencies(self.item).into_iter().find_map(|(item, _)| {
            let name = item.item().name().unwrap_or("an item");
            match item.unsupported() {
                Some(Unsupported::OldSyntax) => {
                    Some(format!("`{name}` is in old syntax, which `irlens upgrade` rewrites"))
                }
                _ if !item.is_valid() => {
                    Some(format!("`{name}` has an error, which `irlens check` shows"))
                }
                None | Some(Unsupported::UseListOrder | Unsupported::DebugInfoArgument) => None,
                Some(reason) => Some(format!("`{name}` has {reason}")),
            }
        })
    }
}

/// Why two functions cannot be compared, if they cannot.
pub(crate) fn mismatch([source, target]: [Subject; 2]) -> Option<String> {
    let [old, new] = [source, target].map(|it| &it.function.signature);
    source.flaw().or_else(|| target.flaw()).or_else(|| {
        if old != new {
            Some(format!("the signatures differ: `{old}` and `{new}`"))
        } else {
            (!source.layout.places_types_like(target.layout))
                .then(|| "the data layouts differ".into())
        }
    })
}

/// Whether the functions, but for their names, and all that they rest on are spelt the same.
pub(crate) fn are_identical(subjects: [Subject; 2]) -> bool {
    let [old, new] = subjects.map(|subject| subject.spelling(subject.item));
    old == new
}
