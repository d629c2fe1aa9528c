//! Decides whether, for all inputs and choices of the target, the source has choices that do as well.
//!
//! Solvers are slow on such a quantifier. So the source's choices are guessed, as terms over the
//! target's. When an input defeats every guess so far, a second query finds a guess that it does not.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::invert::Inversion;
use super::print::{Quantified, Quantifier};
use super::{Answer, ChoiceKind, Choices, Model, Op, Session, Side, SolverError, Sort, Term};

const SOURCE: Choices = Choices::all(Side::Source);
const TARGET: Choices = Choices::all(Side::Target);
const FROZEN: Choices = Choices::of(Side::Source, ChoiceKind::Frozen);

const LOOSE: Choices = Choices::of(Side::Source, ChoiceKind::Loose);

const MAX_GUESSES: usize = 40;
/// How many guesses may fit just one input, before the quantifier is left to the solver.
const MAX_NARROW_GUESSES: usize = 4;
const MAX_CANDIDATES: usize = 16;

/// That the source has choices for which `excuse` or `goal` holds.
#[derive(Clone)]
pub struct Claim<'a> {
    pub excuse: Term<'a>,
    pub goal: Term<'a>,
    /// Values of the source, each with the value of the target that it has to equal.
    pub hints: Vec<[Term<'a>; 2]>,
}

pub enum Outcome<'a> {
    Holds,
    Fails(Model<'a>),
}

pub struct Search<'a, 'b> {
    /// What is true of the inputs that some terms mention.
    pub facts: &'b dyn Fn(&[Term<'a>]) -> Term<'a>,
    /// The terms whose values a counterexample gives.
    pub wanted: &'b [Term<'a>],
}

/// A term without choices of the source, for each of those.
type Guess<'a> = FxHashMap<Term<'a>, Term<'a>>;

/// What the target picks anew at each use. A `freeze` of the source must pick before that is known.
fn late() -> Choices {
    Choices::of(Side::Target, ChoiceKind::Undef) | Choices::of(Side::Target, ChoiceKind::Passed)
}

impl<'a> Claim<'a> {
    /// Whether the order in which the two sides pick matters.
    pub fn alternates(&self) -> bool {
        self.goal.has(FROZEN) && self.goal.has(late())
    }

