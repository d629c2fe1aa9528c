//! Renames anything that has a name, or says why not.

use document::edit::rename_locals::Spellings;
use document::names::Referent;
use document::wording::quote;
use document::{Context, Document, Edit, Module, PlacedItem, names};
use ir::{Entity, Key, Namespace};
use syntax::literal::{self, Spelling};
use syntax::{NodeExt, SyntaxKind, TextRange, TextSize};

use crate::check_lines::{self, CheckEdits};

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum RenameError {
    #[error("{0} is already defined")]
    Taken(String),
    #[error("a name cannot be empty, or hold a NUL")]
    Empty,
    #[error(
        "unnamed values are numbered by their order; write \"{0}\" in quotes to make it a name"
    )]
    Numeric(u64),
    #[error("this can only have a number, of at most 32 bits")]
    NotNumeric,
    #[error("names that start with `llvm.` have a meaning to LLVM")]
    Reserved,
    #[error("it is not defined")]
    Undefined,
    #[error("it is defined twice, so it is unclear which one a use means")]
    Ambiguous,
    #[error("the module's summary names it in a string, and strings are never changed")]
    Summarized,
    #[error("{0}")]
    NotEditable(&'static str),
}

/// The edits that rename `referent`. `wanted` may have the sigil, the colon or the quotes, or lack them.
pub fn rename(module: &Module, referent: Referent, wanted: &str) -> Result<Vec<Edit>, RenameError> {
    check(module, referent)?;
    let old = referent.key();
    let (new, spelling) = spell(old, wanted)?;
    if new == old {
        return Ok(Vec::new());
    }
    let sigil = old.namespace().sigil();
    let rival = match referent {
        Referent::Item(_) => Referent::Item(new),
        Referent::Local(function, _) => Referent::Local(function, new),
    };
    if rival.definition(module).is_some() {
        return Err(RenameError::Taken(quote(format!("{sigil}{spelling}"))));
    }
    let item = referent.item(module).ok_or(RenameError::Undefined)?;
    if let Some((body, local)) = item.item().body().zip(referent.local(module)) {
        let spellings =
            Spellings::new(body, [(local, spelling)].into_iter().collect(), &Default::default());
        return Ok(spellings.edits(&Context::new(module, item), body));
    }
    let mut edits = replace(module, referent, &spelling);
    if old.namespace() == Namespace::Global {
        edits.extend(own_comdat(module, item.name().unwrap_or_default(), &spelling));
    }
    Ok(edits)
}

/// [`rename`], with what it takes in the checks if the document is a test.
pub fn rename_with_checks(
    document: &Document,
    module: &Module,
    referent: Referent,
    wanted: &str,
) -> Result<CheckEdits, RenameError> {
    let mut edits = rename(module, referent, wanted)?;
    // The item's text may differ from the file's, in the name or just after it.
    let is_as_written = |edit: &Edit| {
        let item = module.item_at(edit.range.start());
        let range = TextRange::at(edit.range.start(), edit.range.len() + TextSize::new(1));
        item.text().get(std::ops::Range::from(range - item.start)) == Some(&document.slice(range))
    };
    let is_harmless = || !document.is_machine_ir() && edits.iter().all(is_as_written);
    if let Some(reason) = module.edit_refusal().filter(|_| !is_harmless()) {
        return Err(RenameError::NotEditable(reason));
    }
    if edits.is_empty() {
        return Ok(CheckEdits::default());
    }
    let checks = check_lines::rename(document, module, referent, &spell(referent.key(), wanted)?.1);
    edits.extend(checks.edits);
    edits.sort_by_key(|edit| edit.range.start());
    Ok(CheckEdits { edits, ..checks })
}

/// How the name that takes the place of `old` is written, with its sigil.
pub fn spelling(old: Key, wanted: &str) -> Result<String, RenameError> {
    Ok(format!("{}{}", old.namespace().sigil(), spell(old, wanted)?.1))
}

/// Says why `referent` cannot be renamed at all, if it cannot.
pub fn check(module: &Module, referent: Referent) -> Result<(), RenameError> {
    let item =
        referent.definition(module).and(referent.item(module)).ok_or(RenameError::Undefined)?;
    match (referent, item.body().zip(referent.local(module))) {
        (_, Some((body, local))) if body.name(local).is_ambiguous => Err(RenameError::Ambiguous),
        (Referent::Item(key), _)
            if is_reserved(key, &literal::name(item.name().unwrap_or_default())) =>
        {
            Err(RenameError::Reserved)
        }
        (Referent::Item(key), _) if is_summarized(&Context::new(module, item), key) => {
            Err(RenameError::Summarized)
        }
        _ => Ok(()),
    }
}

