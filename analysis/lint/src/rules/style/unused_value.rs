use document::edit::deletion;
use document::wording::quote;
use document::{Context, Edit, Report};
use ir::{Body, Function, Instruction, Table, ValueId};

use super::removal;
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
    let horizon = std::cell::LazyCell::new(|| removal::numbering_horizon(body));
    let can_go = |instruction: &Instruction| {
        let is_named =
            instruction.result.is_some_and(|value| body[value].name.key.number().is_none());
        instruction.is_pure()
            && !context.has_external_block_refs()
            && (is_named || instruction.range.start() > *horizon)
    };
    for instruction in body.instructions.iter() {
        let Some(value) = instruction.result.filter(|&value| uses[value] == 0) else { continue };
        if !instruction.is_pure() || !body.dominators().is_reachable(instruction.block) {
            continue;
        }
        let name = quote(body[value].name.spelling(context.source()));
        let diagnostic = report.at(instruction.range, format!("{name} is never used"));
        if can_go(instruction) {
            let edits = remove(context, body, instruction, &uses, can_go);
            diagnostic.safe_fix(format!("Remove {name}"), edits);
        }
    }
}

/// Deletes `root` and the tree of instructions that have no other user.
fn remove(
    context: &Context,
    body: &Body,
    root: &Instruction,
    uses: &Table<ValueId, u32>,
    can_go: impl Fn(&Instruction) -> bool,
) -> Vec<Edit> {
    let (mut edits, mut pending) = (Vec::new(), vec![root]);
    let mut left = rustc_hash::FxHashMap::default();
    while let Some(instruction) = pending.pop() {
        edits.push(deletion::statement(&context.item, instruction.range));
        for operand in &instruction.operands {
            let Some(value) = operand.value() else { continue };
            let count = left.entry(value).or_insert(uses[value]);
            *count -= 1;
            pending.extend(body.defining(operand).filter(|source| *count == 0 && can_go(source)));
        }
    }
    edits
}
