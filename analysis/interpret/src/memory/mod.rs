//! Objects with bounds and lifetimes, and the checks on every access to them.

mod access;
mod contents;
mod effects;
mod grants;
mod inspection;
mod object;
mod values;

use std::collections::{BTreeMap, VecDeque};

pub(crate) use access::{check_apart, check_disjoint};
use contents::Contents;
pub(crate) use contents::{TypeTag, UNTYPED};
use effects::Effects;
pub(crate) use effects::PromiseMark;
use grants::Grants;
pub(crate) use grants::{Term, Terms};
pub use inspection::{Byte, ObjectView};
use ir::DataLayout;
use object::State;
pub(crate) use object::{Allocator, Object, ObjectKind, Site, site};

use crate::fault::{Fallible, FaultKind, bytes};
use crate::value::{Location, Pointer, Source};

/// How many dead objects are remembered for reports, of the stack and of the heap.
const REMEMBERED: [usize; 2] = [1 << 10, 1 << 16];
/// The bytes between two objects, so that one's end is not the next one's start.
const GAP: u64 = 16;
/// What an object counts toward the limit besides its bytes.
const OBJECT_OVERHEAD: u64 = 64;
/// A dead stack object keeps up to this much room for the next one in its slot.
const KEPT_BYTES: usize = 512;

#[derive(Clone, Debug)]
pub struct Memory {
    objects: Vec<Object>,
    /// The slots of dead objects, oldest first, of the stack and of the heap.
    vacated: [VecDeque<u32>; 2],
    /// The living objects that are not on the stack, by address.
    addresses: BTreeMap<u64, u32>,
    next_address: u64,
    /// The stack's objects. They lie above all others, in the order of their addresses.
    stack: Vec<u32>,
    stack_start: u64,
    stack_top: u64,
    stack_bytes: u64,
    used: u64,
    pub(crate) limit: u64,
    pub(crate) is_big_endian: bool,
    word_shift: u32,
    /// Counts the calls that have made promises about memory.
    clock: u64,
    grants: Grants,
    effects: Vec<Effects>,
    /// Reads, and writes, of the objects that were born before this time are subject to `effects`.
    effects_since: [u64; 2],
    /// The instruction that is running.
    pub(crate) at: Location,
    /// Room for a copy within one object.
    spare: Contents,
}

/// An object for the host to give to a function.
#[derive(Clone, Copy, Debug)]
pub struct Request {
    pub size: u64,
    pub alignment: u64,
    pub address: Option<u64>,
    pub is_constant: bool,
}

/// The height of the stack at one moment.
#[derive(Clone, Copy, Debug)]
pub(crate) struct StackMark {
    objects: usize,
    top: u64,
    bytes: u64,
}

/// The first address from `start` that is aligned to `alignment` and to nothing more, so that a
/// claim of more is always caught.
fn barely_aligned(start: u64, alignment: u64) -> u64 {
    let alignment = alignment.max(1);
    (start + alignment - 1) & !(alignment - 1) | alignment
}

impl Memory {
    pub(crate) fn new(layout: &DataLayout) -> Self {
        // One range of addresses serves every address space, so it must fit a GPU's small ones.
        let spaces = [0, 3, layout.alloca_space.unwrap_or(0), layout.global_space.unwrap_or(0)];
        let bits = spaces.map(|space| layout.pointer_bits(space)).into_iter().fold(47, u64::min);
        let stack_start = 3 << (bits.max(8) - 2);
        Self {
            objects: vec![Object::vacant()],
            vacated: Default::default(),
            addresses: BTreeMap::new(),
            next_address: (stack_start >> 8).min(0x1_0000),
            stack: Vec::new(),
            stack_start,
            stack_top: stack_start,
            stack_bytes: 0,
            used: 0,
            limit: u64::MAX,
            is_big_endian: layout.is_big_endian,
            word_shift: layout.pointer_bits(0).div_ceil(8).clamp(1, 8).ilog2(),
            clock: 0,
            grants: Grants::default(),
            effects: Vec::new(),
            effects_since: [0; 2],
            at: Location::OUTSIDE,
            spare: Contents::default(),
        }
    }

