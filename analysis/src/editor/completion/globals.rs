//! The names that a module defines, and LLVM's intrinsics.

use itertools::Itertools;
use syntax::language::intrinsics;

use super::{Kind, LIMIT, Offers, Rank, bare, literally, starts_like};
use crate::Placed;
use crate::editor::demangle::demangle;
use crate::editor::intrinsics::Intrinsic;
use crate::editor::shorten;
use crate::ir::{Entity, Namespace};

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
            candidate.detail = Some(shorten(&detail, LONGEST_DETAIL));
        }
    }
}

fn describe(item: Placed, name: &str) -> (Kind, String) {
    let content = || {
        let text = &item.text()[item.entity_range];
        shorten(text.split_once("= ").map_or(text, |(_, content)| content), LONGEST_DETAIL)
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

/// They need no declaration, nor types in their names. `result` is the type that the call writes.
pub(super) fn offer_intrinsics(offers: &mut Offers, result: &str, has_arguments: bool) {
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
        candidate.snippet = (!has_arguments).then(|| snippet(intrinsic, result));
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
