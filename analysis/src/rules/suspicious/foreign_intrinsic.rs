use crate::Report;
use crate::architecture::{Architecture, TARGET_WORDS};
use crate::rules::{Check, rule};
use crate::spelling::quote;
use crate::survey::Survey;

rule! {
    /// Finds a call to an intrinsic of another target than the module's.
    ///
    /// The verifier accepts it, and the back end then aborts with "Cannot select".
    ///
    /// ```llvm,bad
    /// target triple = "aarch64-unknown-linux-gnu"
    ///
    /// define void @wait() {
    ///   call void @llvm.x86.sse2.pause()
    ///   ret void
    /// }
    /// ```
    ///
    /// ```llvm,good
    /// target triple = "x86_64-unknown-linux-gnu"
    ///
    /// define void @wait() {
    ///   call void @llvm.x86.sse2.pause()
    ///   ret void
    /// }
    /// ```
    "foreign-intrinsic", Suspicious, Warning, Check::Survey(check)
}

fn check(survey: &Survey, report: &mut Report) {
    let Some(triple) = &survey.context.module.target().triple else { return };
    for site in &survey.calls {
        if let Some((word, _)) =
            site.name.strip_prefix("llvm.").and_then(|name| name.split_once('.'))
            && TARGET_WORDS.contains(&word)
            && Architecture::of(triple).is_some_and(|own| !own.intrinsics.contains(&word))
        {
            let message = format!(
                "{} belongs to `{word}`, but the target is {}",
                survey.quote(site.target),
                quote(triple)
            );
            report
                .at(site.target.range, message)
                .help("no back end for this target can compile it");
        }
    }
}
