//! The examples in each rule's documentation are true. The end-to-end tests take the rules that
//! need LLVM.

use document::Rule;
use lint::rules;
use rayon::prelude::*;
use testing::examples;

use crate::support::check;

fn own_rules() -> impl ParallelIterator<Item = &'static Rule> {
    Vec::from_iter(rules::all().filter(|rule| !rules::needs_llvm(rule))).into_par_iter()
}

#[test]
fn bad_examples_are_reported_and_good_ones_are_not() {
    own_rules().for_each(|rule| examples::assert_reported(rule, |text| check("all", text)));
}

#[test]
fn llvm_agrees_with_the_examples_and_their_fixes() {
    let has_fixes = |rule: &&Rule| examples::assert_llvm_agrees(rule, |text| check("all", text));
    assert!(own_rules().filter(has_fixes).count() >= 15);
}
