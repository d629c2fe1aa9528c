//! Chooses the accesses that could become one.

use std::collections::BTreeSet;
use std::ops::Range;

use ir::{AttachmentKind, Definition, Id, InstructionId, Opcode, Type};
use itertools::Itertools;
use protocol::coalescing::{AccessLimits, Inspection};
use rustc_hash::{FxHashMap, FxHashSet};

use super::access::Access;
use super::{CoalesceContext, access};
use crate::slice;

/// The most instructions between the first access of a merge and its last.
pub(super) const REACH: usize = 64;
const WIDTHS: [u64; 5] = [32, 16, 8, 4, 2];
/// Unlike fields are taken apart and put together in one integer.
pub(super) const WIDEST_INTEGER: u64 = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum MergeKind {
    Loads,
    Stores,
    /// Loads whose values are stored side by side again.
    Copy,
}

/// A merge that is reported as one finding. Only a copy can have more than one piece.
#[derive(Clone, Debug)]
pub(super) struct Plan<'a> {
    pub kind: MergeKind,
    pub pieces: Vec<Piece<'a>>,
}

/// What becomes one load, one store, or one of each. Both lists are ordered by offset.
#[derive(Clone, Debug, Default)]
pub(super) struct Piece<'a> {
    pub width: u64,
    pub loads: Vec<Access<'a>>,
    pub stores: Vec<Access<'a>>,
}

/// What LLVM allows. A part that is waived allows anything.
#[derive(Clone, Copy, Default)]
pub(super) struct Constraints<'i> {
    pub inspection: Option<&'i Inspection>,
    pub waives_aliases: bool,
    pub waives_alignment: bool,
}

/// A load, a store, or the two halves of a copied field.
type Member<'a> = (Option<Access<'a>>, Option<Access<'a>>);

impl MergeKind {
    pub const ALL: [Self; 3] = [Self::Copy, Self::Loads, Self::Stores];
}

impl<'a> Plan<'a> {
    pub fn loads(&self) -> impl Iterator<Item = &Access<'a>> + Clone {
        self.pieces.iter().flat_map(|piece| &piece.loads)
    }

    pub fn stores(&self) -> impl Iterator<Item = &Access<'a>> + Clone {
        self.pieces.iter().flat_map(|piece| &piece.stores)
    }

    pub fn ids(&self) -> impl Iterator<Item = InstructionId> + Clone {
        self.loads().chain(self.stores()).map(|access| access.id)
    }

    /// The accesses that go, if the back end has merged none of them itself.
    pub fn most_saved(&self) -> u32 {
        let sides = self.pieces.iter().flat_map(|piece| [&piece.loads, &piece.stores]);
        sides.map(|accesses| accesses.len().saturating_sub(1) as u32).sum()
    }

    /// Whether both plans can be made. A load that rises and a store that sinks can pass each other,
    /// though neither passes the other's old place.
    pub fn goes_with(&self, other: &Self, constraints: Constraints) -> bool {
        let keeps_order = |rising: &Self, sinking: &Self| {
            let (top, bottom) = (rising.span().0, sinking.span().1);
            let mut pairs = rising.loads().cartesian_product(sinking.stores());
            bottom < top
                || pairs.all(|(load, store)| {
                    load.id < store.id
                        || constraints.reaches(load, store.id)
                        || constraints.reaches(store, load.id)
                })
        };
        keeps_order(self, other) && keeps_order(other, self)
    }

    /// The plan's first instruction and its last.
    pub fn span(&self) -> (InstructionId, InstructionId) {
        self.ids().minmax().into_option().expect("a plan has members")
    }
}

impl<'a> Piece<'a> {
    /// The loads, if it has any.
    pub fn members(&self) -> &[Access<'a>] {
        if self.loads.is_empty() { &self.stores } else { &self.loads }
    }

    /// The type of every member, if they can be lanes of one vector.
    pub fn lane(&self) -> Option<&'a Type> {
        let first = self.members().first()?;
        let fits =
            |it: &Access| it.ty == first.ty && (it.offset - first.offset) % first.size as i64 == 0;
        (first.ty.vector().is_none() && self.members().iter().all(fits)).then_some(first.ty)
    }

    /// An integer would lose a pointer's provenance.
    pub fn has_pointers(&self) -> bool {
        self.members().iter().any(|access| access.ty.is_pointer())
    }

    pub fn is_full(&self) -> bool {
        self.members().iter().map(|access| access.size).sum::<u64>() == self.width
    }

    fn push(&mut self, (load, store): Member<'a>) {
        self.loads.extend(load);
        self.stores.extend(store);
    }
}

