//! What must hold for the target to refine the source, cut into claims that can be decided apart.

use ir::{MemoryKind, Type};
use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::encode::{
    Behaviour, Byte, Memory, MemoryId, Pointer, Purpose, Request, Scalar, World, leaves,
};
use crate::smt::{ChoiceKind, Choices, Claim, Op, Side, Term};

pub(crate) struct Obligation<'a> {
    pub claim: Claim<'a>,
    /// The claim is that the target's behaviour is defined.
    pub is_about_definedness: bool,
}

/// One thing that must hold, with the values that it compares.
struct Goal<'a> {
    holds: Term<'a>,
    hints: Vec<[Term<'a>; 2]>,
}

struct Comparison<'a, 'b> {
    world: &'b World<'a>,
    purpose: Purpose,
    goals: Vec<Goal<'a>>,
    /// The functions differ in a way that may be allowed.
    excuse: Term<'a>,
}

pub(crate) fn obligations<'a>(
    world: &World<'a>,
    [source, target]: &mut [Behaviour<'a>; 2],
    purpose: Purpose,
) -> Vec<Obligation<'a>> {
    let excuse = source.undefined | source.excused | source.exceeds | target.excused;
    let mut comparison = Comparison { world, purpose, goals: Vec::new(), excuse };
    comparison.require(source.returns.equals(target.returns));
    let subject = world.subject(Side::Source);
    let types = leaves(&subject.function().signature.result, subject.module.environment())
        .unwrap_or_default();
    for (ty, (&old, &new)) in types.iter().zip(source.result.iter().zip(&target.result)) {
        comparison.value(source.returns, ty, old, new);
    }
    comparison.calls(source, target);
    if purpose == Purpose::Prove {
        comparison.calls_without_effects(source, target);
        comparison.typed_accesses(source, target);
    }
    let (shows, memories) = (source.shows_memory, [source.final_memory, target.final_memory]);
    comparison.memory([&mut source.memory, &mut target.memory], memories, |is_known, object| {
        shows & is_known & (!World::is_local(object) | world.is_on_heap(object))
    });

    let excuse = comparison.excuse;
    let claim = Claim { excuse, goal: !target.undefined, hints: Vec::new() };
    let others = grouped(comparison.goals).into_iter().map(|Goal { holds, hints }| Obligation {
        claim: Claim { excuse: excuse | target.exceeds, goal: holds, hints },
        is_about_definedness: false,
    });
    let all = [Obligation { claim, is_about_definedness: true }].into_iter().chain(others);
    all.filter(|it| !(it.claim.goal | it.claim.excuse).is_ones())
        .unique_by(|it| it.claim.goal)
        .collect()
}

