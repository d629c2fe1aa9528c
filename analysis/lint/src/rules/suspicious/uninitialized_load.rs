use analyses::constants::flow::{Effect, History};
use analyses::constants::{Base, ConstantAnalysis, Fate, Role, SlotUse, flow};
use document::Report;
use ir::{Flag, Id, InstructionId, Type};

use crate::rules::{Check, rule};

rule! {
    /// Finds a load from an `alloca` that nothing can have written yet.
    ///
    /// The result is `undef`. Compilers copy such bytes out of empty structs and `MaybeUninit`, so a
    /// copy to another `alloca` does not count, and a load from a struct or a byte array counts only
    /// where its value is computed with. Nor does the load of clang's `%retval` count: C lets a function end
    /// without a result if its caller uses none.
    ///
    /// ```llvm,bad
    /// define i32 @first() {
    ///   %slot = alloca i32
    ///   %value = load i32, ptr %slot
    ///   ret i32 %value
    /// }
    /// ```
    ///
    /// ```llvm,good
    /// define i32 @first() {
    ///   %slot = alloca i32
    ///   store i32 0, ptr %slot
    ///   %value = load i32, ptr %slot
    ///   ret i32 %value
    /// }
    /// ```
    "uninitialized-load", Suspicious, Warning, Check::Constants(check)
}

fn check(analysis: &ConstantAnalysis, report: &mut Report) {
    let (mut found, mut slots, mut histories) = (Vec::new(), Vec::new(), Vec::<History>::new());
    for uses in analysis.slots() {
        let loads = || instructions(uses, &[Role::Load]).filter(|&load| is_plain(analysis, load));
        let writes = || instructions(uses, &[Role::Store, Role::Escape]);
        let first_write = writes().next();
        if loads().all(|load| first_write.is_some_and(|write| analysis.precedes(write, load))) {
            continue;
        }
        // In a loop the writes may reach the load, but not on its first trip.
        match loads().next().filter(|&load| writes().all(|write| analysis.precedes(load, write))) {
            Some(load) => found.push((uses[0].slot, load)),
            None => {
                let tests = loads().map(|load| (load, Effect::Test));
                histories.push(tests.chain(writes().map(|write| (write, Effect::Set))).collect());
                slots.push(uses[0].slot);
            }
        }
    }
    let failing = flow::failing_tests(analysis.body, &histories).into_iter();
    found.extend(failing.map(|(index, load)| (slots[index], load)));
    let fates = std::cell::LazyCell::new(|| analysis.fates());
    found.retain(|&(slot, load)| {
        match analysis.body[load].result.map_or(Fate::Unused, |value| fates[value]) {
            Fate::Copied(_) => false,
            Fate::Merged(into) => into != slot || !has_parts(analysis.body[slot].written_type()),
            Fate::Returned if is_optional_result(analysis, slot) => false,
            Fate::Unused | Fate::Speculated | Fate::Returned | Fate::HandedOn => {
                !holds_bytes(analysis.body[slot].written_type())
            }
            Fate::ComputedWith => true,
        }
    });
    found.sort_unstable();
    found.dedup_by_key(|&mut (slot, _)| slot);
    for (slot, load) in found {
        let (subject, name) =
            (analysis.subject(&analysis.body[load]), analysis.object_name(Base::Slot(slot)));
        report
            .at(
                analysis.body[load].range,
                format!("{subject} reads {name} before anything has written it"),
            )
            .help("store a value first: an `alloca` does not start as zero");
        analysis.relate(Base::Slot(slot), "allocated here", report);
    }
}

fn instructions<'a>(uses: &'a [SlotUse], roles: &'a [Role]) -> impl Iterator<Item = InstructionId> {
    uses.iter().filter(|usage| roles.contains(&usage.role)).map(|usage| usage.instruction)
}

fn is_plain(analysis: &ConstantAnalysis, load: InstructionId) -> bool {
    analysis.can_run(load) && !analysis.body[load].flags.contains(Flag::Volatile)
}

/// Whether the slot is where clang keeps a result that may be left undefined. That slot comes first,
/// and is called `%retval` unless names are discarded.
fn is_optional_result(analysis: &ConstantAnalysis, slot: InstructionId) -> bool {
    let has_clangs_name = analysis.body[slot].result.is_some_and(|value| {
        let name = &analysis.body[value].name;
        name.key.number().is_some() || name.spelling(analysis.context.source()) == "%retval"
    });
    slot == InstructionId::new(0)
        && has_clangs_name
        && analysis.attribute(&analysis.function.result_attributes, "noundef").is_none()
}

fn has_parts(slot: &Type) -> bool {
    slot.is_aggregate() || slot.vector().is_some()
}

fn holds_bytes(slot: &Type) -> bool {
    match slot {
        Type::Array(array) => array.element == Type::Integer(8) || array.element.is_aggregate(),
        _ => slot.is_aggregate(),
    }
}
