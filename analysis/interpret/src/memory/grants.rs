//! What running calls have promised about their pointer arguments.
//!
//! An argument with such an attribute gets a grant, which every pointer that is based on it carries.
//! Grants form a tree, and their numbers grow with time, so they also serve as a clock.

use std::ops::Range;
use std::rc::Rc;

use enumset::{EnumSet, EnumSetType, enum_set};

use super::Memory;
use super::access::Access;
use super::contents::Origin;
use super::object::State;
use crate::fault::{Fallible, Fault, FaultKind};
use crate::value::{Location, Pointer, Poison, Source};

/// How many grants are remembered. A pointer whose grant is forgotten may do anything.
const REMEMBERED: usize = 1 << 14;
/// The bytes that one entry of an object's history covers.
const GROUP: usize = 8;
/// Stands for the grant of a pointer that was made from an integer.
const UNKNOWN: u32 = u32::MAX;

#[derive(Debug, EnumSetType)]
pub(crate) enum Term {
    NoAlias,
    ReadOnly,
    ReadNone,
    WriteOnly,
    NoFree,
    /// The argument is a caller's `alloca`, given to a `tail` call.
    Tail,
    /// `captures` allows no access after the call.
    NoCapture,
    /// `captures` allows only reads after the call.
    ReadCapture,
    DeadOnReturn,
    DeadOnUnwind,
}

/// The terms that bind every pointer that is based on the argument, as long as the call runs.
const INHERITED: EnumSet<Term> =
    enum_set!(Term::ReadOnly | Term::ReadNone | Term::NoFree | Term::Tail);
/// The terms that are checked against the object's history.
const WATCHING: EnumSet<Term> =
    enum_set!(Term::NoAlias | Term::WriteOnly | Term::DeadOnReturn | Term::DeadOnUnwind);

