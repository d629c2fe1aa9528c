//! A function's text without what changes from build to build for no reason.
//!
//! Comments and debug info go. Attribute groups, metadata and private constants are written where
//! they are used, so that their numbers and their order do not count.

use std::hash::{Hash, Hasher};
use std::ops::Range;

use analyses::demangle::demangle;
use document::text::{UNDECODED, escaped};
use document::wording::shortened;
use document::{Module, PlacedItem};
use ir::{Entity, Key, Linkage, Namespace};
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet, FxHasher};
use syntax::flat::{Attachment, Node};
use syntax::{SyntaxKind, TextRange, literal};

/// Metadata and constants can be cyclic, so they are followed only this far.
const MAX_DEPTH: u8 = 6;
/// Structs nest deeper, and through typed pointers they can be cyclic too.
const MAX_STRUCT_DEPTH: u8 = 64;
/// What is longer is cut, and told apart by a hash.
const LONGEST_INLINE: usize = 48;

pub struct Canonical {
    pub text: String,
    /// Each use of a symbol or a type in the function, in order.
    pub names: Vec<Key>,
}

pub struct Canonicalizer<'a> {
    module: &'a Module,
    /// The file's own bytes, which need not be UTF-8.
    bytes: &'a [u8],
    /// The names that keep their suffixes.
    whole_names: FxHashSet<Key>,
    inlined: FxHashMap<(Key, u8), String>,
    names: Vec<Key>,
}

impl<'a> Canonicalizer<'a> {
    pub fn new(module: &'a Module, bytes: &'a [u8]) -> Self {
        let (whole_names, inlined, names) = Default::default();
        Self { module, bytes, whole_names, inlined, names }
    }

    pub fn with_whole_names(self, whole_names: FxHashSet<Key>) -> Self {
        Self { whole_names, ..self }
    }

    /// The function, and after it the definitions of the structs that it names.
    pub fn function(&mut self, function: PlacedItem) -> Canonical {
        let mut texts = vec![self.entity(function, false, MAX_DEPTH)];
        let names = std::mem::take(&mut self.names);
        let types = names.iter().filter(|key| key.namespace() == Namespace::Type).unique();
        for item in types.filter_map(|&key| self.module.lookup(key)) {
            texts.push(self.entity(item, false, MAX_STRUCT_DEPTH));
        }
        let lines = texts.iter().flat_map(|text| syntax::lines::split(text)).map(str::trim_end);
        let text = lines.filter(|line| !line.is_empty()).flat_map(|line| [line, "\n"]).collect();
        Canonical { text, names }
    }

    /// The text of what a name stands for.
    pub fn definition(&mut self, key: Key) -> Option<String> {
        let depth = if key.namespace() == Namespace::Type { MAX_STRUCT_DEPTH } else { MAX_DEPTH };
        Some(self.entity(self.module.lookup(key)?, false, depth))
    }

    /// An entity's text or, with `is_inlined`, what follows its `=`.
    fn entity(&mut self, item: PlacedItem, is_inlined: bool, depth: u8) -> String {
        let tree = item.parse();
        let Some(entity) = tree.entity() else { return String::new() };
        let equals = entity.child(SyntaxKind::Equals).filter(|_| is_inlined);
        let mut copied = equals.map_or(entity.range().start(), |it| it.range().end());
        let mut text = String::new();
        for node in entity.descendants() {
            if node.range().start() < copied {
                continue;
            }
            let replacement = if is_debug_info(node) {
                Some(String::new())
            } else {
                self.token(item, node, depth)
            };
            let Some(replacement) = replacement else { continue };
            // Between two tokens there is only space and comments.
            let gap = &item.text()[TextRange::new(copied, node.range().start())];
            let indent = &gap[syntax::lines::start(gap, gap.len())..];
            match () {
                () if replacement.is_empty() => text.truncate(text.trim_end_matches(',').len()),
                () if indent.len() < gap.len() => {
                    text.extend(["\n", if indent.is_empty() { "" } else { "  " }])
                }
                () => text.extend((!gap.is_empty() && !text.is_empty()).then_some(' ')),
            }
            text.push_str(&replacement);
            copied = node.range().end();
        }
        text
    }

