use crate::Report;
use crate::ir::{Flag, InstructionId, Opcode, Type};
use crate::rules::{Check, rule};
use crate::survey::flow::{self, Effect, History};
use crate::survey::{Base, Role, SlotUse, Survey};

rule! {
    /// Finds a load from an `alloca` that nothing can have written yet.
    ///
    /// The result is `undef`. Compilers copy such bytes out of empty structs and `MaybeUninit`, so a load
    /// from a struct or a byte array counts only where its value is computed with.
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
    let is_computed = std::cell::LazyCell::new(|| computed_with(survey));
    found.retain(|&(slot, load)| {
        let holds_bytes = match survey.body[slot].written_type() {
            Type::Array(array) => array.element == Type::Integer(8) || array.element.is_aggregate(),
            ty => ty.is_aggregate(),
        };
        !holds_bytes || survey.body[load].result.is_some_and(|value| is_computed.contains(&value))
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

/// The values that are not merely handed on.
fn computed_with(survey: &Survey) -> rustc_hash::FxHashSet<crate::ir::ValueId> {
    use Opcode::*;
    let operands = survey.instructions.iter().flat_map(|instruction| match instruction.opcode {
        Ret | Phi | Select | Freeze | InsertValue | InsertElement | ShuffleVector => &[][..],
        Call | Invoke | BitCast | Trunc | ZExt | ExtractValue => &[],
        Store => instruction.operands.get(1..).unwrap_or_default(),
        _ => &instruction.operands,
    });
    operands.filter_map(crate::ir::Operand::value).collect()
}
