//! Inputs that no person would write, and that once broke the engine.

use std::sync::Arc;

use analysis::rules::RuleSet;
use analysis::{Document, Options, upgrade};
use syntax::language::Opcode;

fn survives(text: &str) {
    let options = Arc::new(Options { rules: RuleSet::all(), ..Options::default() });
    assert!(!Document::new(text, options).diagnostics().is_empty(), "{text}");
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
