//! Facts take in what surrounds a function, though LLVM sees only its slice.

use super::hovers;

const MODULE: &str = include_str!("../../analysis/analyses/tests/analyses/slices.ll");

#[test]
fn what_surrounds_a_function_still_counts() {
    hovers(
        MODULE,
        &[
            ("$0%small =", &["`[0, 8)`"]),
            ("$0%second =", &["4 past a multiple of 64"]),
            ("$0%byte =", &["top 24 bits zero"]),
            ("$0loop:", &["3 trips"]),
        ],
    );
}

#[test]
fn a_constant_that_is_too_large_to_copy_is_not_taken_for_zeros() {
    let padding = ", i32 1".repeat(60_000);
    let large =
        MODULE.replace("[4 x i32]", "[60004 x i32]").replace("i32 9]", &format!("i32 9{padding}]"));
    hovers(&large, &[("$0loop:", &["**Trip count:** unknown"])]);
}
