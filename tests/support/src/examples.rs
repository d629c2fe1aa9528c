//! The examples in a rule's documentation. `check` runs all rules on a text.

use document::{Group, Rule, Severity};

use crate::{Finding, FixedText, comments, llvm};

/// Asserts that the rule reports its bad examples and not its good ones.
pub fn assert_reported(rule: &Rule, check: impl Fn(&str) -> Vec<Finding>) {
    for (text, is_bad) in examples(rule) {
        let is_reported = check(&text).iter().any(|found| found.rule == rule);
        assert_eq!(is_reported, is_bad, "whether {rule:?} reports this example:\n{text}");
    }
}

/// Asserts that LLVM rejects only the bad examples of errors, and that the rule's fixes work.
/// Returns whether there were fixes.
pub fn assert_llvm_agrees(rule: &Rule, check: impl Fn(&str) -> Vec<Finding>) -> bool {
    let findings = |text: &str| check(text).into_iter().filter(|found| found.rule == rule);
    let mut has_fixes = false;
    for (text, is_bad) in examples(rule) {
        let (error, is_invalid) = (llvm::error(&text), is_bad && rule.severity == Severity::Error);
        assert_eq!(error.is_some(), is_invalid, "{rule:?}: LLVM says {error:?} of\n{text}");

        let fixes: Vec<FixedText> = findings(&text).filter_map(|found| found.fixed).collect();
        has_fixes |= !fixes.is_empty();
        if !is_invalid {
            fixes.iter().for_each(|fixed| fixed.assert_harmless(&text));
            continue;
        }
        for fixed in &fixes {
            assert!(findings(&fixed.text).count() < findings(&text).count(), "{}", fixed.text);
            comments::assert_kept(&text, &fixed.text);
        }
        if let [only] = &fixes[..] {
            assert_eq!(llvm::error(&only.text), None, "{}", only.text);
        }
    }
    has_fixes
}

/// Each example's text, and whether it is a bad one.
fn examples(rule: &Rule) -> Vec<(String, bool)> {
    // Those of a `link` rule are several files, which the tests of programs take.
    let documentation =
        if rule.group == Group::Link { String::new() } else { rule.documentation() };
    let fenced = |(fence, is_bad)| {
        let texts = documentation.split(fence).skip(1).map(|it| it.split("```").next().unwrap());
        texts.map(move |text| (text.to_owned(), is_bad))
    };
    [("```llvm,bad\n", true), ("```llvm,good\n", false)].into_iter().flat_map(fenced).collect()
}
