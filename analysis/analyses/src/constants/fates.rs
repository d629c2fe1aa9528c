//! What becomes of each value, which tells whether it matters if the value is undefined.

use ir::{InstructionId, Opcode, Table, ValueId};

use super::{Base, ConstantAnalysis};

/// The most that any use does with a value.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fate {
    Unused,
    /// The value is stored in this slot.
    Copied(InstructionId),
    /// Some of its bits or lanes are replaced, and it is stored in this slot: that is how a
    /// bit-field is set.
    Merged(InstructionId),
    /// The value ends in a `phi`, a `select` or a `freeze`, as one that the optimizer computes
    /// early does.
    Speculated,
    Returned,
    HandedOn,
    ComputedWith,
}

impl ConstantAnalysis<'_> {
    pub fn fates(&self) -> Table<ValueId, Fate> {
        use Opcode::*;
        let mut fates = Table::filled(self.body.values.len(), Fate::Unused);
        // Uses come before definitions in this order, since only a `phi` can use a later value.
        let phis = self.instructions.iter().filter(|instruction| instruction.opcode == Phi);
        for instruction in phis.chain(self.instructions.iter().rev()) {
            let own = instruction.result.map(|value| fates[value]);
            for (index, operand) in instruction.operands.iter().enumerate() {
                let fate = match instruction.opcode {
                    Store if index == 0 => match self.known(&instruction.operands[1]).base() {
                        Some(Base::Slot(slot)) => Fate::Copied(slot),
                        _ => Fate::HandedOn,
                    },
                    And | Or | InsertElement | ShuffleVector
                        if let (0, Some(Fate::Copied(slot) | Fate::Merged(slot))) =
                            (index, own) =>
                    {
                        Fate::Merged(slot)
                    }
                    Phi | Select | Freeze => Fate::Speculated,
                    Load => Fate::ComputedWith,
                    _ if own == Some(Fate::Speculated) && instruction.is_pure() => Fate::Speculated,
                    Ret => Fate::Returned,
                    InsertValue | InsertElement | ShuffleVector | ExtractValue => Fate::HandedOn,
                    Call | Invoke | BitCast | Trunc | ZExt => Fate::HandedOn,
                    _ => Fate::ComputedWith,
                };
                if let Some(value) = operand.value() {
                    fates[value] = fate.max(fates[value]);
                }
            }
        }
        fates
    }
}