fn is_summarized(context: &Context, key: Key) -> bool {
    let names_it = |entry: PlacedItem| {
        let tokens = entry.syntax().descendant_tokens();
        tokens.filter(|token| token.kind() == SyntaxKind::Quoted).any(|string| {
            Key::named(Namespace::Global, &literal::unescape(literal::unquote(string.text())))
                == key
        })
    };
    let mut entries = context.module.items().filter(|item| matches!(item.entity, Entity::Summary));
    context.has_external_block_refs() && entries.any(names_it)
}

fn is_reserved(key: Key, name: &Spelling) -> bool {
    matches!(key.namespace(), Namespace::Global | Namespace::Metadata)
        && matches!(name, Spelling::Text(name) if name.starts_with(b"llvm."))
}

/// The key and the spelling, without a sigil, of the name that takes the place of `old`.
fn spell(old: Key, wanted: &str) -> Result<(Key, String), RenameError> {
    let namespace = old.namespace();
    let bare = wanted.trim();
    let bare = bare.strip_prefix(namespace.sigil()).unwrap_or(bare);
    let bare = bare.strip_suffix(':').filter(|_| namespace == Namespace::Local).unwrap_or(bare);
    let may_be_named = matches!(namespace, Namespace::Local | Namespace::Type | Namespace::Global);
    if old.number().is_some() && !may_be_named {
        let number: u32 = bare.parse().map_err(|_| RenameError::NotNumeric)?;
        return Ok((Key::numbered(namespace, number.into()), number.to_string()));
    }
    if let Ok(number) = bare.parse() {
        let is_unchanged = old.number() == Some(number);
        return if is_unchanged {
            Ok((old, bare.into()))
        } else {
            Err(RenameError::Numeric(number))
        };
    }
    let quoted = bare.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    let name = quoted.map_or(bare.as_bytes().into(), literal::unescape);
    if name.is_empty() || name.contains(&0) {
        return Err(RenameError::Empty);
    }
    if is_reserved(old, &Spelling::Text(name.clone())) {
        return Err(RenameError::Reserved);
    }
    let spelling = match namespace {
        Namespace::Metadata => metadata_name(&name),
        _ => readable_name(&name),
    };
    Ok((Key::named(namespace, &name), spelling))
}

/// Spells `name` as LLVM does, but with letters outside ASCII as the user typed them.
fn readable_name(name: &[u8]) -> String {
    let Some(text) = str::from_utf8(name).ok().filter(|text| !text.is_ascii()) else {
        return literal::print_name(name);
    };
    let spell = |character: char| {
        let is_kept = !character.is_ascii() && !character.is_control();
        if is_kept { character.into() } else { literal::escape(character.to_string().as_bytes()) }
    };
    format!("\"{}\"", text.chars().map(spell).collect::<String>())
}

/// Spells the name of a metadata list, which has escapes, and never quotes.
fn metadata_name(name: &[u8]) -> String {
    let spell = |(index, &byte): (usize, &u8)| {
        let is_plain = byte.is_ascii_alphabetic()
            || b"-$._".contains(&byte)
            || index > 0 && byte.is_ascii_digit();
        if is_plain { char::from(byte).to_string() } else { format!("\\{byte:02X}") }
    };
    name.iter().enumerate().map(spell).collect()
}

fn replace(module: &Module, referent: Referent, spelling: &str) -> Vec<Edit> {
    let new = format!("{}{spelling}", referent.key().namespace().sigil());
    let edit = |name: names::Occurrence| {
        if is_bare_comdat(module, name) {
            Edit::insert(name.range.end(), format!("({new})"))
        } else {
            Edit::replace(name.range, &new)
        }
    };
    names::occurrences(module, referent).into_iter().map(edit).collect()
}

/// Whether `name` is the keyword `comdat` alone, which means the comdat named after its global.
fn is_bare_comdat(module: &Module, name: names::Occurrence) -> bool {
    let item = module.item_at(name.range.start());
    &item.text()[name.range - item.start] == "comdat"
}

/// Renames the comdat that shares a global's name: the linker would otherwise drop the renamed
/// global in favour of another module's group. If the new name is taken, the old is written out.
fn own_comdat(module: &Module, old: &str, spelling: &str) -> Vec<Edit> {
    let comdat = |global: &str| Referent::Item(Key::of_token(Namespace::Comdat, global));
    let Some(definition) = comdat(old).item(module) else { return Vec::new() };
    let is_free = comdat(&format!("@{spelling}")).item(module).is_none();
    let edit = |name: names::Occurrence| match (is_bare_comdat(module, name), is_free) {
        (false, true) => Some(Edit::replace(name.range, format!("${spelling}"))),
        (true, false) => Some(Edit::insert(name.range.end(), format!("({})", definition.name()?))),
        _ => None,
    };
    names::occurrences(module, comdat(old)).into_iter().filter_map(edit).collect()
}
