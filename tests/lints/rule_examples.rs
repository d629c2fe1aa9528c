//! The examples in each rule's documentation are true on the command line.

use lint::rules;
use rayon::prelude::*;
use testing::examples;

use super::check;

#[test]
fn bad_examples_are_reported_and_good_ones_are_not() {
    let rules = Vec::from_iter(rules::all()).into_par_iter();
    rules.for_each(|rule| examples::assert_reported(rule, |text| check("all", text)));
}

#[test]
fn llvm_agrees_with_the_examples_and_fixes_of_the_rules_that_need_it() {
    let rules = Vec::from_iter(rules::all().filter(|rule| rules::needs_llvm(rule))).into_par_iter();
    let with_fixes =
        rules.filter(|rule| examples::assert_llvm_agrees(rule, |text| check("all", text)));
    assert!(with_fixes.count() >= 3);
}
