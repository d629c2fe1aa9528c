//! What running calls have promised about memory as a whole: `memory(…)` and `nofree`.

use ir::{MemoryEffects, MemoryKind, ModRef};
use smallvec::SmallVec;

use super::Memory;
use super::access::Access;
use super::grants::GrantMark;
use super::object::{Allocator, Object, ObjectKind};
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
    /// The memory's `effects_since` before the promise.
    outer: [u64; 2],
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
    fn permits(&self, kind: MemoryKind, access: Access) -> bool {
        match self.allowed.on(kind) {
            ModRef::None => false,
            ModRef::Read => access == Access::Read,
            ModRef::Write | ModRef::ReadWrite => true,
        }
    }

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
        if let Some(outermost) = self.effects.get(mark.effects) {
            self.effects_since = outermost.outer;
            self.effects.truncate(mark.effects);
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
            Value::Pointer(pointer) => Some((!pointer.is_exposed()).then_some(pointer.object)),
            Value::List(_) => Some(None),
            _ => None,
        };
        let arguments = arguments.iter().filter_map(slot).collect();
        self.clock += 1;
        let (since, outer) = (self.clock, self.effects_since);
        let effects = Effects { at, allowed, may_free, since, outer, arguments };
        for access in [Access::Read, Access::Write] {
            if !effects.permits(MemoryKind::Other, access) {
                self.effects_since[access as usize] = since;
            }
        }
        self.effects.push(effects);
    }

    /// The promises that cover an object. What a call makes for itself is its own to use.
    fn effects_on(&self, object: &Object) -> impl Iterator<Item = &Effects> {
        let innermost = self.effects.iter().rev().take(CHECKED_DEPTH);
        innermost.take_while(move |effects| object.birth < effects.since)
    }

    pub(super) fn check_effects(&self, slot: usize, access: Access, verb: &str) -> Fallible<()> {
        let object = &self.objects[slot];
        let is_argument = |effects: &Effects| {
            effects.arguments.as_ref().is_none_or(|slots| slots.contains(&(slot as u32)))
        };
        let broken = self.effects_on(object).find(|effects| {
            !(effects.permits(MemoryKind::Other, access)
                || effects.permits(MemoryKind::Argument, access) && is_argument(effects)
                || effects.permits(MemoryKind::Errno, access) && object.kind == ObjectKind::Errno)
        });
        let Some(effects) = broken.filter(|_| !object.is_constant) else { return Ok(()) };
        let action = format!("this {verb} {}", object.describe());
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

    /// Freeing an object also counts as a write to it.
    pub(super) fn check_may_free(&self, pointer: Pointer) -> Fallible<()> {
        let (slot, object) = (pointer.object as usize, &self.objects[pointer.object as usize]);
        // LLVM itself marks `fclose` as `nofree`.
        let is_counted = object.kind != ObjectKind::Heap(Allocator::Stream);
        if let Some(effects) = self.effects_on(object).find(|it| !it.may_free && is_counted) {
            return Err(object.explain(effects.broken("this frees an object", "nofree")));
        }
        self.check_effects(slot, Access::Write, "frees")?;
        self.grants.check_free(pointer)
    }
}
