//! Requests to LLVM's value and loop analyses.
//!
//! Instructions and blocks go by the lines of their tags.
//!
//! The worker's C++ writes the responses as JSON, so their keys are also spelt in `llvm/bridge/facts`.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::request::Request;
use crate::target::Target;

/// Asks about some of a function's values and loops.
#[derive(Serialize, Deserialize)]
pub struct FactsRequest {
    pub slice: String,
    pub target: Target,
    pub query: Query,
}

/// Asks for each `or` that `disjoint` would turn into a recurrence.
#[derive(Serialize, Deserialize)]
pub struct HiddenRecurrences {
    pub slice: String,
    pub target: Target,
}

#[derive(Serialize, Deserialize)]
pub struct Query {
    pub values: Vec<ValueQuery>,
    /// The terminator of each loop's header.
    pub loops: Vec<u32>,
    /// Whether to run scalar evolution.
    pub uses_evolution: bool,
}

#[derive(Serialize, Deserialize)]
pub struct ValueQuery {
    pub value: TaggedValue,
    /// The instruction at which to look at the value. By default, that is its definition.
    pub user: Option<u32>,
    /// For a `phi`'s operand, the terminator of the block that it comes from.
    pub edge: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum TaggedValue {
    Argument(u32),
    Result(u32),
}

/// The facts, in the order of the query.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FactsResponse {
    pub values: Vec<ValueResponse>,
    pub loops: Vec<LoopResponse>,
}

/// The facts about one value. For a vector, they hold in every lane.
#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ValueResponse {
    pub skip_reason: Option<SkipReason>,
    /// A `0`, `1` or `?` for each bit, from the highest.
    pub bits: Option<String>,
    /// The bits of each lane of a vector, if some lane has more than they all share.
    pub lane_bits: Vec<String>,
    /// Whether some known bits are not evident from the instruction alone.
    pub has_hidden_bits: bool,
    /// The bits as a search that starts at a user finds them, if its depth limit hides some.
    pub bits_as_operand: Option<String>,
    pub unsigned: Option<Bounds>,
    pub signed: Option<Bounds>,
    /// Whether the ranges take all the uses of a value to agree, which those of `undef` need not.
    pub assumes_no_undef: bool,
    pub sign_bits: Option<u32>,
    /// A `1` for each bit that matters, unless all do.
    pub demanded: Option<String>,
    pub is_non_zero: bool,
    pub is_power_of_two: bool,
    pub is_never_poison: bool,
    pub is_never_undef: bool,
    /// The excluded float classes, in the mask that `llvm.is.fpclass` takes.
    pub excluded_classes: u32,
    /// Whether all threads agree on the value. Absent where the target has no divergence.
    pub is_uniform: Option<bool>,
    pub evolution: Option<Evolution>,
    /// The flags that the instruction could have, whether or not it has them.
    pub flags: Vec<String>,
}

/// Why a value was not analysed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum SkipReason {
    Unreachable,
    TooWide,
    /// LLVM dropped it while parsing.
    Lost,
}

/// A range that includes both ends. They are decimal, as they may have any size.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Bounds {
    pub least: String,
    pub most: String,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Evolution {
    pub expression: Expression,
    /// The value at its definition, after loops that have ended.
    pub here: Option<Expression>,
    /// The value in the last trip of the loop that defines it.
    pub last: Option<Expression>,
}

#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub enum Expression {
    Value(TaggedValue),
    /// A constant, or a value that the source does not have.
    Text(String),
    Cast {
        operator: String,
        from: String,
        to: String,
        operand: Box<Expression>,
    },
    Operation {
        operator: String,
        operands: Vec<Expression>,
        wrap: WrapFlags,
    },
    Recurrence {
        header: u32,
        operands: Vec<Expression>,
        wrap: WrapFlags,
    },
    /// The part that was cut off a large expression.
    Elided,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WrapFlags {
    pub nuw: bool,
    pub nsw: bool,
    pub nw: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LoopResponse {
    pub count: Option<LoopCount>,
    /// The count after `sroa` and `loop-rotate`, for a loop that tests a stack slot.
    pub promoted: Option<LoopCount>,
}

/// How often a loop runs. A trip is one run of the header.
#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LoopCount {
    pub backedges: Option<Expression>,
    pub exact: Option<Expression>,
    /// A constant bound on the trips, in decimal.
    pub max: Option<String>,
    /// A bound on the trips, in a type that is wide enough for it.
    pub symbolic_max: Option<Expression>,
    /// Whether `max` does not fit the counter's type, where it reads as 0.
    pub can_overflow: bool,
    /// Whether the loop is left elsewhere than from its latch.
    pub tests_first: bool,
    pub uncountable_exits: Vec<UncountableExit>,
    pub assumed: Option<AssumedCount>,
}

/// The trips of a loop that has an exact count only under assumptions.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AssumedCount {
    pub trips: Expression,
    pub assumptions: Vec<Assumption>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub enum Assumption {
    NoWrap(Expression),
    NoSignedWrap(Expression),
    Comparison { left: Expression, predicate: String, right: Expression },
    MustProgress,
}

/// An exit that keeps scalar evolution from counting a loop.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct UncountableExit {
    /// The terminator that leaves the loop.
    pub exit: u32,
    pub test: Option<Expression>,
    pub cause: UncountableCause,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub enum UncountableCause {
    NoExit,
    Latches,
    /// The exit does not dominate the latch.
    Skipped,
    /// The exit is neither a branch nor a switch.
    NoCondition,
    StackSlot {
        slot: Expression,
    },
    Volatile {
        value: Expression,
    },
    Reloaded {
        value: Expression,
        writer: Option<u32>,
    },
    /// A load from an address that changes.
    Data {
        value: Expression,
    },
    Float {
        value: Expression,
    },
    /// A `phi` of the header that is no recurrence.
    Irregular {
        value: Expression,
    },
    Opaque {
        value: Expression,
        opcode: String,
    },
    Invariant,
    UnknownStep(Expression),
    MayMiss(Expression),
    MayWrap(Expression),
    Unsolved,
}

impl Request for FactsRequest {
    const NAME: &'static str = "facts";
    /// The error is LLVM's message about the slice.
    type Response = Result<FactsResponse, String>;

    fn time_limit(&self) -> Duration {
        Duration::from_secs(10 + self.query.values.len() as u64 / 1000)
    }
}

impl Request for HiddenRecurrences {
    const NAME: &'static str = "hidden-recurrences";
    type Response = Vec<(u32, Expression)>;

    fn time_limit(&self) -> Duration {
        Duration::from_secs(10)
    }
}
