//! Expressions and trip counts are those of `opt -passes='print<scalar-evolution>'`.

use oracles::scev::Comparison;

#[test]
fn every_kind_of_expression() {
    let all = [super::EXAMPLE, include_str!("cases/expressions.ll")].map(Comparison::of);
    assert!(all.iter().all(|it| it.tally.differences.is_empty() && it.cut_short == 0), "{all:#?}");
    assert!(all.iter().map(|it| it.recurrences).sum::<usize>() >= 15, "{all:#?}");
    assert!(all.iter().map(|it| it.trip_counts).sum::<usize>() >= 6, "{all:#?}");
}
