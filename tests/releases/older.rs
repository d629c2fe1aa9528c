//! Files for releases before 22, whose own tools must still read them after any edit.

use testing::{Project, read};

use super::{X86, complaint, findings, function, on, with_ident};

const CLANG_17: &str = "clang version 17.0.6";
const FIX_ALL: &str = "check --fix --unsafe-fixes --select=all --ignore=unnamed-value";

/// Forms of 20 to 22, each with the first release that has it.
const LATER_FORMS: [(u8, &str); 7] = [
    (20, "%r = icmp samesign eq i32 %i, 1"),
    (20, "%r = fpext fast float %x to double"),
    (20, "%r = atomicrmw usub_sat ptr %p, i32 1 monotonic"),
    (20, "call void @f(i32 1, float 1.0, ptr captures(none) %p)"),
    (21, "call void @f(i32 1, float 1.0, ptr %p) memory(errnomem: write)"),
    (22, "%r = ptrtoaddr ptr %p to i64"),
    (22, "%r = load atomic <2 x i32>, ptr %p monotonic, align 8"),
];

#[test]
fn with_the_release_set_a_later_form_is_an_error() {
    for (first, instruction) in LATER_FORMS {
        let text = function(instruction);
        assert!(complaint(19, &text).is_some(), "{text}");
        let for_release =
            |release: u8| findings(&text, &format!("--select=verify --llvm-version={release}"));
        assert_eq!(for_release(first - 1), ["2 error new-syntax"], "{text}");
        assert_eq!(for_release(first), [""; 0], "{text}");
    }
    for text in [function("%5 = add i32 %i, 1"), function("%r = call i32 @llvm.ctpop.i32(i32 %i)")]
    {
        assert_eq!(findings(&text, "--llvm-version=17"), ["2 error new-syntax"], "{text}");
        assert_eq!(findings(&text, "--llvm-version=18"), [""; 0], "{text}");
    }
}

#[test]
fn with_the_release_set_its_own_syntax_is_no_error() {
    let text = format!(
        "@g = global i8 0\n{}",
        function(
            "store i64 mul (i64 ptrtoint (ptr @g to i64), i64 3), ptr %p\n  store i8 0, ptr %p, align 3"
        )
    );
    assert_eq!(findings(&text, "--llvm-version=19"), ["4 error llvm-parser"]);
    let valid = text.replace("align 3", "align 1");
    assert_eq!((complaint(19, &valid), findings(&valid, "--llvm-version=19")), (None, Vec::new()));
    assert_eq!(findings(&with_ident(&valid, "clang version 19.1.7"), ""), ["3 error old-syntax"]);
}

#[test]
fn what_llvm_22_cannot_be_made_to_read_is_not_passed_as_verified() {
    let text = "@a = global i8 0\n@g = global i64 mul (i64 ptrtoint (ptr @a to i64), i64 3)\n";
    on(text, "check --llvm-version=19").exits(2).says("not verified").says("--llvm-bin");
}

#[test]
fn the_flag_comes_before_the_configuration() {
    let project = Project::new()
        .with("a.ll", function(LATER_FORMS[0].1))
        .with("irlens.toml", "llvm-version = 19\n");
    project.run(&["check"]).exits(1);
    project.run(&["check", "--llvm-version", "20.1.8"]).exits(0);
    project.run(&["check", "--llvm-version", "soon"]).exits(2).says("not a release");
    project.with("irlens.toml", "llvm-bin = \"/tmp\"\n").run(&["check"]).exits(2).says("llvm-bin");
}

