//! Memory, as the history of its changes. A read looks back through them.

use std::rc::Rc;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::pointer::{OBJECT_BITS, TAG_BITS};
use super::world::by_cases;
use super::{Mode, Pointer, Purpose, Scalar, UndefInputs, World};
use crate::smt::{ChoiceKind, Choices, Op, Side, Term, Terms};

/// The longest `memset` or `memcpy` whose bytes are compared one by one.
const MAX_LISTED_BYTES: u64 = 32;

/// Memory at one point of a run.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct MemoryId(usize);

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Byte<'a> {
    /// For a byte of a pointer, the bits are those of its address.
    pub value: Scalar<'a>,
    /// The tag and the object of the pointer that the byte is a part of, or else 0.
    pub provenance: Term<'a>,
}

/// An object and an offset in it.
pub type Location<'a> = (Term<'a>, Term<'a>);

pub(super) enum Change<'a> {
    Merge {
        condition: Term<'a>,
        then: MemoryId,
    },
    Store {
        at: Pointer<'a>,
        bytes: Vec<Byte<'a>>,
    },
    Fill {
        at: Pointer<'a>,
        length: Term<'a>,
        byte: Byte<'a>,
    },
    Copy {
        at: Pointer<'a>,
        length: Term<'a>,
        from: Pointer<'a>,
    },
    /// An object comes to life, with nothing in it, or dies.
    Lifetime {
        object: Term<'a>,
        is_live: bool,
    },
    /// Other functions may know the object from now on.
    Escape {
        object: Term<'a>,
    },
    Call(CallEffects<'a>),
}

pub(super) struct CallEffects<'a> {
    /// How many calls came before.
    pub index: Term<'a>,
    pub arguments: Vec<Term<'a>>,
    pub written_arguments: Vec<Term<'a>>,
    pub writes_others: bool,
    /// The callee has seen, and may replace, all that is not on the stack.
    pub is_barrier: bool,
    pub may_free: bool,
}

/// A byte that the function does not write itself.
pub struct ForeignByte<'a> {
    /// The index of the call that writes it, unless it is there from the start.
    pub call: Option<Term<'a>>,
    pub is_written: Term<'a>,
    pub location: Location<'a>,
    pub byte: Byte<'a>,
}

pub struct Memory<'a> {
    terms: &'a Terms,
    side: Side,
    mode: Mode,
    choices: u32,
    /// Each change, with the memory that it is made to. The first is that of `MemoryId(1)`.
    changes: Vec<(MemoryId, Rc<Change<'a>>)>,
    /// The bytes of constant globals.
    pub(super) constants: FxHashMap<Term<'a>, Rc<[Byte<'a>]>>,
    /// The objects that `dereferenceable` parameters keep alive.
    pub(super) pinned: Vec<Term<'a>>,
    reads: FxHashMap<(MemoryId, Location<'a>), Byte<'a>>,
    pub foreign: Vec<ForeignByte<'a>>,
    /// The objects of the pointers that come from memory or from calls.
    pub loaded_objects: Vec<Term<'a>>,
    /// The conditions under which a call frees an object.
    pub frees: Vec<Term<'a>>,
    /// Some byte has been read that nothing has written.
    pub reads_uninitialized: bool,
}

impl MemoryId {
    pub const INITIAL: Self = Self(0);
}

impl<'a> Byte<'a> {
    pub(super) fn plain(value: Scalar<'a>) -> Self {
        Self { value, provenance: value.bits.terms.number(0, TAG_BITS + OBJECT_BITS) }
    }

    pub fn object(self) -> Term<'a> {
        self.provenance.extract(0, OBJECT_BITS)
    }

    pub(super) fn select(condition: Term<'a>, then: Self, otherwise: Self) -> Self {
        let provenance = condition.select(then.provenance, otherwise.provenance);
        Self { value: Scalar::select(condition, then.value, otherwise.value), provenance }
    }
}

impl<'a> Memory<'a> {
    pub(super) fn new(terms: &'a Terms, side: Side, mode: Mode) -> Self {
        Self {
            terms,
            side,
            mode,
            choices: 0,
            changes: Vec::new(),
            constants: FxHashMap::default(),
            pinned: Vec::new(),
            reads: FxHashMap::default(),
            foreign: Vec::new(),
            loaded_objects: Vec::new(),
            frees: Vec::new(),
            reads_uninitialized: false,
        }
    }

