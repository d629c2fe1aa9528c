use std::collections::BTreeMap;
use std::ops::Range;

use analyses::constants::flow::{self, Effect, History};
use analyses::constants::{Access, Action, Base, ConstantAnalysis, Fate, MemoryLocation};
use document::Report;
use ir::{InstructionId, Opcode, Table, Type, ValueId};
use itertools::Itertools;

use crate::rules::{Check, rule};

rule! {
    /// Finds a load from a part of a struct or an array that no path has written.
    ///
    /// The object is an `alloca`, or what `malloc` returns for a constant size. Once its address goes anywhere else,
    /// all of it counts as written. Compilers copy padding and unused halves around, so a load counts only if it names a field of a
    /// named struct, or its value is computed with. Nor does one count that may be a union's, behind a test of its tag.
    ///
    /// ```llvm,bad
    /// %point = type { i32, i32 }
    ///
    /// define i32 @height() {
    ///   %point = alloca %point
    ///   store i32 1, ptr %point
    ///   %y = getelementptr %point, ptr %point, i32 0, i32 1
    ///   %height = load i32, ptr %y
    ///   ret i32 %height
    /// }
    /// ```
    ///
    /// ```llvm,good
    /// %point = type { i32, i32 }
    ///
    /// define i32 @height() {
    ///   %point = alloca %point
    ///   %y = getelementptr %point, ptr %point, i32 0, i32 1
    ///   store i32 1, ptr %y
    ///   %height = load i32, ptr %y
    ///   ret i32 %height
    /// }
    /// ```
    "uninitialized-field", Suspicious, Warning, Check::Constants(check)
}

/// The most parts of one object that are followed, since each is held against every write.
const MOST_PARTS: usize = 32;
const WHOLE: Range<i64> = i64::MIN..i64::MAX;

#[derive(Default)]
struct Object<'a> {
    loads: Vec<(Range<i64>, Access<'a>)>,
    writes: Vec<(Range<i64>, InstructionId)>,
}

fn check(analysis: &ConstantAnalysis, report: &mut Report) {
    let objects = objects(analysis);
    let (mut histories, mut parts) = (Vec::<History>::new(), Vec::new());
    for (&maker, Object { loads, writes }) in &objects {
        // The last part is the whole, whose failures are for `uninitialized-load` to report.
        let whole = (analysis.body[maker].opcode == Opcode::Alloca).then_some(&WHOLE);
        for part in loads.iter().map(|it| &it.0).unique().take(MOST_PARTS).chain(whole) {
            let overlaps = |other: &Range<i64>| other.start < part.end && part.start < other.end;
            let tests = loads
                .iter()
                .filter(|it| it.0 == *part || *part == WHOLE)
                .map(|it| (it.1.instruction, Effect::Test));
            let sets = writes.iter().filter(|it| overlaps(&it.0)).map(|it| (it.1, Effect::Set));
            histories.push(tests.chain(sets).collect());
            parts.push((maker, part));
        }
    }
    let failing = flow::failing_tests(analysis.body, &histories).into_iter();
    let failing =
        failing.into_group_map_by(|&(_, load)| load).into_values().filter(|all| all.len() == 1);
    let uses = std::cell::LazyCell::new(|| (analysis.fates(), masked(analysis)));
    for (index, id) in failing.flatten().sorted().dedup_by(|one, other| one.0 == other.0) {
        let (maker, part) = parts[index];
        let Some((_, load)) = objects[&maker].loads.iter().find(|it| it.1.instruction == id) else {
            continue;
        };
        let Some((value, base)) = analysis.body[id].result.zip(load.known.base()) else { continue };
        let (fates, is_masked) = &*uses;
        let field = analysis
            .layout
            .producer(load.pointer)
            .filter(|it| matches!(it.written_type(), Type::Named(_)));
        let counts = fates[value] == Fate::ComputedWith
            || field.is_some() && ![Fate::Unused, Fate::Speculated].contains(&fates[value]);
        // A union's unwritten member is read only after a test of its tag, which never passes.
        let (body, block) = (analysis.body, analysis.body[id].block);
        let is_tag = |(_, other): &(_, Access)| {
            body[other.instruction].block != block && analysis.precedes(other.instruction, id)
        };
        let is_reached = || {
            body.last_unavoidable_block()
                .is_some_and(|last| body.dominators().dominates(block, last))
                || field.is_some() && !objects[&maker].loads.iter().any(is_tag)
        };
        if counts && !is_masked[value] && is_reached() {
            let (start, name) = (analysis.describe(load), analysis.object_name(base));
            let bytes = format!("bytes {} to {}", part.start, part.end - 1);
            let message = format!(
                "{start} {bytes} of {name}, which no path has written{}",
                analysis.layout_caveat()
            );
            let path = analysis.path(analysis.body[maker].block, analysis.body[id].block);
            report.at(load.pointer.range, message).label =
                path.map(|path| format!("reached by {path}"));
            analysis.relate(base, "made here", report);
        }
    }
}

/// The fresh objects that have a part loaded, each under the instruction that makes it.
fn objects<'a>(analysis: &ConstantAnalysis<'a>) -> BTreeMap<InstructionId, Object<'a>> {
    let maker = |base| match base {
        Base::Slot(id) if analysis.body[id].written_type().is_aggregate() => Some(id),
        Base::Allocation(id) if analysis.call_site(id)?.name == "malloc" => Some(id),
        _ => None,
    };
    let bytes = |access: &Access| {
        let MemoryLocation { base, offset } = access.known.place()?;
        let range = offset
            .zip(analysis.size_of(access))
            .and_then(|(start, size)| Some(start..start.checked_add_unsigned(size)?));
        Some((maker(base)?, range.unwrap_or(WHOLE)))
    };
    let mut objects = BTreeMap::<_, Object>::new();
    for access in &analysis.accesses {
        let load = &analysis.body[access.instruction];
        if load.opcode == Opcode::Load
            && !access.is_volatile
            && !load.ty.is_aggregate()
            && let Some((maker, range)) = bytes(access).filter(|it| it.1 != WHOLE)
        {
            objects.entry(maker).or_default().loads.push((range, *access));
        }
    }
    if objects.is_empty() {
        return objects;
    }
    let written = analysis.accesses.iter().filter(|it| it.action == Action::Write);
    let written = written.filter_map(|access| {
        bytes(access).map(|(maker, range)| (maker, range, access.instruction))
    });
    let escapes =
        analysis.escapes().into_iter().filter_map(|(base, id)| Some((maker(base)?, WHOLE, id)));
    for (maker, range, id) in written.chain(escapes) {
        objects.entry(maker).and_modify(|object| object.writes.push((range, id)));
    }
    objects
}

/// The values of which some bits or lanes are replaced or picked out, as a bit-field's are.
fn masked(analysis: &ConstantAnalysis) -> Table<ValueId, bool> {
    use Opcode::*;
    let mut is_masked = Table::filled(analysis.body.values.len(), false);
    let masks = analysis
        .instructions
        .iter()
        .filter(|it| matches!(it.opcode, And | Or | InsertElement | ShuffleVector));
    masks
        .flat_map(|it| &it.operands)
        .filter_map(|it| it.value())
        .for_each(|value| is_masked[value] = true);
    is_masked
}