impl<'a> Comparison<'a, '_> {
    fn require(&mut self, holds: Term<'a>) {
        self.goals.push(Goal { holds, hints: Vec::new() });
    }

    fn value(&mut self, condition: Term<'a>, ty: &Type, old: Scalar<'a>, new: Scalar<'a>) {
        let matters = condition & !old.poison;
        let number =
            |bits| if ty.is_pointer() { self.world.address(Pointer::unpack(bits)) } else { bits };
        let hint = [old.bits, new.bits].map(number);
        for holds in [!new.poison, new.poison | self.are_same(ty, old.bits, new.bits)] {
            self.goals.push(Goal { holds: matters.implies(holds), hints: vec![hint] });
        }
    }

    /// A pointer without an object may become any with its address. As in LLVM, one that equals
    /// `null` may become `null`.
    fn are_same(&self, ty: &Type, old: Term<'a>, new: Term<'a>) -> Term<'a> {
        if !ty.is_pointer() {
            return old.equals(new);
        }
        let [a, b] = [old, new].map(Pointer::unpack);
        let [from, to] = [a, b].map(|it| self.world.address(it));
        old.equals(new)
            | (a.object.is(0) | from.is(0)) & from.equals(to)
            | self.may_be_merged(a.object, b.object)
    }

    /// Two `alloca`s that have not been paired may still stand for each other, so they refute nothing.
    fn may_be_merged(&self, old: Term<'a>, new: Term<'a>) -> Term<'a> {
        let differ = World::is_local(old)
            & (World::is_local(new) | !self.world.is_writable(new))
            & !old.equals(new);
        self.world.terms.truth(self.purpose == Purpose::Refute) & differ
    }

    /// Whether the callee is the same, and the target promises no more of it.
    fn are_alike(&self, old: &Request<'a>, new: &Request<'a>) -> Term<'a> {
        let allows = |&kind: &MemoryKind| {
            new.effects.on(kind).or(old.effects.on(kind)) == new.effects.on(kind)
        };
        let promises_no_more = new.promises.iter().all(|it| old.promises.contains(it))
            && MemoryKind::ALL.iter().all(allows)
            && old.is_barrier() == new.is_barrier();
        let [from, to] = [old, new].map(|it| self.world.address(it.callee));
        let promises_no_more = promises_no_more || self.purpose == Purpose::Refute;
        self.world.terms.truth(old.form == new.form && promises_no_more) & from.equals(to)
    }

    fn calls(&mut self, source: &mut Behaviour<'a>, target: &mut Behaviour<'a>) {
        let (terms, first_goal) = (self.world.terms, self.goals.len());
        let are_fixed = self.purpose == Purpose::Prove || are_calls_fixed([source, target]);
        let same_count = source.call_count.equals(target.call_count);
        self.require(same_count);
        for (old, new) in source.calls.iter().cartesian_product(&target.calls) {
            let (Some(before), Some(after)) = (&old.request, &new.request) else { continue };
            let (Some(first), Some(second)) = (before.index, after.index) else { continue };
            let both = old.reach & new.reach & first.equals(second);
            if both.is_zero() {
                continue;
            }
            let are_alike = self.are_alike(before, after);
            self.require(both.implies(are_alike));
            if before.form != after.form
                || before.callee.object.equals(after.callee.object).is_zero()
            {
                continue;
            }
            for ((ty, old), (_, new)) in before.arguments.iter().zip(&after.arguments) {
                self.value(both, ty, *old, *new);
            }

            let memories = [before.memory, after.memory];
            self.memory([&mut source.memory, &mut target.memory], memories, |is_known, object| {
                let is_passed = terms.any(before.readable.iter().map(|it| it.equals(object)));
                let reads = |kind| terms.truth(before.reads(kind));
                both & (reads(MemoryKind::Other) & is_known
                    | reads(MemoryKind::Argument) & is_passed)
            });
        }
        if !are_fixed {
            self.excuse |= !terms.all(self.goals.drain(first_goal..).map(|it| it.holds));
        }
    }

    /// The target claims a type only where the source does, or where no other claim can clash with it.
    fn typed_accesses(&mut self, source: &Behaviour<'a>, target: &Behaviour<'a>) {
        let terms = self.world.terms;
        let claims = target.accesses.iter().filter(|new| new.ty.is_some()).map(|new| {
            let earlier = source
                .accesses
                .iter()
                .filter(|old| old.ty == new.ty && old.is_write >= new.is_write);
            let is_kept = terms.any(earlier.map(|old| old.reach & old.is_at(new)));
            let is_private = World::is_private(new.pointer.object);
            let rivals =
                target.accesses.iter().filter(|it| it.ty.is_some() && !is_private.is_zero());
            let clashes = rivals.map(|other| {
                other.conflicts_with(new) & !(terms.truth(other.ty == new.ty) & other.is_at(new))
            });
            new.reach.implies(is_kept | is_private & !terms.any(clashes))
        });
        self.goals.extend(claims.map(|holds| Goal { holds, hints: Vec::new() }));
    }

    /// A call may be undefined for some inputs, so the target makes only those that the source makes.
    fn calls_without_effects(&mut self, source: &Behaviour<'a>, target: &Behaviour<'a>) {
        let terms = self.world.terms;
        let requests =
            |behaviour| Behaviour::requests(behaviour).filter(|(_, it)| it.index.is_none());
        for (new, after) in requests(target).filter(|(_, it)| !it.is_speculatable) {
            let matches =
                requests(source).filter(|(_, it)| it.form == after.form).map(|(old, before)| {
                    let arguments = before.arguments.iter().zip(&after.arguments).map(
                        |((ty, old), (_, new))| {
                            old.poison | !new.poison & self.are_same(ty, old.bits, new.bits)
                        },
                    );
                    old.reach
                        & self.are_alike(before, after)
                        & before.version.equals(after.version)
                        & terms.all(arguments)
                });
            let holds = new.reach.implies(terms.any(matches));
            let alike = requests(source)
                .filter(|(_, it)| it.callee == after.callee && it.form == after.form);
            let pairs = alike.flat_map(|(_, before)| before.arguments.iter().zip(&after.arguments));
            self.goals
                .push(Goal { holds, hints: pairs.map(|(a, b)| [a.1.bits, b.1.bits]).collect() });
        }
    }

    /// Compares the bytes of the objects that `is_seen` accepts. It is told whether others know them.
    fn memory(
        &mut self,
        [source, target]: [&mut Memory<'a>; 2],
        at: [MemoryId; 2],
        is_seen: impl Fn(Term<'a>, Term<'a>) -> Term<'a>,
    ) {
        let (world, terms) = (self.world, self.world.terms);
        let anywhere = target.choose(ChoiceKind::Passed, terms.truth(false), world.pointer_bits);
        let written = source
            .written_locations(at[0], anywhere)
            .into_iter()
            .chain(target.written_locations(at[1], anywhere));
        for (object, locations) in
            written.unique().into_group_map_by(|it| it.0).into_iter().sorted_by_key(|it| it.0.id)
        {
            let is_seen = is_seen(
                source.is_visible(at[0], object) & target.is_visible(at[1], object),
                object,
            );
            if is_seen.is_zero() {
                continue;
            }
            let (old, new) = (
                source.observe(world, at[0], &locations),
                target.observe(world, at[1], &locations),
            );
            let goals = old.iter().zip(&new).map(|(&old, &new)| Goal {
                holds: is_seen
                    .implies(refines(old, new) | self.may_be_merged(old.object(), new.object())),
                hints: vec![[old.value.bits, new.value.bits]],
            });
            let (open, mut fixed): (Vec<_>, Vec<_>) =
                goals.partition(|it| it.holds.has(Choices::all(Side::Source)));
            self.require(terms.all(fixed.drain(..).map(|it| it.holds)));
            self.goals.extend(open);
        }
    }
}

