//! What `irlens compare` has found.

mod limits;
mod rendering;

use std::cmp::Reverse;

use document::Severity;
pub(crate) use limits::GrowthLimit;
use serde::Serialize;

use super::LocatedDiagnostic;

#[derive(Default, Serialize)]
pub(crate) struct Comparison {
    /// Whether every module was compared in full.
    pub is_complete: bool,
    /// How many functions are the same in both builds.
    pub unchanged: usize,
    /// The other functions, the worst first.
    pub functions: Vec<FunctionChange>,
    pub new_findings: Vec<Finding>,
    pub fixed_findings: Vec<Finding>,
    /// A message for each limit that is passed.
    pub exceeded: Vec<String>,
}

#[derive(Serialize)]
pub(crate) struct FunctionChange {
    function: String,
    filename: String,
    change: Change,
    old: Option<Figures>,
    new: Option<Figures>,
    lost_attributes: Vec<String>,
    diff: String,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
enum Change {
    Changed,
    Added,
    Removed,
}

/// One version of a function. All but `ir` are of machine code, and are unknown if it did not compile.
#[derive(Clone, Copy, Serialize)]
pub(crate) struct Figures {
    pub ir: u64,
    pub instructions: Option<u64>,
    pub stack_bytes: Option<u64>,
    /// The spills and the reloads.
    pub spills: Option<u64>,
    pub vectorized_loops: Option<u64>,
}

type Figure = fn(&Figures) -> Option<u64>;

#[derive(Serialize)]
pub(crate) struct Finding {
    code: &'static str,
    severity: Severity,
    message: String,
    filename: String,
    row: u32,
}

impl Comparison {
    pub fn add(&mut self, part: Self) {
        self.unchanged += part.unchanged;
        self.functions.extend(part.functions);
        self.new_findings.extend(part.new_findings);
        self.fixed_findings.extend(part.fixed_findings);
    }

    /// Puts the worst first, and holds the changes against the limits.
    pub fn conclude(&mut self, limits: &[GrowthLimit], is_complete: bool) {
        self.functions
            .sort_by_cached_key(|it| (it.change, Reverse(it.harm()), it.function.clone()));
        self.new_findings.sort_by_key(|finding| finding.severity);
        self.fixed_findings.sort_by_key(|finding| finding.severity);
        self.exceeded = limits.iter().flat_map(|limit| limit.breaches(self)).collect();
        self.is_complete = is_complete;
    }

    pub fn json(&mut self, limit: usize) -> String {
        self.functions.truncate(limit);
        self.new_findings.truncate(limit);
        self.fixed_findings.truncate(limit);
        super::json::text(self)
    }
}

impl FunctionChange {
    pub fn new(
        function: String,
        filename: String,
        [old, new]: [Option<Figures>; 2],
        lost_attributes: Vec<String>,
        diff: String,
    ) -> Self {
        let change = match (old, new) {
            (None, _) => Change::Added,
            (_, None) => Change::Removed,
            _ => Change::Changed,
        };
        Self { function, filename, change, old, new, lost_attributes, diff }
    }

    fn both(&self, figure: Figure) -> [Option<u64>; 2] {
        [&self.old, &self.new].map(|it| it.as_ref().and_then(figure))
    }

    fn harm(&self) -> [i64; 6] {
        let growth = |figure: Figure| {
            let [old, new] = self.both(figure).map(|it| it.unwrap_or(0).cast_signed());
            new - old
        };
        [
            (-growth(|it| it.vectorized_loops)).max(0),
            growth(|it| it.spills).max(0),
            growth(|it| it.instructions),
            growth(|it| it.stack_bytes),
            self.lost_attributes.len() as i64,
            growth(|it| Some(it.ir)),
        ]
    }
}

impl Finding {
    pub fn new(filename: &str, found: &LocatedDiagnostic) -> Self {
        let (code, severity, message) = (found.rule.name, found.severity, found.message.clone());
        Self { code, severity, message, filename: filename.into(), row: found.span.start.row }
    }
}
