//! The course of a proof: corner values, then defined inputs, then deeper loops, then `undef`.

use std::time::Duration;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::encode::{Behaviour, Gap, Mode, Purpose, UndefInputs, World, encode};
use crate::refinement::{Obligation, obligations};
use crate::replay::Stage;
use crate::smt::{Answer, Claim, Model, Outcome, Search, Session, Side, SolverError, Term, Terms};
use crate::{Counterexample, Options, Subject, Verdict, merging, subject};

/// How far loops are unrolled at first. Most mistakes show by then.
const FIRST_UNROLL: u32 = 2;
/// The time that each claim gets at first, so that a hard one does not hide a false one.
const FIRST_TRY: Duration = Duration::from_millis(700);
/// The time for each step towards a simpler counterexample.
const SIMPLIFYING: Duration = Duration::from_millis(150);

/// Why a proof does not go through.
enum Setback {
    Refuted(Box<Counterexample>),
    Unknown(String),
}

struct Proof<'a, 'b, 's> {
    world: &'b World<'a>,
    stage: Result<Stage<'a>, String>,
    session: &'b mut Session<'s>,
    options: Options,
    /// The goals that have been proved in this round.
    proved: FxHashSet<Term<'a>>,
}

pub(crate) fn decide(subjects: [Subject; 2], options: Options, session: &mut Session) -> Verdict {
    if let Some(reason) = subject::mismatch(subjects) {
        return Verdict::Unknown(reason);
    }
    if subject::are_identical(subjects) {
        return Verdict::Correct;
    }
    let terms = Terms::default();
    let world = match World::new(&terms, subjects) {
        Ok(world) => world,
        Err(gap) => return Verdict::Unknown(gap.to_string()),
    };
    let stage = Stage::new(subjects);
    let mut proof = Proof { world: &world, stage, session, options, proved: FxHashSet::default() };
    match proof.run() {
        Ok(bounds) if bounds.is_empty() => Verdict::Correct,
        Ok(bounds) => Verdict::Bounded(format!("no counterexample where {}", bounds.join(" and "))),
        Err(Setback::Refuted(counterexample)) => Verdict::Incorrect(counterexample),
        Err(Setback::Unknown(reason)) => Verdict::Unknown(reason),
    }
}

/// Whether a step went through. A counterexample ends the proof, and any other setback only bounds it.
fn went_through<T>(step: Result<T, Setback>) -> Result<Option<T>, Setback> {
    match step {
        Err(Setback::Unknown(_)) => Ok(None),
        step => step.map(Some),
    }
}

impl<'a> Proof<'a, '_, '_> {
    /// The bounds within which the target refines the source.
    fn run(&mut self) -> Result<Vec<String>, Setback> {
        let mut unroll = self.options.unroll.min(FIRST_UNROLL);
        let [source, _] = self.encode(Purpose::Refute, UndefInputs::None, unroll)?;
        if let (Ok(stage), []) = (&self.stage, &source.doubts[..])
            && let Some(counterexample) = stage.try_corners(self.session.deadline)
        {
            return Err(Setback::Refuted(counterexample.into()));
        }
        let mut covers_loops = self.prove_loops(unroll)?;
        while !covers_loops && unroll < self.options.unroll {
            let deeper = self.options.unroll.min(unroll.saturating_mul(4));
            let Some(covers) = went_through(self.prove_loops(deeper))? else { break };
            (unroll, covers_loops) = (deeper, covers);
        }
        let mut bounds = Vec::new();
        if !covers_loops {
            let times = document::wording::counted(unroll as usize, "time");
            bounds.push(format!("each loop goes round at most {times}"));
        }
        if went_through(self.prove(UndefInputs::Arguments, unroll))?.is_none() {
            bounds.push("no input is `undef`".into());
        } else if went_through(self.prove(UndefInputs::All, unroll))?.is_none() {
            bounds.push("neither memory nor the result of a call is `undef`".into());
        }
        Ok(bounds)
    }