    /// The bytes of a pointer.
    pub fn word_size(&self) -> u64 {
        1 << self.word_shift
    }

    /// The bytes that count toward the limit.
    pub fn used(&self) -> u64 {
        self.used + self.stack_bytes
    }

    /// Makes an object whose bytes are all undefined.
    pub fn allocate(&mut self, request: Request) -> Fallible<Pointer> {
        let Request { size, alignment, address, is_constant } = request;
        self.charge(size)?;
        let address = address.map_or_else(|| self.find_room(size, alignment), Ok)?;
        let pointer = self.add(ObjectKind::Given, address, size, site(Location::OUTSIDE));
        let object = &mut self.objects[pointer.object as usize];
        object.contents.reset(size as usize, self.word_shift);
        object.is_constant = is_constant;
        Ok(pointer)
    }

    /// Makes an object that is not on the stack. Its bytes are zero, or else undefined.
    pub(crate) fn create(
        &mut self,
        kind: ObjectKind,
        [size, alignment]: [u64; 2],
        is_zeroed: bool,
        made: Site,
    ) -> Fallible<Pointer> {
        self.charge(size)?;
        let address = self.find_room(size, alignment)?;
        let pointer = self.add(kind, address, size, made);
        let contents = &mut self.objects[pointer.object as usize].contents;
        match kind {
            ObjectKind::Function(_) => {}
            _ if is_zeroed => *contents = Contents::zeroed(size as usize, self.word_shift),
            _ => contents.reset(size as usize, self.word_shift),
        }
        Ok(pointer)
    }

    fn charge(&mut self, size: u64) -> Fallible<()> {
        let used = self.used.saturating_add(size).saturating_add(OBJECT_OVERHEAD);
        if used > self.limit {
            let (size, limit) = (bytes(size), self.limit >> 20);
            let message = format!("{size} more would pass the memory limit of {limit} MiB");
            return Err(FaultKind::MemoryLimit.fault(message));
        }
        self.used = used;
        Ok(())
    }

    /// An address is used again only when all have been, so that stale pointers stay stale.
    fn find_room(&mut self, size: u64, alignment: u64) -> Fallible<u64> {
        for start in [self.next_address, GAP] {
            let mut address = barely_aligned(start, alignment);
            while address.saturating_add(size) < self.stack_start - GAP {
                let last = self.addresses.range(..address + size + GAP).next_back();
                let last = last.map(|(_, &slot)| &self.objects[slot as usize]);
                let free = last.map_or(0, |last| last.address.saturating_add(last.size + GAP));
                if free <= address {
                    self.next_address = address + size + GAP;
                    return Ok(address);
                }
                address = barely_aligned(free.min(self.stack_start), alignment);
            }
        }
        let message = format!("the target has no addresses left for {}", bytes(size));
        Err(FaultKind::MemoryLimit.fault(message))
    }

    #[inline]
    fn add(&mut self, kind: ObjectKind, address: u64, size: u64, made: Site) -> Pointer {
        let queue = usize::from(kind != ObjectKind::Stack);
        let vacated = &mut self.vacated[queue];
        let slot = if vacated.len() > REMEMBERED[queue] { vacated.pop_front() } else { None };
        let slot = slot.unwrap_or_else(|| {
            self.objects.push(Object::vacant());
            self.objects.len() as u32 - 1
        });
        let object = &mut self.objects[slot as usize];
        (object.address, object.size, object.kind, object.made) = (address, size, kind, made);
        (object.state, object.is_constant, object.birth) = (State::Alive, false, self.clock);
        (object.generation, object.watchers) = (object.generation.wrapping_add(1), 0);
        object.ended = site(Location::OUTSIDE);
        let generation = object.generation;
        match kind {
            ObjectKind::Stack => self.stack.push(slot),
            _ => drop(self.addresses.insert(address, slot)),
        }
        Pointer { address, object: slot, generation, ..Pointer::NULL }
    }

