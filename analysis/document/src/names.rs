//! What each name in the text refers to.

use ir::{Entity, Key, Local, Namespace};
use syntax::{NodeExt, SyntaxKind, SyntaxToken, TextRange, TextSize, TokenExt, generated};

use crate::{Context, Item, ItemId, Module, PlacedItem};

/// Something that has a name, within one module.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Referent {
    /// A global, type, comdat, attribute group, metadata node or summary entry.
    Item(Key),
    /// A value or a block of a function.
    Local(ItemId, Key),
}

/// A name where it is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Occurrence {
    pub referent: Referent,
    /// The range in the document, with the sigil or the colon. It is empty for the definition of an implicit number.
    pub range: TextRange,
    pub is_definition: bool,
}

impl Referent {
    pub fn key(self) -> Key {
        let (Self::Item(key) | Self::Local(_, key)) = self;
        key
    }

    /// The item that defines the referent, or that would if it is an undefined local.
    pub fn item(self, module: &Module) -> Option<PlacedItem<'_>> {
        match self {
            Self::Item(key) => module.lookup(key),
            Self::Local(function, _) => module.item(function),
        }
    }

    pub fn local(self, module: &Module) -> Option<Local> {
        let Self::Local(function, key) = self else { return None };
        module.item(function)?.body()?.find(key)
    }

    /// The range where the referent's name is defined.
    pub fn definition(self, module: &Module) -> Option<TextRange> {
        let item = self.item(module)?;
        let range = match (self, item.body()) {
            (Self::Item(_), _) => item.definition?.range,
            (Self::Local(_, key), Some(body)) => body.name(body.find(key)?).range,
            (Self::Local(..), None) => return occurrences(module, self).first().map(|at| at.range),
        };
        Some(range + item.start)
    }
}

/// The name that touches `offset`, in code or in a list of predecessors. Of two, the one that
/// starts there.
pub fn at(context: &Context, offset: TextSize) -> Option<Occurrence> {
    let tokens = Vec::from_iter(context.item.syntax().tokens_touching(offset - context.item.start));
    let locals = tokens.iter().filter_map(|token| local_name(context, token));
    let listed = tokens.iter().flat_map(|token| predecessor_names(context, token));
    let all = module_names(context.item).chain(locals).chain(listed);
    all.filter(|name| name.range.contains_inclusive(offset)).max_by_key(|name| name.range.start())
}

/// The blocks that `token` lists, if it is a `; preds =` comment in a body.
fn predecessor_names(context: &Context, token: &SyntaxToken) -> impl Iterator<Item = Occurrence> {
    let (item, range) = (context.item, token.text_range());
    let is_in_body = item.body().is_some_and(|body| body.range.contains_range(range));
    let comment = if is_in_body && token.kind() == SyntaxKind::Comment { token.text() } else { "" };
    generated::listed_predecessors(comment).map(move |name| Occurrence {
        referent: local(item.id, &comment[name]),
        range: name + range.start() + item.start,
        is_definition: false,
    })
}

/// Every place that names `referent`, in the order of the text.
pub fn occurrences(module: &Module, referent: Referent) -> Vec<Occurrence> {
    occurrences_in(module, referent, module.range())
}

/// The occurrences that an editor could have in view along with `name`. The cost does not grow with
/// the file.
pub fn occurrences_near(module: &Module, name: Occurrence) -> Vec<Occurrence> {
    const REACH: TextSize = TextSize::new(1 << 20);
    let start = name.range.start().checked_sub(REACH).unwrap_or_default();
    occurrences_in(module, name.referent, TextRange::new(start, name.range.end() + REACH))
}

fn occurrences_in(module: &Module, referent: Referent, range: TextRange) -> Vec<Occurrence> {
    let Referent::Local(function, key) = referent else {
        let start = range.start().max(module.range().start());
        let items = module.items_from(start).take_while(|item| item.start <= range.end());
        return items.flat_map(module_names).filter(|name| name.referent == referent).collect();
    };
    let Some(function) = module.item(function) else { return Vec::new() };
    let is_block = matches!(referent.local(module), Some(Local::Block(_)));
    let others = is_block.then(|| block_address_users(module, function)).into_iter().flatten();
    let mut found = Vec::new();
    for item in others.chain([function]) {
        let context = Context::new(module, item);
        found.extend(local_names(&context).filter(|name| name.referent == referent));
    }
    let name = function.body().and_then(|body| Some(body.name(body.find(key)?)));
    if let Some(name) = name.filter(|name| name.is_implicit()) {
        found.push(Occurrence {
            referent,
            range: name.range + function.start,
            is_definition: true,
        });
    }
    found.sort_by_key(|name| name.range.start());
    found
}

