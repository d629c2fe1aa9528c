//! The names that a module defines, and LLVM's intrinsics.

use analyses::demangle::demangle;
use document::wording::shortened;
use document::{Item, PlacedItem};
use ir::{Entity, Key, Namespace, Signature};
use itertools::Itertools;
use protocol::intrinsics::Intrinsic;
use syntax::Release;
use syntax::ast::{self, AstNode};
use syntax::language::intrinsics;
use syntax::release::first_with_intrinsic;
use syntax::{NodeExt, SyntaxKind, TextRange, TokenExt};

use super::values::fits;
use super::{CandidateKind, Collector, MAX_CANDIDATES, Rank, bare, escape_snippet, starts_like};

const MAX_DETAIL_LENGTH: usize = 80;

/// Adds the names in `namespace`. It looks at each item once, and stops when it has enough names
/// that start as the typed word does.
pub(super) fn complete(
    collector: &mut Collector,
    namespace: Namespace,
    rank: impl Fn(&Entity) -> Option<Rank>,
) {
    let (mut near, mut far) = (Vec::new(), Vec::new());
    let is_number = !bare(collector.typed).starts_with(|first: char| !first.is_ascii_digit());
    for item in collector.context.module.items() {
        let Some(key) = item.key().filter(|key| key.namespace() == namespace) else { continue };
        let is_candidate =
            if key.number().is_some() { is_number } else { namespace != Namespace::Metadata };
        let Some((name, rank)) =
            is_candidate.then(|| item.item().name().zip(rank(&item.entity))).flatten()
        else {
            continue;
        };
        if starts_like(name, collector.typed) {
            near.push((item, name, rank));
        } else if key.number().is_none() && far.len() < MAX_CANDIDATES && collector.wants(name) {
            far.push((item, name, rank));
        }
        if near.len() == MAX_CANDIDATES {
            break;
        }
    }
    for (item, name, rank) in near.into_iter().chain(far).take(MAX_CANDIDATES) {
        let (kind, detail) = describe(item, name);
        if let Some(candidate) = collector.add(name, kind, rank) {
            candidate.detail = Some(shortened(&detail, MAX_DETAIL_LENGTH));
        }
    }
}

fn describe(item: PlacedItem, name: &str) -> (CandidateKind, String) {
    let content = || {
        let entity = item.syntax().first::<ast::Entity>();
        let start =
            entity.and_then(|entity| entity.syntax().token(SyntaxKind::Equals)?.next_code());
        let start = start.map_or(item.entity_range.start(), |first| first.text_range().start());
        let end = item.entity_range.end().max(start);
        shortened(&item.text()[TextRange::new(start, end)], MAX_DETAIL_LENGTH)
    };
    match &item.entity {
        Entity::Function(function) => (
            CandidateKind::Function,
            demangle(name).unwrap_or_else(|| function.signature.to_string()),
        ),
        Entity::Variable(variable) => (CandidateKind::Value, variable.ty.to_string()),
        Entity::Alias(_) => (CandidateKind::Value, content()),
        Entity::Type => (CandidateKind::Type, content()),
        Entity::AttributeGroup(_) => (CandidateKind::Attribute, content()),
        _ => (CandidateKind::Metadata, content()),
    }
}

/// Adds functions, with their arguments to fill in. `result` is the type that the call writes, and
/// the functions that return it come first.
pub(super) fn complete_callees(collector: &mut Collector, result: &str) {
    let first = collector.candidates.len();
    complete(collector, Namespace::Global, |entity| match entity {
        Entity::Variable(_) => None,
        Entity::Function(function) if suits_call(&function.signature, result) => {
            Some(Rank::Fitting)
        }
        _ => Some(Rank::Usual),
    });
    for candidate in &mut collector.candidates[first..] {
        let callee = collector.context.lookup(Key::of_token(Namespace::Global, &candidate.label));
        candidate.snippet = callee.and_then(Item::function).map(|function| {
            let types = function.signature.parameters.iter().zip(1..);
            let mut arguments =
                types.map(|(ty, place)| format!("{} ${place}", escape_snippet(&ty.to_string())));
            format!("{}({})", escape_snippet(&candidate.label), arguments.join(", "))
        });
    }
    complete_intrinsics(collector, result);
}

/// Whether a call's `written` type suits `signature`. It is the whole signature, or the result.
fn suits_call(signature: &Signature, written: &str) -> bool {
    fits(&signature.result, written) || written.ends_with(')') && fits(signature, written)
}

/// Adds intrinsics, which need no declaration, nor types in their names.
fn complete_intrinsics(collector: &mut Collector, result: &str) {
    let typed = bare(collector.typed);
    let release = collector.context.module.release().number;
    if typed.is_empty() || release < Release::IMPLICIT_INTRINSICS {
        return;
    }
    // Nine in ten are for one target, and would bury the rest.
    let is_wanted = |intrinsic: &&Intrinsic| {
        if first_with_intrinsic(&intrinsic.name) > Some(release) {
            false
        } else if intrinsic.is_for_one_target {
            typed.len() > "llvm.".len() && intrinsic.name.starts_with(typed)
        } else {
            intrinsic.name.contains(typed)
        }
    };
    for intrinsic in (collector.intrinsics)().iter().filter(is_wanted).take(MAX_CANDIDATES) {
        let Some(candidate) =
            collector.add(&format!("@{}", intrinsic.name), CandidateKind::Function, Rank::Usual)
        else {
            continue;
        };
        candidate.detail = Some(intrinsic.declaration());
        candidate.term = intrinsics::explain(&intrinsic.name);
        let has_changed =
            ["llvm.lifetime.", "llvm.masked."].iter().any(|it| intrinsic.name.starts_with(it));
        candidate.snippet =
            (release >= Release::LINKED || !has_changed).then(|| snippet(intrinsic, result));
    }
}

fn snippet(intrinsic: &Intrinsic, result: &str) -> String {
    let argument = |(index, ty): (usize, &String)| {
        let (first, second) = (2 * index + 1, 2 * index + 2);
        let is_overloaded = ty.contains(|letter: char| letter.is_ascii_uppercase());
        if !is_overloaded {
            format!("{} ${second}", escape_snippet(ty))
        } else if *ty == intrinsic.result {
            format!("{} ${second}", escape_snippet(result))
        } else {
            format!("${{{first}:{}}} ${second}", escape_snippet(ty))
        }
    };
    let fixed = intrinsic.parameters.iter().filter(|ty| *ty != "...");
    format!("@{}({})", intrinsic.name, fixed.enumerate().map(argument).join(", "))
}
