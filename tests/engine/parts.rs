//! Files that hold several modules, or less than one.

use testing::{Project, Run, irlens, llvm};

use super::{findings, verify};

#[test]
fn each_part_of_a_split_file_test_stands_alone() {
    let text = "; RUN: split-file %s %t
;--- one.ll
@a = global i8 0
;--- notes.txt
this is not IR
;--- two.ll
@a = global ptr @b
";
    assert_eq!(findings(&verify(text)), [(7, "undefined-name")]);
}

#[test]
fn a_real_pass_dump_has_no_error_until_one_is_planted() {
    let source = "struct p { int a, b; }; int g; int f(struct p *v, int n) { int s = g; while (n--) s += v[n].b; return s; }";
    let project = Project::new().with("a.c", source);
    for option in ["-print-after-all", "-print-changed"] {
        let dump =
            Run::of(project.program("clang-22").args(["-O2", "-g", "-c", "a.c", "-mllvm", option]))
                .exits(0)
                .stderr;
        assert!(verify(&dump).modules().count() > 10);
        irlens(&["check", "-", "--select", "verify"], &dump).exits(0);
        let broken = dump.replacen("ret i32 %", "ret i32 %missing", 1);
        assert_eq!(findings(&verify(&broken)).len(), 1);
    }
}

#[test]
fn one_fix_completes_a_pasted_function() {
    let fragment = "define i32 @sum(ptr %list, ptr byval(%Options) %options) #0 comdat personality ptr @unwinder !dbg !5 {
  %slot = alloca %Node
  %field = getelementptr %Node, ptr %list, i32 0, i32 2, i32 1
  %weight = load double, ptr %field, !tbaa !7
  %count = load i32, ptr addrspace(1) @count, !range !8
  %pair = call fastcc %Pair @split(double %weight, ptr @name) #1, !dbg !9
  %first = extractvalue %Pair %pair, 1
  %printed = call i32 (ptr, ...) @printf(ptr @format, i32 %first)
  br label %done, !llvm.loop !10
done:
  ret i32 %first
}";
    let fixed = irlens(&["check", "-", "--select", "verify", "--fix", "--unsafe-fixes"], fragment)
        .exits(0)
        .stdout;
    assert_eq!(llvm::error(&fixed), None, "{fixed}");
    for line in [
        "%Node = type { i8, i8, { i8, double } }",
        "%Pair = type { i8, i32 }",
        "@count = external addrspace(1) global i32",
        "declare fastcc %Pair @split(double, ptr)",
        "declare i32 @printf(ptr, ...)",
        "$sum = comdat any",
    ] {
        assert!(fixed.contains(line), "{line}\n{fixed}");
    }
}
