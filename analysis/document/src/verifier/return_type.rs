use ir::{Body, Function, Instruction, Opcode, Type};
use itertools::Itertools;

use super::conversion::{convert, retype, zero};
use super::type_mismatch::has_mistyped_name;
use crate::wording::quote;
use crate::{Applicability, Context, Edit, Fix, Report};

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
            wrong.push((ty, range, instruction));
        }
    }
    // Where every `ret` agrees, the one mistake is the function's result type.
    let is_one_mistake = !has_right && wrong.iter().map(|(ty, ..)| ty).all_equal();
    for (index, &(ty, range, instruction)) in wrong.iter().enumerate() {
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
        let diagnostic = report.at(range, message).related(declared, "the result type").help(help);
        let is_alone = !is_one_mistake || wrong.len() == 1;
        let here = is_alone.then(|| fix_here(context, instruction, wanted)).flatten();
        let is_direct = ty.is_known() && is_one_mistake;
        diagnostic.fix = here.or(is_direct.then(|| {
            let title =
                format!("Make the function return {}, assuming that callers agree", quote(ty));
            Fix::new(Applicability::Unsafe, title, [Edit::replace(declared, ty.to_string())])
        }));
    }
}

/// Makes a `ret` return the `wanted` type. One in a `void` function keeps its value.
fn fix_here(context: &Context, ret: &Instruction, wanted: &Type) -> Option<Fix> {
    let Some(operand) = ret.operands.first() else {
        let code = format!("ret {}", zero(wanted));
        let title = format!("Assume that {} was meant", quote(&code));
        let range = ret.opcode_range.cover(ret.written.as_ref().map_or(ret.range, |it| it.range));
        return Some(Fix::new(Applicability::Unsafe, title, [Edit::replace(range, code)]));
    };
    retype(context, operand, wanted).or_else(|| convert(context, operand, &operand.ty, wanted))
}
