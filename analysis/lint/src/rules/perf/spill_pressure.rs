use analyses::pressure;
use analyses::pressure::{CompileResult, SpillAnalysis};
use document::{Context, Report};
use ir::{Body, Function};
use protocol::request::{Failure, Llvm};

use crate::rules::{Check, rule};

rule! {
    /// Finds code that needs more registers than the target has, where the spills cost time.
    ///
    /// LLVM's register allocator compiles the function as written, at `-O2`, and says what it
    /// spills. Most spills are harmless, so a warning takes one of these:
    ///
    /// - a loop that is not cold, in which spills and reloads number at least two on an average trip,
    ///   and 2% of all that the trip runs;
    /// - a loop in which they number 500 in one call of the function, unless inner loops dwarf that;
    /// - 16 spills outside loops, each weighted by how likely it is to run;
    /// - on AMDGPU, a VGPR spill or 16 SGPR spills;
    /// - on NVPTX, a spill that `ptxas` reports, if that is at hand.
    ///
    /// The `[spill-pressure]` table of `irlens.toml` changes these numbers. A function that has not
    /// been optimized gets no warning.
    ///
    /// This loop keeps 32 vectors of sums, and x86-64 has 16 vector registers:
    ///
    /// ```llvm,bad
    /// target triple = "x86_64-unknown-linux-gnu"
    ///
    /// define void @sum(ptr %rows, i64 %count, ptr %total) {
    /// entry:
    ///   br label %loop
    /// loop:
    ///   %i = phi i64 [ 0, %entry ], [ %next, %loop ]
    ///   %sums = phi <128 x float> [ zeroinitializer, %entry ], [ %added, %loop ]
    ///   %address = getelementptr [128 x float], ptr %rows, i64 %i
    ///   %row = load <128 x float>, ptr %address, align 16
    ///   %added = fadd <128 x float> %sums, %row
    ///   %next = add i64 %i, 1
    ///   %more = icmp ult i64 %next, %count
    ///   br i1 %more, label %loop, label %done
    /// done:
    ///   store <128 x float> %added, ptr %total, align 16
    ///   ret void
    /// }
    /// ```
    ///
    /// A quarter of the columns at a time fits:
    ///
    /// ```llvm,good
    /// target triple = "x86_64-unknown-linux-gnu"
    ///
    /// define void @sum_quarter(ptr %rows, i64 %count, ptr %total) {
    /// entry:
    ///   br label %loop
    /// loop:
    ///   %i = phi i64 [ 0, %entry ], [ %next, %loop ]
    ///   %sums = phi <32 x float> [ zeroinitializer, %entry ], [ %added, %loop ]
    ///   %address = getelementptr [128 x float], ptr %rows, i64 %i
    ///   %row = load <32 x float>, ptr %address, align 16
    ///   %added = fadd <32 x float> %sums, %row
    ///   %next = add i64 %i, 1
    ///   %more = icmp ult i64 %next, %count
    ///   br i1 %more, label %loop, label %done
    /// done:
    ///   store <32 x float> %added, ptr %total, align 16
    ///   ret void
    /// }
    /// ```
    "spill-pressure", Perf, Warning, Check::Llvm { wanted, check }
}

fn wanted(context: &Context, _: &Function, body: &Body) -> bool {
    pressure::could_spill(context, body)
}

fn check(
    context: &Context,
    _: &Function,
    _: &Body,
    llvm: &dyn Llvm,
    report: &mut Report,
) -> Result<(), Failure> {
    let analysis = SpillAnalysis::new(context, CompileResult::of(context, llvm)?);
    analysis.inspect(|analysis| analysis.warn(report));
    Ok(())
}
