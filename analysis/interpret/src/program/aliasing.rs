//! The metadata that promises which accesses touch the same memory.

use ir::{AttachmentKind, Instruction, Key};
use rustc_hash::FxHashMap;

use super::Scope;
use crate::memory::{TypeTag, UNTYPED};

/// The deepest tree of types that is followed, which only a cycle passes.
const MAX_TYPE_DEPTH: usize = 64;

/// What the metadata of one load or store promises.
#[derive(Default)]
pub(crate) struct Aliasing {
    /// The scalar type in its `!tbaa`.
    pub tag: TypeTag,
    pub scopes: Option<Box<Scopes>>,
    pub is_invariant: bool,
}

pub(crate) struct Scopes {
    /// The domain and the scope of each entry of `!alias.scope`.
    own: Vec<(Key, Key)>,
    /// The scopes of `!noalias`.
    excluded: Vec<Key>,
}

/// The `!tbaa` types of all the modules. Two are the same if their names and their parents are.
#[derive(Default)]
pub(crate) struct TypeTree {
    /// The name and the parent of each type, by its tag less one.
    types: Vec<(String, TypeTag)>,
    tags: FxHashMap<(String, TypeTag), TypeTag>,
    /// The tag of each module's nodes.
    nodes: FxHashMap<(usize, Key), TypeTag>,
}

impl Aliasing {
    /// Whether the memory can check all of it alone.
    pub fn is_simple(&self) -> bool {
        self.scopes.is_none() && !self.is_invariant
    }
}

impl Scopes {
    /// Whether `other` excludes all of this access's scopes in some domain.
    pub fn is_excluded_by(&self, other: &Self) -> bool {
        self.own.iter().any(|(domain, _)| {
            let mut peers = self.own.iter().filter(|(own, _)| own == domain);
            peers.all(|(_, scope)| other.excluded.contains(scope))
        })
    }
}

impl TypeTree {
    pub fn name(&self, tag: TypeTag) -> &str {
        &self.types[usize::from(tag) - 1].0
    }

    fn ancestors(&self, tag: TypeTag) -> impl Iterator<Item = TypeTag> {
        let parent =
            |&tag: &TypeTag| Some(self.types[usize::from(tag) - 1].1).filter(|&it| it != UNTYPED);
        std::iter::successors(Some(tag), parent)
    }

    /// Types of different roots may always alias.
    pub fn may_alias(&self, one: TypeTag, other: TypeTag) -> bool {
        self.ancestors(one).any(|it| it == other)
            || self.ancestors(other).any(|it| it == one)
            || self.ancestors(one).last() != self.ancestors(other).last()
    }

    fn add(&mut self, name: String, parent: TypeTag) -> Option<TypeTag> {
        let next = TypeTag::try_from(self.types.len() + 1).ok()?;
        let tag = *self.tags.entry((name.clone(), parent)).or_insert(next);
        self.types.extend((tag == next).then_some((name, parent)));
        Some(tag)
    }
}

impl Scope<'_> {
    /// Scopes matter only in a function where some access has one of its own.
    pub fn aliasing(&self, access: &Instruction, has_scopes: bool) -> Aliasing {
        let node = |kind| access.attachment(kind).and_then(|attachment| attachment.node());
        let listed = |kind| node(kind).into_iter().flat_map(|list| self.children(list));
        let with_domain = |scope| Some((self.children(scope).last()?, scope));
        let scopes = has_scopes.then(|| Scopes {
            own: listed(AttachmentKind::AliasScope).filter_map(with_domain).collect(),
            excluded: listed(AttachmentKind::NoAlias).collect(),
        });
        Aliasing {
            tag: node(AttachmentKind::Tbaa).and_then(|it| self.access_type(it)).unwrap_or(UNTYPED),
            scopes: scopes.filter(|it| it.own.len() + it.excluded.len() > 0).map(Box::new),
            is_invariant: access.attachment(AttachmentKind::InvariantLoad).is_some(),
        }
    }

    /// The nodes that a node names, in order.
    fn children(&self, node: Key) -> impl Iterator<Item = Key> {
        self.item(node).into_iter().flat_map(|item| item.references.iter().map(|it| it.key))
    }

    /// A tag is `!{BASE TYPE, ACCESS TYPE, OFFSET}`. C's `char` aliases all else, as no tag does.
    fn access_type(&self, tag: Key) -> Option<TypeTag> {
        let own = self.type_tag(self.children(tag).nth(1)?, 0)?;
        (self.program.types.borrow().name(own) != "omnipotent char").then_some(own)
    }

    /// A type has a name, and its first node is its parent.
    fn type_tag(&self, node: Key, depth: usize) -> Option<TypeTag> {
        if let Some(&known) = self.program.types.borrow().nodes.get(&(self.index, node)) {
            return Some(known);
        }
        let name = self.item(node)?.first_string().filter(|_| depth < MAX_TYPE_DEPTH)?;
        let parent =
            self.children(node).next().map_or(Some(UNTYPED), |it| self.type_tag(it, depth + 1))?;
        let mut tree = self.program.types.borrow_mut();
        let tag = tree.add(name, parent)?;
        tree.nodes.insert((self.index, node), tag);
        Some(tag)
    }
}
