use analyses::constants::{Base, ConstantAnalysis, Role, SlotUse};
use document::Report;
use document::wording::quote;
use ir::{Flag, Opcode, Type};

use crate::rules::{Check, rule};

rule! {
    /// Finds a load from a scalar `alloca` of another type than all its stores have.
    ///
    /// `load` reinterprets bits: it never converts. Unions, vectors, a load of one byte, which is how C looks
    /// at any object as `char`, and the slots through which a compiler passes a value to an atomic instruction
    /// are left alone.
    ///
    /// ```llvm,bad
    /// define float @narrow(double %wide) {
    ///   %slot = alloca double
    ///   store double %wide, ptr %slot
    ///   %value = load float, ptr %slot
    ///   ret float %value
    /// }
    /// ```
    ///
    /// ```llvm,good
    /// define float @narrow(double %wide) {
    ///   %slot = alloca double
    ///   store double %wide, ptr %slot
    ///   %same = load double, ptr %slot
    ///   %value = fptrunc double %same to float
    ///   ret float %value
    /// }
    /// ```
    "slot-type", Suspicious, Warning, Check::Constants(check)
}

fn check(analysis: &ConstantAnalysis, report: &mut Report) {
    let body = analysis.body;
    let has_atomics = std::cell::LazyCell::new(|| {
        body.instructions.iter().any(|i| {
            i.flags.contains(Flag::Atomic)
                || matches!(i.opcode, Opcode::AtomicRmw | Opcode::CmpXchg)
        })
    });
    for uses in analysis.slots() {
        let Some((store, stored)) = only_stored_type(analysis, uses) else { continue };
        let slot = uses[0].slot;
        for usage in uses
            .iter()
            .filter(|usage| usage.role == Role::Load && analysis.can_run(usage.instruction))
        {
            let load = &body[usage.instruction];
            let is_char_view = load.ty == Type::Integer(8);
            if is_char_view || !load.ty.conflicts_with(stored) || !is_scalar(&load.ty) {
                continue;
            }
            let [read, written, room] = [&load.ty, stored, body[slot].written_type()]
                .map(|ty| analysis.layout.store_size(ty));
            // A `bool` is stored as `i8` and read as `i1`, or the reverse. Past the end is `out-of-bounds`.
            let is_widened = read == written && load.ty.is_integer() && stored.is_integer();
            if is_widened || read > room || read == written && *has_atomics {
                continue;
            }
            let (name, stored) = (analysis.object_name(Base::Slot(slot)), quote(stored));
            let range = load.written.as_ref().map_or(load.range, |written| written.range);
            report
                .at(
                    range,
                    format!(
                        "this loads {} from {name}, where only {stored} is stored",
                        quote(&load.ty)
                    ),
                )
                .related(body[store.instruction].range, "stored here")
                .help(format!(
                    "load {stored} and convert it, or use `bitcast` if its bits are meant"
                ));
        }
    }
}

fn is_scalar(ty: &Type) -> bool {
    ty.is_integer() || ty.is_float() || ty.is_pointer()
}

/// The first store and its type, if the slot holds one scalar and is written with no other.
fn only_stored_type<'a>(
    analysis: &ConstantAnalysis<'a>,
    uses: &[SlotUse],
) -> Option<(SlotUse, &'a Type)> {
    let (body, mut stores) = (analysis.body, uses.iter().filter(|usage| usage.role == Role::Store));
    let stored = |usage: &SlotUse| body[usage.instruction].operands.first().map(|value| &value.ty);
    let first = stores.next()?;
    let ty =
        stored(first).filter(|ty| is_scalar(ty) && is_scalar(body[first.slot].written_type()))?;
    let is_private = uses.iter().all(|usage| usage.is_at_start && usage.role != Role::Escape);
    let is_single =
        body[first.slot].operands.first().is_none_or(|count| count.integer() == Some(1));
    (is_private && is_single && stores.all(|other| stored(other) == Some(ty)))
        .then_some((*first, ty))
}
