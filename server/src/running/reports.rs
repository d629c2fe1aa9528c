//! What stopped a run, as a diagnostic with its stack.

use std::sync::LazyLock;

use document::{Diagnostic, Group, Rule, Severity};
use interpret::{Fault, FaultKind};
use serde_json::{Value, json};

use super::{Linked, Spot, Unit};
use crate::report::{self, FileReport, Format, inert};

pub(crate) const CRASH: &str = "crash";
pub(crate) const TIME_LIMIT: &str = "time-limit";
pub(crate) const CHANGED_BEHAVIOUR: &str = "changed-behaviour";

/// How many of the innermost calls a report shows, and how many of the outermost.
const SHOWN_CALLS: (usize, usize) = (16, 4);

/// These are no rules of `irlens check`: nothing selects or suppresses them.
static RULES: LazyLock<Vec<Rule>> = LazyLock::new(|| {
    let names =
        FaultKind::ALL.iter().map(|kind| kind.name()).chain([CRASH, TIME_LIMIT, CHANGED_BEHAVIOUR]);
    names
        .map(|name| Rule {
            name,
            group: Group::Ub,
            severity: Severity::Error,
            tags: &[],
            comment: &[],
        })
        .collect()
});

pub(crate) struct RunReport<'a> {
    pub units: &'a [Unit],
    pub code: &'static str,
    pub message: String,
    pub help: Option<String>,
    /// The place at fault, and then the calls that led to it.
    pub stack: Vec<Spot>,
    pub notes: Vec<(Spot, String)>,
}

impl<'a> RunReport<'a> {
    pub fn new(units: &'a [Unit], code: &'static str, message: String, stack: Vec<Spot>) -> Self {
        Self { units, code, message, help: None, stack, notes: Vec::new() }
    }

    pub fn of_fault(linked: &'a Linked, fault: &Fault) -> Self {
        let mut notes: Vec<_> =
            fault.notes.iter().map(|(at, note)| (linked.spot(*at), note.clone())).collect();
        let mut stack: Vec<_> = fault.stack.iter().map(|&at| linked.spot(at)).collect();
        // The start or the end of the run is in no function.
        if stack.is_empty() && !notes.is_empty() {
            stack.push(notes[0].0);
        }
        // A call that is still running stands in the stack.
        notes.retain(|(spot, note)| !(note.ends_with("during this call") && stack.contains(spot)));
        let help = fault.help.clone().or_else(|| match fault.kind {
            FaultKind::StackOverflow => Some("--stack-limit raises the limit".into()),
            FaultKind::MemoryLimit => Some("--memory-limit raises the limit".into()),
            _ => None,
        });
        Self {
            help,
            notes,
            ..Self::new(&linked.units, fault.kind.name(), fault.message.clone(), stack)
        }
    }

    fn spot(&self) -> Spot {
        self.stack.first().copied().unwrap_or(Spot { unit: 0, range: Default::default() })
    }

    /// The diagnostic in the unit at fault, with the notes that are in that unit.
    fn diagnostic(&self) -> Diagnostic {
        let rule =
            RULES.iter().find(|rule| rule.name == self.code).expect("each code has its rule");
        let mut diagnostic = Diagnostic::new(rule, self.spot().range, &self.message);
        diagnostic.help.clone_from(&self.help);
        for (spot, note) in self.notes.iter().filter(|(spot, _)| spot.unit == self.spot().unit) {
            match diagnostic.label {
                None if *spot == self.spot() => diagnostic.label(note),
                _ => diagnostic.related(spot.range, note),
            };
        }
        diagnostic
    }

    /// Such as "a.ll:7", or "a.ll:7, from list.c:12".
    fn place(&self, spot: Spot) -> String {
        let unit = &self.units[spot.unit];
        let source = spot
            .source(self.units)
            .map_or(String::new(), |source| format!(", from {}", source.line()));
        format!("{}:{}{source}", report::name(&unit.path), unit.row(spot.range.start()))
    }

    /// The calls to show, each with its depth. A deep recursion loses its middle.
    fn shown_calls(&self) -> impl Iterator<Item = (usize, Spot)> {
        let outer = self.stack.len().saturating_sub(SHOWN_CALLS.1);
        self.stack
            .iter()
            .copied()
            .enumerate()
            .filter(move |&(depth, _)| depth < SHOWN_CALLS.0 || depth >= outer)
    }

    pub fn text(&self, is_coloured: bool) -> String {
        let (unit, own) = (&self.units[self.spot().unit], [self.diagnostic()]);
        let mut located = report::locate(&unit.bytes, &unit.document, &own);
        report::add_context(&unit.document, &own, &mut located);
        report::full::add_excerpts(
            (&unit.path, &unit.document),
            &own,
            &mut located,
            true,
            is_coloured,
        );
        let is_shown =
            |spot: Spot| spot.unit == self.spot().unit && spot.source(self.units).is_none();
        let notes = self.notes.iter().filter(|(spot, _)| !is_shown(*spot));
        let mut lines: Vec<_> =
            notes.map(|(spot, note)| format!("note: {}: {note}", self.place(*spot))).collect();
        if self.code != CHANGED_BEHAVIOUR && !self.stack.is_empty() {
            lines.push("stack:".into());
            let calls = self.shown_calls();
            lines.extend(calls.map(|(depth, it)| {
                format!("{depth:>4}  {} at {}", it.function(self.units), self.place(it))
            }));
        }
        let lines = lines.iter().map(|line| format!("{}\n", inert::line(line)));
        format!("{}\n{}", located[0].excerpt.trim_end(), lines.collect::<String>())
    }

    /// A record like those of `irlens check`, with a `stack`.
    pub fn json(&self) -> Value {
        let mut record = self.record(self.spot().unit, self.diagnostic());
        let at = |spot: Spot, message: &str| {
            self.record(spot.unit, Diagnostic::new(&RULES[0], spot.range, message))
        };
        let only = |record: Value, keys: &[&str]| {
            let present =
                keys.iter().filter_map(|&key| Some((key.to_string(), record.get(key)?.clone())));
            Value::Object(present.collect())
        };
        let elsewhere = self.notes.iter().filter(|(spot, _)| spot.unit != self.spot().unit);
        let related = elsewhere.map(|(spot, note)| {
            only(at(*spot, note), &["message", "filename", "location", "end_location"])
        });
        record["related"].as_array_mut().into_iter().for_each(|own| own.extend(related.clone()));
        let frame = |(depth, spot)| {
            let mut frame =
                only(at(spot, ""), &["function", "filename", "location", "end_location", "source"]);
            frame["depth"] = json!(depth);
            frame
        };
        record["stack"] = self.shown_calls().map(frame).collect();
        record
    }

    fn record(&self, unit: usize, diagnostic: Diagnostic) -> Value {
        let (Unit { path, bytes, document, .. }, own) = (&self.units[unit], [diagnostic]);
        let mut diagnostics = report::locate(bytes, document, &own);
        report::add_context(document, &own, &mut diagnostics);
        let file = FileReport { path: path.clone(), diagnostics, ..FileReport::default() };
        let records: Value =
            serde_json::from_str(&Format::Json.document(&[file], true)).expect("it is JSON");
        records[0].clone()
    }
}
