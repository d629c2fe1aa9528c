//! How often a loop runs, or why SCEV cannot tell.

use document::wording::{listed, shortened};
use ir::{Definition, Opcode};
use itertools::Itertools;
use num_bigint::BigInt;
use protocol::facts::{
    AssumedCount, Assumption, Expression, LoopCount, UncountableCause, UncountableExit,
};
use serde::Serialize;

use super::Notation;
use super::scev::quote;
use super::{Fact, Names, ranges};

const LONGEST_TEST: usize = 100;
/// The longest name or number that can be read at a glance. A count of 64 bits fits.
const LONGEST_BRIEF: usize = 20;

/// A trip is one run of the header, so there is one more of them than of backedges taken.
#[derive(Clone, Debug, Serialize)]
pub struct TripCount {
    pub exact: Option<String>,
    /// The count when `exact`, which has the counter's type, wraps to 0.
    pub zero_stands_for: Option<String>,
    pub backedges_taken: Option<String>,
    pub maximum: Option<String>,
    pub symbolic_maximum: Option<String>,
    pub description: String,
    /// Why there is no exact count.
    pub reasons: Vec<String>,
    /// The count that holds under assumptions, where none holds without.
    pub assumed: Option<AssumedTrips>,
    /// The count as an inlay hint shows it.
    #[serde(skip)]
    pub brief: Option<String>,
}

#[derive(Clone, Debug, Serialize)]
pub struct AssumedTrips {
    pub trips: String,
    pub assumptions: Vec<String>,
}

impl AssumedTrips {
    fn new(names: Names, count: &AssumedCount) -> Self {
        let assumption = |assumption: &Assumption| match assumption {
            Assumption::NoWrap(value) => format!("{} does not wrap", value.quoted(names)),
            Assumption::NoSignedWrap(value) => {
                format!("{} does not wrap as a signed number", value.quoted(names))
            }
            Assumption::Comparison { left, predicate, right } => {
                let relation =
                    if predicate == "eq" { "is".into() } else { format!("is `{predicate}`") };
                format!("{} {relation} {}", left.quoted(names), right.quoted(names))
            }
            Assumption::MustProgress => "the function or the loop is `mustprogress`".into(),
        };
        let assumptions = count.assumptions.iter().map(assumption).unique().collect();
        Self { trips: count.trips.notation(names), assumptions }
    }
}

impl TripCount {
    pub(super) fn new(names: Names, count: LoopCount) -> Self {
        let notation = |count: &Option<Expression>| Some(count.as_ref()?.notation(names));
        let brief = |count: &Option<Expression>| {
            let is_plain =
                |it: &&Expression| matches!(it, Expression::Value(_) | Expression::Text(_));
            Some(trips(&shortened(&count.as_ref().filter(is_plain)?.brief(names), LONGEST_BRIEF)))
        };
        let most = useful_maximum(&count);
        let bound = brief(&count.symbolic_max).or(most.as_deref().map(trips));
        let zero_stands_for = zero_stands_for(names, &count);
        let exact = brief(&count.exact).map(|exact| match &zero_stands_for {
            Some(all) => format!("{exact} (0 means {all})"),
            None => exact,
        });
        let exact = exact.or_else(|| Some(dependence(names, count.exact.as_ref()?)));
        let bound = bound.map(|bound| format!("≤ {bound}"));
        let bound = bound.or_else(|| count.symbolic_max.as_ref().map(|_| "bounded trips".into()));
        Self {
            exact: notation(&count.exact),
            zero_stands_for: zero_stands_for.and(count.max.clone()),
            backedges_taken: notation(&count.backedges),
            symbolic_maximum: notation(&count.symbolic_max),
            description: describe(names, &count, most),
            reasons: reasons(names, &count.uncountable_exits),
            assumed: count.assumed.as_ref().map(|assumed| AssumedTrips::new(names, assumed)),
            brief: exact.or(bound),
            maximum: count.max,
        }
    }

