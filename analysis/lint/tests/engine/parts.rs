//! Files that hold several modules, or less than one.

use syntax::TextRange;

use crate::support::{analyse, each_fix, findings, fixed, verify};

const BANNER: &str = "; *** IR Dump After InstCombinePass on f ***\n";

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
    let fixed = fixed("verify", fragment);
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

#[test]
fn a_banner_in_a_comment_hides_no_error_and_makes_none() {
    let hidden = include_str!("inputs/banner-hides-errors.ll");
    assert_eq!(findings(&verify(hidden)), [(6, "undefined-name")]);
    assert_eq!(findings(&verify(include_str!("inputs/banner-in-body.ll"))), []);
    let twice = format!("{BANNER}define void @f() {{\n{BANNER}  ret void\n}}\n");
    assert_eq!(findings(&verify(&twice)), []);
}

#[test]
fn no_fix_deletes_what_another_part_uses() {
    let module = include_str!("inputs/banner-fix-breaks.ll");
    let dump = format!("{BANNER}{module}");
    for text in [module, &dump] {
        assert!(findings(&verify(text)).is_empty());
        assert!(each_fix("all", text).iter().all(|fixed| !fixed.is_safe));
    }
}

#[test]
fn an_edit_can_make_a_dump_and_unmake_it() {
    let (declaration, function) = ("declare void @g()\n", "define void @f() {\n  ret void\n}\n");
    let mut document = analyse(&format!("{declaration}{BANNER}{function}{BANNER}{function}"));
    assert_eq!(document.modules().count(), 1);
    document.edit(TextRange::up_to(syntax::TextSize::of(declaration)), "");
    assert_eq!(document.modules().count(), 2);
    document.edit(TextRange::default(), declaration);
    assert_eq!(document.modules().count(), 1);
}
