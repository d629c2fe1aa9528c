//! A fix that could change a program or a test is unsafe.

use testing::Project;

use crate::lints::unguarded::each_fix;

#[track_caller]
fn assert_only_unsafe(rule: &str, text: &str) {
    let fixes = each_fix(rule, text);
    assert!(!fixes.is_empty() && fixes.iter().all(|fixed| !fixed.is_safe), "{rule}:\n{text}");
}

#[test]
fn every_fix_in_a_test_is_unsafe() {
    assert_only_unsafe("all", include_str!("cases/fix-breaks-checks.ll"));
    assert_only_unsafe("all", include_str!("cases/fix-negative-test.ll"));
}

#[test]
fn so_is_every_fix_in_a_file_that_tests_read() {
    let text = "declare void @unused()\n";
    let project = Project::new().with("test/Inputs/a.ll", text).with("test/b.ll", text);
    project.run(&["check", "--select", "style", "--fix"]).exits(0);
    assert_eq!([project.read("test/Inputs/a.ll"), project.read("test/b.ll")], [text, ""]);
}

#[test]
fn a_fix_that_rests_on_a_guess_is_unsafe() {
    assert_only_unsafe("undef-value", include_str!("cases/mask-expression.ll"));
    assert_only_unsafe("variadic-call", include_str!("cases/variadic.ll"));
    assert_only_unsafe("coalesce-loads,coalesce-stores", include_str!("cases/slow-fix.ll"));
}

#[test]
fn a_global_that_a_string_names_is_used() {
    let guard = "@guard = internal global ptr null\n!llvm.module.flags = !{!0}\n\
        !0 = !{i32 1, !\"stack-protector-guard-symbol\", !\"guard\"}\n";
    for text in [include_str!("cases/probe-stack.ll"), guard] {
        assert!(each_fix("style", text).is_empty());
    }
}

#[test]
fn what_a_back_end_may_call_goes_only_when_asked() {
    assert_only_unsafe(
        "style",
        "define internal float @fmodf(float %a, float %b) {\n  ret float %a\n}\n",
    );
    assert_only_unsafe("style", "@__stack_chk_guard = external hidden global ptr\n");
    assert_only_unsafe("style", "module asm \"call hook\"\ndeclare extern_weak void @hook()\n");
}