    pub(super) fn lines(&self, label: &'static str) -> impl Iterator<Item = Fact> {
        let reasons = self.reasons.iter().map(|reason| Fact::new("Why", reason));
        let assumed = self.assumed.iter().map(|it| {
            let text =
                format!("{}, if {}", trips(&quote(&it.trips)), listed(&it.assumptions, "and"));
            Fact::new("Assuming", text)
        });
        std::iter::once(Fact::new(label, &self.description)).chain(reasons).chain(assumed)
    }
}

fn trips(count: &str) -> String {
    if count == "1" { "1 trip".into() } else { format!("{count} trips") }
}

/// What a formula comes to, as in "trips depend on %n".
fn dependence(names: Names, count: &Expression) -> String {
    let (mut pending, mut values) = (vec![count], Vec::new());
    while let Some(expression) = pending.pop() {
        match expression {
            Expression::Value(subject) => values.extend(names.subject(*subject)),
            Expression::Cast { operand, .. } => pending.push(operand),
            Expression::Operation { operands, .. } | Expression::Recurrence { operands, .. } => {
                pending.extend(operands)
            }
            Expression::Text(_) | Expression::Elided => {}
        }
    }
    let values = values.into_iter().sorted().dedup();
    let values = values.map(|value| shortened(&names.value(value), LONGEST_BRIEF)).collect_vec();
    match values.len() {
        0 => "trip count known".into(),
        1 | 2 => format!("trips depend on {}", listed(&values, "and")),
        count => format!("trips depend on {count} values"),
    }
}

/// A maximum that is only the size of the counter's type says nothing.
fn useful_maximum(count: &LoopCount) -> Option<String> {
    maximum(count).filter(|_| !count.can_overflow)
}

fn maximum(count: &LoopCount) -> Option<String> {
    Some(ranges::number(&count.max.as_ref()?.parse::<BigInt>().ok()?))
}

/// A constant count is sent in full, so only a formula can wrap.
fn zero_stands_for(names: Names, count: &LoopCount) -> Option<String> {
    let is_formula = count.exact.as_ref()?.notation(names).parse::<BigInt>().is_err();
    maximum(count).filter(|_| is_formula && count.can_overflow)
}

fn describe(names: Names, count: &LoopCount, most: Option<String>) -> String {
    let Some(exact) = &count.exact else {
        let symbolic = count.symbolic_max.as_ref().map(|most| most.quoted(names));
        let most = if symbolic.is_some() { maximum(count) } else { most };
        let bounds = symbolic.into_iter().chain(most).map(|bound| format!("at most {bound}"));
        return std::iter::once("unknown".into()).chain(bounds).join(", ");
    };
    let notation = exact.notation(names);
    let mut text = trips(&quote(&notation));
    match (most, maximum(count)) {
        _ if notation.parse::<BigInt>().is_ok() => {}
        (Some(most), _) => text += &format!(", at most {most}"),
        (None, Some(all)) => text += &format!(", where 0 stands for {all}"),
        (None, None) => {}
    }
    if count.tests_first {
        text += "; the last leaves before the latch";
    }
    text
}

/// Stack slots have one cure, so they share one sentence.
fn reasons(names: Names, uncountable_exits: &[UncountableExit]) -> Vec<String> {
    let slot = |uncountable: &UncountableExit| match &uncountable.cause {
        UncountableCause::StackSlot { slot } => Some(slot.quoted(names)),
        _ => None,
    };
    match uncountable_exits.iter().find(|uncountable| slot(uncountable).is_some()) {
        Some(first) => {
            let slots = uncountable_exits.iter().filter_map(slot).unique().collect_vec();
            vec![in_memory(&test(names, first), &slots)]
        }
        None => uncountable_exits
            .iter()
            .map(|uncountable| reason(names, uncountable))
            .unique()
            .collect(),
    }
}

fn in_memory(test: &str, slots: &[String]) -> String {
    let (noun, slots) = (if slots.len() == 1 { "alloca" } else { "allocas" }, listed(slots, "and"));
    format!("{test} reads the {noun} {slots}, and SCEV does not follow values through memory")
}

