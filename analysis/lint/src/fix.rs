//! Applying fixes in rounds, until none is left.

use std::sync::Arc;

use document::{Diagnostic, Edit, Fix, Group, Options, Rule};
use protocol::request::Llvm;
use rustc_hash::FxHashSet;
use syntax::{TextRange, TextSize};
use xxhash_rust::xxh3::xxh3_128;

use crate::check::{self, CheckResult};
use crate::rules;

/// The limit on rounds. Fixes that overlap, or that uncover one another, take a round each.
pub const MAX_ROUNDS: usize = 100;

/// A text after its fixes.
pub struct Fixed {
    pub bytes: Vec<u8>,
    /// The check of the fixed text.
    pub result: CheckResult,
    /// The number of fixes that were applied.
    pub count: usize,
    /// Whether no fix is left.
    pub is_finished: bool,
    /// A message for each rule whose fixes were held back.
    pub warnings: Vec<String>,
}

/// Applies the `wanted` fixes of the selected rules. A text without errors never gains one.
pub fn run(
    bytes: &[u8],
    options: &Options,
    llvm: Option<&dyn Llvm>,
    wanted: impl Fn(&Fix) -> bool,
) -> Fixed {
    let selected = &options.rules;
    // Errors guard every round, whether or not the user asked to see them.
    let rules = rules::matching(|rule| rule.group == Group::Verify || selected.contains(rule));
    let options = Arc::new(Options { rules, renumbers_after_fixes: true, ..options.clone() });
    let mut fixed = fix_safely(
        bytes,
        |bytes| check::run(&bytes.to_vec().into(), Arc::clone(&options), llvm),
        |found| selected.contains(found.rule) && found.fix.as_ref().is_some_and(&wanted),
    );
    fixed.result.diagnostics.retain(|diagnostic| selected.contains(diagnostic.rule));
    fixed
}

/// The fixes that can be made at once. Each claims all from its first edit to its last, as what
/// lies between is what it assumes.
pub fn disjoint<'a>(
    offered: impl Iterator<Item = &'a Diagnostic>,
) -> Vec<(&'static Rule, &'a Fix)> {
    let claim = |diagnostic: &'a Diagnostic| {
        let fix = diagnostic.fix.as_ref()?;
        let range = fix.edits.iter().map(|edit| edit.range).reduce(TextRange::cover)?;
        Some((range, diagnostic.rule, fix))
    };
    let mut claims: Vec<_> = offered.filter_map(claim).collect();
    claims.sort_by_key(|(range, ..)| range.start());
    // Fixes that only touch clash too, so each claim reaches one byte further.
    let claims =
        Edit::compatible(claims, |(it, ..)| [it.cover_offset(it.end() + TextSize::new(1))]);
    claims.into_iter().map(|(_, rule, fix)| (rule, fix)).collect()
}

/// Fixes `original`, and starts again without any rule whose fixes misbehave.
fn fix_safely(
    original: &[u8],
    check: impl Fn(&[u8]) -> CheckResult,
    wanted: impl Fn(&Diagnostic) -> bool,
) -> Fixed {
    let (mut held_back, mut warnings) = (Vec::new(), Vec::new());
    loop {
        match fix_in_rounds(original, &check, |it| wanted(it) && !held_back.contains(&it.rule)) {
            Ok(mut fixed) => {
                fixed.warnings.extend(warnings);
                return fixed;
            }
            Err((rule, reason)) => {
                warnings.push(format!("the fixes of `{}` were held back, as {reason}", rule.name));
                held_back.push(rule);
            }
        }
    }
}

fn fix_in_rounds(
    original: &[u8],
    check: impl Fn(&[u8]) -> CheckResult,
    wanted: impl Fn(&Diagnostic) -> bool,
) -> Result<Fixed, (&'static Rule, String)> {
    let result = check(original);
    let mut fixed =
        Fixed { bytes: original.into(), result, count: 0, is_finished: true, warnings: Vec::new() };
    let mut seen = FxHashSet::default();
    let mut round_size = usize::MAX;
    for _ in 0..MAX_ROUNDS {
        let offered = fixed.result.diagnostics.iter().filter(|found| wanted(found));
        let mut round = disjoint(offered);
        round.truncate(round_size);
        let Some(&(rule, _)) = round.first() else { return Ok(fixed) };
        let bytes = Edit::apply_to_file(&fixed.bytes, round.iter().flat_map(|(_, fix)| &fix.edits));
        let bytes = upgrade::close_gaps(bytes, &fixed.result.document);
        seen.insert(xxh3_128(&fixed.bytes));
        if seen.contains(&xxh3_128(&bytes)) {
            return Err((rule, "they undo one another".into()));
        }
        let result = check(&bytes);
        match result.first_error().filter(|_| fixed.result.first_error().is_none()) {
            None => {
                round_size = round_size.saturating_mul(2);
                fixed = Fixed { bytes, result, count: fixed.count + round.len(), ..fixed };
            }
            // Fixes that are each right may clash, as when two choose the same new name.
            Some(_) if round.len() > 1 => round_size = round.len() / 2,
            Some(error) => return Err((rule, format!("one causes an error: {}", error.message))),
        }
    }
    Ok(Fixed { is_finished: !fixed.result.diagnostics.iter().any(wanted), ..fixed })
}

/// No rule's fix is meant to misbehave, so these plant fixes that do.
#[cfg(test)]
mod tests {
    use super::*;

    /// Offers to replace each `old` in `text`, by what `new` makes of the text at that time.
    fn fixed_with(text: &str, old: &str, new: fn(&str) -> String) -> Fixed {
        let options = Arc::new(Options { rules: rules::default_set(), ..Options::default() });
        let check = |bytes: &[u8]| {
            let mut result = check::run(&bytes.to_vec().into(), Arc::clone(&options), None);
            let text = str::from_utf8(bytes).unwrap();
            for (at, _) in text.match_indices(old) {
                let range = TextRange::at(TextSize::new(at as u32), TextSize::of(old));
                let mut planted =
                    Diagnostic::new(rules::find("unused-suppression").unwrap(), range, "");
                planted.safe_fix("", [Edit::replace(range, new(text))]);
                result.diagnostics.push(planted);
            }
            result
        };
        fix_safely(text.as_bytes(), check, |_| true)
    }

    #[test]
    fn a_fix_that_breaks_a_valid_text_is_held_back() {
        let text = "@a = global i32 0\n@b = global i32 0\n";
        let fixed = fixed_with(text, "i32", |_| "nonsense".into());
        assert_eq!((fixed.bytes, fixed.count), (text.into(), 0));
        assert!(fixed.warnings[0].contains("held back"));
    }

    #[test]
    fn fixes_that_clash_are_made_one_after_the_other() {
        let fresh = |text: &str| format!("@new{} = global i8 0", text.matches("@new").count());
        let fixed = fixed_with("; old\n; old\n; old\n", "; old", fresh);
        assert_eq!((fixed.count, fixed.warnings.len()), (3, 0));
        assert!(fixed.result.diagnostics.is_empty());
    }

    #[test]
    fn fixes_that_lead_back_to_an_earlier_text_are_held_back() {
        let fixed = fixed_with(";\n", ";", |_| ";".into());
        assert_eq!((fixed.bytes, fixed.count), (";\n".into(), 0));
        assert!(fixed.warnings[0].contains("undo"));
    }

    #[test]
    fn fixes_that_never_end_are_stopped() {
        let fixed = fixed_with("; old\n", "old", |_| " old".into());
        assert_eq!(fixed.count, MAX_ROUNDS);
        assert!(!fixed.is_finished);
    }
}
