//! Applying fixes in rounds, until none is left.

use std::sync::Arc;

use analysis::question::Llvm;
use analysis::rules::{Group, Rule, RuleSet};
use analysis::{Diagnostic, Fix, Options, TextRange};

use super::examination::Examination;
use crate::cli::input::Source;
use crate::files;

/// Fixes that overlap, or that uncover one another, take a round each.
const MOST_ROUNDS: usize = 100;

pub(super) struct Fixed {
    pub bytes: Vec<u8>,
    /// Of `bytes`.
    pub examination: Examination,
    pub count: usize,
    pub warnings: Vec<String>,
}

/// A text without errors never gains one.
pub(super) fn fix(
    source: &Source,
    llvm: Option<&dyn Llvm>,
    wanted: impl Fn(&Fix) -> bool,
) -> Fixed {
    let selected = &source.options.rules;
    // Errors guard every round, whether or not the user asked to see them.
    let rules = RuleSet::matching(|rule| rule.group == Group::Verify || selected.contains(rule));
    let options = Arc::new(Options { rules, ..Options::clone(&source.options) });
    let mut fixed = settle(
        &source.bytes,
        |bytes| Examination::of(bytes, Arc::clone(&options), llvm),
        |found| selected.contains(found.rule) && found.fix.as_ref().is_some_and(&wanted),
    );
    fixed.examination.diagnostics.retain(|diagnostic| selected.contains(diagnostic.rule));
    fixed
}

fn settle(
    original: &[u8],
    examine: impl Fn(&[u8]) -> Examination,
    wanted: impl Fn(&Diagnostic) -> bool,
) -> Fixed {
    let examination = examine(original);
    let mut fixed = Fixed { bytes: original.into(), examination, count: 0, warnings: Vec::new() };
    let mut distrusted: Vec<&Rule> = Vec::new();
    let mut most = usize::MAX;
    for _ in 0..MOST_ROUNDS {
        let offered = fixed.examination.diagnostics.iter();
        let mut round = disjoint(offered.filter(|it| wanted(it) && !distrusted.contains(&it.rule)));
        round.truncate(most);
        let Some(&(rule, _)) = round.first() else { return fixed };
        let bytes = files::edited(&fixed.bytes, round.iter().flat_map(|(_, fix)| &fix.edits));
        let examination = examine(&bytes);
        match examination.first_error().filter(|_| fixed.examination.first_error().is_none()) {
            None if bytes == fixed.bytes => return fixed,
            None => {
                most = most.saturating_mul(2);
                fixed = Fixed { bytes, examination, count: fixed.count + round.len(), ..fixed };
            }
            // Fixes that are each right may clash, as when two choose the same new name.
            Some(_) if round.len() > 1 => most = round.len() / 2,
            Some(error) => {
                let (name, message) = (rule.name, &error.message);
                let warning = format!("a fix of `{name}` was held back, as it causes: {message}");
                fixed.warnings.push(warning);
                distrusted.push(rule);
            }
        }
    }
    fixed
        .warnings
        .push(format!("fixing stopped after {MOST_ROUNDS} rounds; another run may do more"));
    fixed
}

/// The fixes that can be made at once. Each claims all from its first edit to its last, as what
/// lies between is what it assumes.
fn disjoint<'a>(offered: impl Iterator<Item = &'a Diagnostic>) -> Vec<(&'static Rule, &'a Fix)> {
    let claim = |diagnostic: &'a Diagnostic| {
        let fix = diagnostic.fix.as_ref()?;
        let range = fix.edits.iter().map(|edit| edit.range).reduce(TextRange::cover)?;
        Some((range, diagnostic.rule, fix))
    };
    let mut claims: Vec<_> = offered.filter_map(claim).collect();
    claims.sort_by_key(|(range, ..)| range.start());
    claims.dedup_by(|(next, ..), (kept, ..)| next.start() <= kept.end());
    claims.into_iter().map(|(_, rule, fix)| (rule, fix)).collect()
}

/// No rule's fix is meant to misbehave, so these plant fixes that do.
#[cfg(test)]
mod tests {
    use analysis::{Edit, TextSize, rules};

    use super::*;

    /// Offers to replace each `old` in `text`, by what `new` makes of the text at that time.
    fn settled(text: &str, old: &str, new: fn(&str) -> String) -> Fixed {
        let examine = |bytes: &[u8]| {
            let mut examination = Examination::of(bytes, Arc::default(), None);
            let text = str::from_utf8(bytes).unwrap();
            for (at, _) in text.match_indices(old) {
                let range = TextRange::at(TextSize::new(at as u32), TextSize::of(old));
                let mut planted =
                    Diagnostic::new(rules::find("unused-suppression").unwrap(), range, "");
                planted.safe_fix("", [Edit::replace(range, new(text))]);
                examination.diagnostics.push(planted);
            }
            examination
        };
        settle(text.as_bytes(), examine, |_| true)
    }

    #[test]
    fn a_fix_that_breaks_a_valid_text_is_held_back() {
        let text = "@a = global i32 0\n@b = global i32 0\n";
        let fixed = settled(text, "i32", |_| "nonsense".into());
        assert_eq!((fixed.bytes, fixed.count), (text.into(), 0));
        assert!(fixed.warnings[0].contains("held back"));
    }

    #[test]
    fn fixes_that_clash_are_made_one_after_the_other() {
        let fresh = |text: &str| format!("@new{} = global i8 0", text.matches("@new").count());
        let fixed = settled("; old\n; old\n; old\n", "; old", fresh);
        assert_eq!((fixed.count, fixed.warnings.len()), (3, 0));
        assert!(fixed.examination.diagnostics.is_empty());
    }

    #[test]
    fn fixes_that_never_end_are_stopped() {
        let fixed = settled("; old\n", "old", |_| " old".into());
        assert_eq!(fixed.count, MOST_ROUNDS);
        assert!(fixed.warnings[0].contains("rounds"));
    }
}