/// Whether `item` is a function or a variable that another module defines.
pub fn is_declaration(item: &Item) -> bool {
    let is_intrinsic = item.name().and_then(syntax::literal::intrinsic).is_some();
    match &item.entity {
        Entity::Function(function) => function.body.is_none() && !is_intrinsic,
        Entity::Variable(variable) => variable.initializer.is_none(),
        _ => false,
    }
}

/// The other items that may name blocks of `function`, as `blockaddress` does.
pub fn block_address_users<'a>(
    module: &'a Module,
    function: PlacedItem<'a>,
) -> impl Iterator<Item = PlacedItem<'a>> {
    let has_any = Context::new(module, function).has_external_block_refs();
    let items = module.items().take_while(move |_| has_any);
    items.filter(move |item| item.id != function.id && names_blocks_of(item, &function))
}

fn names_blocks_of(item: &Item, function: &Item) -> bool {
    let mut uses = item.references.iter().filter(|used| Some(used.key) == function.key());
    uses.any(|used| {
        let block = item.syntax().code_after(used.range.end()).and_then(|comma| comma.next_code());
        block.is_some_and(|block| addressed_function(&block).is_some())
    })
}

/// The module-level names in an item.
pub fn module_names(item: PlacedItem<'_>) -> impl Iterator<Item = Occurrence> {
    let occurrence = move |name: &ir::Reference, is_definition| Occurrence {
        referent: Referent::Item(name.key),
        range: name.range + item.start,
        is_definition,
    };
    let definition = item.item().definition.iter().map(move |name| occurrence(name, true));
    definition.chain(item.item().references.iter().map(move |name| occurrence(name, false)))
}

/// The names of values and blocks in an item, in the order of the text.
pub fn local_names<'a>(context: &'a Context) -> impl Iterator<Item = Occurrence> + 'a {
    context.item.syntax().descendant_tokens().filter_map(|token| local_name(context, &token))
}

/// The value or the block that `token` names. In text that recovery skipped, such a name may turn
/// out to be a type's.
pub fn local_name(context: &Context, token: &SyntaxToken) -> Option<Occurrence> {
    let item = context.item;
    let own = || local(item.id, token.text());
    let referent = match (token.kind(), token.parent_kind()) {
        (SyntaxKind::Label, SyntaxKind::Name) => own(),
        (SyntaxKind::Local, SyntaxKind::Name) => item.function().map(|_| own())?,
        (SyntaxKind::Local, SyntaxKind::LocalReference) => own(),
        (SyntaxKind::Local, SyntaxKind::NamedType) => return None,
        (SyntaxKind::Local, _) => match addressed_function(token) {
            Some(function) => local(context.module.definer(function)?, token.text()),
            None => skipped_name(context, token.text()),
        },
        _ => return None,
    };
    let is_definition = token.parent_kind() == SyntaxKind::Name;
    Some(Occurrence { referent, range: token.text_range() + item.start, is_definition })
}

/// The function whose block `token` names, as in `blockaddress(@f, %block)`.
pub fn addressed_function(token: &SyntaxToken) -> Option<Key> {
    let parent = token.parent().filter(|_| token.kind() == SyntaxKind::Local)?;
    let function = match parent.kind() {
        SyntaxKind::BlockAddress | SyntaxKind::UseListOrder => parent.token(SyntaxKind::Global)?,
        // Skipped text has no structure, but only a block follows a global after just a comma.
        SyntaxKind::Error => {
            let comma = token.previous_code().filter(|it| it.kind() == SyntaxKind::Comma)?;
            comma.previous_code().filter(|it| it.kind() == SyntaxKind::Global)?
        }
        _ => return None,
    };
    Some(Key::of_token(Namespace::Global, function.text()))
}

/// What a `%name` in skipped text most likely means: a local, unless only a type has that name.
fn skipped_name(context: &Context, name: &str) -> Referent {
    let ty = Referent::Item(Key::of_token(Namespace::Type, name));
    let local = local(context.item.id, name);
    let is_type = local.local(context.module).is_none() && ty.item(context.module).is_some();
    if is_type { ty } else { local }
}

fn local(function: ItemId, name: &str) -> Referent {
    Referent::Local(function, Key::of_token(Namespace::Local, name))
}
