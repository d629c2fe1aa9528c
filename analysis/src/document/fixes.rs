//! What holds for every fix, whichever rule made it.

use super::Document;
use crate::edit::keep_comments;
use crate::{Applicability, Diagnostic, Edit};

impl Document {
    /// Makes a diagnostic's fix keep comments and bytes, and marks it unsafe in a test.
    pub(super) fn guard_fix(&self, diagnostic: &mut Diagnostic) {
        diagnostic.fix.take_if(|fix| fix.edits.iter().any(Edit::copies_undecoded));
        let Some(fix) = &mut diagnostic.fix else { return };
        if let Some(module) = self.module_at(diagnostic.range.start()) {
            fix.edits = keep_comments(module, std::mem::take(&mut fix.edits));
        }
        let is_test = self.is_lit_test() || self.options().is_test_input;
        if is_test && fix.applicability == Applicability::Safe {
            fix.applicability = Applicability::Unsafe;
            fix.message.push_str(", assuming that no check depends on it");
        }
    }
}
