//! `--llvm-bin`, against the programs of LLVM 19.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};

use testing::{Project, Run, read};

use super::{LLVM_19, complaint, findings, function, on};

const FLAG: &str = "--llvm-bin=/usr/lib/llvm-19";

/// A file of the repository, as LLVM 19 reads it.
fn for_19(path: &str) -> String {
    on(&read(path), "upgrade --llvm-version=19").exits(0).stdout
}

/// A project whose folder `build/bin` has LLVM 19's programs, but for a `script` named `program`.
pub fn with_script(program: &str, script: &str) -> Project {
    let project =
        Project::new().with(format!("build/bin/{program}"), format!("#!/bin/sh\n{script}\n"));
    fs::set_permissions(
        project.path(format!("build/bin/{program}")),
        PermissionsExt::from_mode(0o755),
    )
    .unwrap();
    for other in ["llvm-as", "opt", "llc"].into_iter().filter(|&other| other != program) {
        symlink(format!("{LLVM_19}/{other}"), project.path(format!("build/bin/{other}"))).unwrap();
    }
    project.with("a.ll", function(""))
}

#[test]
fn its_llvm_as_has_the_last_word() {
    let accepted = "@a = global i8 0\n@g = global i64 mul (i64 ptrtoint (ptr @a to i64), i64 3)\n";
    assert_eq!(findings(accepted, FLAG), [""; 0]);
    assert_eq!(findings("\n@g = global i8 0 /* a comment */\n", FLAG), ["2 error llvm-parser"]);
    assert_eq!(
        findings(&read("tests/verdict/inputs/wrong-subprogram.ll"), FLAG),
        ["5 warning broken-debug-info"]
    );
}

#[test]
fn a_complaint_that_only_it_has_lands_on_its_line() {
    let text = function("%a = add i32 %i, 1");
    let script = format!(
        "[ \"$1\" = --version ] && exec {LLVM_19}/llvm-as --version
echo 'llvm-as: assembly parsed, but does not verify as correct!
A fork forbids this!
  %a = add i32 %i, 1
A fork dislikes this function
ptr @f' >&2; exit 1"
    );
    let run = with_script("llvm-as", &script).with("a.ll", text).run(&[
        "check",
        "a.ll",
        "--llvm-bin=build",
        "--output-format=concise",
    ]);
    run.exits(1)
        .prints("a.ll:1:13: error[llvm-verifier]: A fork dislikes")
        .prints("a.ll:2:3: error[llvm-verifier]: A fork forbids");
}

#[test]
fn opt_and_compile_print_what_its_programs_print() {
    let project = Project::new()
        .with("a.ll", for_19("tests/tools/cases/debug-info.ll"))
        .with("b.ll", for_19("tests/tools/cases/no-target.ll"));
    for (ours, theirs) in [
        ("opt a.ll -p default<O2>", "opt-19 -S a.ll -passes=default<O2>"),
        ("opt b.ll -p default<O3>", "opt-19 -S b.ll -passes=default<O3>"),
        ("compile a.ll", "llc-19 a.ll -o -"),
        (
            "compile b.ll -O1 --target aarch64 --cpu cortex-a72",
            "llc-19 b.ll -O1 -mtriple=aarch64 -mcpu=cortex-a72 -o -",
        ),
    ] {
        let ours = project.run(&Vec::from_iter(ours.split(' ').chain([FLAG]))).exits(0).stdout;
        assert_eq!(ours, project.execute(theirs).exits(0).stdout, "{theirs}");
    }
}

#[test]
fn the_views_of_passes_and_code_work() {
    let text = for_19("tests/cases/loops-optnone.ll");
    let name = text.split_once("\ndefine").unwrap().1.split(['@', '(']).nth(1).unwrap();
    let with = |line: &str| on(&text, &format!("{line} {FLAG}")).exits(0);
    with("opt -p sroa").says("optnone");
    with("opt -p sroa,instcombine --remove-optnone --steps")
        .prints(&format!("SROAPass on @{name}"));
    with("opt -p default<O2> --remove-optnone --remarks").prints("[loop-");
    with(&format!("compile --function {name} --source")).prints(" = load ").prints("retq");
    with("opt -p sroa --remove-optnone --blame").says("of LLVM 22, and not of your build");
    with(&format!("explain @{name}")).prints("of LLVM 22, and not of your build");
    on(&text, &format!("opt -p no-such {FLAG}")).exits(2).says("`opt` fails: unknown pass name");
}

