//! A slice holds all that bears on a function, and nothing else.

use irlens_analyses::slice;
use irlens_analyses::slice::Extras;
use syntax::TextSize;
use testing::llvm;

const MODULE: &str = include_str!("slices.ll");

/// The slice of `@f`. LLVM accepts it, with its tags.
#[track_caller]
fn sliced(text: &str, extras: Extras) -> String {
    let document = document::parse(text);
    let module = document.module_at(TextSize::new(0)).unwrap();
    let function = module.lookup(ir::Key::named(ir::Namespace::Global, b"f")).unwrap();
    let slice = slice::text(&document::Context::new(module, function), extras).unwrap();
    assert_eq!(llvm::error(&slice), None, "{slice}");
    slice
}

/// Responses are cached by their request, so an equal slice is never worked on again.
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
    let slice = sliced(MODULE, Extras { callees: true, probes: true, ..Extras::default() });
    assert!(slice.contains("%low") && !slice.contains("@stranger"), "{slice}");
}

#[test]
fn a_comment_does_not_change_a_slice() {
    let text = "define ptr @f(ptr align 16 %p) {
  %r = call ptr @llvm.ptrmask.p0.i64(ptr %p, ; a * in a comment
    i64 -64)
  ret ptr %r
}
!llvm.module.flags = !{!0}
!0 = !{i32 1, ; not CodeView
  !\"wchar_size\", i32 4}
";
    let slice = |text: &str| {
        let document = document::parse(text);
        let extras = slice::Extras { probes: true, callees: false, ..Extras::default() };
        slice::text(&document.context_at(0.into()).unwrap(), extras).unwrap()
    };
    let plain = slice(&text.replace("a * in a comment", "").replace("not CodeView", ""));
    assert!(plain.contains("freeze") && plain.contains("wchar_size"), "{plain}");
    assert_eq!(slice(text), plain);
    assert_eq!(slice(&text.replace('\n', "\r")), plain);
}

#[test]
fn a_large_constant_is_not_copied() {
    let padding = ", i32 1".repeat(60_000);
    let large =
        MODULE.replace("[4 x i32]", "[60004 x i32]").replace("i32 9]", &format!("i32 9{padding}]"));
    assert!(sliced(&large, Extras::default()).len() < 4000);
}
