//! Work follows the size of the input. Allocations are counted, since times would differ from run to run.

extern crate irlens_lint as lint;

use std::alloc::System;
use std::sync::Arc;

use document::Options;

use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};
use testing::shapes;

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

/// It is the only test here, since any other would be counted too.
#[test]
fn ten_times_the_input_takes_about_ten_times_the_work() {
    let options = Options { rules: lint::rules::all().collect(), ..Options::default() };
    for (name, generate) in shapes::ALL {
        let [small, large] = [300, 3000].map(|size| {
            let (text, region) = (generate(size), Region::new(ALLOCATOR));
            let fixed = lint::fix::run(text.as_bytes(), &options, None, |_| true);
            assert!(fixed.is_finished, "{name}");
            region.change()
        });
        let (count, bytes) =
            (large.allocations / small.allocations, large.bytes_allocated / small.bytes_allocated);
        assert!(
            count < 13 && bytes < 15,
            "{name}: {count} times the allocations, {bytes} times the bytes"
        );
    }
    let chain = lint::analyse(&shapes::chain(3000), Arc::new(options));
    assert!(lint::llvm_lints::candidates(&chain).is_empty(), "what cannot spill is not compiled");
}
