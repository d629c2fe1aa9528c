//! What errors and findings mean in a test.

use testing::read;

use super::{ADD, findings, on, with_runs};

const BROKEN: &str = "@a = global i8 @missing\n";
const WIDE: &str = "define iXLen @f(iXLen %a) {\n  %r = call iXLen @llvm.ctpop.iXLen(iXLen %a)\n  ret iXLen %r\n}\n";

fn severities(text: &str, flags: &str) -> Vec<String> {
    let mut all = findings(text, flags);
    all.iter_mut().for_each(|it| *it = it.split(' ').nth(1).unwrap().into());
    all.dedup();
    all
}

#[test]
fn an_error_stands_only_where_a_program_must_accept_the_text() {
    for (runs, severity) in [
        ("llvm-as < %s", "error"),
        ("cat %s | my-tool", "error"),
        ("not opt -passes=x %s\nopt %s", "error"),
        ("not llvm-as %s 2>&1", "hint"),
        ("env A=1 not --crash llc <%s", "hint"),
        ("opt -allow-incomplete-ir %s", "hint"),
        ("llvm-dis < %s.bc", "hint"),
        ("cat %s %t | opt", "hint"),
        ("sed s/^@.*// %s | opt", "hint"),
        ("%if x %{ not llvm-as %s %} %else %{ not opt %s %}", "hint"),
    ] {
        let text = with_runs(runs, BROKEN);
        assert_eq!(severities(&text, "--select=verify"), [severity], "{runs}");
        assert_eq!(severities(&text, "--select=verify --ignore-run-lines"), ["error"], "{runs}");
    }
    for (head, severity) in [
        ("; XFAIL: *\n; RUN: opt %s\n", "hint"),
        ("; XFAIL: system-aix\n; RUN: opt %s\n", "error"),
        ("; RUN: not opt %s\n; END.\n; RUN: opt %s\n", "hint"),
        (
            "; DEFINE: %{in} = %s\n; DEFINE: %{run} = opt \\\n; DEFINE: %{in}\n; RUN: %{run}\n",
            "error",
        ),
    ] {
        assert_eq!(severities(&format!("{head}{BROKEN}"), ""), [severity], "{head}");
    }
}

#[test]
fn each_part_of_a_split_file_is_read_in_its_own_way() {
    let parts =
        ["good", "bad", "data"].map(|name| format!(";--- {name}.ll\n@a = global i8 0, align 3\n"));
    let text = with_runs("split-file %s %t\nopt %t/good.ll\nnot opt %t/bad.ll", &parts.concat());
    assert_eq!(
        findings(&text, ""),
        ["5 error llvm-parser", "7 hint llvm-parser", "9 hint llvm-parser"]
    );
    on(&text, "check").prints("expected by the test: ");
}

#[test]
fn plain_substitutions_are_applied_and_never_written_back() {
    let runs = "sed 's/iXLen/i32/g' %s | llc -mtriple=riscv32\nsed -e s/iXLen/i64/g %s | llc -mtriple=riscv64";
    let text = with_runs(runs, WIDE);
    assert_eq!(findings(&text, ""), [""; 0]);
    assert_eq!(findings(&text.replace("ret iXLen", "ret i8"), "")[0], "5 error type-mismatch");
    on(&text, "explain @f %r").exits(0).prints("33");
    on(&text, "explain @f %r --run-line=2").exits(0).prints("65");
    on(&text, "opt -p instcombine --apply").exits(2).says("`sed` changes this test");
    let dead = text.replace("  ret", "  %dead = add iXLen %a, 1\n  ret");
    on(&dead, "check --select=all --diff --unsafe-fixes").exits(0);
    // A word that grows cannot keep its place, but a tool still gets it.
    let longer = with_runs("sed s/TY/i128/g %s | opt -S", "@a = global TY 1\n");
    on(&longer, "check").exits(0).prints("not judged");
    on(&longer, "opt").exits(0).prints("global i128 1");
}

#[test]
fn odd_code_is_a_hint_and_spills_count_only_where_code_is_generated() {
    let divides = ADD.replace("add i32 %a, %b", "udiv i32 %a, 0");
    assert_eq!(findings(&with_runs("opt %s", &divides), ""), ["3 hint division-by-zero"]);
    let spills = read("examples/spills.ll");
    assert_eq!(severities(&with_runs("opt %s", &spills), ""), [""; 0]);
    assert_eq!(severities(&with_runs("llc < %s", &spills), ""), ["hint"]);
    assert_eq!(severities(&with_runs("opt %s", &spills), "--ignore-run-lines"), ["warning"]);
}

#[test]
fn a_run_lines_triple_overrides_the_modules() {
    let body = "target triple = \"x86_64-unknown-linux-gnu\"\ndefine i32 @f(i32 %a) {\n  \
                %r = call i32 @llvm.aarch64.crc32b(i32 %a, i32 1)\n  ret i32 %r\n}\n";
    assert_eq!(findings(&with_runs("llc -mtriple=aarch64 -mattr=+crc < %s", body), ""), [""; 0]);
    assert_eq!(findings(&with_runs("llc < %s", body), ""), ["4 hint foreign-intrinsic"]);
}
