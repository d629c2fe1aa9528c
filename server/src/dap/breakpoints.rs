//! Where the program is to stop.

use anyhow::{Context, Result};
use interpret::{Location, Machine};
use ir::{Id, InstructionId, Opcode};
use rustc_hash::FxHashMap;

use super::expressions::Expression;
use crate::running::{Linked, Spot};

/// The client sets each group of breakpoints as a whole.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Group {
    Lines { unit: usize },
    Functions,
}

#[derive(Default)]
pub(super) struct Breakpoints(FxHashMap<Location, Vec<(Group, Option<Expression>)>>);

/// The first instruction from a line on that the machine can stop before.
pub(super) fn on_line(linked: &Linked, unit: usize, line: u32) -> Result<Location> {
    let locate = || {
        let spot = Spot::of_line(&linked.units, unit, line)?;
        let item = spot.context(&linked.units)?.item;
        // A line between functions belongs to none.
        let header = linked.units[unit].document.line_of(item.entity_range.start() + item.start);
        let first = item
            .body()?
            .instruction_at(spot.range.start() - item.start)
            .filter(|_| header <= line)?;
        // A `phi` is a part of the branch that leads to it.
        let skipped = item
            .body()?
            .instructions
            .iter()
            .skip(first.index())
            .take_while(|it| it.opcode == Opcode::Phi);
        linked.program.locate(
            unit,
            item.key()?,
            InstructionId::new(first.index() + skipped.count()),
        )
    };
    locate().context("the line is in no function")
}

pub(super) fn on_function(linked: &Linked, name: &str) -> Result<Location> {
    let program = &linked.program;
    let locate = || {
        let place = program.place(program.location(program.named(name)?));
        program
            .locate(place.module, place.item.key()?, InstructionId::new(0))
            .filter(|_| place.item.body().is_some())
    };
    locate().with_context(|| format!("no module defines a function `{name}`"))
}

impl Breakpoints {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn clear(&mut self, group: Group) {
        self.0.retain(|_, here| {
            here.retain(|(own, _)| *own != group);
            !here.is_empty()
        });
    }

    pub fn add(
        &mut self,
        group: Group,
        at: Location,
        condition: Option<&str>,
        linked: &Linked,
    ) -> Result<()> {
        let condition =
            condition.filter(|text| !text.trim().is_empty()).map(Expression::parse).transpose()?;
        condition.iter().try_for_each(|condition| condition.check(&linked.program.place(at)))?;
        self.0.entry(at).or_default().push((group, condition));
        Ok(())
    }

    /// Whether the machine is at a breakpoint. It fails if a condition cannot be evaluated.
    #[inline]
    pub fn is_hit(&self, machine: &Machine) -> Result<bool> {
        for (_, condition) in
            machine.stack().next().and_then(|at| self.0.get(&at)).into_iter().flatten()
        {
            if condition.as_ref().map_or(Ok(true), |condition| condition.holds(machine, 0))? {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
