//! Every tool on old IR, which it reads through the upgraded text, and on bitcode.

use testing::Project;

use super::reduce::DIVIDES;
use super::{in_project, on};

pub(super) const OLD: &str = "; From 2013.
@table = constant [2 x i32] [i32 5, i32 7]

define i32 @pick(i32 %i) {
  %address = getelementptr [2 x i32]* @table, i32 0, i32 %i
  %bias = add i32 %i, ashr (i32 ptrtoint (i32 (i32)* @pick to i32), i32 31)
  %value = load i32* %address ; the entry
  %scaled = mul i32 %value, 8
  ret i32 %scaled
}
";

#[test]
fn old_ir_is_optimized_compiled_run_and_drawn_with_no_edit() {
    let project = Project::new().with("a.ll", OLD);
    for (line, expected) in [
        ("opt -p instcombine", "shl i32 %value, 3"),
        ("opt -p instcombine --steps", "+  %scaled = shl"),
        ("opt -p instcombine --blame", "; instcombine"),
        ("compile --target aarch64 --source", "// 8: %scaled = mul i32 %value, 8\n\tlsl"),
        ("run @pick 1", "56\n"),
        ("cfg @pick", "load i32* %address"),
    ] {
        in_project(&project, line).exits(0).prints(expected);
    }
    assert_eq!(project.read("a.ll"), OLD);
}

#[test]
fn applying_to_old_ir_upgrades_it_and_says_so() {
    let project = Project::new().with("a.ll", OLD);
    let apply = "opt -p instcombine --function pick --apply";
    in_project(&project, apply).exits(2).says("`--llvm-version 22` allows it");
    assert_eq!(project.read("a.ll"), OLD);
    in_project(&project, &format!("{apply} --llvm-version 22")).exits(0).says("upgraded");
    project.execute("llvm-as-22 a.ll").exits(0);
    assert!(project.read("a.ll").contains("load i32, ptr %address ; the entry"));
}

#[test]
fn applying_leaves_the_typed_pointers_of_other_functions() {
    let function = |name| {
        format!(
            "define i32 @{name}(i32* %p) {{\n  %v = load i32, i32* %p\n  %w = mul i32 %v, 8\n  ret i32 %w\n}}\n"
        )
    };
    let text = format!("target triple = \"x86_64--\"\n{}{}", function("f"), function("g"));
    on(&text, "opt -p instcombine --function f").exits(0).prints("shl").prints(&function("g"));
    on(&text, "opt -p instcombine").prints("target triple = \"x86_64--\"");
}

#[test]
fn a_message_about_old_ir_names_the_line_of_the_file() {
    on(OLD.replace("%value, 8", "%vlaue, 8"), "compile").exits(2).says("line 8");
}

#[test]
fn old_ir_and_bitcode_are_reduced() {
    let old = DIVIDES.replace("add i32 %n, 1", "load i32* %n").replace("(i32 %n)", "(i32* %n)");
    let project = Project::new().with("old.ll", old).with("new.ll", DIVIDES);
    project.execute("llvm-as-22 new.ll").exits(0);
    for file in ["old.ll", "new.bc"] {
        let line = ["reduce", file, "--keep", "division-by-zero", "--time-limit", "0"];
        project.run(&line).exits(0).prints("udiv i32 %noise, 0");
    }
}
