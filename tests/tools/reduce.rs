//! `irlens reduce`, with the real `llvm-reduce`.

use testing::{Project, Run};

use super::{in_project, on, read};

pub(super) const DIVIDES: &str = "define i32 @f(i32 %n) {
  %noise = add i32 %n, 1
  %quotient = udiv i32 %noise, 0
  ret i32 %quotient
}
";

#[test]
fn a_warning_is_kept() {
    let project = Project::new().with("a.ll", DIVIDES);
    in_project(&project, "reduce --keep division-by-zero -o b.ll").exits(0).says("from 3 to 2");
    project.run(&["check", "b.ll"]).prints("division-by-zero");
    assert_eq!(project.read("a.ll"), DIVIDES);
}

#[test]
fn a_crash_is_kept() {
    let text = read("hardening/cases/isel-foreign-intrinsic.ll")
        .replace("  ret", "  fence acquire\n  ret");
    let run = on(text, "reduce --keep crash").exits(0).prints("crashes LLVM when compiled at -O2");
    assert!(!run.stdout.contains("fence"));
    on(run.stdout, "compile").exits(2).says("llvm.amdgcn.workitem.id.x");
}

#[test]
fn the_time_limit_leaves_the_best_so_far() {
    let run = on(DIVIDES, "reduce --keep division-by-zero --time-limit 0").exits(0);
    run.prints("udiv").says("a longer run may shrink it further");
}

#[test]
fn what_cannot_be_kept_is_refused() {
    for (keep, why) in [
        ("spill-pressure", "does not report `spill-pressure`"),
        ("division-by-zro", "division-by-zero"),
        ("ub", "not a group"),
        ("dominance", "only a valid file"),
        ("crash", "does not crash on this file when it compiles at -O2, nor in `default<O2>`"),
    ] {
        on(DIVIDES, &format!("reduce --keep {keep}")).exits(2).says(why);
    }
    let invalid = DIVIDES.replace("ret i32", "ret i64");
    on(invalid, "reduce --keep division-by-zero").exits(2).says("only a valid file");
}

#[test]
fn a_missing_llvm_reduce_comes_with_the_way_to_get_it() {
    let project = Project::new().with("a.ll", DIVIDES);
    let mut command = project.command(&["reduce", "a.ll", "--keep", "division-by-zero"]);
    let run = Run::of(command.env("IRLENS_LLVM_REDUCE", project.path("absent")));
    run.exits(2).says("absent").says("install the package `llvm-22`");
}

const NOISY: &str = "define internal i32 @helper(i32 %n) {
  ret i32 %n
}
define i32 @f(i32 %n, ptr %p) {
  store volatile i32 1, ptr %p
  %scaled = mul i32 %n, 8
  %result = call i32 @helper(i32 %scaled)
  ret i32 %result
}
";

#[test]
fn a_remark_an_output_or_what_a_script_accepts_is_kept() {
    let project =
        Project::new().with("a.ll", NOISY).with("keep.sh", "#!/bin/sh\ngrep -q mul \"$1\"\n");
    project.shell("chmod +x keep.sh").exits(0);
    for (flags, kept) in [
        ("--keep remark:inlined -p inline", "call i32 @helper"),
        ("--keep output:=.shl -p instcombine", " i32 %n, "),
        ("--test keep.sh", "mul i32"),
    ] {
        let run = in_project(&project, &format!("reduce {flags}")).exits(0).prints(kept);
        assert!(!run.stdout.contains("store"), "{}", run.stdout);
    }
    in_project(&project, "reduce --keep output:fdiv -p sroa")
        .exits(2)
        .says("no output matches `fdiv`");
}

#[test]
fn a_change_of_behaviour_is_kept() {
    // The addition wraps, which `nsw` lets the pass deny.
    let text = "@most = global i32 2147483647
define i32 @main() {
  %n = load volatile i32, ptr @most
  fence seq_cst
  %next = add nsw i32 %n, 1
  %wraps = icmp slt i32 %next, %n
  %status = zext i1 %wraps to i32
  ret i32 %status
}
";
    on(text, "reduce --keep miscompile -p dce").exits(2).says("behaves the same");
    on(text, "reduce --keep miscompile -p instcombine --time-limit 3").exits(0).prints("add nsw");
}
