use std::collections::BTreeMap;

use analyses::constants::{Action, Base, ConstantAnalysis, MemoryLocation};
use document::Report;
use document::wording::counted;
use ir::BlockId;
use rustc_hash::FxHashMap;

use crate::rules::{Check, rule};

rule! {
    /// Finds an access at a constant offset that does not lie within its object.
    ///
    /// The object is an `alloca`, a global that no other module can replace, a `byval` argument, or what
    /// `malloc`, `calloc`, `realloc` or `operator new` returns for a constant size. An unrolled loop often has
    /// more trips than its array has elements, so a trip that a branch can skip is not reported.
    ///
    /// ```llvm,bad
    /// define void @fill() {
    ///   %row = alloca [4 x i32]
    ///   %last = getelementptr [4 x i32], ptr %row, i64 0, i64 4
    ///   store i32 0, ptr %last
    ///   ret void
    /// }
    /// ```
    ///
    /// ```llvm,good
    /// define void @fill() {
    ///   %row = alloca [4 x i32]
    ///   %last = getelementptr [4 x i32], ptr %row, i64 0, i64 3
    ///   store i32 0, ptr %last
    ///   ret void
    /// }
    /// ```
    "out-of-bounds", Ub, Warning, Check::Constants(check)
}

/// How many of the nearest accesses are tried as the trip before or after.
const MOST_NEIGHBOURS: usize = 16;

/// The accesses of one kind and size to one object: their blocks, by their offsets.
type Series = BTreeMap<i64, BlockId>;

fn check(analysis: &ConstantAnalysis, report: &mut Report) {
    let series = std::cell::LazyCell::new(|| series(analysis));
    let unavoidable = std::cell::LazyCell::new(|| {
        analysis.body.last_unavoidable_block().unwrap_or(BlockId::ENTRY)
    });
    // A branch to `abort` skips a trip too, though every path that returns makes it.
    let may_abort = std::cell::LazyCell::new(|| {
        analysis.body.instructions.iter().any(|it| it.opcode == ir::Opcode::Unreachable)
    });
    for access in &analysis.accesses {
        if let Some(MemoryLocation { base, offset: Some(offset) }) = access.known.place()
            && let Some(room) = analysis.object_size(base)
            && let Some(size) = analysis.size_of(access)
            && u64::try_from(offset).map_or(true, |offset| offset.saturating_add(size) > room)
        {
            let block = analysis.body[access.instruction].block;
            let is_guarded =
                *may_abort || !analysis.body.dominators().dominates(block, *unavoidable);
            if is_guarded
                && is_trip(&series[&(base, access.action, size)], offset, block, size == room)
            {
                continue;
            }
            let message = format!(
                "{} {} at offset {offset} of {}, which has {}{}",
                analysis.describe(access),
                counted(size, "byte"),
                analysis.object_name(base),
                counted(room, "byte"),
                analysis.layout_caveat(),
            );
            report.at(access.pointer.range, message);
            analysis.relate(base, counted(room, "byte"), report);
        }
    }
}

fn series(analysis: &ConstantAnalysis) -> FxHashMap<(Base, Action, u64), Series> {
    let mut series = FxHashMap::<_, Series>::default();
    for access in &analysis.accesses {
        if let Some(MemoryLocation { base, offset: Some(offset) }) = access.known.place()
            && let Some(size) = analysis.size_of(access)
        {
            let block = analysis.body[access.instruction].block;
            series.entry((base, access.action, size)).or_default().insert(offset, block);
        }
    }
    series
}

/// Whether an access is one of three that are evenly spaced, each in a block of its own. Two are
/// enough for an array of one element.
fn is_trip(series: &Series, offset: i64, block: BlockId, has_one_element: bool) -> bool {
    let before = series.range(..offset).rev().take(MOST_NEIGHBOURS);
    let after = series.range(offset..).skip(1).take(MOST_NEIGHBOURS);
    before.chain(after).filter(|&(_, &other)| other != block).any(|(&neighbour, &other)| {
        let is_third = |near: i64, far: i64| {
            let third = far.checked_sub(near).and_then(|stride| far.checked_add(stride));
            third.and_then(|third| series.get(&third)).is_some_and(|&it| it != block && it != other)
        };
        has_one_element || is_third(offset, neighbour) || is_third(neighbour, offset)
    })
}
