//! `opt`, `compile` and spills follow a RUN line's flags.

use testing::{Project, read};

use super::{ADD, on, with_runs};

const VECTORS: &str =
    "define <8 x i32> @f(<8 x i32> %a) {\n  %r = add <8 x i32> %a, %a\n  ret <8 x i32> %r\n}\n";
const LOOP: &str = "define void @f(ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %slot = getelementptr inbounds i32, ptr %p, i64 %i
  store i32 1, ptr %slot
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
";
const VECTORIZE: &str = "opt < %s -passes=loop-vectorize -force-vector-width 4 -S|FileCheck %s";

#[test]
fn the_preview_is_what_the_command_prints() {
    for (run, body, command) in [
        ("opt < %s -passes=loop-vectorize -force-vector-width 4 -S", LOOP, "opt"),
        ("opt -S -O1 %s -o -", LOOP, "opt"),
        ("opt -S %s", ADD, "opt"),
        ("llc < %s -O0 -mtriple=x86_64-- -x86-asm-syntax=intel", ADD, "compile"),
        ("llc -mtriple=x86_64-- -mattr=+sse4.2 -mattr=+avx2 < %s", VECTORS, "compile"),
        ("llc -march=aarch64 -mattr= -global-isel -stop-after=legalizer %s -o -", ADD, "compile"),
        ("sed s/i32/i64/g %s | llc -mtriple riscv64 -target-abi=lp64", ADD, "compile"),
    ] {
        let project = Project::new().with("a.ll", with_runs(run, body));
        let real = run.replace("%s", "a.ll").replace("opt ", "opt-22 ").replace("llc ", "llc-22 ");
        let ours = project.run(&[command, "a.ll"]).exits(0);
        assert_eq!((ours.stdout, ours.stderr), (project.shell(&real).exits(0).stdout, "".into()));
    }
}

#[test]
fn every_view_of_the_tests_own_passes_has_its_flags() {
    let text = with_runs(VECTORIZE, LOOP);
    for view in ["-p loop-vectorize", "--function f", "--diff", "--steps"] {
        on(&text, &format!("opt {view}")).exits(0).prints("<4 x i32>");
    }
    on(&text, "opt --remarks").prints("vectorization width: 4");
    on(&text, "opt --blame").says("left out `-force-vector-width=4`");
    on(&text, "opt --llvm-arg=-force-vector-width=8").prints("<8 x i32>");
    assert!(
        !on(&text, "opt -p loop-vectorize --ignore-run-lines").exits(0).stdout.contains("<4 x")
    );
    on(LOOP, "opt -p loop-vectorize --llvm-arg -force-vector-width=2").prints("<2 x i32>");
    on(LOOP, "opt").exits(2).says("name the passes");
}

#[test]
fn a_run_line_is_chosen_by_its_number() {
    let runs = "opt -S %s\nllc -mtriple=x86_64 \\\n -mattr=+avx2 < %s\nllc -O1 -mtriple=riscv64 -mattr=+v < %s";
    let text = with_runs(runs, VECTORS);
    on(&text, "compile").prints("vpaddd");
    on(&text, "compile --run-line=3 --function=f").prints("-O1, RUN line 3").prints("vadd.vv");
    on(&text, "compile --run-line=3 --function=f -O3").prints("-O3, RUN line 3");
    on(&text, "compile --run-line=1").says("RUN line 1 does not give this IR to `llc`");
    on(&text, "compile --run-line=4").exits(2).says("the file has 3 RUN lines");
    on(&text, "compile --target=aarch64").prints("add\tv0.4s");
}

#[test]
fn a_flag_that_is_not_honoured_is_named() {
    let project = Project::new();
    let marker = project.path("written");
    let writes = format!("-pass-remarks-output={}", marker.display());
    for flag in
        ["-load-pass-plugin=libnone.so", "-exec-on-ir-change=false", &writes, "-debug-only=x"]
    {
        let text = with_runs(&format!("opt -S -passes=instcombine {flag} %s"), ADD);
        on(&text, "opt").exits(0).prints("@f").says(&format!("left out `{flag}`"));
    }
    assert!(!marker.exists());
    on(ADD, &format!("opt -p instcombine --llvm-arg={writes}")).exits(0);
    assert!(marker.exists());
    on(&with_runs("opt -O1 %s | llc -filetype=obj", ADD), "compile")
        .says("`opt`")
        .says("`-filetype=obj`");
    on(&with_runs("opt -passes=view-cfg %s", ADD), "opt").exits(2).says("starts a viewer");
}

#[test]
fn spills_follow_the_flags_of_llc() {
    let spills = read("examples/spills.ll");
    let [plain, verified, fast] = ["", "-verify-machineinstrs", "-O0"].map(|flag| {
        on(&with_runs(&format!("llc {flag} < %s"), &spills), "check --output-format=concise")
            .prints("spills")
            .stdout
    });
    assert!(plain == verified && plain != fast, "{plain}{fast}");
}
