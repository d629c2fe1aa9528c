//! How much of another item a slice takes. It is cut before it is parsed, so its size costs nothing.

use std::borrow::Cow;
use std::ops::Range;

use document::text::UNDECODED;
use document::{Item, Module, PlacedItem};
use ir::{Entity, Function, Namespace, Operand, Term, Variable};
use syntax::{SyntaxKind, TextRange, tokens};

/// What a slice needs of a global.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Form {
    Interface,
    /// An alias must lead to a definition, though any will do.
    Definition,
    Whole,
}

/// Nothing, if the part that is needed has errors.
pub(super) fn of<'a>(
    module: &Module,
    placed: PlacedItem<'a>,
    form: Form,
    budget: &mut usize,
) -> Option<Cow<'a, str>> {
    let item = placed.item();
    match &item.entity {
        Entity::Function(function)
            if function.body.is_some() && !(form == Form::Whole && placed.is_valid()) =>
        {
            let is_usable = placed.is_valid() || has_usable_header(module, item, function);
            is_usable.then(|| header(&item.text()[function.header_range], form).into())
        }
        _ if !placed.is_valid() => None,
        Entity::Variable(variable) => Some(self::variable(item, variable, budget)),
        _ => Some(item.text()[item.entity_range].into()),
    }
}

/// Takes the place of a global that is broken or absent.
pub(super) fn stand_in(name: &str, placed: Option<PlacedItem>, form: Form) -> String {
    let ty = placed.and_then(|item| Some(item.entity.symbol()?.ty.to_string())).unwrap_or_default();
    let space = ty.strip_prefix("ptr").unwrap_or_default();
    match form {
        // LLVM declares intrinsics by itself.
        _ if syntax::literal::intrinsic(name).is_some() => String::new(),
        Form::Interface => format!("{name} = extern_weak{space} global [0 x i8]\n"),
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
fn header(header: &str, form: Form) -> String {
    let mut words = Vec::new();
    let mut is_local = false;
    for token in tokens(header).filter(|token| !token.kind.is_trivia()).skip(1) {
        match (token.kind, &header[token.range]) {
            (SyntaxKind::MetadataName, _) | (_, "prefix" | "prologue" | "personality") => break,
            _ if form != Form::Interface => words.push(&header[token.range]),
            (_, "internal" | "private" | "dso_local") => is_local = true,
            (_, "available_externally" | "linkonce" | "linkonce_odr" | "weak" | "weak_odr") => {}
            (_, "external" | "dllexport" | "linker_private" | "linker_private_weak") => {}
            (_, word) => words.push(word),
        }
    }
    let words = words.join(" ");
    match form {
        Form::Interface if is_local => format!("declare dso_local {words}"),
        Form::Interface => format!("declare {words}"),
        _ => format!("define {words} {{\nunreachable\n}}"),
    }
}

/// Only a constant's initializer tells LLVM anything.
fn variable<'a>(item: &'a Item, variable: &Variable, budget: &mut usize) -> Cow<'a, str> {
    let text = &item.text()[item.entity_range];
    let Some(initializer) = &variable.initializer else { return text.into() };
    if matches!(initializer.term, Term::Undef | Term::Poison | Term::Zero) {
        return text.into();
    }
    if variable.is_constant && text.len() <= *budget && is_readable(text, initializer) {
        *budget -= text.len();
        return text.into();
    }
    let Range { start, end } = Range::<usize>::from(initializer.range - item.entity_range.start());
    let (mut before, after) = (text[..start].to_owned(), &text[end..]);
    if variable.is_constant && !variable.is_externally_initialized {
        // This keeps LLVM from taking the zeros for the constant's value.
        let keyword = tokens(&before).find(|token| &before[token.range] == "constant");
        let offset = keyword.map_or(0, |keyword| keyword.range.start().into());
        before.insert_str(offset, "externally_initialized ");
    }
    format!("{before} zeroinitializer{after}").into()
}

/// A byte that is not UTF-8 is lost to us, and a block's address would bring in its function.
fn is_readable(text: &str, initializer: &Operand) -> bool {
    let mut has_block = false;
    initializer.walk(&mut |part| has_block |= matches!(part.term, Term::BlockAddress(_)));
    !has_block && !text.contains(UNDECODED)
}