    fn broken(&self) -> Term<'a> {
        !self.excuse & !self.goal
    }

    /// Gives each choice the value of its counterpart in the target, or one that fits the hints.
    fn first_guess(&self) -> Guess<'a> {
        let choices = [self.goal, self.excuse].into_iter().flat_map(|part| part.find(SOURCE));
        let (choices, theirs) = (choices.unique().collect_vec(), self.goal.find(TARGET));
        let (mut guess, mut fallback, mut done) =
            (Guess::default(), Guess::default(), Guess::default());
        let mut counts = FxHashMap::<Term, usize>::default();
        for &choice in &choices {
            let mut earlier = |it: Term<'a>| fallback.get(&it).copied().unwrap_or(it.like(0));
            let origin = choice.origin().replace(SOURCE, &mut done, &mut earlier);
            let is_alike = |it: &Term| it.origin() == origin && self.may_be(choice, *it);
            let alike = theirs.iter().copied().filter(is_alike).collect_vec();
            let count = counts.entry(origin).or_default();
            let counterpart = alike.get(*count).or(alike.last()).copied();
            *count += 1;
            let value = counterpart.or(Some(origin).filter(|&it| self.may_be(choice, it)));
            fallback.insert(choice, value.unwrap_or(choice.like(0)));
            // One `undef` in the text says nothing of another.
            if !origin.is_constant() && (counterpart.is_some() || !choice.has(FROZEN | LOOSE)) {
                guess.insert(choice, fallback[&choice]);
            }
        }
        let (mut inversion, mut done) = (Inversion::default(), guess.clone());
        for [own, wanted] in self.hints.iter().filter(|[_, wanted]| !wanted.has(SOURCE)) {
            inversion.solve(own.replace(SOURCE, &mut done, &mut |choice| choice), *wanted);
        }
        for choice in choices {
            let solved = inversion.value(choice).filter(|&it| self.may_be(choice, it));
            guess.entry(choice).or_insert(solved.unwrap_or(fallback[&choice]));
        }
        guess
    }

    fn may_be(&self, choice: Term, value: Term) -> bool {
        let is_too_late = choice.has(FROZEN) && value.has(late()) && self.alternates();
        choice.sort() == value.sort() && !value.has(SOURCE) && !is_too_late
    }

    fn hints_for(&self, choice: Term<'a>) -> impl Iterator<Item = Term<'a>> {
        self.hints.iter().flat_map(move |&[_, hint]| match choice.width() {
            1 => [hint.sign(), !hint.sign()],
            _ => [hint, hint ^ hint.sign_mask()],
        })
    }

    /// The terms that a choice is likely to need to be, the likeliest first.
    fn candidates(&self, choice: Term<'a>, first: Term<'a>, theirs: &[Term<'a>]) -> Vec<Term<'a>> {
        let origin = choice.origin();
        let alike = theirs.iter().copied().filter(|it| it.origin() == origin);
        let likely = [first].into_iter().chain(alike).chain([origin]).chain(self.hints_for(choice));
        let likely = likely.filter(|&it| self.may_be(choice, it)).unique().take(MAX_CANDIDATES);
        let corners = [choice.like(0), choice.like(-1), choice.like(1), choice.sign_mask()];
        likely.chain(corners).chain([!choice.sign_mask()]).unique().collect()
    }
}

impl<'a> Search<'a, '_> {
    pub fn decide(
        &self,
        claim: &Claim<'a>,
        session: &mut Session,
    ) -> Result<Outcome<'a>, SolverError> {
        if claim.alternates() {
            return self.decide_alternating(claim, session);
        }
        let broken = claim.broken();
        let first = claim.first_guess();
        let (choices, theirs) = (broken.find(SOURCE), broken.find(TARGET));
        let candidates = choices.iter().map(|&choice| {
            (
                choice,
                claim.candidates(choice, first.get(&choice).copied().unwrap_or(choice), &theirs),
            )
        });
        let candidates = candidates.collect_vec();
        let (fixed, floats) = frontier(broken);
        let mut wanted = [self.wanted, &fixed].concat();
        wanted.extend(candidates.iter().flat_map(|(_, terms)| terms).unique());

        let open = Term::walk(&[broken], |term| term.has(SOURCE)).into_iter().map(Term::op);
        let open_functions = open.filter(|op| matches!(op, Op::Input(_))).unique().collect_vec();
        let mut defeated = apply(broken, &first);
        let mut narrow = 0;
        for _ in 0..MAX_GUESSES {
            let points = applications(defeated, &open_functions);
            let arguments = points.iter().flat_map(|it| it.arguments());
            let wanted =
                wanted.iter().chain(&points).copied().chain(arguments).unique().collect_vec();
            let Answer::Possible(model) = session.check(self.with_facts(defeated), &wanted)? else {
                return Ok(Outcome::Holds);
            };
            let mut values = Guess::from_iter(fixed.iter().map(|&term| (term, model.value(term))));
            for &float in &floats {
                let arguments = float.arguments().iter().map(|it| values[it]).collect_vec();
                values.insert(float, float.terms.make(float.op(), &arguments, float.sort()));
            }
            let mended = !broken.replace(SOURCE, &mut values, &mut |choice| choice);
            // The next guess must not rest on other values of the inputs than those that defeat the last.
            let mended =
                mended & mended.terms.all(points.into_iter().map(|it| as_in_model(it, &model)));
            let Some((guess, is_narrow)) = next_guess(mended, &candidates, &model, session)? else {
                return Ok(Outcome::Fails(model));
            };
            defeated = defeated & apply(broken, &guess);
            narrow += usize::from(is_narrow);
            if narrow > MAX_NARROW_GUESSES {
                break;
            }
        }
        let body = self.with_facts(defeated) & broken;
        self.leave_to_solver(vec![(Quantifier::ForAll, choices)], body, session)
    }

    fn decide_alternating(
        &self,
        claim: &Claim<'a>,
        session: &mut Session,
    ) -> Result<Outcome<'a>, SolverError> {
        let guess = claim.first_guess();
        let frozen = |choice| guess.get(&choice).copied().unwrap_or(choice);
        let goal = claim.goal.replace(FROZEN, &mut Guess::default(), &mut { frozen });
        if let Outcome::Holds = self.decide(&Claim { goal, ..claim.clone() }, session)? {
            return Ok(Outcome::Holds);
        }
        let broken = claim.broken();
        let (early, rest) = broken.find(SOURCE).into_iter().partition(|it| it.has(FROZEN));
        let prefix = vec![
            (Quantifier::ForAll, early),
            (Quantifier::Exists, broken.find(late())),
            (Quantifier::ForAll, rest),
        ];
        self.leave_to_solver(prefix, self.with_facts(broken), session)
    }

    fn leave_to_solver(
        &self,
        prefix: Vec<(Quantifier, Vec<Term<'a>>)>,
        body: Term<'a>,
        session: &mut Session,
    ) -> Result<Outcome<'a>, SolverError> {
        Ok(match session.ask(&Quantified { prefix, body }, self.wanted, false)? {
            Answer::Impossible => Outcome::Holds,
            Answer::Possible(model) => Outcome::Fails(model),
        })
    }

    fn with_facts(&self, formula: Term<'a>) -> Term<'a> {
        formula & (self.facts)(&[formula])
    }
}

