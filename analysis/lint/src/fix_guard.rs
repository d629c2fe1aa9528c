//! What holds for every fix, whichever rule made it.

use document::edit::keep_comments;
use document::{Applicability, Diagnostic, Document, Edit};

/// Makes a diagnostic's fix keep comments and bytes, and marks it unsafe in a test.
pub(crate) fn guard_fix(document: &Document, diagnostic: &mut Diagnostic) {
    diagnostic.fix.take_if(|fix| fix.edits.iter().any(Edit::copies_undecoded));
    let Some(fix) = &mut diagnostic.fix else { return };
    if let Some(module) = document.module_at(diagnostic.range.start()) {
        fix.edits = keep_comments(module, std::mem::take(&mut fix.edits));
    }
    let is_test = document.is_lit_test() || document.options().is_test_input;
    if is_test && fix.applicability == Applicability::Safe {
        fix.applicability = Applicability::Unsafe;
        fix.message.push_str(", assuming that no check depends on it");
    }
}
