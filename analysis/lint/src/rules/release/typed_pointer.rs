use document::{Context, Report};
use syntax::{OldForm, Release};

use crate::rules::{Check, rule};

rule! {
    /// Finds pointer types that name what they point to.
    ///
    /// LLVM 22 reads each as `ptr`, and checks nothing about the type before the star.
    /// `irlens upgrade` rewrites them.
    ///
    /// ```llvm,bad
    /// declare void @free(i8*)
    /// ```
    ///
    /// ```llvm,good
    /// declare void @free(ptr)
    /// ```
    "typed-pointer", Style, Hint, Check::Item(check)
}

fn check(context: &Context, report: &mut Report) {
    let release = context.module.release();
    let is_due = !release.is_set() || release.number >= Release::OPAQUE_POINTERS;
    let forms =
        if context.item.is_old() && is_due { context.item.parse().old_forms } else { Vec::new() };
    if let Some(&(_, range)) = forms.iter().find(|(form, _)| *form == OldForm::TypedPointer) {
        report
            .repeated(range, "LLVM reads every typed pointer as `ptr`")
            .help("`irlens upgrade` rewrites them");
    }
}