    /// A new choice of this function. They are counted here, since reads make them too.
    pub fn choose(&mut self, kind: ChoiceKind, origin: Term<'a>, width: u32) -> Term<'a> {
        self.choices += 1;
        self.terms.choice((self.side, kind, self.choices), origin, width)
    }

    /// The bytes of a constant global that the function names.
    pub fn constant(&self, object: Term<'a>) -> Option<&[Byte<'a>]> {
        self.constants.get(&object).map(|bytes| &**bytes)
    }

    pub(super) fn choice_count(&self) -> u32 {
        self.choices
    }

    pub(super) fn change(&mut self, before: MemoryId, change: Change<'a>) -> MemoryId {
        self.changes.push((before, Rc::new(change)));
        MemoryId(self.changes.len())
    }

    pub(super) fn merge(
        &mut self,
        condition: Term<'a>,
        then: MemoryId,
        otherwise: MemoryId,
    ) -> MemoryId {
        if then == otherwise {
            then
        } else {
            self.change(otherwise, Change::Merge { condition, then })
        }
    }

    fn last_change(&self, memory: MemoryId) -> Option<(MemoryId, Rc<Change<'a>>)> {
        Some(self.changes[memory.0.checked_sub(1)?].clone())
    }

    /// The bytes at some locations, with one pick of their `undef` bits.
    pub fn observe(
        &mut self,
        world: &World<'a>,
        memory: MemoryId,
        locations: &[Location<'a>],
    ) -> Vec<Byte<'a>> {
        let bytes =
            locations.iter().map(|&location| self.read(world, memory, location)).collect_vec();
        self.pick_again(&bytes)
    }

    fn pick_again(&mut self, bytes: &[Byte<'a>]) -> Vec<Byte<'a>> {
        let (undef, mut done) = (Choices::of(self.side, ChoiceKind::Undef), FxHashMap::default());
        let bytes = bytes.iter().map(|&Byte { value, provenance }| {
            let mut fresh =
                |old: Term<'a>| self.choose(ChoiceKind::Undef, old.origin(), old.width());
            let mut pick = |term: Term<'a>| term.replace(undef, &mut done, &mut fresh);
            Byte { provenance: pick(provenance), value: value.map(pick) }
        });
        bytes.collect()
    }

    fn read(&mut self, world: &World<'a>, memory: MemoryId, location: Location<'a>) -> Byte<'a> {
        if let Some(&byte) = self.reads.get(&(memory, location)) {
            return byte;
        }
        let byte = match self.last_change(memory) {
            None => self.initial(world, location),
            Some((before, change)) => match self.written(world, before, &change, location) {
                Some((condition, new)) if condition.is_ones() => new,
                Some((condition, new)) => {
                    Byte::select(condition, new, self.read(world, before, location))
                }
                None => self.read(world, before, location),
            },
        };
        self.reads.insert((memory, location), byte);
        byte
    }

    /// When a change writes to a location, and what.
    fn written(
        &mut self,
        world: &World<'a>,
        before: MemoryId,
        change: &Change<'a>,
        location @ (object, offset): Location<'a>,
    ) -> Option<(Term<'a>, Byte<'a>)> {
        let possible = |condition: Term<'a>| Some(condition).filter(|it| !it.is_zero());
        let covers = |at: &Pointer<'a>, length| {
            possible(possible(same_object(object, at.object))? & (offset - at.offset).below(length))
        };
        Some(match change {
            &Change::Merge { condition, then } => (condition, self.read(world, then, location)),
            Change::Store { at, bytes } => {
                (covers(at, offset.like(bytes.len()))?, byte_at(bytes, offset - at.offset)?)
            }
            Change::Fill { at, length, byte } => {
                (covers(at, *length)?, self.pick_again(&[*byte])[0])
            }
            Change::Copy { at, length, from } => {
                let source = (from.object, offset - at.offset + from.offset);
                (covers(at, *length)?, self.read(world, before, source))
            }
            &Change::Lifetime { object: own, is_live } => {
                let condition = possible(same_object(object, own))?;
                let dead = Scalar { bits: self.terms.number(0, 8), poison: self.terms.truth(true) };
                (condition, if is_live { self.uninitialized() } else { Byte::plain(dead) })
            }
            Change::Escape { .. } => return None,
            Change::Call(call) => {
                let others = self.terms.truth(call.writes_others) & self.is_visible(before, object);
                let through_argument =
                    call.written_arguments.iter().map(|&it| same_object(object, it));
                let may_write = possible(
                    (others | self.terms.any(through_argument)) & world.is_writable(object),
                )?;
                let key = [call.index, object, offset];
                let is_written = may_write & self.terms.input("is written", &key, 1);
                let any = self.terms.input("written object", &key, OBJECT_BITS);
                let provenance =
                    world.unknown_tag().concat(self.foreign_object(before, any, &call.arguments));
                let byte = Byte { value: self.foreign_value("written", &key, 8), provenance };
                self.foreign.push(ForeignByte {
                    call: Some(call.index),
                    is_written,
                    location,
                    byte,
                });
                (is_written, byte)
            }
        })
    }

    fn initial(
        &mut self,
        world: &World<'a>,
        location @ (object, offset): Location<'a>,
    ) -> Byte<'a> {
        if let Some([condition, a, b]) = object.as_op(&Op::Ite) {
            let [a, b] = [a, b].map(|object| self.read(world, MemoryId::INITIAL, (object, offset)));
            return Byte::select(condition, a, b);
        }
        if let Some(byte) = self.constants.get(&object).and_then(|bytes| byte_at(bytes, offset)) {
            return byte;
        }
        let is_local = World::is_local(object);
        if is_local.is_ones() {
            return self.uninitialized();
        }
        let key = [object, offset];
        let provenance = self.terms.input("held object", &key, OBJECT_BITS - 1);
        let provenance = provenance.resize(TAG_BITS + OBJECT_BITS, false);
        let byte = Byte { value: self.foreign_value("held", &key, 8), provenance };
        self.foreign.push(ForeignByte { call: None, is_written: !is_local, location, byte });
        if is_local.is_zero() { byte } else { Byte::select(is_local, self.uninitialized(), byte) }
    }