fn reason(names: Names, uncountable: &UncountableExit) -> String {
    let (exit, test) = (names.block_of(uncountable.exit), test(names, uncountable));
    let depends = |value: &Expression, what: &str| {
        if uncountable.test.as_ref() == Some(value) {
            format!("{test} {what}")
        } else {
            format!("{test} depends on {}, which {what}", value.quoted(names))
        }
    };
    match &uncountable.cause {
        UncountableCause::NoExit => "the loop has no exit".into(),
        UncountableCause::Latches => {
            "SCEV counts only a loop with one latch; `loop-simplify` makes one".into()
        }
        UncountableCause::Skipped => format!("not every trip comes to the exit in `{exit}`"),
        UncountableCause::NoCondition => {
            let opcode = names.instruction(uncountable.exit).map_or("…", |end| end.opcode.name());
            format!("the `{opcode}` in `{exit}` can leave the loop, and has no condition to solve")
        }
        UncountableCause::StackSlot { slot } => in_memory(&test, &[slot.quoted(names)]),
        UncountableCause::Volatile { value } => depends(value, "is a volatile or atomic load"),
        UncountableCause::Reloaded { value, writer } => depends(value, &reloaded(names, *writer)),
        UncountableCause::Data { value } => {
            depends(value, "is loaded from an address that can change")
        }
        UncountableCause::Float { value } => {
            depends(value, "is a float, and SCEV models only integers")
        }
        UncountableCause::Irregular { value } => {
            depends(value, "does not change by a step that SCEV can model")
        }
        UncountableCause::Opaque { value, opcode } => {
            depends(value, &format!("comes from `{opcode}`, and SCEV cannot model that"))
        }
        UncountableCause::Invariant => format!("{test} is the same on every trip"),
        UncountableCause::UnknownStep(counter) => {
            depends(counter, "may step by zero or past the bound")
        }
        UncountableCause::MayMiss(counter) => {
            depends(counter, "may step over the value that ends the loop")
        }
        UncountableCause::MayWrap(counter) => {
            depends(counter, "may wrap before it passes the bound")
        }
        UncountableCause::Unsolved => {
            format!("SCEV cannot work out on which trip {test} first holds or fails")
        }
    }
}

/// Names the test, and shows a comparison as the source has it.
fn test(names: Names, uncountable: &UncountableExit) -> String {
    let Some(Expression::Value(subject)) = uncountable.test else {
        return format!("the exit test in `{}`", names.block_of(uncountable.exit));
    };
    let Some(value) = names.subject(subject) else { return "the exit test".into() };
    let text = match names.body[value].definition {
        Definition::Instruction(id)
            if matches!(names.body[id].opcode, Opcode::ICmp | Opcode::FCmp) =>
        {
            let comparison = &names.body[id];
            let end = comparison.operands.last().map_or(comparison.range, |last| last.range);
            names.source[comparison.opcode_range.cover(end)].split_whitespace().join(" ")
        }
        _ => return format!("the exit test `{}`", names.value(value)),
    };
    format!("the exit test `{} = {}`", names.value(value), shortened(&text, LONGEST_TEST))
}

fn reloaded(names: Names, writer: Option<u32>) -> String {
    let Some(writer) = writer.and_then(|line| names.instruction(line)) else {
        return "is reloaded on each trip, though nothing in the loop writes to it".into();
    };
    let code = |range| shortened(&names.source[range], LONGEST_TEST);
    let (opcode, block) = (writer.opcode.name(), names.block(writer.block));
    let culprit = match (writer.address(), writer.callee()) {
        (Some(address), _) => format!("the {opcode} to `{}` may alias it", code(address.range)),
        (_, Some(callee)) => format!("the call to `{}` may write to it", code(callee.range)),
        _ => format!("the `{opcode}` in `{block}` may change it"),
    };
    format!("is reloaded on each trip because {culprit}")
}
