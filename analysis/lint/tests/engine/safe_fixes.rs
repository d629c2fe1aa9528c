//! A fix that could change a program or a test is unsafe.

use crate::support::each_fix;

#[track_caller]
fn assert_only_unsafe(rule: &str, text: &str) {
    let fixes = each_fix(rule, text);
    assert!(!fixes.is_empty() && fixes.iter().all(|fixed| !fixed.is_safe), "{rule}:\n{text}");
}

#[test]
fn every_fix_in_a_test_is_unsafe() {
    assert_only_unsafe("all", include_str!("inputs/fix-breaks-checks.ll"));
    assert_only_unsafe("all", include_str!("inputs/fix-negative-test.ll"));
}

#[test]
fn a_fix_that_rests_on_a_guess_is_unsafe() {
    assert_only_unsafe("undef-value", include_str!("inputs/mask-expression.ll"));
    assert_only_unsafe("variadic-call", include_str!("inputs/variadic.ll"));
}

#[test]
fn a_global_that_a_string_names_is_used() {
    let guard = "@guard = internal global ptr null\n!llvm.module.flags = !{!0}\n\
        !0 = !{i32 1, !\"stack-protector-guard-symbol\", !\"guard\"}\n";
    for text in [include_str!("inputs/probe-stack.ll"), guard] {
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
