//! The hovers and the hints against what `llc` makes of the whole module.

use oracles::{coalescing, spills};
use testing::read;

use super::case;

#[test]
fn hovers_give_the_counts_of_llc() {
    for text in [case("mm4x2"), case("mm4x4"), read("examples/spills.ll")] {
        let tally = spills::compare(&text);
        assert!(tally.agreed > 0 && tally.differences.is_empty(), "{tally:#?}");
    }
}

#[test]
fn each_fix_saves_accesses_under_llc() {
    let tally = coalescing::compare(&read("examples/coalescing.ll"));
    assert!(tally.agreed == 3 && tally.differences.is_empty(), "{tally:#?}");
}
