//! What each name in the text refers to.

use ir::{Body, Entity, Key, Local, Namespace};
use syntax::flat::{Node, Tree};
use syntax::{SyntaxKind, TextRange, TextSize};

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
    /// With its sigil or its colon. It is empty for the definition of an implicit number.
    pub range: TextRange,
    pub is_definition: bool,
}

impl Referent {
    pub fn key(self) -> Key {
        let (Self::Item(key) | Self::Local(_, key)) = self;
        key
    }

    /// The item that defines it, or that would if it is an undefined local.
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

    /// Where its name is defined.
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
pub fn at(context: &Context, tree: &Tree, offset: TextSize) -> Option<Occurrence> {
    let item = context.item;
    let all = of_module(item).chain(of_functions(context, tree));
    let touching = all.filter(|name| name.range.contains_inclusive(offset));
    touching.max_by_key(|name| name.range.start()).or_else(|| predecessor_at(context, offset))
}

fn predecessor_at(context: &Context, offset: TextSize) -> Option<Occurrence> {
    let (item, offset) = (context.item, offset - context.item.start);
    let comment =
        comments(item.text(), item.body()?).find(|comment| comment.contains_inclusive(offset))?;
    let range =
        listed_predecessors(item.text(), comment).find(|name| name.contains_inclusive(offset))?;
    let referent = Referent::Local(item.id, Key::of_token(Namespace::Local, context.text(range)));
    Some(Occurrence { referent, range: range + item.start, is_definition: false })
}

/// Every place that names `referent`, in the order of the text.
pub fn occurrences(module: &Module, referent: Referent) -> Vec<Occurrence> {
    occurrences_in(module, referent, module.range())
}

/// Those that an editor could have in view along with `name`. The cost does not grow with the file.
pub fn occurrences_near(module: &Module, name: Occurrence) -> Vec<Occurrence> {
    const REACH: TextSize = TextSize::new(1 << 20);
    let start = name.range.start().checked_sub(REACH).unwrap_or_default();
    occurrences_in(module, name.referent, TextRange::new(start, name.range.end() + REACH))
}

fn occurrences_in(module: &Module, referent: Referent, range: TextRange) -> Vec<Occurrence> {
    let Referent::Local(function, key) = referent else {
        let start = range.start().max(module.range().start());
        let items = module.items_from(start).take_while(|item| item.start <= range.end());
        return items.flat_map(of_module).filter(|name| name.referent == referent).collect();
    };
    let Some(function) = module.item(function) else { return Vec::new() };
    let is_block = matches!(referent.local(module), Some(Local::Block(_)));
    let others = is_block.then(|| block_takers(module, function)).into_iter().flatten();
    let mut found = Vec::new();
    for item in others.chain([function]) {
        let (context, tree) = (Context::new(module, item), item.parse());
        found.extend(of_functions(&context, &tree).filter(|name| name.referent == referent));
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

/// Whether it is a function or a variable that another module defines.
pub fn is_declaration(item: &Item) -> bool {
    let is_intrinsic = item.name().and_then(syntax::literal::intrinsic).is_some();
    match &item.entity {
        Entity::Function(function) => function.body.is_none() && !is_intrinsic,
        Entity::Variable(variable) => variable.initializer.is_none(),
        _ => false,
    }
}

/// The other items that may name blocks of `function`, as `blockaddress` does.
pub fn block_takers<'a>(
    module: &'a Module,
    function: PlacedItem<'a>,
) -> impl Iterator<Item = PlacedItem<'a>> {
    let has_any = Context::new(module, function).has_external_block_refs();
    module.items().take_while(move |_| has_any).filter(move |item| takes_blocks(item, &function))
}

fn takes_blocks(item: &Item, function: &Item) -> bool {
    // Only a block's name can follow a function's after nothing but a comma.
    let names_block = |end: TextSize| {
        let rest = syntax::tokens(&item.text()[end.into()..]).map(|token| token.kind);
        rest.filter(|kind| !kind.is_trivia()).take(2).eq([SyntaxKind::Comma, SyntaxKind::Local])
    };
    let mut uses = item.references.iter().filter(|used| Some(used.key) == function.key());
    item.id != function.id && uses.any(|used| names_block(used.range.end()))
}

/// The module-level names in an item.
pub fn of_module(item: PlacedItem<'_>) -> impl Iterator<Item = Occurrence> {
    let occurrence = move |name: &ir::Reference, is_definition| Occurrence {
        referent: Referent::Item(name.key),
        range: name.range + item.start,
        is_definition,
    };
    let definition = item.item().definition.iter().map(move |name| occurrence(name, true));
    definition.chain(item.item().references.iter().map(move |name| occurrence(name, false)))
}

/// The names of values and blocks in an item, in the order of the text. In text that recovery
/// skipped, such a name may turn out to be a type's.
pub fn of_functions<'a>(
    context: &'a Context,
    tree: &'a Tree,
) -> impl Iterator<Item = Occurrence> + 'a {
    let mut before = [tree.root(); 2];
    tree.root().descendants().filter_map(move |node| {
        let [earlier, previous] = std::mem::replace(&mut before, [node; 2]);
        before[0] = previous;
        let is_definition = previous.kind() == SyntaxKind::Name;
        let referent = match node.kind() {
            SyntaxKind::Label if is_definition => local(context.item.id, node),
            SyntaxKind::Local => percent_name(context, [earlier, previous], node)?,
            _ => return None,
        };
        Some(Occurrence { referent, range: node.range() + context.item.start, is_definition })
    })
}

/// `before` holds the two elements that precede the token, among them its parent if it starts one.
fn percent_name(context: &Context, before: [Node; 2], token: Node) -> Option<Referent> {
    let item = context.item;
    match before.map(Node::kind) {
        [_, SyntaxKind::NamedType] => None,
        [_, SyntaxKind::Name] => item.function().map(|_| local(item.id, token)),
        [_, SyntaxKind::LocalReference] => Some(local(item.id, token)),
        [SyntaxKind::Global, SyntaxKind::Comma] => {
            let function = Key::of_token(Namespace::Global, before[0].text());
            Some(local(context.module.definer(function)?, token))
        }
        _ => {
            let ty = Referent::Item(Key::of_token(Namespace::Type, token.text()));
            let local = local(item.id, token);
            let is_type =
                local.local(context.module).is_none() && ty.item(context.module).is_some();
            Some(if is_type { ty } else { local })
        }
    }
}

fn local(function: ItemId, token: Node) -> Referent {
    Referent::Local(function, Key::of_token(Namespace::Local, token.text()))
}

pub fn comments<'a>(text: &'a str, body: &'a Body) -> impl Iterator<Item = TextRange> {
    let tokens =
        syntax::tokens(&text[body.range]).filter(|token| token.kind == SyntaxKind::Comment);
    tokens.map(|comment| comment.range + body.range.start())
}

/// The names after `; preds =`, in a comment that LLVM printed. A CHECK line may quote such a one.
pub fn listed_predecessors(text: &str, comment: TextRange) -> impl Iterator<Item = TextRange> {
    const OPENING: &str = "; preds =";
    let is_printed =
        [OPENING, "; <label>:"].iter().any(|opening| text[comment].starts_with(opening));
    let found = text[comment].find(OPENING).filter(|_| is_printed);
    let start = found
        .map_or(comment.end(), |at| comment.start() + TextSize::new((at + OPENING.len()) as u32));
    let tokens = syntax::tokens(&text[TextRange::new(start, comment.end())]);
    tokens.filter(|token| token.kind == SyntaxKind::Local).map(move |name| name.range + start)
}
