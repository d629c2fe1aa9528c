//! What the cursor is on, and what there is to say about it.

use document::Context;
use ir::{BlockId, Body, Definition, Instruction, InstructionId, Local, LoopId, ValueId};
use protocol::request::Llvm;
use syntax::{TextRange, TextSize};

use super::{Fact, FactsError, explain};

/// A value, and where it is looked at.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ValueSite {
    pub value: ValueId,
    /// The instruction that uses the value there. It is absent at the definition.
    pub user: Option<InstructionId>,
    /// The block that a `phi`'s operand comes from.
    pub edge: Option<BlockId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topic {
    Value(ValueSite),
    Loop(LoopId),
}

impl ValueSite {
    pub fn definition(value: ValueId) -> Self {
        Self { value, user: None, edge: None }
    }
}

impl Topic {
    /// A block is a topic only if it heads a loop.
    pub fn of(body: &Body, local: Local) -> Option<Self> {
        match local {
            Local::Value(value) => Some(Self::Value(ValueSite::definition(value))),
            Local::Block(block) => body.loops().headed_by(block).map(Self::Loop),
        }
    }

    /// The topic at an offset in the item, with the range of its name.
    pub fn at(body: &Body, offset: TextSize) -> Option<(TextRange, Self)> {
        if let Some(id) = body.instruction_at(offset) {
            return Self::in_instruction(body, id, offset);
        }
        let is_parameter = |&id: &ValueId| matches!(body[id].definition, Definition::Parameter(_));
        let parameters = body.values.ids().take_while(is_parameter).map(Local::Value);
        let mut locals = parameters.chain(body.block_at(offset).map(Local::Block));
        let local = locals.find(|&local| {
            let name = body.name(local);
            !name.is_implicit() && name.range.contains_inclusive(offset)
        })?;
        Some((body.name(local).range, Self::of(body, local)?))
    }

    fn in_instruction(
        body: &Body,
        id: InstructionId,
        offset: TextSize,
    ) -> Option<(TextRange, Self)> {
        let instruction = &body[id];
        if let Some(result) = instruction.result {
            let name = body[result].name;
            let range = if name.is_implicit() { instruction.opcode_range } else { name.range };
            if range.contains_inclusive(offset) {
                return Some((range, Self::Value(ValueSite::definition(result))));
            }
        }
        let mut operands = instruction.operands.iter();
        let operand = operands.find(|operand| operand.range.contains_inclusive(offset))?;
        let topic = match operand.local()? {
            Local::Value(value) => Self::Value(ValueSite {
                value,
                user: Some(id),
                edge: edge(instruction, operand.range),
            }),
            block => Self::of(body, block)?,
        };
        Some((operand.range, topic))
    }

    /// The facts, with the most useful first.
    pub fn lines(self, context: &Context, llvm: &dyn Llvm) -> Result<Vec<Fact>, FactsError> {
        let place = match self {
            Self::Loop(id) => return Ok(explain(context, llvm, &[], &[id])?.loops[0].lines()),
            Self::Value(place) => place,
        };
        let mut places = vec![place, ValueSite::definition(place.value)];
        places.dedup();
        let explanation = explain(context, llvm, &places, &[])?;
        let mut lines = explanation.values[0].lines();
        if let [here, definition] = &explanation.values[..]
            && here.says_more_than(definition)
        {
            let note = "more is known than at the definition, from the way that leads here";
            lines.push(Fact::new("At this use", note));
        }
        if explanation.is_too_complex {
            lines.push(Fact::too_complex("SCEV"));
        }
        lines.extend(explanation.caveat.clone().map(|caveat| Fact::new("Note", caveat)));
        Ok(lines)
    }
}

fn edge(instruction: &Instruction, operand: TextRange) -> Option<BlockId> {
    instruction.incoming().find(|(value, _)| value.range == operand)?.1.block()
}
