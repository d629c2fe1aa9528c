//! Counts over a whole run: its summary and its statistics.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use document::wording::counted;
use document::{Applicability, Severity};
use itertools::Itertools;
use serde::Serialize;

use super::Args;
use crate::report::{
    FileReport, {self},
};

#[derive(Default)]
pub(super) struct Totals {
    pub fixed: usize,
    pub files: usize,
    pub files_with_gaps: usize,
    /// The findings that the baseline hides, and its entries that no longer match one.
    pub hidden: usize,
    pub outdated: usize,
    rules: BTreeMap<(Severity, &'static str), Counts>,
}

#[derive(Clone, Copy, Default, Serialize)]
struct Counts {
    count: usize,
    safe_fixes: usize,
    unsafe_fixes: usize,
}

#[derive(Serialize)]
struct Row {
    code: &'static str,
    severity: &'static str,
    #[serde(flatten)]
    counts: Counts,
}

impl Totals {
    pub fn add(&mut self, report: &FileReport, fixed: usize) {
        self.files += usize::from(report.failures.is_empty());
        self.fixed += fixed;
        for diagnostic in &report.diagnostics {
            let counts = self.rules.entry((diagnostic.severity, diagnostic.rule.name)).or_default();
            counts.count += 1;
            match diagnostic.fix.as_ref().map(|fix| fix.applicability) {
                Some(Applicability::Safe) => counts.safe_fixes += 1,
                Some(Applicability::Unsafe) => counts.unsafe_fixes += 1,
                None => {}
            }
        }
    }

    pub fn reaches(&self, threshold: Severity) -> bool {
        self.rules.keys().any(|&(severity, _)| severity <= threshold)
    }

    /// A count for each rule, the most frequent first.
    pub fn statistics(&self, as_json: bool) -> String {
        let rows = self.rules.iter().sorted_by_key(|(_, counts)| Reverse(counts.count));
        let rows: Vec<Row> = rows
            .map(|(&(severity, code), &counts)| Row { code, severity: severity.name(), counts })
            .collect();
        if as_json {
            return report::json::text(&rows);
        }
        let digits = rows.first().map_or(0, |row| row.counts.count.to_string().len());
        let line = |Row { code, severity, counts }: &Row| {
            let fixable = match counts.safe_fixes + counts.unsafe_fixes {
                0 => String::new(),
                fixes => format!(" ({fixes} with a fix)"),
            };
            format!("{:digits$}  {severity:7}  {code}{fixable}\n", counts.count)
        };
        rows.iter().map(line).collect()
    }

    pub fn summary(&self, args: &Args, is_incomplete: bool) -> String {
        let by_severity = self.rules.iter().chunk_by(|((severity, _), _)| *severity);
        let mut found = by_severity.into_iter().map(|(severity, rules)| {
            counted(rules.map(|(_, counts)| counts.count).sum::<usize>(), severity.name())
        });
        let found = if self.rules.is_empty() { "nothing".into() } else { found.join(", ") };
        let (files, fixes) = (counted(self.files, "file"), counted(self.fixed, "fix"));
        let is_partial = is_incomplete || self.files_with_gaps > 0;
        let findings = match (self.fixed, args.diff) {
            (0, _) if is_partial && self.rules.is_empty() => {
                "no findings in what was checked".into()
            }
            (0, _) => format!("{found} found"),
            (_, false) => format!("{fixes} applied, {found} left"),
            (_, true) => format!("{fixes} would be applied, {found} would be left"),
        };
        let caveat = match self.files_with_gaps {
            _ if is_incomplete => " The run is incomplete.".into(),
            0 => String::new(),
            count => format!(" Some rules skipped part of {}.", counted(count, "file")),
        };
        format!(
            "Checked {files}: {findings}.{}{}{caveat}",
            self.fix_advice(args),
            self.baseline_note()
        )
    }

    fn baseline_note(&self) -> String {
        match (self.hidden, self.outdated) {
            (0, 0) => String::new(),
            (hidden, 0) => format!(" The baseline hides {hidden}."),
            (hidden, gone) => {
                format!(
                    " The baseline hides {hidden}, and `--write-baseline` would drop {gone} more from it."
                )
            }
        }
    }

    fn fix_advice(&self, args: &Args) -> String {
        let total = |of: fn(&Counts) -> usize| self.rules.values().map(of).sum::<usize>();
        let is_fixing = args.fix || args.diff;
        let safe = if is_fixing { 0 } else { total(|counts| counts.safe_fixes) };
        let unsafe_fixes =
            if is_fixing && args.unsafe_fixes { 0 } else { total(|it| it.unsafe_fixes) };
        match (safe, unsafe_fixes) {
            (0, 0) => String::new(),
            (_, 0) => format!(" `--fix` fixes {safe}."),
            (0, _) => format!(" `--fix --unsafe-fixes` fixes {unsafe_fixes}."),
            _ => format!(" `--fix` fixes {safe}, and {unsafe_fixes} more with `--unsafe-fixes`."),
        }
    }
}