impl Constraints<'_> {
    /// These constraints, and then each with one part waived.
    pub fn and_waived(self) -> [Self; 3] {
        [self, Self { waives_aliases: true, ..self }, Self { waives_alignment: true, ..self }]
    }

    pub fn waives(&self) -> bool {
        self.waives_aliases || self.waives_alignment
    }

    pub fn access_limits(&self, access: &Access) -> Option<&AccessLimits> {
        self.inspection?.accesses.get(&slice::line(access.id))
    }

    /// Whether a load can move up to `goal`, or a store down.
    pub fn reaches(&self, access: &Access, goal: InstructionId) -> bool {
        let goal_line = slice::line(goal);
        let is_clear = |constraints: &AccessLimits| match access.is_store() {
            _ if self.waives_aliases && constraints.alias.is_some() => true,
            true => constraints.limit >= goal_line,
            false => constraints.limit <= goal_line,
        };
        access.id.index().abs_diff(goal.index()) <= REACH
            && (self.inspection.is_none() || self.access_limits(access).is_some_and(is_clear))
    }

    /// Loads meet at the first of them, and stores at the last.
    fn can_meet<'a>(&self, accesses: impl Iterator<Item = &'a Access<'a>> + Clone) -> bool {
        let Some((first, last)) = accesses.clone().map(|it| it.id).minmax().into_option() else {
            return true;
        };
        accesses.into_iter().all(|it| self.reaches(it, if it.is_store() { last } else { first }))
    }

    pub fn alignment_at(&self, start: i64, accesses: &[Access]) -> u64 {
        let known = |it: &Access| {
            it.alignment.max(self.access_limits(it).map_or(1, |known| known.alignment))
        };
        access::alignment_at(start, accesses.iter().map(|it| (it.offset, known(it))))
    }

    /// The alignment that one access in place of these needs, if the target has one so wide.
    pub fn needed_alignment(&self, accesses: &[Access], width: u64) -> Option<u64> {
        let Some((inspection, first)) = self.inspection.zip(accesses.first()) else {
            return Some(1);
        };
        inspection.widths.get(&first.space())?.get(&width).copied()
    }

    fn is_fast(&self, accesses: &[Access], width: u64) -> bool {
        let Some(first) = accesses.first() else { return true };
        let is_met =
            |needed| self.waives_alignment || self.alignment_at(first.offset, accesses) >= needed;
        self.needed_alignment(accesses, width).is_some_and(is_met)
    }

    /// The bytes past its last field that a wide load reads with no proof that it may. Those between
    /// two fields need none, as an object has no holes.
    pub fn assumed(&self, piece: &Piece) -> Option<Range<i64>> {
        let (end, first) = (piece.loads.last()?.end(), piece.loads.iter().min_by_key(|it| it.id)?);
        let proven =
            first.offset + self.access_limits(first).map_or(0, |known| known.readable) as i64;
        Some(end.max(proven)..piece.loads[0].offset + piece.width as i64)
            .filter(|it| !it.is_empty())
    }
}

