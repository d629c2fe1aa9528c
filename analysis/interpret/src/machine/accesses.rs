//! Loads and stores, with the promises of their metadata about aliasing.

use std::collections::VecDeque;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::Machine;
use crate::fault::{Fallible, FaultKind};
use crate::memory::UNTYPED;
use crate::program::aliasing::Scopes;
use crate::program::code::MemoryOperand;
use crate::value::{Location, Pointer, Value};

/// How many of the last accesses with scopes each one is held against.
const SCOPED_ACCESSES: usize = 32;
/// How many places of invariant loads are remembered.
const INVARIANT_PLACES: usize = 1 << 16;

/// The earlier accesses that a later one can contradict.
#[derive(Clone, Default)]
pub(super) struct Earlier<'p> {
    /// Scopes say nothing across the trips of a loop, so each trip starts with none.
    pub scoped: VecDeque<Scoped<'p>>,
    /// The first invariant load from each object, generation, address and size.
    invariant: FxHashMap<(u32, u32, u64, u64), (Location, Value)>,
}

#[derive(Clone)]
pub(super) struct Scoped<'p> {
    at: Location,
    /// The serial number of its call.
    frame: u64,
    scopes: &'p Scopes,
    pointer: Pointer,
    addresses: Range<u64>,
    is_write: bool,
}

impl<'p> Machine<'p> {
    pub(super) fn load(&mut self, operand: &'p MemoryOperand) -> Fallible<Value> {
        let from = self.memory.resolve(self.pointer(operand.address)?);
        let value = self.memory.load(from, &operand.shape, operand.alignment)?;
        self.check_type(from, operand)?;
        self.check_scopes(from, operand, false)?;
        if operand.aliasing.is_invariant {
            self.check_invariance(from, operand.shape.store_size, &value)?;
        }
        Ok(value)
    }

    pub(super) fn store(&mut self, operand: &'p MemoryOperand, value: &Value) -> Fallible<()> {
        let to = self.memory.resolve(self.pointer(operand.address)?);
        self.check_scopes(to, operand, true)?;
        self.memory.store(to, &operand.shape, operand.alignment, value)?;
        self.memory.set_tag(to, operand.shape.store_size, operand.aliasing.tag);
        Ok(())
    }

    fn check_type(&self, from: Pointer, operand: &MemoryOperand) -> Fallible<()> {
        let (own, tree) = (operand.aliasing.tag, self.program.types.borrow());
        let stored =
            self.memory.tags(from, if own == UNTYPED { 0 } else { operand.shape.store_size });
        let clashes =
            |&&other: &&_| other != UNTYPED && other != own && !tree.may_alias(own, other);
        let Some((&other, object)) = stored.iter().find(clashes).zip(self.memory.object(from))
        else {
            return Ok(());
        };
        let (own, other) = (tree.name(own), tree.name(other));
        let message = format!(
            "this reads as `{own}` what was stored as `{other}`, and `!tbaa` says that they never alias"
        );
        Err(object.explain(FaultKind::BrokenPromise.fault(message)))
    }

    fn check_scopes(
        &mut self,
        pointer: Pointer,
        operand: &'p MemoryOperand,
        is_write: bool,
    ) -> Fallible<()> {
        let Some(scopes) = &operand.aliasing.scopes else { return Ok(()) };
        let addresses = pointer.address..pointer.address.saturating_add(operand.shape.store_size);
        let own = Scoped {
            at: self.memory.at,
            frame: self.frame().serial,
            scopes,
            pointer,
            addresses,
            is_write,
        };
        let clashes = |other: &&Scoped| {
            other.addresses.start < own.addresses.end
                && own.addresses.start < other.addresses.end
                && (is_write || other.is_write)
                && other.frame == own.frame
                && other.pointer.is_in_object_of(pointer)
                && (scopes.is_excluded_by(other.scopes) || other.scopes.is_excluded_by(scopes))
        };
        let scoped = &mut self.earlier.scoped;
        if let Some(other) = scoped.iter().rev().find(clashes) {
            let message =
                "this touches the memory of an access that its scopes and `!noalias` rule out";
            return Err(FaultKind::BrokenPromise
                .fault(message)
                .note(other.at, "this is the other access"));
        } else if scoped.len() == SCOPED_ACCESSES {
            scoped.pop_front();
        }
        scoped.push_back(own);
        Ok(())
    }

    fn check_invariance(&mut self, from: Pointer, size: u64, value: &Value) -> Fallible<()> {
        let known = &mut self.earlier.invariant;
        if known.len() == INVARIANT_PLACES {
            known.clear();
        }
        let key = (from.object, from.generation, from.address, size);
        let (at, first) = known.entry(key).or_insert_with(|| (self.memory.at, value.clone()));
        // Two loads of different types can be told apart only if both are scalars.
        if first.bits().zip(value.bits()).is_some_and(|(first, now)| first != now)
            && first.is_defined()
        {
            let message = "this is an `!invariant.load`, and the memory has changed";
            return Err(FaultKind::BrokenPromise
                .fault(message)
                .note(*at, "this read another value"));
        }
        Ok(())
    }
}
