//! irlens against `opt` and `llc`.

use oracles::{Tally, tools};

use super::read;

#[test]
fn the_cases_agree() {
    let [first, second] = ["cases/front-good.ll", "tools/cases/debug-info.ll"]
        .map(|it| tools::compare(&read(it), ""));
    for ((check, first), (_, second)) in first.into_iter().zip(second) {
        let tally: Tally = [first, second].into_iter().sum();
        assert!(tally.agreed > 0 && tally.differences.is_empty(), "{check}: {tally}");
    }
}
