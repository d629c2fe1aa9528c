//! Questions to the solver, and its answers.

use std::time::{Duration, Instant};

use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use super::Term;
use super::print::{Printer, Quantified, is_costly};

/// A running Z3.
pub trait Solver: Send {
    /// Sends SMT-LIB commands, and returns all that they print. After an error, the solver has
    /// forgotten every command.
    fn run(&mut self, commands: &str, limit: Duration) -> Result<String, SolverError>;
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SolverError {
    #[error("the time limit was reached")]
    TimedOut,
    #[error("{0}")]
    Failed(String),
}

/// How long after its own time limit the solver may answer.
const GRACE: Duration = Duration::from_millis(150);
/// Turns floats and functions into bits first, which on memory is some times faster than Z3's default.
const BLAST: &str = "(check-sat-using (then simplify fpa2bv propagate-values solve-eqs simplify \
    (using-params ackermannize_bv :div0_ackermann_limit 50000) (if is-qfbv qfbv smt)))";
/// The most of a strange answer that is quoted.
const MAX_QUOTE: usize = 100;

/// A solver with a deadline.
pub struct Session<'s> {
    pub solver: &'s mut dyn Solver,
    pub deadline: Instant,
}

pub enum Answer<'a> {
    Impossible,
    Possible(Model<'a>),
}

/// The values of some terms, under one assignment of inputs and choices.
#[derive(Clone, Default)]
pub struct Model<'a>(FxHashMap<Term<'a>, Term<'a>>);

impl<'a> Model<'a> {
    /// The constant that a term is, if it was asked for.
    pub fn value(&self, term: Term<'a>) -> Term<'a> {
        self.0.get(&term).copied().unwrap_or(term)
    }

    pub fn holds(&self, term: Term<'a>) -> bool {
        self.value(term).is_ones()
    }

    pub fn number(&self, term: Term<'a>) -> BigUint {
        self.value(term).constant().unwrap_or_default()
    }

    pub fn small(&self, term: Term<'a>) -> u64 {
        self.value(term).small().unwrap_or(u64::MAX)
    }
}

impl Session<'_> {
    pub fn time_left(&self) -> Duration {
        self.deadline.saturating_duration_since(Instant::now())
    }

    /// Runs `work` with at most `limit` of the time that is left.
    pub fn within<T>(&mut self, limit: Duration, work: impl FnOnce(&mut Self) -> T) -> T {
        let deadline = self.deadline;
        self.deadline = deadline.min(Instant::now() + limit);
        let result = work(self);
        self.deadline = deadline;
        result
    }

    /// Whether `formula` can hold, and if so with which values of `wanted`.
    pub fn check<'a>(
        &mut self,
        formula: Term<'a>,
        wanted: &[Term<'a>],
    ) -> Result<Answer<'a>, SolverError> {
        if formula.is_zero() {
            return Ok(Answer::Impossible);
        }
        let query = Quantified { prefix: Vec::new(), body: formula };
        // Most rewrites move a costly operation about, and do not depend on what it computes.
        if Term::walk(&[formula], |_| true).into_iter().any(is_costly) {
            let limit = self.time_left() / 5;
            match self.within(limit, |session| session.ask(&query, &[], true)) {
                Ok(Answer::Possible(_)) | Err(SolverError::TimedOut) => {}
                settled => return settled,
            }
        }
        self.ask(&query, wanted, false)
    }

    pub(super) fn ask<'a>(
        &mut self,
        query: &Quantified<'a>,
        wanted: &[Term<'a>],
        is_abstract: bool,
    ) -> Result<Answer<'a>, SolverError> {
        let wanted: Vec<_> = wanted.iter().copied().filter(|term| !term.is_constant()).collect();
        let mut printer = Printer::default();
        printer.is_abstract = is_abstract;
        let (formula, values) = (printer.formula(query), printer.joined(&wanted));
        let limit = self.time_left();
        if limit.as_millis() == 0 {
            return Err(SolverError::TimedOut);
        }
        let commands = format!(
            "(reset)\n(set-option :timeout {})\n{}(assert {formula})\n{}\n",
            limit.as_millis().min(u32::MAX.into()),
            printer.declarations,
            if query.prefix.is_empty() { BLAST } else { "(check-sat)" },
        );
        match self.solver.run(&commands, limit + GRACE)?.trim() {
            "unsat" => Ok(Answer::Impossible),
            "sat" if wanted.is_empty() => Ok(Answer::Possible(Model::default())),
            "sat" => {
                let commands = format!("(eval {values} :completion true)\n");
                let text = self.solver.run(&commands, self.time_left() + 4 * GRACE)?;
                model(text.trim(), &wanted).map(Answer::Possible).ok_or_else(|| nonsense(&text))
            }
            "unknown" | r#"(error "tactic failed: canceled")"# => Err(SolverError::TimedOut),
            text => Err(nonsense(text)),
        }
    }
}

/// Reads the value of [`Printer::joined`].
fn model<'a>(text: &str, wanted: &[Term<'a>]) -> Option<Model<'a>> {
    let (radix, digits) = match text.split_at_checked(2)? {
        ("#b", digits) => (2, digits),
        ("#x", digits) => (16, digits),
        _ => return None,
    };
    let mut rest = BigUint::parse_bytes(digits.as_bytes(), radix)?;
    let mut values = FxHashMap::default();
    for &term in wanted.iter().rev() {
        let mask = (BigUint::from(1u8) << term.width()) - 1u8;
        values.insert(term, term.like(&rest & mask));
        rest >>= term.width();
    }
    (rest == 1u8.into()).then_some(Model(values))
}

fn nonsense(text: &str) -> SolverError {
    let start: String = text.trim().chars().take(MAX_QUOTE).collect();
    SolverError::Failed(format!("the solver's answer makes no sense: {start:?}"))
}
