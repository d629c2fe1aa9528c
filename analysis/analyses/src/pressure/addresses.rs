//! Addresses at a fixed offset from another, which take no register of their own.

use ir::{Body, Instruction, Opcode, Operand, Table, ValueId};

/// Chains can be as long as the function, and cyclic in unreachable code.
const MOST_STEPS: usize = 8;

/// The pointer that `step` adds a constant to.
pub(super) fn fixed_base(step: &Instruction) -> Option<&Operand> {
    let (base, indices) = step.operands.split_first()?;
    let is_fixed = matches!(step.opcode, Opcode::GetElementPtr | Opcode::BitCast)
        && step.ty.is_pointer()
        && indices.iter().all(|index| index.integer().is_some());
    is_fixed.then_some(base)
}

/// `address`, and then each instruction that it lies at a fixed offset from.
pub(super) fn steps_back<'a>(
    body: &'a Body,
    address: &'a Instruction,
) -> impl Iterator<Item = &'a Instruction> {
    std::iter::successors(Some(address), |step| body.defining(fixed_base(step)?)).take(MOST_STEPS)
}

/// Maps each address that folds into the accesses that use it to the pointer that they need
/// instead.
pub(super) fn folded(body: &Body) -> Table<ValueId, Option<ValueId>> {
    let mut is_needed = Table::filled(body.values.len(), false);
    for user in body.instructions.iter() {
        let address = user.address().or_else(|| fixed_base(user));
        let others =
            user.operands.iter().filter(|&it| !address.is_some_and(|a| std::ptr::eq(a, it)));
        others.filter_map(Operand::value).for_each(|value| is_needed[value] = true);
    }
    let folds = |step: &&Instruction| step.result.is_some_and(|value| !is_needed[value]);
    let mut bases = Table::filled(body.values.len(), None);
    for address in body.instructions.iter() {
        if let Some(result) = address.result {
            let steps = steps_back(body, address).take_while(folds);
            bases[result] = steps.map_while(|step| fixed_base(step)?.value()).last();
        }
    }
    bases
}
