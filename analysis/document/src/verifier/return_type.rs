use ir::{Body, Function, Opcode, Type};
use itertools::Itertools;

use super::type_mismatch::has_mistyped_name;
use crate::wording::quote;
use crate::{Context, Report};

crate::declare_rule! {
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
    "return-type", Verify, Error
}

pub(super) fn check(context: &Context, function: &Function, body: &Body, report: &mut Report) {
    let (wanted, Some(declared), false) =
        (&function.signature.result, function.result_range, function.is_broken)
    else {
        return;
    };
    let returns = body.instructions.iter().filter(|it| it.opcode == Opcode::Ret && !it.is_broken);
    let mut wrong = Vec::new();
    let mut has_right = false;
    for instruction in returns {
        let (ty, range) = match instruction.operands.first() {
            Some(operand) => (&operand.ty, operand.full_range()),
            None => (&Type::Void, instruction.range),
        };
        if !ty.conflicts_with(wanted) {
            has_right = true;
        } else if !has_mistyped_name(context, instruction) {
            wrong.push((ty, range));
        }
    }
    // Where every `ret` agrees, the one mistake is the function's result type.
    let is_one_mistake = !has_right && wrong.iter().map(|(ty, _)| ty).all_equal();
    for (index, &(ty, range)) in wrong.iter().enumerate() {
        if is_one_mistake && index > 0 {
            report.relate(range, "so does this");
            continue;
        }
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
