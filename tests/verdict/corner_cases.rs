//! Faults that LLVM finds and `check` passed, misplaced or counted twice.

use serde_json::Value;
use testing::{Project, Run, irlens, llvm};

use crate::engine::{findings, verify};

/// One banner in a comment would be only a comment.
const BANNER: &str = "*** IR Dump After InstCombinePass on f ***\n";

fn check(text: &str) -> Run {
    irlens(&["check", "-"], text)
}

/// Each diagnostic's row and rule.
fn rows(text: &str) -> Vec<String> {
    let report = irlens(&["check", "-", "--output-format", "json"], text).json();
    let row = |it: &Value| format!("{} {}", it["location"]["row"], it["code"].as_str().unwrap());
    report.as_array().unwrap().iter().map(row).collect()
}

#[test]
fn debug_info_without_its_version_is_reported() {
    let unlisted = include_str!("inputs/debug-version-missing.ll");
    assert_eq!(rows(unlisted), ["8 broken-debug-info"]);
    check(unlisted).prints("add `!2` to `!llvm.module.flags`");
    let listed = format!("{unlisted}!llvm.module.flags = !{{!2}}\n");
    assert_eq!(rows(&listed), [""; 0]);
    check(&listed.replace("i32 3}", "i32 2}")).prints("`Debug Info Version` is not 3");
    assert_eq!(rows(&unlisted.replace("Debug Info", "Other")), ["5 broken-debug-info"]);
}

#[test]
fn debug_info_that_only_opt_drops_is_reported() {
    let text = include_str!("inputs/nested-subprogram.ll");
    assert_eq!(rows(text), ["13 broken-debug-info"]);
    assert_eq!(rows(&text.replace(", identifier: \"Box.id\"", "")), [""; 0]);
    // Stripping would leave this node behind, but `llvm-as` does not strip.
    assert_eq!(rows(&format!("{text}!kept = !{{!7}}\n")), ["13 broken-debug-info"]);
}

#[test]
fn a_location_in_another_subprogram_points_at_both() {
    let text = include_str!("inputs/wrong-subprogram.ll");
    assert_eq!(rows(text), ["5 broken-debug-info"]);
    check(text)
        .prints("the location belongs to `helper`, but this is in `outer`")
        .prints("the subprogram of `helper`")
        .prints("the subprogram of `outer`")
        .prints("needs an `inlinedAt:`");
}

#[test]
fn a_number_past_32_bits_is_read_as_llvm_reads_it() {
    let text = include_str!("inputs/group-number-wraps.ll");
    assert!(!check(text).prints("so LLVM reads it as `#0`").stdout.contains("ignores"));
    let values = "@0 = global i8 0\ndefine ptr @f(i8 %0) {\n\
        store i8 %4294967296, ptr @4294967296\nret ptr @18446744073709551616\n}\n";
    assert_eq!((llvm::error(values), findings(&verify(values))), (None, vec![]));
}

#[test]
fn each_name_with_a_nul_is_one_error() {
    let text = include_str!("inputs/nul-in-name.ll");
    assert_eq!(rows(text), ["2 syntax", "5 syntax", "10 syntax"]);
    let used = "@p = global ptr @\"a\\00\"\n@\"a\\00\" = global i8 0\n\
        %\"t\\00\" = type i8\n$\"c\\00\" = comdat any\n!m\\00 = !{}\n";
    assert_eq!(rows(used), ["1 syntax", "3 syntax", "4 syntax"]);
}

#[test]
fn one_wrong_type_is_one_error() {
    for body in [
        "%r = icmp eq i64 %a, %b\nret i32 0",
        "%r = icmp eq float %a, 0\nret i32 0",
        "%r = add i64 %a, %b\nret i32 %r",
        "%r = fadd i32 %x, %y\nret i32 0",
        "%r = fcmp oeq double %x, %y\nret i32 0",
        "%r = select i1 %c, i64 %a, i64 %b\nret i32 %r",
        "%r = select i1 %c, i64 %a, i32 %b\nret i32 0",
        "%r = select i32 %c, i32 %a, i32 %b\nret i32 %r",
        "%r = zext i64 %a to i64\nret i32 0",
        "ret i64 %a",
        "br i1 %c, label %l, label %m\nl:\nret i64 0\nm:\nret i64 1",
        "br i1 %c, label %l, label %m\nl:\nbr label %m\nm:\n\
            %r = phi i64 [ %a, %0 ], [ %b, %l ]\nret i32 %r",
        "br label %l\nl:\n%i = phi i32 [ 0, %0 ], [ %n, %l ]\n%n = add i64 %i, 1\nbr label %l",
    ] {
        let text =
            format!("define i32 @f(i1 %c, i32 %a, i32 %b, float %x, float %y) {{\n{body}\n}}");
        assert_eq!(rows(&text).len(), 1, "{}", check(&text).stdout);
    }
    let two = "define void @f(i32 %a, i32 %b, ptr %g) {\ncall void %g(i64 %a, i64 %b)\nret void\n}";
    assert_eq!(rows(two), ["2 type-mismatch"; 2]);
}

