use analyses::coalescing;
use analyses::coalescing::MergeKind;

use crate::rules::{Check, rule};

rule! {
    /// Finds loads of neighbouring bytes that one load can serve, and field-by-field copies.
    ///
    /// LLVM's alias analysis must allow the move, and the target's back end must then need fewer
    /// machine accesses than LLVM achieves by itself. The hint gives both counts.
    ///
    /// The fix loads like fields as a vector, and mixed ones as bytes that it freezes, so that
    /// poison in one field stays out of the others. It is unsafe, since it can make a loop slower;
    /// its message names anything else that it assumes.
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
        wanted: |context, _, _| coalescing::could_merge(context, KINDS),
        check: |context, _, _, llvm, report| coalescing::report(context, KINDS, llvm, report),
    }
}

const KINDS: &[MergeKind] = &[MergeKind::Loads, MergeKind::Copy];
