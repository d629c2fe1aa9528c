//! Exit 0 means checked.

use testing::{Project, Run, irlens};

const VALID: &str = "define void @f() {\n  ret void\n}\n";
const BROKEN: &str = "define i32 @f() {\n  ret i32 %missing\n}\n";

#[test]
fn a_function_that_a_back_end_fails_on_is_not_passed() {
    let text = "target triple = \"x86_64-unknown-linux-gnu\"
define i32 @f(i32 %x) {
  call void asm sideeffect \"\", \"\"()
  %r = call i32 @llvm.x86.bmi.pdep.32(i32 %x, i32 %x)
  ret i32 %r
}
";
    let check = |level| irlens(&["check", "-", "--fail-on", level], text);
    check("warning").exits(2).says("`spill-pressure` did not check `@f`").says("incomplete");
    check("error").exits(0).says("did not check `@f`").says("skipped part of 1 file");
}

#[test]
fn lints_that_pass_over_a_broken_function_say_so() {
    let check = |text| irlens(&["check", "-", "--select", "ub", "--fail-on", "warning"], text);
    check(BROKEN).exits(2).says("no rule checked `@f`");
    check(VALID).exits(0);
}

#[test]
fn a_run_that_reads_no_file_fails() {
    let project = Project::new().with("a.ll", BROKEN).with(".gitignore", "*.ll\n");
    for command in [&["check"][..], &["format", "--check"], &["upgrade"]] {
        project.run(command).exits(2).says("no file of IR was found");
    }
    project.run(&["check", "--force-exclude", "--exclude", "a.ll", "a.ll"]).exits(0);
    Project::new().with("scanner.ll", "%%\n").run(&["check"]).exits(2);
}

#[test]
fn a_folders_bitcode_and_upper_case_files_are_read() {
    let project = Project::new().with("A.LL", BROKEN).with("pi.bc", "scale = 9; 4 * a(1)\n");
    let divides = "define i8 @f() {\n  %q = udiv i8 1, 0\n  ret i8 %q\n}\n";
    let project = project.with("source", divides);
    Run::of(project.program("llvm-as-22").args(["source", "-o", "b.bc"])).exits(0);
    let run = project.check(&[]).exits(1).says("Skipped pi.bc");
    assert_eq!(run.places(), ["A.LL:2 undefined-name", "b.bc:4 division-by-zero"]);
}

#[test]
fn a_format_check_of_text_that_does_not_parse_fails() {
    for flag in ["--check", "--diff"] {
        irlens(&["format", flag, "-"], "define void @f() {\n  ret ret\n}\n")
            .exits(2)
            .says("syntax errors");
    }
}
