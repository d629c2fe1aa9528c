//! Upgrades a file in rounds, because forms nest and one fix may copy text that needs another.
//!
//! Typed pointers go last: until then they are the only record of what an address points to.

use document::edit::keep_comments;
use document::{Context, Edit, Module, decode};
use itertools::Itertools;

use crate::change::Change;
use crate::step::Step;
use crate::{calls, debug_info, expressions, forms, globals, pointers, tbaa};

/// The most rounds. No input needs nearly as many: this guards against fixes that undo each other.
const MAX_ROUNDS: usize = 16;

/// Each round makes the first of these steps that has edits.
const STEPS: [fn(&Module) -> Step; 5] = [
    debug_info::drop_obsolete,
    rewrite_old_forms,
    globals::number,
    tbaa::add_roots,
    pointers::make_opaque,
];

/// A file in current syntax.
pub struct Upgraded {
    pub bytes: Vec<u8>,
    /// The changes that were more than a change of spelling.
    pub notices: Vec<&'static str>,
}

/// Upgrades every module of a file.
pub fn upgrade(bytes: &[u8]) -> Upgraded {
    let mut upgraded = Upgraded { bytes: bytes.into(), notices: Vec::new() };
    for _ in 0..MAX_ROUNDS {
        let document = document::parse(&decode(&upgraded.bytes));
        let steps = document.modules().filter_map(next_step).collect_vec();
        if steps.is_empty() {
            break;
        }
        upgraded.notices.extend(steps.iter().filter_map(|step| step.notice));
        let edits = steps.iter().flat_map(|step| &step.edits);
        upgraded.bytes = Edit::apply_to_file(&upgraded.bytes, edits);
    }
    upgraded.notices = upgraded.notices.into_iter().unique().collect();
    upgraded
}

/// A whole module's `text` in current syntax.
pub fn text(text: &str) -> String {
    decode(&upgrade(text.as_bytes()).bytes).into_owned()
}

/// Whether LLVM cannot read a module as it is. It does read typed pointers.
pub fn is_needed(module: &Module) -> bool {
    let [required @ .., _] = STEPS;
    (globals::has_old_layout(module) || module.items().any(|item| item.is_old))
        && (required.iter().any(|step| !step(module).edits.is_empty())
            || pointers::renumbers_address_spaces(module))
}

/// What one item has that LLVM 22 rejects and an earlier release did not.
pub fn changes(context: &Context) -> Vec<Change> {
    let mut changes = globals::changes(context);
    changes.extend(forms::numbers_as_labels(context));
    if context.item.is_old {
        changes.extend(forms::changes(context));
        changes.extend(expressions::changes(context));
        changes.extend(calls::changes(context));
    }
    for change in changes.iter_mut().filter(|it| it.edits.iter().any(Edit::copies_undecoded)) {
        change.edits.clear();
    }
    changes
}

fn next_step(module: &Module) -> Option<Step> {
    let step = STEPS.into_iter().map(|step| step(module)).find(|step| !step.edits.is_empty())?;
    Some(Step { edits: keep_comments(module, step.edits), ..step })
}

fn rewrite_old_forms(module: &Module) -> Step {
    let is_rejected = module.items().any(|item| {
        !item.is_valid()
            || forms::predates_explicit_types(&item)
            || calls::forwards_through_pointer(&item)
    });
    let mut step = Step { edits: Vec::new(), notice: None };
    for item in module.items() {
        let context = Context::new(module, item);
        let mut changes = changes(&context);
        if is_rejected && item.is_old {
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