/// Whether any change to the calls with effects shows. One that keeps no state of its own may be
/// moved or merged, so it must be the only one.
fn are_calls_fixed(behaviours: [&Behaviour; 2]) -> bool {
    let requests = behaviours.iter().flat_map(|it| it.requests()).map(|(_, request)| request);
    let (with, without): (Vec<_>, Vec<_>) = requests.partition(|it| it.index.is_some());
    let is_single =
        |it: &&Behaviour| it.requests().filter(|(_, it)| it.index.is_some()).count() == 1;
    let is_ever_pure = with.iter().any(|with| without.iter().any(|it| it.callee == with.callee));
    let is_one_callee = behaviours.iter().all(is_single) && with[0].callee == with[1].callee;
    !is_ever_pure && (is_one_callee || with.iter().all(|it| it.is_opaque()))
}

fn refines<'a>(old: Byte<'a>, new: Byte<'a>) -> Term<'a> {
    if old == new {
        return old.provenance.terms.truth(true);
    }
    let keeps_object = old.object().is(0) | old.provenance.equals(new.provenance);
    old.value.poison | !new.value.poison & old.value.bits.equals(new.value.bits) & keeps_object
}

/// Joins the goals that share a choice of the source, since one pick must meet them all.
fn grouped<'a>(goals: Vec<Goal<'a>>) -> Vec<Goal<'a>> {
    let mut groups: Vec<Option<(Goal, Vec<Term>)>> = Vec::new();
    let mut owners = FxHashMap::<Term, usize>::default();
    for mut goal in goals.into_iter().filter(|it| !it.holds.is_ones()) {
        let mut choices = goal.holds.find(Choices::all(Side::Source));
        let earlier = choices.iter().filter_map(|it| groups[*owners.get(it)?].take()).collect_vec();
        for (other, theirs) in earlier {
            goal.holds = other.holds & goal.holds;
            goal.hints.splice(..0, other.hints);
            choices.extend(theirs);
        }
        let choices = choices.into_iter().unique().collect_vec();
        owners.extend(choices.iter().map(|&choice| (choice, groups.len())));
        groups.push(Some((goal, choices)));
    }
    groups.into_iter().flatten().map(|(goal, _)| goal).collect()
}

impl Obligation<'_> {
    /// Whether the claim holds for `undef` inputs, once all claims hold for the others. It does if the
    /// target looks at each input once: what it sees then is an input for the source too.
    pub fn follows_from_defined_inputs(&self) -> bool {
        let mut looks = self.claim.goal.find(Choices::all(Side::Target));
        looks.retain(|it| {
            !it.has(Choices::of(Side::Target, ChoiceKind::Loose)) && !it.origin().is_constant()
        });
        // Any other origin is that of a frozen poison, which does not look at an input.
        let inputs =
            looks.iter().map(|it| it.origin()).filter(|it| matches!(it.op(), Op::Input(_)));
        let is_once =
            || inputs.collect_vec().into_iter().array_combinations().all(are_different_inputs);
        looks.is_empty() || !self.is_about_definedness && !self.claim.alternates() && is_once()
    }
}

fn are_different_inputs<'a>([a, b]: [Term<'a>; 2]) -> bool {
    let differ = |(a, b): (Term<'a>, Term<'a>)| a.sort() == b.sort() && a.equals(b).is_zero();
    a.op() != b.op() || a.arguments().into_iter().zip(b.arguments()).any(differ)
}