#[test]
fn applying_to_one_function_leaves_the_rest() {
    let callee = "; Kept as it is.\ndefine internal i32 @0(i32 %unused) {\n  %a = add i32 1, 2\n  ret i32 %a\n}\n";
    let caller = "define i32 @f(ptr %p) {\n  %v = load i32, ptr %p, !range !7 ; why\n  %r = call i32 @0(i32 %v) noinline\n  %m = mul i32 %v, 8\n  %s = add i32 %m, %r\n  ret i32 %s\n}\n!7 = !{i32 0, i32 9}\n";
    let applied = on(
        &format!("{callee}{caller}"),
        &format!("opt -p deadargelim,function(instcombine) --function f --apply {FLAG}"),
    );
    let applied =
        applied.exits(0).prints(callee).prints("!range !7 ; why").prints("shl nuw nsw").stdout;
    assert_eq!(complaint(19, &applied), None);
}

#[test]
fn its_lists_and_its_bitcode_are_used() {
    let project = Project::new()
        .with("a.ll", function("call void @g(ptr nocapture %p)") + "declare void @g(ptr)\n");
    let [own, linked] =
        [&["passes", FLAG][..], &["passes"]].map(|line| project.run(line).exits(0).stdout);
    assert!(
        own.contains("instcombine")
            && !own.contains("drop-unnecessary-assumes")
            && linked.contains("drop-unnecessary-assumes")
    );
    let cpus =
        project.run(&["targets", "x86-64", FLAG]).exits(0).prints("skylake").prints("avx2").stdout;
    assert!(!cpus.contains("diamondrapids"));
    project.execute("llvm-as-19 a.ll").exits(0);
    project.run(&["opt", "a.bc", "-p", "verify", FLAG]).exits(0).prints("nocapture");
}

#[test]
fn spills_are_those_of_its_llc() {
    let project = Project::new().with("a.ll", for_19("tests/performance/cases/gpu-wg1024.ll"));
    let remarks = project
        .execute("llc-19 a.ll -o /dev/null -pass-remarks-analysis=kernel-resource-usage")
        .stderr;
    let count = remarks.split("VGPRs Spill: ").nth(1).unwrap().split_whitespace().next().unwrap();
    let spills = format!(": {count} VGPR spills");
    project.check(&["a.ll", FLAG]).prints(&spills);
    assert!(!project.check(&["a.ll"]).stdout.contains(&spills));
    // With the same release, the counts of each loop must be the worker's.
    let kernel = read("tests/performance/cases/mm4x4.ll");
    let report = |flag: &str| {
        on(&kernel, &format!("explain @mm --output-format=json{flag}")).json()["pressure"]["compiled"].take()
    };
    assert_eq!(report(" --llvm-bin=/usr/lib/llvm-22/bin"), report(""));
}

#[test]
fn a_missing_or_broken_program_is_named() {
    let compile =
        |project: Project| project.run(&["compile", "a.ll", "--llvm-bin", "build"]).exits(2);
    compile(Project::new().with("a.ll", "")).says("there is no `llvm-as` in").says("/build`");
    compile(with_script("llvm-as", "echo broken library >&2; exit 127"))
        .says("bin/llvm-as` names no release")
        .says("broken library");
    compile(with_script("llc", "kill -SEGV $$")).says("segmentation fault");
    let project = with_script("opt", "");
    fs::remove_file(project.path("build/bin/llc")).unwrap();
    compile(project).says("there is no `llc` in");
}

#[test]
fn programs_run_under_the_limits_in_an_empty_folder() {
    let run = |script: &str| {
        let project = with_script("opt", script);
        let mut command = project.command(&["opt", "a.ll", "-p", "sroa"]);
        Run::of(
            command
                .env("IRLENS_LLVM_BIN", "build/bin")
                .env("IRLENS_TIME_LIMIT", "1")
                .env("IRLENS_MEMORY_LIMIT", "700"),
        )
    };
    run("sleep 600").exits(2).says("the time limit of 1 s");
    run("cat >/dev/null; sleep 0.1; echo \"[$(ls -A)] $(ulimit -d)\"").exits(0).prints("[] 716800");
}
