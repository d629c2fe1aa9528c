//! Limits on how much worse a build may get.

use std::str::FromStr;

use document::Severity;
use document::wording::{counted, listed, quote};

use super::{Comparison, FunctionChange};

/// What is limited, and its value in a function's old and new version.
type Measure = (&'static str, fn(&FunctionChange) -> [Option<u64>; 2]);

const MEASURES: [Measure; 6] = [
    ("ir", |it| it.both(|it| Some(it.ir))),
    ("instructions", |it| it.both(|it| it.instructions)),
    ("stack", |it| it.both(|it| it.stack_bytes)),
    ("spills", |it| it.both(|it| it.spills)),
    ("lost-vector-loops", |it| {
        let [old, new] = it.both(|it| it.vectorized_loops);
        [Some(0), old.zip(new).map(|(old, new)| old.saturating_sub(new))]
    }),
    ("lost-attributes", |it| [Some(0), Some(it.lost_attributes.len() as u64)]),
];
const FINDINGS: &str = "findings";

/// `instructions=5%`, or `spills=0`.
#[derive(Clone)]
pub(crate) struct GrowthLimit {
    written: String,
    /// What is limited for each function. With none, it is the build's new findings.
    measure: Option<Measure>,
    amount: f64,
    is_percentage: bool,
}

impl GrowthLimit {
    pub(super) fn breaches(&self, comparison: &Comparison) -> Vec<String> {
        let limit = quote(&self.written);
        let Some((_, values)) = self.measure else {
            let count =
                comparison.new_findings.iter().filter(|it| it.severity != Severity::Hint).count();
            let breach = || format!("{limit} is passed: {}", counted(count, "new finding"));
            return Vec::from_iter((count as f64 > self.amount).then(breach));
        };
        let breach = |function: &FunctionChange| {
            let [Some(old), Some(new)] = values(function) else { return None };
            let allowed =
                if self.is_percentage { old as f64 * self.amount / 100.0 } else { self.amount };
            (new as f64 > old as f64 + allowed).then(|| {
                format!("{limit} is passed: {} goes from {old} to {new}", quote(&function.function))
            })
        };
        comparison.functions.iter().filter_map(breach).collect()
    }
}

impl FromStr for GrowthLimit {
    type Err = String;

    fn from_str(written: &str) -> Result<Self, String> {
        let (name, limit) =
            written.split_once('=').ok_or("write it as in `instructions=5%` or `spills=0`")?;
        let measure = MEASURES.into_iter().find(|&(known, _)| known == name);
        if measure.is_none() && name != FINDINGS {
            let names = Vec::from_iter(MEASURES.iter().map(|it| it.0).chain([FINDINGS]).map(quote));
            return Err(format!("the figures are {}", listed(&names, "and")));
        }
        let percentage = limit.strip_suffix('%');
        if percentage.is_some() && (measure.is_none() || name.starts_with("lost-")) {
            return Err(format!("`{name}` takes a count, and no percentage"));
        }
        let amount = percentage.unwrap_or(limit).parse::<f64>().ok().filter(|&it| it >= 0.0);
        let amount = amount.ok_or("a limit is a number, or a percentage, of at least 0")?;
        Ok(Self { written: written.into(), measure, amount, is_percentage: percentage.is_some() })
    }
}