    /// Proves the rewrite for defined inputs, and tells whether no loop can go round more often.
    fn prove_loops(&mut self, unroll: u32) -> Result<bool, Setback> {
        let [source, target] = self.prove(UndefInputs::None, unroll)?;
        let exceeds = (source.exceeds | target.exceeds) & !source.undefined & !source.excused;
        let limit = self.session.time_left() / 4;
        let formula = exceeds & self.world.facts(&[exceeds]);
        let answer = self.session.within(limit, |session| session.check(formula, &[]));
        Ok(matches!(answer, Ok(Answer::Impossible)))
    }

    fn encode(
        &self,
        purpose: Purpose,
        undef: UndefInputs,
        unroll: u32,
    ) -> Result<[Behaviour<'a>; 2], Setback> {
        let mode = Mode { purpose, undef, unroll, deadline: self.session.deadline };
        let side = |side| {
            encode(self.world, side, mode).map_err(|gap| match gap {
                Gap::Time => self.failure(SolverError::TimedOut),
                gap => Setback::Unknown(gap.to_string()),
            })
        };
        let mut behaviours = [side(Side::Source)?, side(Side::Target)?];
        if let Some(construct) = merging::find(self.world, &behaviours) {
            let (terms, source) = (self.world.terms, &mut behaviours[0]);
            source.doubts.push((terms.truth(true), construct));
            source.excused |= terms.truth(purpose == Purpose::Refute);
        }
        Ok(behaviours)
    }

    fn failure(&self, error: SolverError) -> Setback {
        Setback::Unknown(match error {
            SolverError::TimedOut => {
                format!("the time limit of {} s was reached", self.options.time_limit.as_secs_f64())
            }
            SolverError::Failed(reason) => reason,
        })
    }

    fn prove(&mut self, undef: UndefInputs, unroll: u32) -> Result<[Behaviour<'a>; 2], Setback> {
        let mut behaviours = self.encode(Purpose::Prove, undef, unroll)?;
        let mut open = obligations(self.world, &mut behaviours, Purpose::Prove);
        open.retain(|it| undef == UndefInputs::None || !it.follows_from_defined_inputs());
        open.retain(|it| undef != UndefInputs::All || !self.proved.contains(&it.claim.goal));
        if undef != UndefInputs::All {
            self.proved.clear();
        }
        let doubts = behaviours.iter().rev().flat_map(|it| &it.doubts).collect_vec();
        let (world, wanted) =
            (self.world, doubts.iter().map(|(is_reached, _)| *is_reached).collect_vec());
        let search = Search { facts: &|roots| world.facts(roots), wanted: &wanted };
        let Some(model) = self.find_false(open, &search)? else { return Ok(behaviours) };
        // The interpreter's memory is never `undef`, so this only bounds the proof.
        let unconfirmed =
            if undef == UndefInputs::All { None } else { self.refute(undef, unroll)? };
        let doubt = doubts.iter().find(|(is_reached, _)| model.holds(*is_reached));
        let construct = added_promise(&behaviours).or(doubt.map(|it| it.1.clone()));
        Err(Setback::Unknown(match (construct, unconfirmed) {
            (Some(construct), _) => Gap::Construct(construct).to_string(),
            (_, Some(reason)) => format!("the solver has a counterexample, but {reason}"),
            _ if behaviours[1].accesses.iter().any(|it| it.ty.is_some()) => {
                Gap::Construct("a change of `!tbaa`".into()).to_string()
            }
            _ if behaviours[0].memory.reads_uninitialized => {
                "it depends on whether memory that was never written is `undef` or poison".into()
            }
            _ => "it depends on more than is modelled of calls and of addresses".into(),
        }))
    }

