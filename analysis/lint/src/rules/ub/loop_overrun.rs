use analyses::constants::{Base, ConstantAnalysis};
use analyses::operations::headline;
use analyses::slice::{self, Extras};
use document::wording::{counted, quote};
use document::{Context, Report};
use ir::{Body, Function, Opcode};
use itertools::Itertools;
use protocol::overruns::{FindOverruns, Overrun};
use protocol::request::{Failure, Llvm};

use crate::rules::{Check, rule};

rule! {
    /// Finds a loop whose first or last trip takes an access out of its object.
    ///
    /// The object is an `alloca`, a global, or what `malloc`, `calloc`, `realloc` or `new[]` returns. Its size may depend on
    /// the value that bounds the loop, as with `malloc(n * 8)` and `i <= n`. LLVM's SCEV gives the count, after the
    /// function's variables are promoted. Every trip must make the access, and every exit must have a count.
    ///
    /// ```llvm,bad
    /// define void @clear() {
    /// entry:
    ///   %row = alloca [4 x i32]
    ///   br label %loop
    /// loop:
    ///   %i = phi i64 [ 0, %entry ], [ %next, %loop ]
    ///   %item = getelementptr i32, ptr %row, i64 %i
    ///   store i32 0, ptr %item
    ///   %next = add i64 %i, 1
    ///   %more = icmp ule i64 %next, 4
    ///   br i1 %more, label %loop, label %done
    /// done:
    ///   ret void
    /// }
    /// ```
    ///
    /// ```llvm,good
    /// define void @clear() {
    /// entry:
    ///   %row = alloca [4 x i32]
    ///   br label %loop
    /// loop:
    ///   %i = phi i64 [ 0, %entry ], [ %next, %loop ]
    ///   %item = getelementptr i32, ptr %row, i64 %i
    ///   store i32 0, ptr %item
    ///   %next = add i64 %i, 1
    ///   %more = icmp ult i64 %next, 4
    ///   br i1 %more, label %loop, label %done
    /// done:
    ///   ret void
    /// }
    /// ```
    "loop-overrun", Ub, Warning, Check::Llvm { wanted, check }
}

const ALLOCATORS: [&str; 5] = ["malloc", "calloc", "realloc", "_Znam", "_Znaj"];

/// Whether a loop that a comparison can end steps through what may be an object of known size.
fn wanted(context: &Context, function: &Function, body: &Body) -> bool {
    let in_loop = |block| body.loops().innermost(block).is_some();
    let steps = |it: &ir::Instruction| it.opcode == Opcode::GetElementPtr && in_loop(it.block);
    if body.loops().all.is_empty() || !body.instructions.iter().any(steps) {
        return false;
    }
    let analysis = ConstantAnalysis::new(context, function, body);
    let allocates = analysis.calls.iter().any(|site| ALLOCATORS.contains(&site.name));
    let mut accesses = analysis.accesses.iter().filter(|it| in_loop(body[it.instruction].block));
    accesses.any(|access| match access.known.place() {
        Some(place) => place.offset.is_none() && is_sized(&analysis, place.base),
        None => allocates,
    })
}

fn is_sized(analysis: &ConstantAnalysis, base: Base) -> bool {
    matches!(base, Base::Slot(_)) || analysis.object_size(base).is_some()
}

fn check(
    context: &Context,
    _: &Function,
    body: &Body,
    llvm: &dyn Llvm,
    report: &mut Report,
) -> Result<(), Failure> {
    let Ok(slice) = slice::text(context, Extras::default()) else { return Ok(()) };
    let overruns = llvm.send(&FindOverruns { slice, target: context.module.target().clone() })?;
    for overrun in overruns.iter().unique_by(|it| (it.test, it.object)) {
        add(context, body, overrun, report);
    }
    Ok(())
}

fn add(context: &Context, body: &Body, overrun: &Overrun, report: &mut Report) -> Option<()> {
    let instruction = |line| slice::instruction(body, line).map(|id| &body[id]);
    let (access, test, object) =
        (instruction(overrun.access)?, instruction(overrun.test)?, instruction(overrun.object));
    let name = match object.and_then(|it| it.result) {
        Some(value) => quote(body[value].name.spelling(context.source())),
        None => quote(
            context.text(analyses::layout::Layout::new(context).object(access.address()?).range),
        ),
    };
    let verb = if access.opcode == Opcode::Store { "writes" } else { "reads" };
    let side = if overrun.excess < 0 { "before the start" } else { "past the end" };
    let (bytes, trips) =
        (counted(overrun.excess.unsigned_abs(), "byte"), overrun.constants.map(|it| it.1));
    let trip = trips.map_or("its last trip".into(), |trips| {
        format!("the last of its {}", counted(trips, "trip"))
    });
    let fault = match overrun.factor {
        Some(factor) => format!("runs too far: it {verb} {factor} times the size of {name}"),
        None if overrun.is_first => {
            format!("starts outside {name}: its first trip {verb} {bytes} {side}")
        }
        None => format!("runs too far: {trip} {verb} {bytes} {side} of {name}"),
    };
    let condition = if overrun.may_stop { ", if the calls in it return" } else { "" };
    let diagnostic = report.at(test.range, format!("this loop {fault}{condition}"));
    if overrun.factor == Some(overrun.access_size) {
        diagnostic.help("the size is in bytes, so multiply it by that of an element");
    } else if !overrun.is_first && overrun.excess.unsigned_abs() <= overrun.access_size {
        diagnostic.help("that is one element too many, as with `<=` in place of `<`");
    }
    if !overrun.is_first {
        diagnostic.related(headline(access), "the access");
    }
    let size = overrun.constants.map_or("the object".into(), |(size, _)| counted(size, "byte"));
    diagnostic.related(object?.range, size);
    Some(())
}