/// Choices for which `mended` holds, and whether some are plain numbers and not candidates.
fn next_guess<'a>(
    mended: Term<'a>,
    candidates: &[(Term<'a>, Vec<Term<'a>>)],
    model: &Model<'a>,
    session: &mut Session,
) -> Result<Option<(Guess<'a>, bool)>, SolverError> {
    if candidates.is_empty() {
        return Ok(None);
    }
    let (terms, choices) = (mended.terms, candidates.iter().map(|it| it.0).collect_vec());
    let among = |most: usize| {
        terms.all(candidates.iter().map(|(choice, candidates)| {
            terms.any(candidates.iter().take(most).map(|&it| choice.equals(model.value(it))))
        }))
    };
    let limits = [(among(3), false), (among(usize::MAX), false), (terms.truth(true), true)];
    for (limit, is_narrow) in limits {
        if let Answer::Possible(found) = session.check(mended & limit, &choices)? {
            let guess = candidates.iter().map(|(choice, candidates)| {
                let value = found.value(*choice);
                let candidate = candidates.iter().find(|&&it| model.value(it) == value);
                (*choice, candidate.copied().unwrap_or(value))
            });
            return Ok(Some((guess.collect(), is_narrow)));
        }
    }
    Ok(None)
}

/// The uses of some functions in a formula.
fn applications<'a>(formula: Term<'a>, functions: &[Op]) -> Vec<Term<'a>> {
    let terms = Term::walk(&[formula], |_| !functions.is_empty());
    terms.into_iter().filter(|term| functions.contains(&term.op())).collect()
}

/// That a function gives what it gives in a model, for the arguments that it has there.
fn as_in_model<'a>(application: Term<'a>, model: &Model<'a>) -> Term<'a> {
    let arguments = application.arguments().into_iter().map(|it| model.value(it)).collect_vec();
    application
        .terms
        .make(application.op(), &arguments, application.sort())
        .equals(model.value(application))
}

fn apply<'a>(formula: Term<'a>, guess: &Guess<'a>) -> Term<'a> {
    formula.replace(SOURCE, &mut guess.clone(), &mut |choice| choice.like(0))
}

/// The largest strings of bits in `formula` that do not depend on the source's choices, and the
/// floats that are made of those alone, each after its arguments. A model has no values for floats.
fn frontier(formula: Term<'_>) -> (Vec<Term<'_>>, Vec<Term<'_>>) {
    let mut bits = Vec::new();
    let roots = Vec::from_iter(formula.has(SOURCE).then_some(formula));
    let mut floats = Term::walk(&roots, |term| {
        let is_fixed = !term.has(SOURCE) && matches!(term.sort(), Sort::Bits(_));
        bits.extend(is_fixed.then_some(term));
        !is_fixed
    });
    floats.retain(|term| !term.has(SOURCE));
    (bits, floats)
}