    /// The object that a pointer is based on, unless it is forgotten.
    #[inline]
    pub(crate) fn object(&self, pointer: Pointer) -> Option<&Object> {
        let object = &self.objects[pointer.object as usize];
        (pointer.object != 0 && object.generation == pointer.generation).then_some(object)
    }

    /// The object that limits an `inbounds` offset from `pointer`, if its size is known.
    #[inline]
    pub(crate) fn bounds(&self, pointer: Pointer) -> Option<&Object> {
        let is_sized = |object: &&Object| !matches!(object.state, State::Unknown(_));
        self.object(pointer).filter(is_sized).filter(|_| !pointer.is_exposed())
    }

    pub(crate) fn is_function(&self, pointer: Pointer) -> bool {
        self.object(self.resolve(pointer))
            .is_some_and(|it| matches!(it.kind, ObjectKind::Function(_)))
    }

    /// The pointer that an integer stands for.
    pub fn pointer_to(&self, address: u64) -> Pointer {
        if address == 0 {
            return Pointer::NULL;
        }
        let object = |slot: u32| &self.objects[slot as usize];
        let below = self.stack.partition_point(|&slot| object(slot).address <= address);
        let on_stack = self.stack[..below].last().filter(|&&slot| object(slot).reaches(address));
        let slot = on_stack.or_else(|| Some(self.addresses.range(..=address).next_back()?.1));
        let slot = slot.copied().filter(|&slot| object(slot).reaches(address)).unwrap_or(0);
        let generation = object(slot).generation;
        Pointer { address, object: slot, generation, grant: 0, source: Source::Integer }
    }

    /// The same pointer, with the object that it is in now if it was made from an integer.
    pub(crate) fn resolve(&self, pointer: Pointer) -> Pointer {
        let holds = |it: &Object| it.reaches(pointer.address) && it.state != State::Dead;
        if !pointer.is_exposed() || self.object(pointer).is_some_and(holds) {
            return pointer;
        }
        Some(self.pointer_to(pointer.address)).filter(|it| it.object != 0).unwrap_or(pointer)
    }

    /// The object that `pointer` may free, which came from `allocator`.
    pub(crate) fn freeable(&self, pointer: Pointer, allocator: Allocator) -> Fallible<&Object> {
        let pointer = self.resolve(pointer);
        let invalid = |message: String| FaultKind::InvalidFree.fault(message);
        let Some(object) = self.object(pointer).or_else(|| self.dead_object_at(pointer)) else {
            let address = pointer.address;
            return Err(invalid(format!("this frees {address:#x}, which is no living object")));
        };
        let offset = pointer.address.wrapping_sub(object.address).cast_signed();
        let problem = match object.kind {
            ObjectKind::Heap(_) if object.state == State::Dead => "a second time".into(),
            ObjectKind::Heap(own) if own != allocator => {
                format!("from {}, as if it were from {}", own.name(), allocator.name())
            }
            ObjectKind::Heap(_) if offset != 0 => format!("by a pointer to its offset {offset}"),
            ObjectKind::Heap(_) => return Ok(object),
            _ => format!("that is not from {}", allocator.name()),
        };
        Err(object.explain(invalid(format!("this frees {} {problem}", object.describe()))))
    }

    pub(crate) fn free(&mut self, pointer: Pointer, from: Allocator, at: Site) -> Fallible<()> {
        let address = self.freeable(pointer, from)?.address;
        self.check_may_free(self.resolve(pointer))?;
        let slot = self.addresses.remove(&address).expect("a living object has its address");
        let object = &mut self.objects[slot as usize];
        (object.state, object.ended) = (State::Dead, at);
        (object.contents, object.history) = Default::default();
        self.used -= object.size + OBJECT_OVERHEAD;
        self.vacated[1].push_back(slot);
        Ok(())
    }

    /// A remembered object that held the address of a pointer that was made from an integer.
    fn dead_object_at(&self, pointer: Pointer) -> Option<&Object> {
        let dead = self.vacated.iter().flat_map(|slots| slots.iter().rev());
        let mut dead = dead.map(|&slot| &self.objects[slot as usize]);
        dead.find(|object| object.reaches(pointer.address)).filter(|_| pointer.is_exposed())
    }

