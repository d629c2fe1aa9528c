//! The `lit` rules say of a test what lit and FileCheck do.

use testing::Project;

use super::{findings, on, with_runs};

const GLOBAL: &str = "@limit = constant i32 8\n";

/// FileCheck's options, the checks, whether the test passes, and the start of the warning, if any.
const CASES: [(&str, &str, bool, &str); 15] = [
    ("--ignore-case", "CHECK-LABEL: @LIMIT", true, ""),
    ("--ignore-case", "CHECK-LABEL: @OTHER(", false, "this file has no function"),
    ("--ignore-case", "CHECK: @limit\ncheck-next: a", true, "`check-next` is no directive"),
    ("--ignore-case -DT=i32", "CHECK: constant [[t]]", false, "no earlier check defines `t`"),
    ("", "CHECK: @limit\nEND.\nRUN: FileCheck %s --check-prefix=OLD", true, ""),
    (r"-D\$TYPE=i32", "CHECK: constant [[$TYPE]]", true, ""),
    ("%if a %{-DT=i64%} %else %{-DT=i32%}", "CHECK: constant [[T]]", true, ""),
    (
        "--check-prefix=A --comment-prefixes=B,RUN",
        "RUN: opt -S %s | FileCheck %s --check-prefix=B\nA: @limit\nB: @limit",
        true,
        "",
    ),
    ("--check-prefixes=CHECK,A --allow-unused-prefixes=0", "CHECK: @limit", false, "no check has"),
    ("--enable-var-scope -DT=i32", "CHECK-LABEL: @limit\nCHECK-SAME: [[T]]", false, "no earlier"),
    ("", "CHECK-NOT: [[X:nothing]]\nCHECK: @limit [[X]]", false, "no earlier check defines `X`"),
    ("", "CHECK: @limit\nCHECK_NEXT: a", false, "`CHECK_NEXT` is no directive, so FileCheck fails"),
    (
        "",
        "CHECK: @limit\nCHECK-DAG-NOT: a",
        false,
        "`CHECK-DAG-NOT` has two suffixes, so FileCheck fails",
    ),
    (
        "",
        "CHECK: @limit\nCHECK-DAG-NEXT: a",
        true,
        "`CHECK-DAG-NEXT` has two suffixes, so this check",
    ),
    (
        "--check-prefixes=CHECK,CHECK-NO",
        "CHECK: Module\nCHECK-NO: source\nCHECK-NOT: @limit",
        true,
        "the prefix `CHECK-NO`",
    ),
];

#[test]
fn warnings_agree_with_real_runs() {
    let mut project = Project::new();
    for (index, (options, checks, ..)) in CASES.iter().enumerate() {
        let checks = String::from_iter(checks.lines().map(|line| format!("; {line}\n")));
        let text = with_runs(&format!("opt -S %s | FileCheck %s {options}"), &(checks + GLOBAL));
        project = project.with(format!("{index}.ll"), text);
    }
    let [warnings, failures] =
        ["check", "test"].map(|it| project.run(&[it, "--output-format=json"]).json());
    for (index, (_, checks, passes, warning)) in CASES.into_iter().enumerate() {
        let first = |all: &serde_json::Value| {
            let mut own =
                all.as_array().unwrap().iter().filter(|it| it["filename"] == format!("{index}.ll"));
            own.next().map(|it| it["message"].as_str().unwrap().to_owned())
        };
        assert_eq!(first(&failures).is_none(), passes, "{checks}");
        let message = first(&warnings).unwrap_or_default();
        assert!(
            message.starts_with(warning) && message.is_empty() == warning.is_empty(),
            "{message}"
        );
    }
}

#[test]
fn a_run_reads_only_its_own_part() {
    let runs = "split-file %s %t\nopt -S %t/a.ll | FileCheck %t/a.ll\nopt -S %t/b.ll | FileCheck %t/b.ll -DT=i32";
    let parts =
        format!(";--- a.ll\n; CHECK: @limit\n{GLOBAL};--- b.ll\n; CHECK: constant [[T]]\n{GLOBAL}");
    let text = with_runs(runs, &parts);
    assert_eq!(findings(&text, ""), [""; 0]);
    let failed = on(&text.replace("[[T]]", "[[T]] 9"), "test --output-format=json").exits(1);
    assert_eq!(failed.findings(), ["8 error test-failure"]);
}

#[test]
fn a_pass_is_unknown_only_if_opt_says_so() {
    let test = |flags: &str| with_runs(&format!("opt {flags} -disable-output %s"), GLOBAL);
    for flags in [
        "-passes='function(loop-mssa(licm<allowspeculation>),print<loops>),default<O2>,require<globals-aa>'",
        "-mtriple=amdgcn -passes=amdgpu-promote-alloca",
        "-mtriple=dxil -passes=dxil-translate-metadata",
        "-load-pass-plugin=%t.so -passes=mine",
    ] {
        assert_eq!(findings(&test(flags), ""), [""; 0], "{flags}");
    }
    assert_eq!(findings(&test("-p amdgpu-promote-alloca"), ""), ["1 warning unknown-pass"]);
    let fixed = on(&test("-passes='sroa,function(gvm)'"), "check --diff --unsafe-fixes");
    fixed.prints("+; RUN: opt -passes='sroa,function(gvn)'");
}
