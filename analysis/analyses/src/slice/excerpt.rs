//! How much of another item a slice takes. It is cut before it is parsed, so its size costs nothing.

use std::borrow::Cow;
use std::ops::Range;

use document::text::UNDECODED;
use document::{Item, Module, PlacedItem};
use ir::{Entity, Function, Namespace, Operand, Term, Variable};
use syntax::flat::Node;
use syntax::{SyntaxKind, TextRange};

use super::declaration;

/// What a slice needs of a global.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Extent {
    /// A declaration will do.
    Interface,
    /// An alias must lead to a definition, though any will do.
    Definition,
    Whole,
}

/// The text that a slice takes of an item, unless that part has errors. `budget` is what is left for
/// initializers.
pub(super) fn of<'a>(
    module: &Module,
    placed: PlacedItem<'a>,
    extent: Extent,
    budget: &mut usize,
) -> Option<Cow<'a, str>> {
    let item = placed.item();
    match &item.entity {
        Entity::Function(function)
            if function.body.is_some() && !(extent == Extent::Whole && placed.is_valid()) =>
        {
            let is_usable = placed.is_valid() || has_usable_header(module, item, function);
            is_usable.then(|| header(&item.text()[function.header_range], extent).into())
        }
        _ if !placed.is_valid() => None,
        Entity::Variable(variable) => Some(self::variable(item, variable, budget)),
        _ => Some(item.text()[item.entity_range].into()),
    }
}

/// What takes the place of a global that is broken or absent.
pub(super) fn placeholder(name: &str, placed: Option<PlacedItem>, extent: Extent) -> String {
    let symbol = placed.and_then(|placed| placed.item().entity.symbol());
    let space = symbol.map(|symbol| declaration::address_space(&symbol.ty)).unwrap_or_default();
    match extent {
        // LLVM declares intrinsics by itself.
        _ if syntax::literal::intrinsic(name).is_some() => String::new(),
        Extent::Interface => format!("{name} = extern_weak{space} global [0 x i8]\n"),
        _ => format!("{name} = weak{space} global [0 x i8] zeroinitializer\n"),
    }
}

fn has_usable_header(module: &Module, item: &Item, function: &Function) -> bool {
    let is_inside = |range: TextRange| function.header_range.contains_range(range);
    let references = item.references.iter().take_while(|reference| is_inside(reference.range));
    let mut types = references.filter(|reference| reference.key.namespace() == Namespace::Type);
    !function.is_broken
        && types.all(|reference| module.lookup(reference.key).is_some_and(PlacedItem::is_valid))
}

/// A definition's header as a declaration, or with the least body.
fn header(header: &str, extent: Extent) -> String {
    let tree = syntax::parse(header);
    let Some(function) = tree.entity() else { return String::new() };
    if extent != Extent::Interface {
        let is_needed = |part: &Node| {
            part.kind() != SyntaxKind::Attachment && part.child(SyntaxKind::Operand).is_none()
        };
        let parts = function.children().skip(1).filter(is_needed);
        return format!("define{} {{\nunreachable\n}}", declaration::spell(parts));
    }
    // Code reaches a local function directly, and a declaration has only `dso_local` to say so.
    let is_local = ["internal", "private", "dso_local"].iter().any(|word| function.has_word(word));
    let parts =
        declaration::parts(function).filter(|it| !matches!(it.text(), "dso_local" | "dllexport"));
    format!("declare{}{}", if is_local { " dso_local" } else { "" }, declaration::spell(parts))
}

/// A variable, with zeros for its initializer unless it is a constant's, which alone tells LLVM
/// anything.
fn variable<'a>(item: &'a Item, variable: &Variable, budget: &mut usize) -> Cow<'a, str> {
    let text = &item.text()[item.entity_range];
    let Some(initializer) = &variable.initializer else { return text.into() };
    if matches!(initializer.term, Term::Undef | Term::Poison | Term::Zero) {
        return text.into();
    }
    if variable.is_constant && text.len() <= *budget && can_copy(text, initializer) {
        *budget -= text.len();
        return text.into();
    }
    let Range { start, end } = Range::<usize>::from(initializer.range - item.entity_range.start());
    let (mut before, after) = (text[..start].to_owned(), &text[end..]);
    if variable.is_constant && !variable.is_externally_initialized {
        // This keeps LLVM from taking the zeros for the constant's value.
        let head = syntax::parse_head(text);
        let mut words =
            head.entity().into_iter().flat_map(|it| it.children_of(SyntaxKind::Keyword));
        let keyword = words.find(|word| word.text() == "constant");
        let offset = keyword.map_or(0, |keyword| keyword.range().start().into());
        before.insert_str(offset, "externally_initialized ");
    }
    format!("{before} zeroinitializer{after}").into()
}

/// Whether an initializer can be copied. A byte that is not UTF-8 is lost to us, and a block's
/// address would bring in its function.
fn can_copy(text: &str, initializer: &Operand) -> bool {
    let mut has_block = false;
    initializer.walk(&mut |part| has_block |= matches!(part.term, Term::BlockAddress(_)));
    !has_block && !text.contains(UNDECODED)
}
