use std::cell::LazyCell;

use document::edit::{ImplicitNumbers, dead_code};
use document::wording::quote;
use document::{Context, Report};
use ir::{Body, Definition, Function, Instruction, InstructionId, Table, ValueId};
use rustc_hash::FxHashMap;

use crate::rules::{Check, rule};

rule! {
    /// Finds an instruction that has no effect and whose result nothing uses.
    ///
    /// The fix also deletes the instructions that served this one alone.
    ///
    /// ```llvm,bad
    /// define i32 @same(i32 %n) {
    ///   %twice = add i32 %n, %n
    ///   ret i32 %n
    /// }
    /// ```
    ///
    /// ```llvm,good
    /// define i32 @same(i32 %n) {
    ///   %twice = add i32 %n, %n
    ///   ret i32 %twice
    /// }
    /// ```
    "unused-value", Style, Hint [Unnecessary], Check::Function(check)
}

fn check(context: &Context, _: &Function, body: &Body, report: &mut Report) {
    let mut uses = Table::filled(body.values.len(), 0_u32);
    body.walk(&mut |operand| operand.value().into_iter().for_each(|value| uses[value] += 1));
    let numbers = LazyCell::new(|| ImplicitNumbers::used(body));
    let is_removable = |instruction: &Instruction| {
        instruction.is_pure()
            && !context.has_external_block_refs()
            && numbers.allow_deleting(body, instruction)
    };
    for (id, instruction) in body.instructions.entries() {
        let Some(value) = instruction.result.filter(|&value| uses[value] == 0) else { continue };
        if !instruction.is_pure() || !body.dominators().is_reachable(instruction.block) {
            continue;
        }
        let name = quote(body[value].name.spelling(context.source()));
        let diagnostic = report.at(instruction.range, format!("{name} is never used"));
        if is_removable(instruction) {
            let dead = with_sole_sources(body, id, &uses, is_removable);
            let edits = dead_code::delete_instructions(&context.item, body, dead);
            diagnostic.safe_fix(format!("Remove {name}"), edits);
        }
    }
}

/// `root`, and the tree of removable instructions that have no other user.
fn with_sole_sources(
    body: &Body,
    root: InstructionId,
    uses: &Table<ValueId, u32>,
    is_removable: impl Fn(&Instruction) -> bool,
) -> Vec<InstructionId> {
    let (mut dead, mut pending) = (Vec::new(), vec![root]);
    let mut uses_left = FxHashMap::default();
    while let Some(id) = pending.pop() {
        dead.push(id);
        for value in body[id].operands.iter().filter_map(|operand| operand.value()) {
            let count = uses_left.entry(value).or_insert(uses[value]);
            *count -= 1;
            if let Definition::Instruction(source) = body[value].definition
                && *count == 0
                && is_removable(&body[source])
            {
                pending.push(source);
            }
        }
    }
    dead
}
