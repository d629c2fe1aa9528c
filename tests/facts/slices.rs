//! A slice holds all that bears on a function, and nothing else.

use analyses::slice;
use analyses::slice::Extras;
use syntax::TextSize;
use testing::llvm;

use super::hovers;
use crate::engine::verify;

const MODULE: &str = r#"target triple = "x86_64-unknown-linux-gnu"
%pair = type { i32, i32 }
%unused = type { i8 }
$f = comdat any
@table = private constant [4 x i32] [i32 3, i32 2, i32 0, i32 9]
@counter = global i32 5, align 64
@other = alias i32 (i32), ptr @helper

define internal range(i32 0, 8) i32 @helper(i32 %x) #0 {
  %low = and i32 %x, 7
  ret i32 %low
}

define i32 @f(ptr %p) comdat !dbg !4 {
entry:
  %small = call i32 @helper(i32 1), !dbg !5
  #dbg_value(i32 %small, !6, !DIExpression(), !5)
  %aliased = call i32 @other(i32 1), !dbg !5
  %second = getelementptr %pair, ptr @counter, i64 0, i32 1
  %byte = load i32, ptr %p, !range !7 ; a comment
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %entry.address = getelementptr [4 x i32], ptr @table, i64 0, i64 %i
  %found = load i32, ptr %entry.address
  %next = add i64 %i, 1
  %more = icmp ne i32 %found, 0
  br i1 %more, label %loop, label %done, !llvm.loop !8
done:
  ret i32 %small
}

define void @stranger() {
  ret void
}

attributes #0 = { nounwind }
!llvm.dbg.cu = !{!1}
!llvm.module.flags = !{!0}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C, file: !2, emissionKind: FullDebug)
!2 = !DIFile(filename: "source.c", directory: "")
!3 = !DISubroutineType(types: !{})
!4 = distinct !DISubprogram(name: "f", file: !2, type: !3, spFlags: DISPFlagDefinition, unit: !1)
!5 = !DILocation(line: 70, scope: !4)
!6 = !DILocalVariable(name: "small", scope: !4)
!7 = !{i32 0, i32 256}
!8 = distinct !{!8, !5, !9}
!9 = !{!"llvm.loop.mustprogress"}
"#;

/// Of `@f`. LLVM accepts it, with its tags.
#[track_caller]
fn sliced(text: &str, extras: Extras) -> String {
    let document = verify(text);
    let module = document.module_at(TextSize::new(0)).unwrap();
    let function = module.lookup(ir::Key::named(ir::Namespace::Global, b"f")).unwrap();
    let slice = slice::text(&document::Context::new(module, function), extras).unwrap();
    assert_eq!(llvm::error(&slice), None, "{slice}");
    slice
}

#[test]
fn what_surrounds_a_function_still_counts() {
    hovers(
        MODULE,
        &[
            ("$0%small =", &["`[0, 8)`"]),
            ("$0%second =", &["4 past a multiple of 64"]),
            ("$0%byte =", &["top 24 bits zero"]),
            ("$0loop:", &["3 trips"]),
        ],
    );
}

/// Answers are cached by their question, so an equal slice is never worked on again.
#[test]
fn unrelated_edits_leave_the_slice_as_it_is() {
    let original = sliced(MODULE, Extras::default());
    let unrelated = [
        ("%x, 7", "%x, 3"),
        ("%x, 7", "%broken, ("),
        ("  ret void", "  ret i32"),
        ("{ i8 }", "{ i16 }"),
        ("global i32 5", "global i32 6"),
        ("a comment", "another"),
        ("line: 70", "line: 71"),
        ("!7", "!700"),
        ("#0", "#12"),
        ("%pair = type", "declare void @new()\n%pair = type"),
    ];
    for (old, new) in unrelated {
        assert_eq!(
            sliced(&MODULE.replace(old, new), Extras::default()),
            original,
            "{old} to {new}"
        );
    }
    for (old, new) in [("i32 9]", "i32 8]"), ("nounwind", "cold"), ("256", "16"), ("64\n", "8\n")] {
        assert_ne!(
            sliced(&MODULE.replace(old, new), Extras::default()),
            original,
            "{old} to {new}"
        );
    }
}

#[test]
fn a_slice_survives_faults_in_what_it_uses() {
    let faults = [
        ("@helper(i32 %x)", "@helper(i32 %x,, )"),
        ("i32 9]", "i32 ]"),
        ("{ nounwind }", "{ nounwindy }"),
        ("!{i32 0, i32 256}", "!{i32 0, i32 }"),
        ("!9 = ", "!99 = "),
    ];
    for (old, new) in faults {
        sliced(&MODULE.replace(old, new), Extras::default());
    }
}

#[test]
fn callees_come_whole_on_request() {
    assert!(!sliced(MODULE, Extras::default()).contains("%low"));
    let slice = sliced(MODULE, Extras { callees: true, probes: true });
    assert!(slice.contains("%low") && !slice.contains("@stranger"), "{slice}");
}

#[test]
fn a_constant_that_is_too_large_to_copy_is_not_taken_for_zeros() {
    let padding = ", i32 1".repeat(60_000);
    let large =
        MODULE.replace("[4 x i32]", "[60004 x i32]").replace("i32 9]", &format!("i32 9{padding}]"));
    assert!(sliced(&large, Extras::default()).len() < 4000);
    hovers(&large, &[("$0loop:", &["**Trip count:** unknown"])]);
}