#[test]
fn applied_passes_are_respelled_for_the_inferred_release() {
    let text = "define i1 @f(i32 %i, ptr %p) {\n  %a = and i32 %i, 7\n  store i32 %a, ptr %p\n  %b = icmp sgt i32 %a, 3\n  ret i1 %b\n}\n";
    let apply = |text: &str| on(text, "opt -p instcombine,function-attrs --apply").exits(0);
    assert!(complaint(19, &apply(text).stdout).is_some());
    for ident in ["clang version 19.1.7", "rustc version 1.85.0 (4d91de4e4 2025-02-17)"] {
        let run =
            apply(&with_ident(text, ident)).says("dropped what LLVM 19 lacks: `icmp samesign`");
        assert_eq!(complaint(19, &run.prints("icmp ugt").prints("nocapture").stdout), None);
    }
}

#[test]
fn passes_whose_result_the_release_cannot_express_are_held_back() {
    let text = "define i8 @f(i32 %a, i32 %b) {\n  %l = icmp slt i32 %a, %b\n  %n = icmp ne i32 %a, %b\n  \
                %z = zext i1 %n to i8\n  %r = select i1 %l, i8 -1, i8 %z\n  ret i8 %r\n}\n";
    let text = with_ident(text, CLANG_17);
    on(&text, "opt -p instcombine --apply").exits(2).says("llvm.scmp").says("`--llvm-version 22`");
    on(&text, "opt -p instcombine --apply --llvm-version=22").exits(0).prints("llvm.scmp");
}

#[test]
fn a_fix_leaves_no_gap_in_the_numbers_of_an_earlier_release() {
    let dead =
        String::from_iter((1..=150).map(|number| format!("  %{number} = add i32 %i, {number}\n")));
    let text = format!(
        "define i32 @f(i32 %i) {{\n{dead}  %151 = mul i32 %i, %i ; kept\n  ret i32 %151\n}}\n"
    );
    on(&text, FIX_ALL).exits(0).prints("%151 = mul");
    let text = with_ident(&text, CLANG_17);
    on(&text, FIX_ALL).exits(0).prints("{\n  %1 = mul i32 %i, %i ; kept\n  ret i32 %1\n");
    let found = on(&text, "check --select=unused-value --output-format=json").json();
    let edits = testing::report::edits(&text, &found[0]).unwrap();
    let fixed = String::from_utf8(document::Edit::apply(text.as_bytes(), &edits)).unwrap();
    assert!(fixed.contains("%150 = mul i32 %i, %i ; kept\n  ret i32 %150"), "{fixed}");
}

#[test]
fn a_merge_drops_the_flags_that_the_release_lacks() {
    let text = format!(
        "{X86}define void @f(ptr %p, i8 noundef %a, i8 noundef %b) {{\n  %second = getelementptr i8, ptr %p, i64 1\n  \
         %third = getelementptr i8, ptr %p, i64 2\n  store i8 %a, ptr %p, align 4\n  store i8 1, ptr %second\n  \
         store i16 7, ptr %third\n  ret void\n}}\n"
    );
    on(&text, FIX_ALL).prints("or disjoint");
    let fixed = on(&with_ident(&text, CLANG_17), FIX_ALL).prints("store i32").stdout;
    assert!(!fixed.contains("disjoint"), "{fixed}");
}

#[test]
fn a_merge_in_a_file_of_typed_pointers_casts_them() {
    let text = read("tests/releases/cases/typed-fields.ll");
    let fixed = on(&text, FIX_ALL).exits(0).prints("bitcast i8* %kind to ").stdout;
    assert_eq!(findings(&fixed, "--llvm-version=14"), [""; 0], "{fixed}");
}

#[test]
fn a_fix_that_the_release_cannot_read_is_held_back() {
    let text =
        "define <2 x i32> @f(<2 x i32> %v) {\n  %r = add <2 x i32> %v, 1\n  ret <2 x i32> %r\n}\n";
    on(text, "check --fix").prints("splat (i32 1)");
    on(text, "check --fix --llvm-version=17").prints("%v, <i32 1, i32 1>\n");
    let text = "define i32 @f(i32* %p) {\n  ret i32 undef\n}\n";
    on(text, "check --select=undef-value --llvm-version=11")
        .prints("held back: LLVM 11 lacks `poison`");
}
