//! Inputs that no person would write, and that once broke the engine.

use std::sync::Arc;

use document::{Diagnostic, Options};
use syntax::TextRange;
use syntax::language::Opcode;
use testing::irlens;

fn survives(text: &str) {
    let options = Arc::new(Options { rules: lint::rules::all().collect(), ..Options::default() });
    assert!(!lint::diagnostics(&lint::analyse(text, options)).is_empty(), "{text}");
    let once = upgrade::text(text);
    assert_eq!(upgrade::text(&once), once);
}

#[test]
fn a_constant_expression_may_have_any_number_of_operands() {
    for opcode in Opcode::ALL.iter().map(|opcode| opcode.name()) {
        for operand in ["i1 true", "ptr null", "<2 x i32> zeroinitializer"] {
            for count in 0..5 {
                let value = format!("{opcode} ({})", vec![operand; count].join(", "));
                survives(&format!(
                    "@g = global i32 {value}\ndefine i32 @f() {{\n  ret i32 {value}\n}}\n@h = ?"
                ));
            }
        }
    }
}

#[test]
fn an_item_on_the_line_of_a_broken_one_is_formatted_once() {
    let format = |text: &str| irlens(&["format", "-"], text).stdout;
    for broken in ["define void @f() {\n  store i64 0,", "@g = global i64"] {
        let once = format(&format!("{broken} target triple = \"x86_64\"\n"));
        assert!(once.ends_with("\ntarget triple = \"x86_64\"\n"), "{once}");
        assert_eq!(format(&once), once);
    }
}

#[test]
fn a_void_operand_is_not_blamed_on_the_name() {
    let text = "define void @f(ptr %p) {\n%a = load void, ptr %p\nload volatile void, ptr %p\nret void\n}\n";
    let run = irlens(&["check", "-", "--fix", "--unsafe-fixes", "--no-llvm"], text).exits(1);
    assert_eq!(run.stdout, text);
    assert_eq!(run.stderr.matches("cannot be `void`").count(), 2, "{}", run.stderr);
}

#[test]
fn a_broken_header_that_gains_or_loses_its_body_is_another_interface() {
    let text = "define i8 @f ?\n\ndefine i8 @f() {\n  ret i8 0\n}\n";
    let options = || Arc::new(Options { rules: lint::rules::default_set(), ..Options::default() });
    let mut typed = lint::analyse(text, options());
    let before = lint::diagnostics(&typed);
    typed.edit(TextRange::empty(14.into()), " {\n  ret i8 0\n}");
    let fresh = lint::diagnostics(&lint::analyse(&typed.text(), options()));
    let help = |found: &[Diagnostic]| found.last().unwrap().help.clone();
    assert_ne!(help(&before), help(&fresh));
    assert_eq!(lint::diagnostics(&typed), fresh);
}
