use document::suppression::Suppressions;
use document::{Context, Report, Rule, RuleSet, verifier};

use crate::rules::{self, rule};

rule! {
    /// Finds suppression comments that name no rule, or that have nothing to suppress.
    ///
    /// Such a comment misleads the reader, and will hide the next real finding on its line.
    ///
    /// ```llvm,bad
    /// @limit = constant i32 8 ; irlens: ignore[dominance]
    /// ```
    ///
    /// ```llvm,good
    /// @limit = constant i32 8
    /// ```
    "unused-suppression", Suspicious, Warning [Unnecessary]
}

/// Drops the findings that are suppressed, and reports the suppressions that do nothing.
pub(crate) fn suppress(
    context: &Context,
    selected: &RuleSet,
    lints_ran: bool,
    report: &mut Report,
) {
    let suppressions = Suppressions::of(context.item.item());
    if suppressions.iter().len() == 0 {
        return;
    }
    let is_used = drop_suppressed(&suppressions, report);
    if !selected.contains(&RULE) {
        return;
    }
    // What LLVM or another selection would report is not known here.
    let has_run = |rule: &Rule| {
        let is_per_item = rules::check_of(rule).is_some_and(|check| check.is_per_item());
        lints_ran
            && selected.contains(rule)
            && (is_per_item || verifier::rules().any(|it| it == rule))
    };
    report.rule = &RULE;
    for (suppression, is_used) in suppressions.iter().zip(is_used) {
        let (range, name) = (suppression.range, suppression.name);
        match rules::select(name) {
            Err(unknown) => _ = report.at(range, unknown.to_string()),
            Ok(named) if !is_used && !suppression.is_for_file && named.iter().all(has_run) => {
                report
                    .at(range, format!("there is no `{name}` finding to suppress here"))
                    .help("remove it from the comment");
            }
            Ok(_) => {}
        }
    }
    drop_suppressed(&suppressions, report);
}

/// Returns whether each suppression dropped something.
fn drop_suppressed(suppressions: &Suppressions, report: &mut Report) -> Vec<bool> {
    let mut is_used = vec![false; suppressions.iter().len()];
    report.retain(|diagnostic| {
        let index = suppressions.find(diagnostic.rule, diagnostic.range.start());
        index.inspect(|&index| is_used[index] = true).is_none()
    });
    is_used
}