#[test]
fn a_snapshot_of_one_function_is_verified() {
    let text = include_str!("inputs/dump-not-verified.ll");
    check(text).exits(1).prints("atomic load cannot use Release ordering");
    let snapshot = |line: &str| {
        format!(
            "{BANNER}define void @f(ptr %p) #0 !dbg !4 {{\n\
            %s = alloca %struct.s\n%v = load i8, ptr @g, !range !9\n{line}\nret void\n}}\n"
        )
    };
    check(&snapshot("call void @h(ptr @1, ptr @0) #1")).exits(0);
    check(&snapshot("call void @llvm.of.a.pass(ptr addrspace(3) @llvm.lds, i8 immarg 1)")).exits(0);
    assert_eq!(rows(&snapshot("load atomic i8, ptr %p release, align 1")), ["5 llvm-parser"]);
    assert_eq!(rows(&snapshot("call i24 @llvm.bswap.i24(i24 1)")), ["5 llvm-verifier"]);
}

#[test]
fn a_message_that_a_guess_may_cause_is_no_error_and_no_all_clear() {
    for line in [
        "%v = load atomic i8, ptr @g release, align 1",
        "%v = call ptr @llvm.ptrmask.p0.i32(ptr null, i32 -4)",
    ] {
        let run = check(&format!("{BANNER}define void @f() {{\n{line}\nret void\n}}\n"));
        assert_eq!(run.exits(2).says("not verified").says("at line 3").stdout, "");
    }
}

#[test]
fn a_snapshot_is_verified_with_the_layout_of_its_dump() {
    let whole = "; ModuleID = 'a'\ntarget datalayout = \"p:32:32\"\n";
    let function =
        "define void @f() {\ncall ptr @llvm.ptrmask.p0.i32(ptr null, i32 -4)\nret void\n}";
    check(&format!("{BANNER}{whole}{BANNER}{function}\n")).exits(0);
}

#[test]
fn real_dumps_are_verified_without_an_error() {
    let source = "struct p { int a; double b; }; _Thread_local int g; int h(struct p); \
        int f(struct p *v, int n) { while (n--) g += h(v[n]); return g; }";
    let project = Project::new().with("a.c", source);
    let flags = ["-O1", "-g", "-c", "a.c", "-mllvm", "-print-changed"];
    let dump = Run::of(project.program("clang-22").args(flags)).exits(0).stderr;
    assert!(verify(&dump).modules().filter(|module| module.is_partial()).count() > 5);
    irlens(&["check", "-", "--select", "verify"], &dump).exits(0);
}

#[test]
fn a_lone_return_ends_the_marked_line() {
    let text = "define void @f() {\r  call i24 @llvm.bswap.i24(\r    i24 1)\r  ret void\r}\r";
    let report = irlens(&["check", "-", "--output-format", "json"], text).json();
    assert_eq!([&report[0]["location"]["row"], &report[0]["end_location"]["row"]], [2, 2]);
}

#[test]
fn a_compile_unit_that_is_not_listed_is_an_error() {
    let text = "!kept = !{!0}\n!llvm.module.flags = !{!2}\n\
                !0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1)\n\
                !1 = !DIFile(filename: \"a.c\", directory: \"\")\n\
                !2 = !{i32 2, !\"Debug Info Version\", i32 3}\n";
    assert!(llvm::error(text).is_some());
    assert_eq!(rows(text), ["3 llvm-verifier"]);
    assert_eq!(rows(&format!("{text}!llvm.dbg.cu = !{{!0}}\n")), [""; 0]);
}