    #[inline]
    pub(crate) fn stack_mark(&self) -> StackMark {
        StackMark { objects: self.stack.len(), top: self.stack_top, bytes: self.stack_bytes }
    }

    pub(crate) fn stack_bytes(&self) -> u64 {
        self.stack_bytes
    }

    /// Whether a stack object of this size has room among the target's addresses, and in memory.
    pub(crate) fn has_stack_addresses(&self, size: u64) -> bool {
        self.stack_top.saturating_add(size) < self.stack_start / 3 * 4 - 2 * GAP
            && self.used < self.limit
    }

    /// Whether `pointer` is into an object that was put on the stack after `mark`.
    pub(crate) fn is_above(&self, pointer: Pointer, mark: StackMark) -> bool {
        let is_on_stack = |it: &&Object| it.kind == ObjectKind::Stack && it.state != State::Dead;
        self.object(pointer).filter(is_on_stack).is_some_and(|object| object.address >= mark.top)
    }

    #[inline]
    pub(crate) fn push(&mut self, size: u64, alignment: u64, made: Location) -> Pointer {
        let address = barely_aligned(self.stack_top, alignment);
        self.stack_top = address + size + 1;
        self.stack_bytes += size;
        self.used += OBJECT_OVERHEAD;
        let pointer = self.add(ObjectKind::Stack, address, size, site(made));
        self.objects[pointer.object as usize].contents.reset(size as usize, self.word_shift);
        pointer
    }

    /// Ends the lives of the stack objects that were made after `mark`.
    #[inline]
    pub(crate) fn pop_to(&mut self, mark: StackMark) {
        for slot in self.stack.drain(mark.objects.min(self.stack.len())..) {
            let object = &mut self.objects[slot as usize];
            (object.state, object.ended[0]) = (State::Dead, self.at);
            if object.contents.len() > KEPT_BYTES {
                object.contents = Contents::default();
            }
            self.vacated[0].push_back(slot);
            self.used -= OBJECT_OVERHEAD;
        }
        (self.stack_top, self.stack_bytes) = (mark.top, mark.bytes);
    }

    /// The height of the stack just after an object was pushed, if it is still there.
    pub(crate) fn mark_above(&self, pointer: Pointer) -> Option<StackMark> {
        let top = self.object(pointer).map(|object| object.address + object.size + 1)?;
        let objects = self.stack.iter().rposition(|&slot| slot == pointer.object)? + 1;
        let sizes = self.stack[objects..].iter().map(|&it| self.objects[it as usize].size);
        Some(StackMark { objects, top, bytes: self.stack_bytes - sizes.sum::<u64>() })
    }

    /// Starts or ends the lifetime of a stack object, which loses its contents either way.
    pub(crate) fn set_alive(&mut self, pointer: Pointer, is_alive: bool, at: Location) {
        let is_on_stack = |it: &Object| it.kind == ObjectKind::Stack && it.state != State::Dead;
        if self.object(pointer).is_some_and(is_on_stack) {
            let object = &mut self.objects[pointer.object as usize];
            object.state = if is_alive { State::Alive } else { State::Dormant };
            (object.ended[0], object.is_constant) = (at, false);
            if is_alive {
                object.contents.reset(object.size as usize, self.word_shift);
            }
        }
    }

    pub(crate) fn set_constant(&mut self, pointer: Pointer, is_constant: bool) {
        self.objects[pointer.object as usize].is_constant = is_constant;
    }

    /// Forbids or allows writes to an object, if `size` bytes from `pointer` are all of it.
    pub(crate) fn set_invariant(&mut self, pointer: Pointer, size: u64, is_invariant: bool) {
        if self.object(pointer).is_some_and(|it| it.address == pointer.address && size >= it.size) {
            self.set_constant(pointer, is_invariant);
        }
    }

    /// Makes any access to a global stop the run with this message, or with `None` allows it again.
    pub(crate) fn set_unknown(&mut self, pointer: Pointer, message: Option<&str>) {
        let state = message.map_or(State::Alive, |message| State::Unknown(message.into()));
        self.objects[pointer.object as usize].state = state;
    }
}
