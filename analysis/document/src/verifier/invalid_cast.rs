use ir::{Family, Opcode, Type};
use itertools::Itertools;

use super::for_each_operation;
use super::type_mismatch::has_mistyped_name;
use crate::wording::quote;
use crate::{Context, Edit, Report};

crate::declare_rule! {
    /// Finds a cast between types that its opcode does not convert.
    ///
    /// ```llvm,bad
    /// define i32 @narrow(i64 %wide) {
    ///   %low = zext i64 %wide to i32
    ///   ret i32 %low
    /// }
    /// ```
    ///
    /// ```llvm,good
    /// define i32 @narrow(i64 %wide) {
    ///   %low = trunc i64 %wide to i32
    ///   ret i32 %low
    /// }
    /// ```
    "invalid-cast", Verify, Error
}

pub(super) fn check(context: &Context, report: &mut Report) {
    for_each_operation(context, |operation| {
        let (Family::Cast, [source], Some(written)) =
            (operation.opcode.family(), &*operation.operands, &operation.written)
        else {
            return;
        };
        let (from, to) = (&source.ty, &written.ty);
        let is_special =
            |ty: &Type| matches!(ty.scalar(), Type::Unknown | Type::Amx | Type::Target(_));
        if is_special(from) || is_special(to) || converts(operation.opcode, from, to) {
            return;
        }
        if has_mistyped_name(context, operation) {
            return;
        }
        let message = format!(
            "`{}` cannot convert {} to {}",
            operation.opcode.name(),
            quote(from),
            quote(to)
        );
        let diagnostic = report
            .at(operation.opcode_range.cover(written.range), message)
            .label(purpose(operation.opcode));
        if from == to {
            diagnostic.help("the types are the same, so use the value itself");
        } else if let Some(casts) = between(from, to) {
            diagnostic.help(format!("use {casts}"));
            if let Ok(only) = candidates(from, to).exactly_one()
                && operation.flags.is_empty()
            {
                let edit = Edit::replace(operation.opcode_range, only.name());
                diagnostic.unsafe_fix(
                    format!("Use `{}`, assuming that the types are right", only.name()),
                    [edit],
                );
            }
        }
    });
}

/// The casts that would convert one type to the other, in words.
pub(super) fn between(from: &Type, to: &Type) -> Option<String> {
    let names = candidates(from, to).map(|opcode| format!("`{}`", opcode.name())).join(" or ");
    Some(names).filter(|names| !names.is_empty())
}

fn candidates(from: &Type, to: &Type) -> impl Iterator<Item = Opcode> {
    let casts = Opcode::ALL.iter().copied().filter(|opcode| opcode.family() == Family::Cast);
    casts.filter(|&opcode| opcode != Opcode::PtrToAddr && converts(opcode, from, to))
}

fn converts(opcode: Opcode, from: &Type, to: &Type) -> bool {
    use Type::{Byte, Float, Integer, Pointer};
    if opcode == Opcode::BitCast {
        let scales = |ty: &Type| ty.lanes().is_some_and(|(_, is_scalable)| is_scalable);
        let lanes = |ty: &Type| ty.lanes().unwrap_or((1, false));
        return match (from.scalar(), to.scalar()) {
            (Pointer(one), Pointer(other)) => one == other && lanes(from) == lanes(to),
            (Pointer(_), Byte(_)) | (Byte(_), Pointer(_)) => true,
            (Integer(_) | Float(_) | Byte(_), Integer(_) | Float(_) | Byte(_)) => {
                from.bits() == to.bits() && scales(from) == scales(to)
            }
            _ => from == to && !from.is_aggregate(),
        };
    }
    from.lanes() == to.lanes()
        && match (opcode, from.scalar(), to.scalar()) {
            (Opcode::Trunc, Integer(from), Integer(to)) => from > to,
            (Opcode::ZExt | Opcode::SExt, Integer(from), Integer(to)) => from < to,
            (Opcode::FPTrunc, Float(from), Float(to)) => from.bits() > to.bits(),
            (Opcode::FPExt, Float(from), Float(to)) => from.bits() < to.bits(),
            (Opcode::AddrSpaceCast, Pointer(from), Pointer(to)) => from != to,
            (Opcode::FPToUI | Opcode::FPToSI, Float(_), Integer(_))
            | (Opcode::UIToFP | Opcode::SIToFP, Integer(_), Float(_))
            | (Opcode::PtrToInt | Opcode::PtrToAddr, Pointer(_), Integer(_))
            | (Opcode::IntToPtr, Integer(_), Pointer(_)) => true,
            _ => false,
        }
}

fn purpose(opcode: Opcode) -> &'static str {
    match opcode {
        Opcode::Trunc => "it makes an integer narrower, lane by lane",
        Opcode::ZExt | Opcode::SExt => "it makes an integer wider, lane by lane",
        Opcode::FPTrunc => "it makes a float narrower, lane by lane",
        Opcode::FPExt => "it makes a float wider, lane by lane",
        Opcode::FPToUI | Opcode::FPToSI => "it turns a float into an integer, lane by lane",
        Opcode::UIToFP | Opcode::SIToFP => "it turns an integer into a float, lane by lane",
        Opcode::PtrToInt | Opcode::PtrToAddr => "it turns a pointer into an integer, lane by lane",
        Opcode::IntToPtr => "it turns an integer into a pointer, lane by lane",
        Opcode::AddrSpaceCast => "it moves a pointer to another address space",
        _ => "it keeps the size and the address space, and takes no aggregates",
    }
}
