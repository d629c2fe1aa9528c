use analyses::constants::{ConstantAnalysis, Role};
use document::Report;
use ir::{BlockId, Flag, Opcode};
use rustc_hash::FxHashSet;

use crate::rules::{Check, rule};

rule! {
    /// Finds an `alloca` of a fixed size outside the entry block.
    ///
    /// In a loop it takes more stack on every trip. Elsewhere, `mem2reg` and `sroa` leave it in memory unless
    /// its block is first merged into the entry block; that is no loss if its address escapes. One with a
    /// count, as C's `alloca()` gives, is taken to be meant, and so is one after `llvm.stacksave`.
    ///
    /// ```llvm,bad
    /// define void @run() {
    /// entry:
    ///   br label %work
    /// work:
    ///   %slot = alloca i32
    ///   store i32 0, ptr %slot
    ///   ret void
    /// }
    /// ```
    ///
    /// ```llvm,good
    /// define void @run() {
    /// entry:
    ///   %slot = alloca i32
    ///   br label %work
    /// work:
    ///   store i32 0, ptr %slot
    ///   ret void
    /// }
    /// ```
    "alloca-outside-entry", Suspicious, Warning, Check::Constants(check)
}

fn check(analysis: &ConstantAnalysis, report: &mut Report) {
    let mut late = analysis
        .instructions
        .iter()
        .filter(|instruction| {
            instruction.opcode == Opcode::Alloca
                && instruction.block != BlockId::ENTRY
                && instruction.operands.first().is_none_or(|count| count.integer() == Some(1))
                && !instruction.flags.contains(Flag::InAlloca)
        })
        .peekable();
    if late.peek().is_none()
        || analysis.calls.iter().any(|site| site.name.starts_with("llvm.stacksave"))
    {
        return;
    }
    let escapes = analysis.slots().flatten().filter(|usage| usage.role == Role::Escape);
    let escaping: FxHashSet<_> = escapes.map(|usage| analysis.body[usage.slot].result).collect();
    for alloca in late {
        let message = match analysis.body.loops().innermost(alloca.block) {
            Some(_) => "this `alloca` is in a loop, so the stack grows on every trip",
            None if escaping.contains(&alloca.result) => continue,
            None => {
                "this `alloca` is outside the entry block, so it stays in memory unless the \
                 optimizer merges its block into that one"
            }
        };
        report.at(alloca.range, message).help("move it to the entry block");
    }
}
