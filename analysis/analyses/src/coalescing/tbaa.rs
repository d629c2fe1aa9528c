//! The struct that `!tbaa` tags name. After the optimizer, nothing else in clang's output does.

use document::Context;
use ir::{AttachmentKind, Entity, Key};
use itertools::Itertools;
use syntax::{SyntaxKind, literal};

use super::access::Access;
use crate::demangle::demangle;

/// The source name of the struct that the accesses' tags name, and the offset at which it starts,
/// if all the tags agree on both.
pub(super) fn tagged_struct(context: &Context, accesses: &[Access]) -> Option<(String, i64)> {
    let (base, start) = accesses.iter().map(|it| place(context, it)).all_equal_value().ok()??;
    let tree = context.lookup(base)?.parse();
    let mut elements = tree.entity()?.child(SyntaxKind::MetadataTuple)?.children();
    let name = elements.find(|it| it.kind() == SyntaxKind::MetadataString)?;
    let name = name.text().trim_start_matches('!');
    let demangled = demangle(&format!("@{name}"));
    let demangled = demangled.as_deref().and_then(|it| it.strip_prefix("typeinfo name for "));
    Some((demangled.map_or_else(|| literal::string(name), String::from), start))
        .filter(|(name, _)| !name.is_empty())
}

/// The struct and offset in an access's tag `!{BASE, ACCESSED, OFFSET}`, whose two types differ
/// only for a field.
fn place(context: &Context, access: &Access) -> Option<(Key, i64)> {
    let tag = context.lookup(access.instruction.attachment(AttachmentKind::Tbaa)?.node()?)?;
    let (Entity::Metadata(numbers), [base, accessed]) = (&tag.entity, &tag.references[..]) else {
        return None;
    };
    let offset = u32::try_from(numbers.first()?.integer()?).ok()?;
    (base.key != accessed.key).then_some((base.key, access.offset - i64::from(offset)))
}
