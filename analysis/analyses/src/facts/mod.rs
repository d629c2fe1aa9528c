//! What LLVM's analyses know about values and loops, in the source's names and in words.
//!
//! Hover, inlay hints, actions and `irlens explain` all come from [`explain`].

mod bits;
pub mod edits;
pub mod hints;
mod loops;
mod names;
mod ranges;
mod scev;
mod topic;
mod trips;
mod values;

use document::{Context, Item};
use ir::{Body, Definition, LoopId, ValueId};
pub use loops::LoopFacts;
pub use names::Names;
use protocol::facts::{FactsRequest, FactsResponse, Query, TaggedValue, ValueQuery};
use protocol::request::{Failure, Llvm};
pub use scev::{Notation, words};
use syntax::Release;
pub use topic::{Topic, ValueSite};
pub use values::ValueFacts;

use crate::slice;
use crate::slice::{Extras, SliceError};

/// SCEV takes quadratic time on loops that feed each other: seconds, at this count.
pub const MOST_LOOPS: usize = 1000;

/// Facts about values and loops, in the order in which they were asked for.
#[derive(Clone, Debug)]
pub struct Explanation {
    pub values: Vec<ValueFacts>,
    pub loops: Vec<LoopFacts>,
    /// Whether the function is too complex for SCEV, and so has no recurrences and no trip counts.
    pub is_too_complex: bool,
    /// Says how the facts may differ from those of the LLVM that the file is for.
    pub caveat: Option<String>,
}

/// A fact for people. The text is plain, with code in backticks.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fact {
    pub label: &'static str,
    pub text: String,
}

/// Why a function has no facts.
#[derive(Clone, Debug, thiserror::Error)]
pub enum FactsError {
    #[error(transparent)]
    SliceError(#[from] SliceError),
    #[error("LLVM rejects it: {0}")]
    Rejected(String),
    #[error("it is too complex: {0}")]
    TooComplex(Failure),
    #[error(transparent)]
    Failure(Failure),
}

/// The facts about some values and loops of the function that is `context`'s item.
pub fn explain(
    context: &Context,
    llvm: &dyn Llvm,
    places: &[ValueSite],
    loops: &[LoopId],
) -> Result<Explanation, FactsError> {
    let slice = slice::text(context, Extras { probes: true, ..Extras::default() })?;
    let names = Names::new(context.item.item()).ok_or(SliceError::NoBody)?;
    let body = names.body;
    let phis = loops.iter().flat_map(|&id| loops::phis(body, id)).map(ValueSite::definition);
    let asked: Vec<ValueSite> = places.iter().copied().chain(phis).collect();
    let query = Query {
        values: asked.iter().map(|&place| query(body, place)).collect(),
        loops: loops.iter().map(|&id| names.block_line(body.loops()[id].header)).collect(),
        uses_evolution: body.loops().all.len() <= MOST_LOOPS,
    };
    let mut request = FactsRequest { slice, target: context.module.target().clone(), query };
    let response = examine(llvm, &mut request)?;

    let mut values = asked
        .iter()
        .zip(response.values)
        .map(|(place, response)| ValueFacts::new(names, *place, response));
    let wanted = values.by_ref().take(places.len()).collect();
    let loops = loops.iter().zip(response.loops).map(|(&id, response)| {
        let phis = values.by_ref().take(loops::phis(body, id).count());
        LoopFacts::new(names, id, response, phis.collect())
    });
    let linked = || format!("these are the facts of {}, and not of your build", Release::LINKED);
    let caveat = slice::caveat(context).or_else(|| context.options().user_llvm.map(|_| linked()));
    let is_too_complex = !request.query.uses_evolution;
    Ok(Explanation { values: wanted, loops: loops.collect(), is_too_complex, caveat })
}

/// The facts about every value and loop, in the order of the text.
pub fn explain_all(context: &Context, llvm: &dyn Llvm) -> Result<Explanation, FactsError> {
    let body = context.item.body().ok_or(SliceError::NoBody)?;
    let places: Vec<_> = body.values.ids().map(ValueSite::definition).collect();
    let mut loops: Vec<_> = body.loops().all.ids().collect();
    loops.sort_by_key(|&id| body.loops()[id].header);
    explain(context, llvm, &places, &loops)
}

/// SCEV is the one analysis without bounds of its own, so the others get a second try without it.
fn examine(llvm: &dyn Llvm, request: &mut FactsRequest) -> Result<FactsResponse, FactsError> {
    match llvm.send(request) {
        Ok(response) => response.map_err(|complaint| FactsError::Rejected(gist(&complaint))),
        Err(Failure::Limit(_) | Failure::Crash(_)) if request.query.uses_evolution => {
            request.query.uses_evolution = false;
            examine(llvm, request)
        }
        Err(failure @ Failure::Limit(_)) => Err(FactsError::TooComplex(failure)),
        Err(failure) => Err(FactsError::Failure(failure)),
    }
}

/// The complaint's other lines and its line number are the slice's, which the user never sees.
fn gist(complaint: &str) -> String {
    let first = complaint.lines().next().unwrap_or_default();
    let unplaced = first.strip_prefix("line ").and_then(|rest| Some(rest.split_once(": ")?.1));
    unplaced.unwrap_or(first).into()
}

fn query(body: &Body, place: ValueSite) -> ValueQuery {
    let edge = place.edge.and_then(|block| body[block].instructions().next_back());
    let (user, edge) = (place.user.map(slice::line), edge.map(slice::line));
    ValueQuery { value: subject(body, place.value), user, edge }
}

fn subject(body: &Body, value: ValueId) -> TaggedValue {
    match body[value].definition {
        Definition::Parameter(index) => TaggedValue::Argument(index as u32),
        Definition::Instruction(instruction) => TaggedValue::Result(slice::line(instruction)),
        Definition::Broken => TaggedValue::Result(0),
    }
}

impl Fact {
    fn new(label: &'static str, text: impl Into<String>) -> Self {
        Self { label, text: text.into() }
    }

    fn too_complex(label: &'static str) -> Self {
        Self::new(label, "not computed: the function is too complex for SCEV")
    }
}

impl FactsError {
    /// A sentence without its full stop.
    pub fn sentence(&self, function: &Item) -> String {
        format!("`{}` has no facts because {self}", function.name().unwrap_or("@"))
    }
}
