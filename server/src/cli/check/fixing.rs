//! Applying fixes in rounds, until none is left.

use std::sync::Arc;

use document::{Diagnostic, Fix, Group, Options, Rule};
use protocol::request::Llvm;
use rustc_hash::FxHashSet;
use xxhash_rust::xxh3::xxh3_128;

use super::examination::Examination;
use crate::cli::input::Source;
use crate::files;

/// Fixes that overlap, or that uncover one another, take a round each.
pub(super) const MOST_ROUNDS: usize = 100;

pub(super) struct Fixed {
    pub bytes: Vec<u8>,
    /// Of `bytes`.
    pub examination: Examination,
    pub count: usize,
    /// Whether no fix is left.
    pub is_finished: bool,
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
    let rules =
        lint::rules::matching(|rule| rule.group == Group::Verify || selected.contains(rule));
    let options = Arc::new(Options { rules, ..Options::clone(&source.options) });
    let mut fixed = settle(
        &source.bytes,
        |bytes| Examination::of(bytes, Arc::clone(&options), llvm),
        |found| selected.contains(found.rule) && found.fix.as_ref().is_some_and(&wanted),
    );
    fixed.examination.diagnostics.retain(|diagnostic| selected.contains(diagnostic.rule));
    fixed
}

/// Starts again without any rule whose fixes misbehave, so that none of them stays.
fn settle(
    original: &[u8],
    examine: impl Fn(&[u8]) -> Examination,
    wanted: impl Fn(&Diagnostic) -> bool,
) -> Fixed {
    let (mut distrusted, mut warnings) = (Vec::new(), Vec::new());
    loop {
        match rounds(original, &examine, |it| wanted(it) && !distrusted.contains(&it.rule)) {
            Ok(mut fixed) => {
                fixed.warnings.extend(warnings);
                return fixed;
            }
            Err((rule, reason)) => {
                warnings.push(format!("the fixes of `{}` were held back, as {reason}", rule.name));
                distrusted.push(rule);
            }
        }
    }
}

fn rounds(
    original: &[u8],
    examine: impl Fn(&[u8]) -> Examination,
    wanted: impl Fn(&Diagnostic) -> bool,
) -> Result<Fixed, (&'static Rule, String)> {
    let examination = examine(original);
    let mut fixed = Fixed {
        bytes: original.into(),
        examination,
        count: 0,
        is_finished: true,
        warnings: Vec::new(),
    };
    let mut seen = FxHashSet::default();
    let mut most = usize::MAX;
    for _ in 0..MOST_ROUNDS {
        let offered = fixed.examination.diagnostics.iter().filter(|found| wanted(found));
        let mut round = files::disjoint_fixes(offered);
        round.truncate(most);
        let Some(&(rule, _)) = round.first() else { return Ok(fixed) };
        let bytes = files::edited(&fixed.bytes, round.iter().flat_map(|(_, fix)| &fix.edits));
        seen.insert(xxh3_128(&fixed.bytes));
        if seen.contains(&xxh3_128(&bytes)) {
            return Err((rule, "they undo one another".into()));
        }
        let examination = examine(&bytes);
        match examination.first_error().filter(|_| fixed.examination.first_error().is_none()) {
            None => {
                most = most.saturating_mul(2);
                fixed = Fixed { bytes, examination, count: fixed.count + round.len(), ..fixed };
            }
            // Fixes that are each right may clash, as when two choose the same new name.
            Some(_) if round.len() > 1 => most = round.len() / 2,
            Some(error) => return Err((rule, format!("one causes an error: {}", error.message))),
        }
    }
    Ok(Fixed { is_finished: !fixed.examination.diagnostics.iter().any(wanted), ..fixed })
}

/// No rule's fix is meant to misbehave, so these plant fixes that do.
#[cfg(test)]
mod tests {
    use document::Edit;
    use lint::rules;
    use syntax::{TextRange, TextSize};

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
    fn fixes_that_lead_back_to_an_earlier_text_are_held_back() {
        let fixed = settled(";\n", ";", |_| ";".into());
        assert_eq!((fixed.bytes, fixed.count), (";\n".into(), 0));
        assert!(fixed.warnings[0].contains("undo"));
    }

    #[test]
    fn fixes_that_never_end_are_stopped() {
        let fixed = settled("; old\n", "old", |_| " old".into());
        assert_eq!(fixed.count, MOST_ROUNDS);
        assert!(!fixed.is_finished);
    }
}