    fn token(&mut self, item: PlacedItem, node: Node, depth: u8) -> Option<String> {
        let written = Some(node.text()).filter(|_| node.kind().is_token())?;
        if written.contains(UNDECODED) {
            return Some(
                escaped(&self.bytes[Range::<usize>::from(node.range() + item.start)]).into(),
            );
        }
        let key =
            Namespace::of_token(node.kind()).map(|namespace| Key::of_token(namespace, written));
        let is_use = || {
            item.references
                .binary_search_by_key(&node.range().start(), |it| it.range.start())
                .is_ok()
        };
        let named = key
            .filter(|&key| Some(key) == item.key() || is_use())
            .and_then(|key| self.module.lookup(key));
        let Some(named) = named else { return Some(written.into()) };
        Some(match &named.entity {
            Entity::AttributeGroup(members) if !members.is_empty() => members.iter().join(" "),
            Entity::Metadata(_) if named.id == item.id => "!self".into(),
            Entity::Metadata(_) if document::metadata::is_specialized(&named) => "!debug".into(),
            Entity::Metadata(_) => self.inline(named, depth),
            Entity::Variable(it) if it.is_constant && it.symbol.linkage == Linkage::Private => {
                format!("@({})", self.inline(named, depth))
            }
            Entity::Type if matches!(item.entity, Entity::Type) && named.id != item.id => {
                self.inline(named, depth)
            }
            _ => self.name(item, key?, written),
        })
    }

    fn name(&mut self, user: PlacedItem, key: Key, written: &str) -> String {
        if user.function().is_some() && user.key() != Some(key) {
            self.names.push(key);
        }
        if self.whole_names.contains(&key) {
            return written.into();
        }
        match demangle(written).filter(|_| key.namespace() == Namespace::Global) {
            Some(plain) => format!("@{}", literal::print_name(plain.as_bytes())),
            None => without_suffix(written),
        }
    }

    fn inline(&mut self, item: PlacedItem, depth: u8) -> String {
        let Some(key) = item.key().zip(depth.checked_sub(1)) else { return "…".into() };
        if !self.inlined.contains_key(&key) {
            let whole = self.entity(item, true, key.1).replace('\n', " ");
            let value = whole.split_once("constant ").filter(|_| item.entity.symbol().is_some());
            let shown = value.map_or(&*whole, |(_, value)| value);
            let mut text = shortened(shown, LONGEST_INLINE);
            if text != shown {
                let mut hasher = FxHasher::default();
                whole.hash(&mut hasher);
                text.push_str(&format!("{:08x}", hasher.finish() >> 32));
            }
            self.inlined.insert(key, text);
        }
        self.inlined[&key].clone()
    }
}

fn is_debug_info(node: Node) -> bool {
    match node.kind() {
        SyntaxKind::DebugRecord => true,
        SyntaxKind::Attachment => matches!(Attachment(node).key(), "dbg" | "DIAssignID"),
        SyntaxKind::Instruction => node.descendants().any(|it| {
            it.kind() == SyntaxKind::Global
                && literal::intrinsic(it.text()).is_some_and(|it| it.starts_with("llvm.dbg."))
        }),
        _ => false,
    }
}

/// A name without the `.7` that makes it unique in its module.
pub(super) fn without_suffix(token: &str) -> String {
    let (name, quote) = token.strip_suffix('"').map_or((token, ""), |name| (name, "\""));
    let stem = name.trim_end_matches(|it: char| it.is_ascii_digit()).strip_suffix('.');
    [stem.filter(|stem| stem.len() + 1 < name.len()).unwrap_or(name), quote].concat()
}
