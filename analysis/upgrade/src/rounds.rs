//! Rewrites a file in rounds, because forms nest and one fix may copy text that needs another.
//!
//! Old forms go first. Typed pointers are the last of those: until then they are the only record of
//! what an address points to.

use document::edit::keep_comments;
use document::{Context, Document, Edit, Module, decode};
use itertools::Itertools;
use syntax::Release;

use crate::change::Change;
use crate::step::Step;
use crate::{
    Translation, calls, coroutines, debug_info, downgrade, expressions, forms, globals, later,
    local_entities, pointers, tbaa,
};

/// The most rounds. No input needs nearly as many: this guards against fixes that undo each other.
const MAX_ROUNDS: usize = 24;

/// Finds the edits of one kind that a module needs for a release.
type Steps<'a> = &'a [fn(&Module, Release) -> Step];

/// Each round makes the first of these steps that has edits.
const UPGRADE: [fn(&Module, Release) -> Step; 6] = [
    |module, _| debug_info::drop_obsolete(module),
    rewrite_old_forms,
    coroutines::drop_result_of_end,
    |module, _| globals::number(module),
    |module, _| tbaa::add_roots(module),
    |module, _| pointers::make_opaque(module),
];

/// The steps that follow, between the releases whose pointers are opaque.
const RESPELL: [fn(&Module, Release) -> Step; 5] = [
    downgrade::respell_forms,
    local_entities::relocate,
    later::respell_forms,
    downgrade::declare_intrinsics,
    downgrade::close_gaps,
];

/// Rewrites the old forms in every module of a file for LLVM 22.
pub fn upgrade(bytes: &[u8]) -> Translation {
    translate(bytes, None, Release::LINKED, &UPGRADE)
}

/// A whole module's `text` with its old forms rewritten.
pub fn text(text: &str) -> String {
    decode(&upgrade(text.as_bytes()).bytes).into_owned()
}

/// Rewrites every module of a file for the release `to`, from whichever the text shows.
pub fn convert(bytes: &[u8], to: Release) -> Translation {
    translate(bytes, None, to, &[&UPGRADE[..], &RESPELL].concat())
}

/// Rewrites a text of the release `from` for the linked LLVM.
pub fn for_linked(bytes: &[u8], from: Release) -> Translation {
    translate(bytes, Some(from), Release::LINKED, &[&UPGRADE[..], &RESPELL].concat())
}

/// Rewrites what LLVM 22 or irlens added to a text of the release `to`, and leaves its old forms.
pub fn respell(bytes: &[u8], to: Release) -> Translation {
    translate(bytes, Some(to), to, &RESPELL)
}

/// Closes the gaps that edits have left in the numbers of `edited`, which was the text of `document`,
/// if its release allows none.
pub fn close_gaps(edited: Vec<u8>, document: &Document) -> Vec<u8> {
    match document.modules().map(|module| module.release().number).min() {
        Some(release) if release < Release::NUMBERING_GAPS => {
            translate(&edited, Some(release), release, &[downgrade::close_gaps]).bytes
        }
        _ => edited,
    }
}

pub(crate) fn translate(
    bytes: &[u8],
    from: Option<Release>,
    to: Release,
    steps: Steps,
) -> Translation {
    let (mut translation, mut from) = (Translation::unchanged(bytes), from);
    for _ in 0..MAX_ROUNDS {
        let document = document::parse_for(&decode(&translation.bytes), from);
        // The forms that show a later release are among the first to go.
        let shown = document.modules().map(|module| module.release().number).max();
        from = from.or(shown.filter(|&release| release > Release::LINKED));
        let mut edits = Vec::new();
        for module in document.modules() {
            for Step { edits: found, notice, losses } in steps.iter().map(|step| step(module, to)) {
                translation.losses.extend(losses);
                if !found.is_empty() {
                    translation.notices.extend(notice);
                    edits.extend(keep_comments(module, found));
                    break;
                }
            }
        }
        if edits.is_empty() {
            break;
        }
        translation.apply(edits);
    }
    translation.notices = translation.notices.into_iter().unique().collect();
    translation
}

/// Whether a module has old forms that LLVM 22 cannot read. It does read typed pointers.
pub fn is_needed(module: &Module) -> bool {
    let [required @ .., _] = UPGRADE;
    (globals::has_old_layout(module)
        || coroutines::has_old_end(module)
        || module.items().any(|item| item.is_old()))
        && (required.iter().any(|step| !step(module, Release::LINKED).edits.is_empty())
            || pointers::renumbers_address_spaces(module))
}

/// Whether a module is of a later release than LLVM 22, or has forms that may be.
pub fn is_newer(module: &Module) -> bool {
    module.release().number > Release::LINKED || module.evidence().has_forms_after(Release::LINKED)
}

/// What one item has that `release` rejects and an earlier one did not.
pub fn changes(context: &Context, release: Release) -> Vec<Change> {
    let mut changes = globals::changes(context);
    changes.extend(forms::numbers_as_labels(context));
    changes.extend(coroutines::changes(context));
    if context.item.is_old() {
        changes.extend(forms::changes(context));
        changes.extend(expressions::changes(context));
        changes.extend(calls::changes(context));
    }
    if release > Release::LINKED {
        changes.extend(later::changes(context));
    }
    changes.retain(|change| change.release <= release);
    for change in changes.iter_mut().filter(|it| it.edits.iter().any(Edit::copies_undecoded)) {
        change.edits.clear();
    }
    changes
}

fn rewrite_old_forms(module: &Module, to: Release) -> Step {
    let is_rejected = module.items().any(|item| {
        !item.is_valid()
            || forms::predates_explicit_types(&item)
            || calls::forwards_through_pointer(&item)
    });
    let mut step = Step::default();
    for item in module.items() {
        let context = Context::new(module, item);
        let mut changes = changes(&context, to.min(Release::LINKED));
        if is_rejected && item.is_old() {
            changes.extend(calls::pointer_types(&context, false));
        }
        for change in Edit::compatible(changes, |change| {
            Vec::from_iter(change.edits.iter().map(|edit| edit.range))
        }) {
            step.notice = step.notice.or(change.assumption.filter(|_| !change.edits.is_empty()));
            step.edits.extend(change.edits.into_iter().map(|edit| edit.moved(item.start)));
        }
    }
    step
}
