//! irlens against `opt` and `llc`.

use itertools::Itertools;
use oracles::{Tally, tools};

use super::read;

#[test]
fn the_cases_agree() {
    let cases = ["cases/front-good.ll", "tools/cases/debug-info.ll", "tools/cases/no-target.ll"];
    let results = cases.into_iter().flat_map(|case| tools::compare(&read(case), ""));
    for (check, tallies) in results.into_group_map() {
        let tally: Tally = tallies.into_iter().sum();
        assert!(tally.agreed > 0 && tally.differences.is_empty(), "{check}: {tally}");
    }
}
