//! The names that a module defines, and LLVM's intrinsics.

use analyses::demangle::demangle;
use document::wording::shortened;
use document::{Item, PlacedItem};
use ir::{Entity, Key, Namespace, Signature};
use itertools::Itertools;
use protocol::intrinsics::Intrinsic;
use syntax::language::intrinsics;

use super::values::fits;
use super::{Kind, LIMIT, Offers, Rank, bare, literally, starts_like};

const LONGEST_DETAIL: usize = 80;

/// Looks at each item once, and stops when it has enough names that start as the typed word does.
pub(super) fn offer(
    offers: &mut Offers,
    namespace: Namespace,
    rank: impl Fn(&Entity) -> Option<Rank>,
) {
    let (mut near, mut far) = (Vec::new(), Vec::new());
    let is_number = !bare(offers.typed).starts_with(|first: char| !first.is_ascii_digit());
    for item in offers.context.module.items() {
        let Some(key) = item.key().filter(|key| key.namespace() == namespace) else { continue };
        let is_candidate =
            if key.number().is_some() { is_number } else { namespace != Namespace::Metadata };
        let Some((name, rank)) =
            is_candidate.then(|| item.item().name().zip(rank(&item.entity))).flatten()
        else {
            continue;
        };
        if starts_like(name, offers.typed) {
            near.push((item, name, rank));
        } else if key.number().is_none() && far.len() < LIMIT && offers.wants(name) {
            far.push((item, name, rank));
        }
        if near.len() == LIMIT {
            break;
        }
    }
    for (item, name, rank) in near.into_iter().chain(far).take(LIMIT) {
        let (kind, detail) = describe(item, name);
        if let Some(candidate) = offers.add(name, kind, rank) {
            candidate.detail = Some(shortened(&detail, LONGEST_DETAIL));
        }
    }
}

fn describe(item: PlacedItem, name: &str) -> (Kind, String) {
    let content = || {
        let text = &item.text()[item.entity_range];
        shortened(text.split_once("= ").map_or(text, |(_, content)| content), LONGEST_DETAIL)
    };
    match &item.entity {
        Entity::Function(function) => {
            (Kind::Function, demangle(name).unwrap_or_else(|| function.signature.to_string()))
        }
        Entity::Variable(variable) => (Kind::Value, variable.ty.to_string()),
        Entity::Alias(_) => (Kind::Value, content()),
        Entity::Type => (Kind::Type, content()),
        Entity::AttributeGroup(_) => (Kind::Attribute, content()),
        _ => (Kind::Metadata, content()),
    }
}

/// With their arguments to fill in. `result` is the type that the call writes, and the functions
/// that have it come first.
pub(super) fn offer_callees(offers: &mut Offers, result: &str) {
    let first = offers.candidates.len();
    offer(offers, Namespace::Global, |entity| match entity {
        Entity::Variable(_) => None,
        Entity::Function(function) if gives(&function.signature, result) => Some(Rank::Fitting),
        _ => Some(Rank::Usual),
    });
    for candidate in &mut offers.candidates[first..] {
        let callee = offers.context.lookup(Key::of_token(Namespace::Global, &candidate.label));
        candidate.snippet = callee.and_then(Item::function).map(|function| {
            let types = function.signature.parameters.iter().zip(1..);
            let mut arguments =
                types.map(|(ty, place)| format!("{} ${place}", literally(&ty.to_string())));
            format!("{}({})", literally(&candidate.label), arguments.join(", "))
        });
    }
    offer_intrinsics(offers, result);
}

/// A call writes the whole signature, or the result alone.
fn gives(signature: &Signature, written: &str) -> bool {
    fits(&signature.result, written) || written.ends_with(')') && fits(signature, written)
}

/// They need no declaration, nor types in their names.
fn offer_intrinsics(offers: &mut Offers, result: &str) {
    let typed = bare(offers.typed);
    if typed.is_empty() {
        return;
    }
    // Nine in ten are for one target, and would bury the rest.
    let is_wanted = |intrinsic: &&Intrinsic| match intrinsic.is_for_one_target {
        true => typed.len() > "llvm.".len() && intrinsic.name.starts_with(typed),
        false => intrinsic.name.contains(typed),
    };
    for intrinsic in (offers.intrinsics)().iter().filter(is_wanted).take(LIMIT) {
        let Some(candidate) =
            offers.add(&format!("@{}", intrinsic.name), Kind::Function, Rank::Usual)
        else {
            continue;
        };
        candidate.detail = Some(intrinsic.declaration());
        candidate.term = intrinsics::explain(&intrinsic.name);
        candidate.snippet = Some(snippet(intrinsic, result));
    }
}

fn snippet(intrinsic: &Intrinsic, result: &str) -> String {
    let argument = |(index, ty): (usize, &String)| {
        let (first, second) = (2 * index + 1, 2 * index + 2);
        match ty.contains(|letter: char| letter.is_ascii_uppercase()) {
            true if *ty == intrinsic.result => format!("{} ${second}", literally(result)),
            true => format!("${{{first}:{}}} ${second}", literally(ty)),
            false => format!("{} ${second}", literally(ty)),
        }
    };
    let fixed = intrinsic.parameters.iter().filter(|ty| *ty != "...");
    format!("@{}({})", intrinsic.name, fixed.enumerate().map(argument).join(", "))
}