    /// A byte that nothing has written is `undef`. Some of LLVM's tools take it for poison, and a
    /// counterexample holds either way.
    pub(super) fn uninitialized(&mut self) -> Byte<'a> {
        self.reads_uninitialized |= self.side == Side::Source;
        let is_poison = self.side == Side::Source && self.mode.purpose == Purpose::Refute;
        let zero = self.terms.number(0, 8);
        let bits = if is_poison { zero } else { self.choose(ChoiceKind::Undef, zero, 8) };
        Byte::plain(Scalar { bits, poison: self.terms.truth(is_poison) })
    }

    /// An input that is a function of `key`.
    pub(super) fn foreign_value(&mut self, name: &str, key: &[Term<'a>], width: u32) -> Scalar<'a> {
        let flag = |what: &str| self.terms.input(&format!("{name} {what}"), key, 1);
        let (poison, is_undef) = (flag("poison"), flag("undef"));
        let mut bits = self.terms.input(name, key, width);
        if self.mode.undef == UndefInputs::All {
            bits = is_undef.select(self.choose(ChoiceKind::Undef, bits, width), bits);
        }
        Scalar { bits, poison }
    }

    /// The object of a pointer from another function, which is on the stack only if that is known.
    pub(super) fn foreign_object(
        &self,
        memory: MemoryId,
        any: Term<'a>,
        arguments: &[Term<'a>],
    ) -> Term<'a> {
        let (low, yes) = (any.extract(0, OBJECT_BITS - 1), self.terms.truth(true));
        let is_argument = self
            .terms
            .any(arguments.iter().map(|&it| World::is_local(it) & it.equals(yes.concat(low))));
        let is_known = self.has_escaped(memory, yes.concat(low)) | is_argument;
        (self.terms.truth(self.mode.purpose == Purpose::Prove) & any.sign() & is_known).concat(low)
    }

    /// Whether other functions may know an object.
    pub fn is_visible(&self, memory: MemoryId, object: Term<'a>) -> Term<'a> {
        let is_shared = World::is_local(object) & !World::is_private(object);
        let escaped =
            if is_shared.is_zero() { is_shared } else { self.has_escaped(memory, object) };
        !World::is_local(object) | escaped
    }

    /// Whether other functions may know any object on the stack.
    pub(super) fn any_escaped(&self, memory: MemoryId) -> Term<'a> {
        self.fold(memory, self.terms.truth(false), &mut |before, change| match change {
            Change::Escape { object } => before | World::is_local(*object),
            _ => before,
        })
    }

    fn has_escaped(&self, memory: MemoryId, object: Term<'a>) -> Term<'a> {
        self.fold(memory, self.terms.truth(false), &mut |before, change| match change {
            Change::Escape { object: own } => {
                before | World::is_local(*own) & same_object(object, *own)
            }
            _ => before,
        })
    }

    pub(super) fn is_live(
        &mut self,
        world: &World<'a>,
        memory: MemoryId,
        object: Term<'a>,
    ) -> Term<'a> {
        let (terms, mut frees) = (self.terms, Vec::new());
        let is_pinned = terms.any(self.pinned.iter().map(|&it| same_object(object, it)));
        let may_die = world.is_on_heap(object) & !is_pinned & !World::is_private(object);
        let is_live = self.fold(memory, terms.truth(true), &mut |before, change| match change {
            &Change::Lifetime { object: own, is_live } => {
                same_object(object, own).select(terms.truth(is_live), before)
            }
            Change::Call(call) if call.may_free => {
                let is_freed = may_die & terms.input("is freed", &[call.index, object], 1);
                frees.push(is_freed);
                before & !is_freed
            }
            _ => before,
        });
        self.frees.extend(frees.into_iter().filter(|it| !it.is_zero()));
        is_live
    }

    /// A digest of all that other functions can see. Equal histories give equal digests.
    pub(super) fn version(&self, memory: MemoryId) -> Term<'a> {
        const BITS: u32 = 32;
        let terms = self.terms;
        let undef = Choices::of(self.side, ChoiceKind::Undef);
        self.fold(memory, terms.number(0, BITS), &mut |before, change| {
            let of_byte = |it: &Byte<'a>| [it.value.bits, it.value.poison, it.provenance];
            let (name, object, parts) = match change {
                Change::Store { at, bytes } => (
                    "store",
                    at.object,
                    bytes.iter().flat_map(of_byte).chain([at.offset]).collect(),
                ),
                Change::Fill { at, length, byte } => {
                    ("fill", at.object, [&of_byte(byte)[..], &[at.offset, *length]].concat())
                }
                // What is copied may be private, and then only this function's history has it.
                Change::Copy { at, length, from } => {
                    let side =
                        World::is_private(from.object) & terms.truth(self.side == Side::Target);
                    ("copy", at.object, vec![at.offset, *length, from.pack(), side])
                }
                Change::Lifetime { object, is_live } => {
                    ("life", *object, vec![terms.truth(*is_live)])
                }
                Change::Call(call) => {
                    return terms.input("after call", &[before, call.index], BITS);
                }
                Change::Merge { .. } | Change::Escape { .. } => return before,
            };
            // A set of values is not one of its members.
            let side =
                terms.truth(self.side == Side::Target && parts.iter().any(|it| it.has(undef)));
            let parts = parts
                .into_iter()
                .map(|it| it.replace(undef, &mut FxHashMap::default(), &mut Term::origin));
            let key = [before, object, side].into_iter().chain(parts).collect_vec();
            World::is_private(object)
                .select(before, terms.input(&format!("after {name}"), &key, BITS))
        })
    }

    /// Carries a term through the changes that lead to `memory`.
    fn fold(
        &self,
        memory: MemoryId,
        initial: Term<'a>,
        step: &mut impl FnMut(Term<'a>, &Change<'a>) -> Term<'a>,
    ) -> Term<'a> {
        let mut after = vec![initial];
        for (before, change) in &self.changes[..memory.0] {
            after.push(match **change {
                Change::Merge { condition, then } => {
                    condition.select(after[then.0], after[before.0])
                }
                _ => step(after[before.0], change),
            });
        }
        after[memory.0]
    }

    /// The locations that the function may have written since another last saw them. For a long
    /// range, `anywhere` gives an offset that stands for all.
    pub fn written_locations(&self, memory: MemoryId, anywhere: Term<'a>) -> Vec<Location<'a>> {
        let (mut seen, mut pending, mut found) =
            (FxHashSet::default(), vec![(memory, false)], Vec::new());
        while let Some((memory, mut was_seen)) = pending.pop() {
            let Some((before, change)) = self.last_change(memory) else { continue };
            if !seen.insert((memory, was_seen)) {
                continue;
            }
            let range = match &*change {
                Change::Store { at, bytes } => Some((*at, Some(bytes.len() as u64))),
                Change::Fill { at, length, .. } | Change::Copy { at, length, .. } => {
                    Some((*at, length.small().filter(|&it| it <= MAX_LISTED_BYTES)))
                }
                &Change::Lifetime { object, .. } => {
                    Some((Pointer { tag: object, object, offset: anywhere }, None))
                }
                &Change::Merge { then, .. } => {
                    pending.push((then, was_seen));
                    None
                }
                Change::Call(call) => {
                    was_seen |= call.is_barrier;
                    None
                }
                Change::Escape { .. } => None,
            };
            pending.push((before, was_seen));
            let Some((at, length)) = range else { continue };
            if World::is_private(at.object).is_ones()
                || was_seen && World::is_local(at.object).is_zero()
            {
                continue;
            }
            match length {
                Some(length) => {
                    found.extend((0..length).map(|index| (at.object, at.offset.plus(index))))
                }
                None => found.push((at.object, anywhere)),
            }
        }
        found
    }
}

pub(super) fn same_object<'a>(a: Term<'a>, b: Term<'a>) -> Term<'a> {
    by_cases(a, &mut |a| a.equals(b))
}

/// The byte at an index, which is taken to be in range.
fn byte_at<'a>(bytes: &[Byte<'a>], index: Term<'a>) -> Option<Byte<'a>> {
    if let Some(index) = index.small() {
        return bytes.get(index as usize).copied();
    }
    let mut level = bytes.to_vec();
    for bit in 0..bytes.len().next_power_of_two().ilog2() {
        let pair = |it: &[Byte<'a>]| Byte::select(index.bit(bit), it[it.len() - 1], it[0]);
        level = level.chunks(2).map(pair).collect();
    }
    level.first().copied()
}
