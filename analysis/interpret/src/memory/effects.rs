//! What running calls have promised about memory as a whole: `memory(…)` and `nofree`.

use ir::{MemoryEffects, MemoryKind, ModRef};
use smallvec::SmallVec;

use super::Memory;
use super::access::Access;
use super::grants::GrantMark;
use super::object::{Object, ObjectKind};
use crate::fault::{Fallible, Fault, FaultKind};
use crate::value::{Location, Pointer, Value};

/// An access is held against this many of the innermost promises, so that recursion stays linear.
const CHECKED_DEPTH: usize = 8;

#[derive(Clone, Debug)]
pub(crate) struct Effects {
    /// The call or the function that makes the promise.
    at: Location,
    allowed: MemoryEffects,
    may_free: bool,
    since: u64,
    /// The slots of the objects that the arguments point into, or `None` if one is not known.
    arguments: Option<SmallVec<[u32; 4]>>,
}

/// The promises that held at one moment.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PromiseMark {
    effects: usize,
    grants: GrantMark,
}

impl Effects {
    fn broken(&self, action: &str, promise: &str) -> Box<Fault> {
        let message = format!("{action} during a call that promises `{promise}`");
        FaultKind::BrokenPromise.fault(message).note(self.at, "the promise is made here")
    }
}

impl Memory {
    #[inline]
    pub(crate) fn promise_mark(&self) -> PromiseMark {
        PromiseMark { effects: self.effects.len(), grants: self.grants.mark() }
    }

    /// Ends the promises that were made after `mark`, by a call that has returned or else unwound.
    #[inline]
    pub(crate) fn release(&mut self, mark: PromiseMark, has_returned: bool) {
        if self.effects.len() > mark.effects {
            self.effects.truncate(mark.effects);
            self.effects_since = self.effects.last().map_or(0, |effects| effects.since);
        }
        self.end_grants(mark.grants, has_returned);
    }

    pub(crate) fn promise_effects(
        &mut self,
        at: Location,
        (allowed, may_free): (MemoryEffects, bool),
        arguments: &[Value],
    ) {
        let slot = |argument: &Value| match argument {
            Value::Pointer(pointer) => Some((!pointer.is_exposed).then_some(pointer.object)),
            Value::List(_) => Some(None),
            _ => None,
        };
        let arguments = arguments.iter().filter_map(slot).collect();
        self.clock += 1;
        self.effects_since = self.clock;
        self.effects.push(Effects { at, allowed, may_free, since: self.clock, arguments });
    }

    /// The promises that cover an object. What a call makes for itself is its own to use.
    fn effects_on(&self, object: &Object) -> impl Iterator<Item = &Effects> {
        let innermost = self.effects.iter().rev().take(CHECKED_DEPTH);
        innermost.take_while(move |effects| object.birth < effects.since)
    }

    pub(super) fn check_effects(&self, slot: usize, access: Access) -> Fallible<()> {
        let object = &self.objects[slot];
        let permits = |effects: &Effects, kind| match effects.allowed.on(kind) {
            ModRef::None => false,
            ModRef::Read => access == Access::Read,
            ModRef::Write | ModRef::ReadWrite => true,
        };
        let is_argument = |effects: &Effects| {
            effects.arguments.as_ref().is_none_or(|slots| slots.contains(&(slot as u32)))
        };
        let broken = self.effects_on(object).find(|effects| {
            !(permits(effects, MemoryKind::Other)
                || permits(effects, MemoryKind::Argument) && is_argument(effects)
                || permits(effects, MemoryKind::Errno) && object.kind == ObjectKind::Errno)
        });
        let Some(effects) = broken.filter(|_| !object.is_constant) else { return Ok(()) };
        let action = format!("this {} {}", access.verb(), object.describe());
        Err(object.explain(effects.broken(&action, &format!("memory({})", effects.allowed))))
    }

    /// Checks a change to the world outside, such as output.
    pub(crate) fn check_side_effect(&self) -> Fallible<()> {
        let kinds = [MemoryKind::Inaccessible, MemoryKind::Other];
        let forbids = |it: &&Effects| !kinds.iter().any(|&kind| it.allowed.on(kind).may_write());
        let broken = self.effects.iter().rev().take(CHECKED_DEPTH).find(forbids);
        broken.map_or(Ok(()), |effects| {
            Err(effects.broken("this uses a file", &format!("memory({})", effects.allowed)))
        })
    }

    pub(super) fn check_may_free(&self, pointer: Pointer, object: &Object) -> Fallible<()> {
        match self.effects_on(object).find(|effects| !effects.may_free) {
            Some(effects) => Err(object.explain(effects.broken("this frees an object", "nofree"))),
            None => self.grants.check_free(pointer),
        }
    }
}
