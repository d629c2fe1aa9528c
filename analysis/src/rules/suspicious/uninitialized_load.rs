use crate::Report;
use crate::ir::{Flag, InstructionId, Opcode, Table, Type, ValueId};
use crate::rules::{Check, rule};
use crate::survey::flow::{self, Effect, History};
use crate::survey::{Base, Role, SlotUse, Survey};

rule! {
    /// Finds a load from an `alloca` that nothing can have written yet.
    ///
    /// The result is `undef`. Compilers copy such bytes out of empty structs and `MaybeUninit`, so a
    /// copy to another `alloca` does not count, and a load from a struct or a byte array counts only
    /// where its value is computed with.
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
    "uninitialized-load", Suspicious, Warning, Check::Survey(check)
}

fn check(survey: &Survey, report: &mut Report) {
    let (mut found, mut slots, mut histories) = (Vec::new(), Vec::new(), Vec::<History>::new());
    for uses in survey.slots() {
        let loads = || instructions(uses, &[Role::Load]).filter(|&load| is_plain(survey, load));
        let writes = || instructions(uses, &[Role::Store, Role::Escape]);
        let first_write = writes().next();
        if loads().all(|load| first_write.is_some_and(|write| survey.precedes(write, load))) {
            continue;
        }
        // In a loop the writes may reach the load, but not on its first trip.
        match loads().next().filter(|&load| writes().all(|write| survey.precedes(load, write))) {
            Some(load) => found.push((uses[0].slot, load)),
            None => {
                let tests = loads().map(|load| (load, Effect::Test));
                histories.push(tests.chain(writes().map(|write| (write, Effect::Set))).collect());
                slots.push(uses[0].slot);
            }
        }
    }
    let failing = flow::failing_tests(survey.body, &histories).into_iter();
    found.extend(failing.map(|(index, load)| (slots[index], load)));
    let fates = std::cell::LazyCell::new(|| fates(survey));
    found.retain(|&(slot, load)| {
        match survey.body[load].result.map_or(Fate::Unused, |value| fates[value]) {
            Fate::Copied(_) => false,
            Fate::Merged(into) => into != slot || !has_parts(survey.body[slot].written_type()),
            Fate::Unused | Fate::HandedOn => !holds_bytes(survey.body[slot].written_type()),
            Fate::ComputedWith => true,
        }
    });
    found.sort_unstable();
    found.dedup_by_key(|&mut (slot, _)| slot);
    for (slot, load) in found {
        let name = survey.object_name(Base::Slot(slot));
        report
            .at(
                survey.body[load].range,
                format!("this reads {name} before anything has written it"),
            )
            .help("store a value first: an `alloca` does not start as zero");
        survey.relate(Base::Slot(slot), "allocated here", report);
    }
}

fn instructions<'a>(uses: &'a [SlotUse], roles: &'a [Role]) -> impl Iterator<Item = InstructionId> {
    uses.iter().filter(|usage| roles.contains(&usage.role)).map(|usage| usage.instruction)
}

fn is_plain(survey: &Survey, load: InstructionId) -> bool {
    survey.can_run(load) && !survey.body[load].flags.contains(Flag::Volatile)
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

/// The most that any use does with a value.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fate {
    Unused,
    /// Into another slot.
    /// To this slot.
    Copied(InstructionId),
    /// Some of its bits or lanes are replaced, and it is stored: that is how a bit-field is set.
    Merged(InstructionId),
    HandedOn,
    ComputedWith,
}

fn fates(survey: &Survey) -> Table<ValueId, Fate> {
    use Opcode::*;
    let mut fates = Table::filled(survey.body.values.len(), Fate::Unused);
    for instruction in survey.instructions.iter().rev() {
        let stored_in = match instruction.result.map(|value| fates[value]) {
            Some(Fate::Copied(slot) | Fate::Merged(slot)) => Some(slot),
            _ => None,
        };
        for (index, operand) in instruction.operands.iter().enumerate() {
            let fate = match instruction.opcode {
                Store if index == 0 => match survey.known(&instruction.operands[1]).base() {
                    Some(Base::Slot(slot)) => Fate::Copied(slot),
                    _ => Fate::HandedOn,
                },
                And | Or | InsertElement | ShuffleVector
                    if let (0, Some(slot)) = (index, stored_in) =>
                {
                    Fate::Merged(slot)
                }
                Ret | Phi | Select | Freeze | InsertValue | InsertElement | ShuffleVector => {
                    Fate::HandedOn
                }
                Call | Invoke | BitCast | Trunc | ZExt | ExtractValue => Fate::HandedOn,
                _ => Fate::ComputedWith,
            };
            operand.value().into_iter().for_each(|value| fates[value] = fate.max(fates[value]));
        }
    }
    fates
}
