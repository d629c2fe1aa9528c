//! What holds for every fix, whichever rule made it.

use document::edit::keep_comments;
use document::{Applicability, Diagnostic, Document, Edit, Group};
use upgrade::{Fitter, Gaps};

/// Makes each fix keep comments and bytes, and write only what the file's release reads. In a test,
/// it marks the fix unsafe.
pub(crate) fn guard_fixes(document: &Document, diagnostics: &mut [Diagnostic]) {
    let options = document.options();
    let mut fitter =
        Fitter::new(if options.renumbers_after_fixes { Gaps::Left } else { Gaps::Closed });
    let is_test = document.is_lit_test() || options.is_test_input;
    for diagnostic in diagnostics {
        let Some(mut fix) = diagnostic.fix.take() else { continue };
        // The fixes of checks touch no IR.
        let module = document.module_at(diagnostic.range.start());
        if let Some(module) = module.filter(|_| diagnostic.rule.group != Group::Lit) {
            if module.edit_refusal().is_some() {
                continue;
            }
            match fitter.fit(module, fix.edits) {
                Ok(edits) => fix.edits = keep_comments(module, edits),
                Err(reason) => {
                    diagnostic.help(format!("the fix is held back: {reason}"));
                    continue;
                }
            }
        }
        if is_test && fix.applicability == Applicability::Safe {
            fix.applicability = Applicability::Unsafe;
            fix.message.push_str(", assuming that no check depends on it");
        }
        diagnostic.fix = Some(fix).filter(|fix| !fix.edits.iter().any(Edit::copies_undecoded));
    }
}