/// What the attributes of a pointer parameter promise.
#[derive(Clone, Debug, Default)]
pub(crate) struct Terms {
    pub set: EnumSet<Term>,
    pub initializes: Option<Rc<[Range<i64>]>>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Grants {
    /// Each grant, at its number modulo [`REMEMBERED`].
    ring: Vec<Grant>,
    /// The grants of the running calls.
    active: Vec<u32>,
    last: u32,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct GrantMark(usize);

#[derive(Clone, Debug)]
struct Grant {
    number: u32,
    /// The argument as it was passed, with the parent's number.
    pointer: Pointer,
    terms: Terms,
    inherited: EnumSet<Term>,
    is_active: bool,
    /// The call or the function that has the attribute.
    at: Location,
    argument: u32,
}

/// The last read and the last write of each byte in a group.
pub(super) type History = [[Record; 2]; GROUP];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Record {
    /// The number of the newest grant at that moment, or 0 if there was no such access.
    time: u32,
    grant: u32,
    at: Location,
}

const NO_RECORD: Record = Record { time: 0, grant: UNKNOWN, at: Location::OUTSIDE };

impl Terms {
    pub fn is_empty(&self) -> bool {
        self.set.is_empty() && self.initializes.is_none()
    }

    /// The terms that limit the call's own accesses, and leave nothing behind when it ends.
    pub fn on_accesses(&self) -> Self {
        use Term::*;
        Self {
            set: self.set & (NoAlias | ReadOnly | ReadNone | WriteOnly | NoFree),
            initializes: None,
        }
    }

    fn watches(&self) -> bool {
        !self.set.is_disjoint(WATCHING) || self.initializes.is_some()
    }
}

impl Grant {
    fn broken(&self, message: String, attribute: &str) -> Box<Fault> {
        let note = format!("argument {} is `{attribute}` here", self.argument + 1);
        FaultKind::BrokenPromise.fault(message).note(self.at, note)
    }

    /// The offsets in an object at `address` that the call has promised to write first.
    fn initialized(&self, address: u64) -> impl Iterator<Item = Range<usize>> {
        let start = self.pointer.address.wrapping_sub(address).cast_signed();
        let offset = move |bound: i64| start.saturating_add(bound).max(0) as usize;
        let ranges = self.terms.initializes.iter().flat_map(|ranges| ranges.iter());
        ranges.map(move |range| offset(range.start)..offset(range.end))
    }
}

impl Grants {
    pub fn mark(&self) -> GrantMark {
        GrantMark(self.active.len())
    }

    fn index(number: u32) -> usize {
        number.wrapping_sub(1) as usize % REMEMBERED
    }

    fn get(&self, number: u32) -> Option<&Grant> {
        self.ring.get(Self::index(number)).filter(|grant| grant.number == number)
    }

    /// A grant and those that it is based on.
    fn lineage(&self, number: u32) -> impl Iterator<Item = &Grant> {
        std::iter::successors(self.get(number), |grant| self.get(grant.pointer.grant))
    }

    /// The nearest running grant that a pointer is based on, if those between allow the access.
    fn running(&self, pointer: Pointer, access: Access) -> Fallible<Option<&Grant>> {
        for grant in self.lineage(pointer.grant) {
            let set = grant.terms.set;
            if grant.is_active {
                return Ok(Some(grant));
            } else if set.contains(Term::NoCapture)
                || set.contains(Term::ReadCapture) && access == Access::Write
            {
                let verb = access.verb();
                let message =
                    format!("this {verb} through a pointer that a call promised not to keep");
                let note = format!("`captures` on argument {} rules it out", grant.argument + 1);
                return Err(FaultKind::BrokenPromise.fault(message).note(grant.at, note));
            }
        }
        Ok(None)
    }

    fn forbid(&self, running: &Grant, terms: EnumSet<Term>, verb: &str) -> Fallible<()> {
        let Some(term) = (running.inherited & terms).iter().next() else { return Ok(()) };
        let has_it = |grant: &&Grant| grant.is_active && grant.terms.set.contains(term);
        let grant = self.lineage(running.number).find(has_it).unwrap_or(running);
        let attribute = match term {
            Term::ReadOnly => "readonly",
            Term::ReadNone => "readnone",
            Term::NoFree => "nofree",
            _ => {
                let message =
                    format!("this {verb} the stack of a function that made a `tail` call");
                let note = "`tail` promises that the callee leaves the caller's stack alone";
                return Err(FaultKind::BrokenPromise.fault(message).note(grant.at, note));
            }
        };
        Err(grant.broken(format!("this {verb} through a `{attribute}` argument"), attribute))
    }

    pub fn check_free(&self, pointer: Pointer) -> Fallible<()> {
        let running = self.running(pointer, Access::Write)?;
        let forbidding = Term::NoFree | Term::ReadOnly | Term::ReadNone;
        running.map_or(Ok(()), |grant| self.forbid(grant, forbidding, "frees memory"))
    }

    /// A `noalias` grant that ran at both accesses, and that just one of them is based on.
    fn separating(&self, earlier: Record, grant: u32) -> Option<&Grant> {
        let mut pair = [earlier.grant, grant];
        while pair[0] != pair[1] {
            pair.sort_unstable();
            let newer = self.get(pair[1])?;
            let is_noalias = newer.terms.set.contains(Term::NoAlias);
            if newer.is_active && is_noalias && newer.number <= earlier.time {
                // The other must be known not to descend from it, which its lower number shows.
                return Some(newer);
            }
            pair[1] = newer.pointer.grant;
        }
        None
    }
}

impl Memory {
    /// The pointer that a callee gets for an argument that has made promises.
    pub(crate) fn grant(
        &mut self,
        mut pointer: Pointer,
        terms: Terms,
        (at, argument): (Location, usize),
    ) -> Pointer {
        let is_full = self.grants.active.len() > REMEMBERED / 2
            || self.grants.last > UNKNOWN - REMEMBERED as u32;
        if is_full || pointer.is_exposed() || self.object(pointer).is_none() {
            return pointer;
        }
        let grants = &mut self.grants;
        // A grant that has ended and left no rule behind is passed over, so that chains stay short.
        let lasting = Term::NoCapture | Term::ReadCapture;
        let is_spent = |it: &&Grant| !it.is_active && it.terms.set.is_disjoint(lasting);
        let spent = grants.lineage(pointer.grant).take_while(is_spent).last();
        pointer.grant = spent.map_or(pointer.grant, |grant| grant.pointer.grant);
        if pointer.grant != 0 && grants.get(pointer.grant).is_none() {
            return Pointer { grant: 0, source: Source::Integer, ..pointer };
        }
        let parent = grants.lineage(pointer.grant).find(|grant| grant.is_active);
        let inherited = terms.set & INHERITED | parent.map_or(EnumSet::new(), |it| it.inherited);
        let is_free = |&it: &u32| grants.ring.get(Grants::index(it)).is_none_or(|it| !it.is_active);
        let number = (grants.last + 1..).find(is_free).expect("half of the ring is free");
        self.objects[pointer.object as usize].watchers += u32::from(terms.watches());
        let argument = argument as u32;
        let grant = Grant { number, pointer, terms, inherited, is_active: true, at, argument };
        match grants.ring.get_mut(Grants::index(number)) {
            Some(slot) => *slot = grant,
            None => grants.ring.push(grant),
        }
        grants.last = number;
        grants.active.push(number);
        Pointer { grant: number, ..pointer }
    }

    #[inline]
    pub(super) fn end_grants(&mut self, mark: GrantMark, has_returned: bool) {
        while self.grants.active.len() > mark.0 {
            let index = self.grants.active.pop().map_or(0, Grants::index);
            self.grants.ring[index].is_active = false;
            if self.grants.ring[index].terms.watches() {
                self.stop_watching(index, has_returned);
            }
        }
    }

    fn stop_watching(&mut self, index: usize, has_returned: bool) {
        let grant = &self.grants.ring[index];
        let object = &mut self.objects[grant.pointer.object as usize];
        if object.generation != grant.pointer.generation {
            return;
        }
        let written = |record: &[Record; 2]| record[Access::Write as usize].time >= grant.number;
        if has_returned && object.state == State::Alive && !object.is_constant {
            let size = object.size as usize;
            for offset in
                grant.initialized(object.address).flat_map(|it| it.start..it.end.min(size))
            {
                let group = object.history.get(&(offset / GROUP));
                if !group.is_some_and(|group| written(&group[offset % GROUP])) {
                    object.contents.undefine(offset..offset + 1, &Origin::Undef(grant.at));
                }
            }
        }
        let set = grant.terms.set;
        let dies =
            set.contains(Term::DeadOnReturn) || set.contains(Term::DeadOnUnwind) && !has_returned;
        if dies && object.state == State::Alive {
            let cause =
                "what is written through a `dead_on_return` or `dead_on_unwind` argument is lost";
            let origin = Origin::Poison(Rc::new(Poison { at: grant.at, cause, operands: vec![] }));
            for (group, records) in &object.history {
                for (offset, record) in (group * GROUP..).zip(records) {
                    let mut lineage = self.grants.lineage(record[Access::Write as usize].grant);
                    if written(record) && lineage.any(|it| it.number == grant.number) {
                        object.contents.undefine(offset..offset + 1, &origin);
                    }
                }
            }
        }
        object.watchers -= 1;
        if object.watchers == 0 {
            object.history.clear();
            object.history.shrink_to(GROUP);
        }
    }

    /// Checks an access against the grants, and says why a read gives poison, if it does.
    pub(super) fn check_grants(
        &mut self,
        pointer: Pointer,
        range: Range<usize>,
        access: Access,
    ) -> Fallible<Option<&'static str>> {
        let running = self.grants.running(pointer, access)?;
        if let Some(grant) = running {
            let forbidding = match access {
                Access::Read => Term::ReadNone | Term::Tail,
                Access::Write => Term::ReadNone | Term::Tail | Term::ReadOnly,
            };
            self.grants.forbid(grant, forbidding, access.verb())?;
        }
        let object = &mut self.objects[pointer.object as usize];
        if object.watchers == 0 {
            return Ok(None);
        }
        let grant = if pointer.is_exposed() { UNKNOWN } else { pointer.grant };
        let now = Record { time: self.grants.last, grant, at: self.at };
        let (mut poison, mut checked) = (None, [NO_RECORD; 2]);
        for group in range.start / GROUP..range.end.div_ceil(GROUP) {
            let records = object.history.entry(group).or_insert([[NO_RECORD; 2]; GROUP]);
            for offset in range.start.max(group * GROUP)..range.end.min((group + 1) * GROUP) {
                let record = &mut records[offset % GROUP];
                if *record != checked {
                    check_aliasing(&self.grants, *record, grant, access)?;
                    checked = *record;
                }
                if let (Some(grant), Access::Read) = (running, access)
                    && record[Access::Write as usize].time < grant.number
                {
                    if grant.terms.set.contains(Term::WriteOnly) {
                        poison = Some("this reads through a `writeonly` argument");
                    } else if grant.initialized(object.address).any(|it| it.contains(&offset)) {
                        poison =
                            Some("this reads bytes that `initializes` promises to write first");
                    }
                }
                record[access as usize] = now;
            }
        }
        Ok(poison)
    }
}

fn check_aliasing(grants: &Grants, last: [Record; 2], grant: u32, access: Access) -> Fallible<()> {
    for earlier in [Access::Write, Access::Read] {
        let record = last[earlier as usize];
        if (earlier == Access::Write || access == Access::Write)
            && let Some(noalias) = grants.separating(record, grant)
        {
            let message = format!(
                "this {} memory that is also accessed through another pointer, and only one of the \
                 two is based on a `noalias` argument",
                access.verb()
            );
            let other = format!("this {} the same memory", earlier.verb());
            return Err(noalias.broken(message, "noalias").note(record.at, other));
        }
    }
    Ok(())
}
