use ir::{Detail, Opcode, Operand, Operation, Term, Type};
use syntax::TextRange;

use super::for_each_operation;
use super::type_mismatch::has_mistyped_name;
use crate::wording::quote;
use crate::{Context, Edit, Report};

crate::declare_rule! {
    /// Finds an index of `getelementptr`, `extractvalue` or `insertvalue` that its type does not have.
    ///
    /// The first index of a `getelementptr` steps over whole objects, and each later one goes a
    /// level in. A struct's field is chosen by a constant `i32`.
    ///
    /// ```llvm,bad
    /// define ptr @second(ptr %pair) {
    ///   %field = getelementptr { i8, i8 }, ptr %pair, i64 0, i64 1
    ///   ret ptr %field
    /// }
    /// ```
    ///
    /// ```llvm,good
    /// define ptr @second(ptr %pair) {
    ///   %field = getelementptr { i8, i8 }, ptr %pair, i64 0, i32 1
    ///   ret ptr %field
    /// }
    /// ```
    "invalid-index", Verify, Error
}

pub(super) fn check(context: &Context, report: &mut Report) {
    for_each_operation(context, |operation| match &operation.detail {
        _ if operation.opcode == Opcode::GetElementPtr => _ = address(context, operation, report),
        Detail::Indices(indices) if !has_mistyped_name(context, operation) => {
            member(context, operation, indices, report);
        }
        _ => {}
    });
}

fn address(context: &Context, operation: &Operation, report: &mut Report) -> Option<()> {
    let indices = operation.operands.get(1..)?;
    if let Some(index) =
        indices.iter().find(|index| index.ty.is_known() && !index.ty.scalar().is_integer())
    {
        report.at(index.full_range(), format!("an index is an integer, not {}", quote(&index.ty)));
        return None;
    }
    let mut ty = operation.written_type();
    for index in indices.get(1..)? {
        ty = match ty {
            Type::Unknown => return None,
            Type::Array(sequence) | Type::Vector(sequence) => &sequence.element,
            Type::Struct(_) | Type::Named(_) => {
                field(context, ty, field_number(index, report)?, index.range, report)?
            }
            _ => {
                let help = if ty.is_pointer() {
                    "`getelementptr` never reads memory: `load` the pointer, and index from there"
                } else {
                    "the first index steps over whole objects, and each later one goes a level in"
                };
                report.at(index.full_range(), nothing_inside(ty)).help(help);
                return None;
            }
        };
    }
    Some(())
}

fn field_number(index: &Operand, report: &mut Report) -> Option<i128> {
    if matches!(index.term, Term::Value(_)) {
        report
            .at(index.range, "a struct's field must be chosen by a constant")
            .help("fields differ in type; use an array for a variable index");
        return None;
    }
    let number = index.integer()?;
    if *index.ty.scalar() != Type::Integer(32) {
        let edit =
            Edit::replace(index.type_range()?, index.ty.with_scalar(Type::Integer(32)).to_string());
        let message = format!("a struct's field is chosen by an `i32`, not {}", quote(&index.ty));
        report.at(edit.range, message).safe_fix("Use `i32`", [edit]);
        return None;
    }
    Some(number)
}

fn field<'a>(
    context: &Context<'a>,
    ty: &'a Type,
    number: i128,
    range: TextRange,
    report: &mut Report,
) -> Option<&'a Type> {
    let fields = &context.fields(ty)?.types;
    let found = usize::try_from(number).ok().and_then(|number| fields.get(number));
    if found.is_none() {
        report
            .at(range, format!("{} has no field {number}", quote(ty)))
            .label(format!("it has {}, counted from 0", fields.len()));
        if let Type::Named(named) = ty {
            report.relate_definition(named.key, "defined here");
        }
    }
    found
}

fn member(
    context: &Context,
    operation: &Operation,
    indices: &[(u64, TextRange)],
    report: &mut Report,
) -> Option<()> {
    let mut ty = Some(&operation.operands.first()?.ty).filter(|ty| ty.is_aggregate())?;
    for &(index, range) in indices {
        let message = match ty {
            Type::Unknown => return None,
            Type::Struct(_) | Type::Named(_) => {
                ty = field(context, ty, index.into(), range, report)?;
                continue;
            }
            Type::Array(array) if index < array.count => {
                ty = &array.element;
                continue;
            }
            Type::Array(_) => format!("{} has no element {index}", quote(ty)),
            Type::Vector(_) => {
                "a vector's lane is reached by `extractelement` or `insertelement`".into()
            }
            _ => nothing_inside(ty),
        };
        report.at(range, message);
        return None;
    }
    let inserted = operation.operands.get(1).filter(|inserted| inserted.ty.conflicts_with(ty))?;
    report.at(
        inserted.full_range(),
        format!("this is {}, but the indices lead to {}", quote(&inserted.ty), quote(ty)),
    );
    Some(())
}

fn nothing_inside(ty: &Type) -> String {
    format!("there is one index too many: {} has nothing inside it", quote(ty))
}
