//! The steps that take a module to an earlier release.

use document::edit::deletion;
use document::edit::rename_locals::Spellings;
use document::{Context, Edit, Module};
use ir::{Entity, Key, Namespace, Operand, Signature};
use itertools::Itertools;
use rustc_hash::FxHashSet;
use syntax::release::{Form, first_with_intrinsic};
use syntax::{Release, SyntaxKind, TextRange, lines, literal};

use super::{Respelling, respellings, targets};
use crate::Loss;
use crate::step::Step;

pub(crate) fn respell_forms(module: &Module, to: Release) -> Step {
    let (mut step, mut emptied, mut has_new_triple) =
        (Step::default(), FxHashSet::default(), false);
    for item in module.items() {
        let context = Context::new(module, item);
        let found = respellings(&context, to);
        has_new_triple |= found.iter().any(|it| it.form == Form::Triple);
        let mut edits = Vec::new();
        let claims = |it: &Respelling| Vec::from_iter(it.edits.iter().map(|edit| edit.range));
        for respelling in Edit::compatible(found, claims) {
            respelling
                .loss
                .into_iter()
                .for_each(|loss| step.losses.add(loss, respelling.what.clone()));
            let is_guess = module.release().number < Release::ROUNDED_DECIMALS;
            if respelling.form == Form::FloatLiteral && !respelling.is_rejected && is_guess {
                step.notice = Some("decimals are rounded to their types, as LLVM 23 rounds them");
            }
            edits.extend(respelling.edits);
        }
        if empties_group(&context, &edits) {
            emptied.extend(item.key());
            edits = vec![deletion::entity(&item)];
        }
        step.edits.extend(edits.into_iter().map(|edit| edit.moved(item.start)));
    }
    // LLVM 15 and 16 reject a `ptr` among typed pointers.
    let evidence = module.evidence();
    if to < Release(17) && evidence.has_typed_pointers && evidence.has_opaque_pointers {
        step.losses.add(Loss::Unspellable, "`ptr`".into());
    }
    let companions = Step::of(module, |context| {
        let cpu = has_new_triple.then(|| targets::cpu_attribute(context)).flatten();
        let uses = context.item.references.iter().filter(|it| emptied.contains(&it.key));
        let spaced = |range: TextRange| {
            let before = context.text(TextRange::up_to(range.start())).trim_end_matches(' ');
            Edit::delete(range.cover_offset(syntax::TextSize::of(before)))
        };
        cpu.into_iter().chain(uses.map(|it| spaced(it.range))).collect()
    });
    step.edits.extend(companions.edits);
    step.edits = Edit::compatible(step.edits, |edit| [edit.range]);
    step
}

/// Whether `edits` delete all the attributes of a group. LLVM rejects an empty one.
pub fn empties_group(context: &Context, edits: &[Edit]) -> bool {
    if edits.is_empty() || !matches!(context.item.entity, Entity::AttributeGroup(_)) {
        return false;
    }
    let rest = Edit::apply(context.source().as_bytes(), edits);
    let rest = document::decode(&rest);
    let tree = syntax::parse(&rest);
    tree.root()
        .descendants()
        .all(|it| !matches!(it.kind(), SyntaxKind::Attribute | SyntaxKind::UnknownWord))
}

/// The calls of intrinsics that have no declaration, and need one in the release `to`.
pub fn undeclared_intrinsics<'a>(
    context: &Context<'a>,
    to: Release,
) -> impl Iterator<Item = (&'a Operand, &'a Signature)> {
    let instructions =
        context.item.item().body().into_iter().flat_map(|body| body.instructions.iter());
    instructions.filter_map(move |call| {
        let callee = call.callee()?;
        let name = literal::intrinsic(context.text(callee.range))?;
        let needs_one = to < Release::IMPLICIT_INTRINSICS || first_with_intrinsic(name) > Some(to);
        (needs_one && context.lookup(callee.global()?).is_none())
            .then_some((callee, &*call.call()?.signature))
    })
}

pub(crate) fn declare_intrinsics(module: &Module, to: Release) -> Step {
    let mut declarations = Vec::new();
    for item in module.items().filter(|item| item.body().is_some()) {
        let context = Context::new(module, item);
        declarations.extend(
            undeclared_intrinsics(&context, to)
                .map(|(callee, signature)| (context.text(callee.range), signature)),
        );
    }
    let declare = |(name, signature): (&str, &Signature)| {
        let rest = signature.is_variadic.then(|| "...".into());
        let parameters =
            signature.parameters.iter().map(ToString::to_string).chain(rest).join(", ");
        format!("\ndeclare {} {name}({parameters})\n", signature.result)
    };
    let unique =
        declarations.into_iter().unique_by(|(name, _)| Key::of_token(Namespace::Global, name));
    let text: String = unique.map(declare).collect();
    let last = module.items().filter(|item| !text.is_empty() && item.function().is_some()).last();
    let edit = last.map(|item| {
        let line_end = if item.text().ends_with(lines::BREAKS) { "" } else { "\n" };
        Edit::insert(item.range().end(), format!("{line_end}{text}"))
    });
    Step { edits: edit.into_iter().collect(), ..Step::default() }
}

/// The name of the first value or block whose number leaves a gap that the release `to` rejects.
pub fn first_gap(context: &Context, to: Release) -> Option<TextRange> {
    let body = context.item.body().filter(|_| to < Release::NUMBERING_GAPS)?;
    Spellings::first_gap(body).map(|local| body.name(local).range)
}

pub(crate) fn close_gaps(module: &Module, to: Release) -> Step {
    let edits = module.items().filter(|item| item.is_valid()).filter_map(|item| {
        let context = Context::new(module, item);
        let body = first_gap(&context, to).and(item.item().body())?;
        Some(Spellings::consecutive(body).edits(&context, body))
    });
    Step { edits: edits.flatten().collect(), ..Step::default() }
}