impl<'a> CoalesceContext<'a> {
    /// The possible merges, ordered by their first instruction. No two share an access.
    pub(super) fn plans(&self, constraints: Constraints) -> Vec<Plan<'a>> {
        let (mut plans, mut taken) = (Vec::<Plan>::new(), FxHashSet::default());
        for kind in MergeKind::ALL {
            for family in self.families(kind, &taken) {
                let start = plans.len();
                for piece in self.pieces(kind, &family, constraints, &mut taken) {
                    match plans[start..].last_mut() {
                        Some(plan)
                            if kind == MergeKind::Copy && can_join(plan, &piece, constraints) =>
                        {
                            plan.pieces.push(piece);
                        }
                        _ => plans.push(Plan { kind, pieces: vec![piece] }),
                    }
                }
            }
        }
        plans.sort_by_cached_key(Plan::span);
        plans
    }

    /// Members of one stretch and object, by offset. One that repeats an offset starts a new family.
    fn families(&self, kind: MergeKind, taken: &FxHashSet<InstructionId>) -> Vec<Vec<Member<'a>>> {
        let is_free = |access: &&Access| !taken.contains(&access.id) && self.is_mergeable(access);
        let mut families: Vec<(BTreeSet<i64>, Vec<Member>)> = Vec::new();
        let mut open = FxHashMap::default();
        for access in self
            .accesses
            .all
            .iter()
            .filter(|it| it.is_store() == (kind != MergeKind::Loads))
            .filter(is_free)
        {
            let (member, source) = match (kind, self.source(access).filter(is_free)) {
                (MergeKind::Loads, _) => ((Some(*access), None), None),
                (MergeKind::Stores, _) => ((None, Some(*access)), None),
                (MergeKind::Copy, None) => continue,
                (MergeKind::Copy, Some(load)) => {
                    ((Some(*load), Some(*access)), Some((load.object, load.offset - access.offset)))
                }
            };
            let index = open.entry((access.stretch, access.object, source)).or_insert(usize::MAX);
            if families.get(*index).is_none_or(|(offsets, _)| offsets.contains(&access.offset)) {
                *index = families.len();
                families.push(Default::default());
            }
            families[*index].0.insert(access.offset);
            families[*index].1.push(member);
        }
        let families = families.into_iter().map(|(_, members)| members).filter(|it| it.len() > 1);
        families.update(|members| members.sort_by_key(|member| lead(member).offset)).collect()
    }

    /// The load in the same stretch whose value a store writes.
    fn source(&self, store: &Access) -> Option<&Access<'a>> {
        let value = store.instruction.operands[0].value().filter(|_| store.is_store())?;
        let Definition::Instruction(id) = self.body[value].definition else { return None };
        self.accesses.find(id).filter(|load| load.stretch == store.stretch)
    }

    fn is_mergeable(&self, access: &Access) -> bool {
        let is_whole_bytes =
            |ty| self.layout.bits(ty).is_some_and(|bits| bits >= 8 && bits.is_power_of_two());
        let is_plain = match *access.ty {
            Type::Pointer(space) => self.layout.data.is_integral(space),
            _ => !access.ty.scalar().is_pointer(),
        };
        is_plain
            && is_whole_bytes(access.ty)
            && is_whole_bytes(access.ty.scalar())
            && self.attachment(access.instruction, AttachmentKind::NonTemporal).is_none()
    }

    fn pieces(
        &self,
        kind: MergeKind,
        family: &[Member<'a>],
        constraints: Constraints,
        taken: &mut FxHashSet<InstructionId>,
    ) -> Vec<Piece<'a>> {
        let mut pieces = Vec::new();
        for start in 0..family.len() {
            let choices = WIDTHS
                .into_iter()
                .filter_map(|width| gather(&family[start..], width, constraints, taken));
            let choices = choices.filter(|piece| self.is_promising(kind, piece, constraints));
            // The widest that assumes nothing, or else the widest.
            if let Some(piece) = choices.min_by_key(|piece| constraints.assumed(piece).is_some()) {
                taken.extend(piece.loads.iter().chain(&piece.stores).map(|access| access.id));
                pieces.push(piece);
            }
        }
        pieces
    }

    fn is_promising(&self, kind: MergeKind, piece: &Piece<'a>, constraints: Constraints) -> bool {
        let members = piece.members();
        let has_shape = match piece.lane() {
            _ if kind == MergeKind::Copy => piece.lane().is_some() || !piece.has_pointers(),
            // Moving whole registers into a vector, or out of one, costs more than it saves.
            Some(lane) => lane.is_float() || members[0].size < WIDEST_INTEGER && !lane.is_pointer(),
            None => piece.width <= WIDEST_INTEGER && !piece.has_pointers(),
        };
        has_shape
            && (piece.is_full()
                || kind == MergeKind::Loads && self.may_read_more(piece, constraints))
            && constraints.is_fast(&piece.loads, piece.width)
            && constraints.is_fast(&piece.stores, piece.width)
    }

    fn may_read_more(&self, piece: &Piece<'a>, constraints: Constraints) -> bool {
        let (first, width) = (&piece.loads[0], piece.width);
        let is_dense = 2 * piece.loads.iter().map(|load| load.size).sum::<u64>() >= width
            && piece.loads.iter().any(|load| 2 * (load.end() - first.offset) as u64 > width);
        let is_plausible = |assumed: Range<i64>| {
            let base = self.layout.address(first.pointer).base;
            let has_known_end = base.global().is_some()
                || self.body.defining(base).is_some_and(|it| it.opcode == Opcode::Alloca);
            match access::enclosing_struct(&self.layout, &piece.loads) {
                _ if constraints.inspection.is_none() && has_known_end => true,
                Some((ty, start)) => self.layout.size(ty) >= Some((assumed.end - start) as u64),
                None => {
                    !has_known_end && constraints.alignment_at(first.offset, &piece.loads) >= width
                }
            }
        };
        is_dense && !self.is_sanitized && constraints.assumed(piece).is_none_or(is_plausible)
    }
}

fn lead<'m, 'a>((load, store): &'m Member<'a>) -> &'m Access<'a> {
    store.as_ref().or(load.as_ref()).expect("a member has an access")
}

/// The first of `members`, and those after it that fit in `width` bytes and can meet it.
fn gather<'a>(
    members: &[Member<'a>],
    width: u64,
    constraints: Constraints,
    taken: &FxHashSet<InstructionId>,
) -> Option<Piece<'a>> {
    let is_free =
        |(load, store): &&Member| !load.iter().chain(store).any(|it| taken.contains(&it.id));
    let mut reached = lead(members.first().filter(is_free)?).offset;
    let (start, end) = (reached, reached + width as i64);
    let mut piece = Piece { width, ..Piece::default() };
    for member in members.iter().take_while(|it| lead(it).offset < end).filter(is_free) {
        let access = lead(member);
        let fits = reached <= access.offset
            && access.end() <= end
            && constraints.can_meet(piece.loads.iter().chain(&member.0))
            && constraints.can_meet(piece.stores.iter().chain(&member.1));
        if fits {
            piece.push(*member);
            reached = access.end();
        } else if access.offset == start {
            return None;
        }
    }
    (piece.members().len() > 1).then_some(piece)
}

/// A load that rises and a store that sinks can pass each other, though neither passes the other's
/// old place. So every load must be free to pass every store of the plan that it follows.
fn can_join(plan: &Plan, piece: &Piece, constraints: Constraints) -> bool {
    constraints.can_meet(plan.loads().chain(&piece.loads))
}
