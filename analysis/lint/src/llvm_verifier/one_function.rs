//! LLVM's errors in one function, which come long before its verdict on a large module.

use analyses::slice;
use document::{Diagnostic, Document};
use protocol::request::Llvm;
use syntax::{Release, TextRange, TextSize};

use super::verify_document;
use crate::rules::llvm::{llvm_parser, llvm_verifier};

/// Some of the errors that verifying `document` would give in the function at `offset`.
pub fn verify_function(document: &Document, offset: TextSize, llvm: &dyn Llvm) -> Vec<Diagnostic> {
    let is_plain = |module: &document::Module| {
        let release = module.release();
        !document.is_lit_test()
            && !module.is_snapshot()
            && release.number <= Release::LINKED
            && release.judge() == Release::LINKED
    };
    let Some(context) = document.context_at(offset).filter(|it| is_plain(it.module)) else {
        return Vec::new();
    };
    let Some((text, start)) = slice::verbatim(&context) else { return Vec::new() };
    let alone = crate::analyse_owned(text, document.options().clone());
    let own = TextRange::at(start, context.item.range().len());
    let mut errors = verify_document(&alone, llvm).unwrap_or_default().diagnostics;
    let rules = [&llvm_parser::RULE, &llvm_verifier::RULE];
    // An error with no known line is put at the start of its module.
    errors.retain(|it| {
        rules.contains(&it.rule) && own.contains_range(it.range) && !it.range.is_empty()
    });
    for error in &mut errors {
        error.related.retain(|related| own.contains_range(related.range));
        error.ranges_mut().for_each(|range| *range = *range - start + context.item.start);
    }
    errors
}
