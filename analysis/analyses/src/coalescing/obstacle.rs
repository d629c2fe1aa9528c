//! What keeps a merge from being made, and what the source can say to remove that.

use document::wording::{listed, quote};
use ir::{Definition, InstructionId, Opcode, ValueId};

use super::CoalesceContext;
use super::plan::{Constraints, Plan};
use crate::slice;

pub(super) struct Obstacle {
    /// What stands in the way.
    pub cause: String,
    /// What to write in the source, if something there would remove it.
    pub remedy: Option<String>,
}

impl CoalesceContext<'_> {
    /// What `strict` constraints have against a plan that was made under looser ones.
    pub(super) fn obstacle(&self, plan: &Plan, strict: Constraints) -> Option<Obstacle> {
        self.alias(plan, strict).or_else(|| self.misalignment(plan, strict))
    }

    fn alias(&self, plan: &Plan, constraints: Constraints) -> Option<Obstacle> {
        let first_load = plan.loads().map(|load| load.id).min();
        let loads = plan.loads().filter_map(|load| Some((load, first_load?)));
        let stores = plan.pieces.iter().flat_map(|piece| {
            let last = piece.stores.iter().map(|store| store.id).max();
            piece.stores.iter().filter_map(move |store| Some((store, last?)))
        });
        let (stuck, _) =
            loads.chain(stores).find(|&(access, goal)| !constraints.reaches(access, goal))?;
        let other = slice::instruction(self.body, constraints.access_limits(stuck)?.alias?)?;
        let parameters = self.parameter_behind(stuck.id).zip(self.parameter_behind(other));
        let remedy = parameters.filter(|(one, other)| one != other).map(|(one, other)| {
            let names = [one.min(other), one.max(other)].map(|it| self.variables().quoted(it));
            let names = listed(&names, "and");
            format!("if {names} never overlap, declare them `restrict`, which is `noalias` in IR")
        });
        let cause = format!("{} may alias {}", self.mention(other), self.mention(stuck.id));
        Some(Obstacle { cause, remedy })
    }

    fn misalignment(&self, plan: &Plan, constraints: Constraints) -> Option<Obstacle> {
        let mut sides =
            plan.pieces.iter().flat_map(|it| [(&it.loads, it.width), (&it.stores, it.width)]);
        sides.find_map(|(accesses, width)| {
            let first = accesses.first()?;
            let known = constraints.alignment_at(first.offset, accesses);
            let needed = constraints.needed_alignment(accesses, width).filter(|&it| it > known)?;
            let cause = format!(
                "an access of {width} bytes needs alignment {needed} on this target, and only {known} is known"
            );
            // Aligning the type helps only if that aligns every such address.
            let address = self.layout.address(first.pointer);
            let is_regular = address.offset % needed as i64 == 0
                && address.variables.iter().all(|index| index.scale % needed == 0);
            let subject = match self.layout.field(first.pointer) {
                Some(field) => quote(field.structure),
                None => format!("the type that {} points to", self.object_name(first.id)),
            };
            let remedy = is_regular.then(|| format!("declare {subject} with `alignas({needed})`"));
            Some(Obstacle { cause, remedy })
        })
    }

    /// The parameter that an access's address starts from, also through a pointer that a loop steps.
    fn parameter_behind(&self, id: InstructionId) -> Option<ValueId> {
        let base = self.layout.object(self.body[id].address()?);
        let starts = self.body.defining(base).into_iter().flat_map(|phi| phi.incoming());
        let mut bases = std::iter::once(base).chain(starts.map(|(it, _)| self.layout.object(it)));
        let is_parameter =
            |it: &ValueId| matches!(self.body[*it].definition, Definition::Parameter(_));
        bases.find_map(|base| base.value().filter(is_parameter))
    }

    fn object_name(&self, id: InstructionId) -> String {
        let Some(base) = self.body[id].address().map(|pointer| self.layout.object(pointer)) else {
            return String::new();
        };
        base.value()
            .map_or_else(|| quote(self.context.text(base.range)), |it| self.variables().quoted(it))
    }

    pub(super) fn mention(&self, id: InstructionId) -> String {
        let instruction = &self.body[id];
        let subject = instruction.address().or(instruction.callee());
        let written = quote(self.context.text(subject.map_or(instruction.range, |it| it.range)));
        let variable = instruction.address().and_then(|it| self.layout.object(it).value());
        let subject = variable.and_then(|it| self.variables().name(it)).map_or(written, quote);
        match instruction.opcode {
            Opcode::Load => format!("the load from {subject}"),
            Opcode::Store => format!("the store to {subject}"),
            Opcode::Call => format!("the call of {subject}"),
            _ => subject,
        }
    }
}
