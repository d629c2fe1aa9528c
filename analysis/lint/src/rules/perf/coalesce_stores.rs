use analyses::coalescing;
use analyses::coalescing::MergeKind;

use super::coalesce_loads::{self, kinds};
use crate::rules::{Check, rule};

rule! {
    /// Finds stores to neighbouring bytes that one store can make.
    ///
    /// The stores must leave no gap, LLVM's alias analysis must allow the move, and the target's
    /// back end must then need fewer machine accesses than LLVM achieves by itself. A
    /// field-by-field copy is reported here only when `coalesce-loads` is off.
    ///
    /// The fix stores like fields as a vector, and mixed ones as an integer. It never writes a byte
    /// that the original did not. It is unsafe, since it can make a loop slower.
    ///
    /// ```llvm,bad
    /// target triple = "x86_64-unknown-linux-gnu"
    ///
    /// %header = type { i8, i8, i16 }
    ///
    /// define void @start(ptr %header, i8 noundef zeroext %kind) {
    ///   store i8 %kind, ptr %header, align 4
    ///   %flags = getelementptr %header, ptr %header, i64 0, i32 1
    ///   store i8 0, ptr %flags, align 1
    ///   %length = getelementptr %header, ptr %header, i64 0, i32 2
    ///   store i16 20, ptr %length, align 2
    ///   ret void
    /// }
    /// ```
    ///
    /// ```llvm,good
    /// target triple = "x86_64-unknown-linux-gnu"
    ///
    /// define void @start(ptr %header, i8 noundef zeroext %kind) {
    ///   %low = zext i8 %kind to i32
    ///   %all = or disjoint i32 %low, 1310720
    ///   store i32 %all, ptr %header, align 4
    ///   ret void
    /// }
    /// ```
    "coalesce-stores", Perf, Hint, Check::Llvm {
        wanted: |context, _, _| coalescing::could_merge(context, kinds(context)),
        check: |context, _, _, llvm, report| {
            let has_other_rule = context.options().rules.contains(&coalesce_loads::RULE);
            let is_own = |kinds: &[MergeKind]| !has_other_rule || !coalesce_loads::has_loads(kinds);
            coalescing::report(context, kinds(context), is_own, llvm, report)
        },
    }
}