    /// A model in which one of the claims is false.
    fn find_false(
        &mut self,
        mut open: Vec<Obligation<'a>>,
        search: &Search<'a, '_>,
    ) -> Result<Option<Model<'a>>, Setback> {
        let share = self.session.time_left() / (2 * open.len().max(1) as u32);
        let first_limit = if open.len() > 1 { FIRST_TRY.min(share) } else { Duration::ZERO };
        for limit in [first_limit, self.options.time_limit] {
            for obligation in std::mem::take(&mut open) {
                match self
                    .session
                    .within(limit, |session| search.decide(&obligation.claim, session))
                {
                    Ok(Outcome::Holds) => _ = self.proved.insert(obligation.claim.goal),
                    Ok(Outcome::Fails(model)) => return Ok(Some(model)),
                    Err(SolverError::TimedOut) => open.push(obligation),
                    Err(error) => return Err(self.failure(error)),
                }
            }
        }
        if open.is_empty() { Ok(None) } else { Err(self.failure(SolverError::TimedOut)) }
    }

    /// Looks for a counterexample that the interpreter confirms, and fails with it. Otherwise tells
    /// why one was not confirmed, if there was one.
    fn refute(&mut self, undef: UndefInputs, unroll: u32) -> Result<Option<String>, Setback> {
        let mut behaviours = self.encode(Purpose::Refute, undef, unroll)?;
        let mut open = obligations(self.world, &mut behaviours, Purpose::Refute);
        open.retain(|it| !self.proved.contains(&it.claim.goal));
        open.retain(|it| undef == UndefInputs::None || !it.follows_from_defined_inputs());
        let stage = match &self.stage {
            Ok(stage) => stage,
            Err(reason) => return Ok(Some(reason.clone())),
        };
        let cast = stage.cast(self.world, &behaviours, undef);
        let (wanted, preferences) = (cast.wanted(), cast.preferences());
        let search = Search { facts: &|roots| cast.facts(roots), wanted: &wanted };
        let (mut unconfirmed, mut failure) = (None, None);
        for (index, Obligation { claim, is_about_definedness }) in open.iter().enumerate() {
            let limit = self.session.time_left() / if index + 1 < open.len() { 2 } else { 1 };
            let model = match self.session.within(limit, |session| search.decide(claim, session)) {
                Ok(Outcome::Fails(model)) => model,
                Ok(Outcome::Holds) => continue,
                Err(error) => {
                    failure = Some(error);
                    continue;
                }
            };
            let simpler = simplify(claim.clone(), &model, &preferences, &search, self.session);
            match cast
                .replay(&simpler, *is_about_definedness)
                .or_else(|_| cast.replay(&model, *is_about_definedness))
            {
                Ok(counterexample) => return Err(Setback::Refuted(counterexample.into())),
                Err(reason) => unconfirmed = unconfirmed.or(Some(reason)),
            }
        }
        failure.map_or(Ok(unconfirmed), |error| Err(self.failure(error)))
    }
}

/// Names a promise that the target makes of a callee, and that none of the source's calls of it makes.
fn added_promise<'a>([source, target]: &[Behaviour<'a>; 2]) -> Option<String> {
    target.requests().find_map(|(_, new)| {
        let old = source.requests().filter(|(_, old)| old.callee == new.callee).collect_vec();
        let is_added = |promise: &_| old.iter().all(|(_, old)| !old.promises.contains(promise));
        let promise = new.promises.iter().find(|it| !old.is_empty() && is_added(it))?;
        Some(format!("a new `{}` on a call", promise.text))
    })
}

/// A counterexample that meets as many of the preferences as is quickly done, the first first.
fn simplify<'a>(
    mut claim: Claim<'a>,
    model: &Model<'a>,
    preferences: &[Term<'a>],
    search: &Search<'a, '_>,
    session: &mut Session,
) -> Model<'a> {
    let mut model = model.clone();
    session.within(6 * SIMPLIFYING, |session| {
        for &preference in preferences {
            let stricter = Claim { excuse: claim.excuse | !preference, ..claim.clone() };
            if model.holds(preference) {
                claim = stricter;
            } else if let Ok(Outcome::Fails(better)) =
                session.within(SIMPLIFYING, |it| search.decide(&stricter, it))
            {
                (claim, model) = (stricter, better);
            }
        }
    });
    model
}
