//! Verdicts, for people and for programs.

use std::fmt::Write;

use document::wording::counted;
use itertools::Itertools;
use prove::{Counterexample, Line, Subject, Verdict};
use serde_json::{Map, Value, json};

/// The widest instruction that still has its value in the column of the others.
const MAX_CODE_WIDTH: usize = 60;

/// A verdict, with all that is shown of it.
#[derive(Clone)]
pub(crate) struct Report {
    /// The source's name, without its `@`.
    pub function: String,
    /// The names of the pair.
    pub title: String,
    pub verdict: Verdict,
    /// The first pass that is wrong.
    pub pass: Option<String>,
    /// The counterexample, as lines of text.
    details: String,
}

impl Report {
    /// `origins` say where the two functions are, if not in one file.
    pub fn new(
        pair @ [source, target]: super::Pair,
        origins: Option<[&str; 2]>,
        verdict: Verdict,
    ) -> Self {
        let details = match &verdict {
            Verdict::Incorrect(counterexample) => details(pair, origins, counterexample),
            _ => String::new(),
        };
        let title = [source.name(), target.name()].into_iter().dedup().join(" → ");
        Self { function: source.bare_name(), title, verdict, pass: None, details }
    }

    /// The verdict and its reason, on one line.
    pub fn summary(&self) -> String {
        let pass = self.pass.as_ref().map(|pass| format!(" after `{pass}`")).unwrap_or_default();
        let reason = self.verdict.reason().map(|reason| format!(": {reason}")).unwrap_or_default();
        format!("{}: {}{pass}{reason}", self.title, self.verdict.name())
    }

    pub fn text(&self) -> String {
        format!("{}\n{}", self.summary(), self.details)
    }

    pub fn json(&self) -> Value {
        let reason = self.verdict.reason().unwrap_or("it holds for every input");
        let mut report =
            json!({"function": self.function, "verdict": self.verdict.name(), "reason": reason});
        if let Verdict::Incorrect(found) = &self.verdict {
            let inputs = found.arguments.iter().chain(&found.surroundings);
            report["counterexample"] =
                Map::from_iter(inputs.map(|it| (it.name.clone(), json!(it.value)))).into();
            if let Some(repair) = &found.repair {
                report["help"] = repair.advice().into();
            }
        }
        if let Some(pass) = &self.pass {
            report["pass"] = json!(pass);
        }
        report
    }
}

/// How many pairs got each verdict, as in "2 correct, 1 unknown".
pub(crate) fn tally<'a>(verdicts: impl Iterator<Item = &'a Verdict>) -> String {
    let counts = verdicts.map(Verdict::name).counts();
    let names = ["correct", "bounded", "incorrect", "unknown"].into_iter();
    let parts = names.filter_map(|name| Some(format!("{} {name}", counts.get(name)?))).join(", ");
    format!("{}: {parts}", counted(counts.values().sum::<usize>(), "pair"))
}

fn details(pair: super::Pair, origins: Option<[&str; 2]>, found: &Counterexample) -> String {
    let mut text = String::from("\n");
    for input in found.arguments.iter().chain(&found.surroundings) {
        let _ = writeln!(text, "  {} = {}", input.name, input.value);
    }
    let code = |subject: Subject, line: &Line| {
        subject.document.slice(line.range).split_whitespace().join(" ")
    };
    let all = || {
        pair.iter()
            .zip(&found.runs)
            .flat_map(|(&subject, run)| run.iter().map(move |line| (subject, line)))
    };
    let widths = all().map(|(subject, line)| code(subject, line).chars().count());
    let width = widths.filter(|&width| width <= MAX_CODE_WIDTH).max().unwrap_or(0);
    let digits = all()
        .map(|(subject, line)| subject.line_of(line.range).to_string().len())
        .max()
        .unwrap_or(0);
    for (side, (subject, run)) in pair.into_iter().zip(&found.runs).enumerate() {
        let origin = origins.map(|origins| format!(" {}", origins[side])).unwrap_or_default();
        let _ = writeln!(
            text,
            "{}  {}{origin}",
            if text.len() > 1 { "\n" } else { "" },
            subject.name()
        );
        let culprit = run.iter().rposition(|line| side == 1 && line.range == found.culprit);
        for (index, line) in run.iter().enumerate() {
            let (mark, number) =
                (if culprit == Some(index) { '>' } else { ' ' }, subject.line_of(line.range));
            let row = format!(
                "  {mark} {number:digits$} | {:width$}  ; {}",
                code(subject, line),
                line.outcome
            );
            let _ = writeln!(text, "{}", row.trim_end_matches([' ', ';']));
        }
    }
    if let Some(repair) = &found.repair {
        let _ = writeln!(text, "\n  help: {}", repair.advice());
    }
    text + "\n"
}
