//! A front end's whole program, and the mistakes in it that LLVM accepts in silence.

use testing::llvm;

use crate::support::{analyse, findings};

#[test]
fn each_mistake_gets_its_one_warning() {
    let (format, call) = (r#"[12 x i8] c"total = %f\0A\00""#, "(ptr, ...) @printf(ptr @tot");
    let narrow_load = "%narrow = load float, ptr %sum\n%t = fpext float %narrow to double";
    let mistakes = [
        ("c-escape", format, r#"[13 x i8] c"total = %f\n\00""#),
        ("unterminated-string", format, r#"[11 x i8] c"total = %f\0A""#),
        ("printf-format", "ptr @tot, double %t", "ptr @tot, float 3.0"),
        ("variadic-call", call, "@printf(ptr @tot"),
        ("slot-type", "%t = load double, ptr %sum", narrow_load),
    ];
    for (rule, right, wrong) in mistakes {
        let text = testing::read("tests/cases/front-good.ll").replace(right, wrong);
        assert_eq!(llvm::error(&text), None, "{rule}");
        let found = findings(&analyse(&text)).into_iter().map(|(_, name)| name);
        let is_warning =
            |name: &&str| lint::rules::find(name).unwrap().severity == document::Severity::Warning;
        assert_eq!(found.filter(is_warning).collect::<Vec<_>>(), [rule]);
    }
}
