use analyses::coalescing;
use analyses::coalescing::MergeKind;
use document::Context;

use crate::rules::{Check, rule};

rule! {
    /// Finds loads of neighbouring bytes that one load can serve, and field-by-field copies.
    ///
    /// LLVM's alias analysis must allow the move. irlens then compiles the function with and without
    /// the change, and hints only where its cost falls. The merges of one loop are one finding. If
    /// only alignment or a possible alias is in the way, the help says what to write in the source.
    ///
    /// The fix loads like fields as a vector, and mixed ones as bytes that it freezes, so that
    /// poison in one field stays out of the others. It is safe unless its message names an assumption.
    ///
    /// ```llvm,bad
    /// target triple = "x86_64-unknown-linux-gnu"
    ///
    /// %header = type { i8, i8, i16 }
    ///
    /// define void @copy(ptr noalias %to, ptr noalias %from) {
    ///   %kind = load i8, ptr %from, align 4
    ///   store i8 %kind, ptr %to, align 4
    ///   %from.flags = getelementptr %header, ptr %from, i64 0, i32 1
    ///   %to.flags = getelementptr %header, ptr %to, i64 0, i32 1
    ///   %flags = load i8, ptr %from.flags, align 1
    ///   store i8 %flags, ptr %to.flags, align 1
    ///   %from.length = getelementptr %header, ptr %from, i64 0, i32 2
    ///   %to.length = getelementptr %header, ptr %to, i64 0, i32 2
    ///   %length = load i16, ptr %from.length, align 2
    ///   store i16 %length, ptr %to.length, align 2
    ///   ret void
    /// }
    /// ```
    ///
    /// ```llvm,good
    /// target triple = "x86_64-unknown-linux-gnu"
    ///
    /// define void @copy(ptr noalias %to, ptr noalias %from) {
    ///   %header = load <4 x i8>, ptr %from, align 4
    ///   store <4 x i8> %header, ptr %to, align 4
    ///   ret void
    /// }
    /// ```
    "coalesce-loads", Perf, Hint, Check::Llvm {
        wanted: |context, _, _| coalescing::could_merge(context, kinds(context)),
        check: |context, _, _, llvm, report| coalescing::report(context, kinds(context), has_loads, llvm, report),
    }
}

/// The kinds of merge that the selected rules stand for. Both rules judge them all together.
pub(super) fn kinds(context: &Context) -> &'static [MergeKind] {
    let rules = &context.options().rules;
    match (rules.contains(&RULE), rules.contains(&super::coalesce_stores::RULE)) {
        (true, true) => &MergeKind::ALL,
        (true, false) => &[MergeKind::Loads, MergeKind::Copy],
        (false, _) => &[MergeKind::Stores, MergeKind::Copy],
    }
}

pub(super) fn has_loads(kinds: &[MergeKind]) -> bool {
    kinds.iter().any(|&kind| kind != MergeKind::Stores)
}
