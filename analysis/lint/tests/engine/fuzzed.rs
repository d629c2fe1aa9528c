//! Inputs that no person would write, and that once broke the engine.

use std::sync::Arc;

use document::{Diagnostic, Options};
use syntax::TextRange;
use syntax::language::Opcode;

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
