use crate::ir::{Body, Function, Opcode, Type};
use crate::rules::{Check, rule};
use crate::spelling::quote;
use crate::{Context, Report};

rule! {
    /// Finds a `ret` whose type is not the function's result type.
    ///
    /// ```llvm,bad
    /// define i32 @main() {
    ///   ret void
    /// }
    /// ```
    ///
    /// ```llvm,good
    /// define i32 @main() {
    ///   ret i32 0
    /// }
    /// ```
    "return-type", Verify, Error, Check::Function(check)
}

fn check(_: &Context, function: &Function, body: &Body, report: &mut Report) {
    let (wanted, Some(declared), false) =
        (&function.signature.result, function.result_range, function.is_broken)
    else {
        return;
    };
    for instruction in body
        .instructions
        .iter()
        .filter(|instruction| instruction.opcode == Opcode::Ret && !instruction.is_broken)
    {
        let (ty, range) = match instruction.operands.first() {
            Some(operand) => (&operand.ty, operand.full_range()),
            None => (&Type::Void, instruction.range),
        };
        if ty.conflicts_with(wanted) {
            let help = match (ty, wanted) {
                (_, Type::Void) => "write `ret void`, or give the function a result type".into(),
                (Type::Void, _) => {
                    format!("return a value of type {}, or make the function `void`", quote(wanted))
                }
                _ => "convert the value, or change the function's result type".into(),
            };
            let message =
                format!("this returns {}, but the function returns {}", quote(ty), quote(wanted));
            report.at(range, message).related(declared, "the result type").help(help);
        }
    }
}
