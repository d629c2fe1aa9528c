//! A comparison as text, and as Markdown for a pull request.

use document::wording::{counted, shortened};
use itertools::Itertools;

use super::{Change, Comparison, Figure, Finding, FunctionChange};
use crate::report::table::{Column, Table};
use crate::report::{inert, markdown};

/// A comment on a pull request may have 65,536 characters.
const MARKDOWN_DIFF_BYTES: usize = 40_000;
const MARKDOWN_DIFF_LINES: usize = 80;
const LONGEST_NAME: usize = 80;

const FIGURES: [(&str, Figure); 5] = [
    ("IR", |it| Some(it.ir)),
    ("Instructions", |it| it.instructions),
    ("Stack bytes", |it| it.stack_bytes),
    ("Spills", |it| it.spills),
    ("Vectorized loops", |it| it.vectorized_loops),
];

impl Comparison {
    pub fn text(&self, limit: usize) -> String {
        let mut parts = vec![self.headline(limit) + "\n"];
        parts.extend((!self.exceeded.is_empty()).then(|| {
            self.exceeded.iter().take(limit).map(|it| format!("{}\n", inert::line(it))).collect()
        }));
        parts.extend(self.tables(limit).map(|(title, table)| format!("{title}\n{}", table.text())));
        parts.extend(self.diffs(limit).map(|it| {
            format!(
                "{}\n{}",
                inert::line(&it.title()),
                it.hunks().map(|it| format!("{it}\n")).join("")
            )
        }));
        parts.join("\n")
    }

    pub fn markdown(&self, limit: usize) -> String {
        let mut parts = vec![format!("**{}**\n", self.headline(limit))];
        parts.extend((!self.exceeded.is_empty()).then(|| {
            self.exceeded
                .iter()
                .take(limit)
                .map(|it| format!("- {}\n", markdown::message(it)))
                .collect()
        }));
        parts.extend(
            self.tables(limit).map(|(title, table)| format!("### {title}\n\n{}", table.markdown())),
        );
        let mut room = MARKDOWN_DIFF_BYTES;
        for function in self.diffs(limit) {
            let left_out = function.hunks().count().saturating_sub(MARKDOWN_DIFF_LINES);
            let shown = function.hunks().take(MARKDOWN_DIFF_LINES).map(|line| shortened(line, 200));
            let note = (left_out > 0).then(|| format!("… {}", counted(left_out, "more line")));
            let block = markdown::block("diff", &shown.chain(note).join("\n"));
            let Some(left) = room.checked_sub(block.len()) else { break };
            room = left;
            let title = markdown::code(&function.title());
            parts.push(format!(
                "<details><summary>\n\n{title}\n\n</summary>\n\n{block}\n\n</details>\n"
            ));
        }
        parts.join("\n")
    }

    fn headline(&self, limit: usize) -> String {
        let count = |change| self.functions.iter().filter(|it| it.change == change).count();
        let [changed, added, removed] =
            [Change::Changed, Change::Added, Change::Removed].map(count);
        let (came, went) = (counted(self.new_findings.len(), "finding"), self.fixed_findings.len());
        let functions = format!(
            "{} changed, {added} added, {removed} removed, {} the same",
            counted(changed, "function"),
            self.unchanged
        );
        let longest = [self.functions.len(), self.new_findings.len(), went, self.exceeded.len()]
            .into_iter()
            .max();
        let cut = if longest > Some(limit) {
            format!(" Each list shows its first {limit}.")
        } else {
            String::new()
        };
        let caveat = if self.is_complete { "" } else { " The comparison is incomplete." };
        format!("{functions}. {came} came, and {went} went.{cut}{caveat}")
    }

    fn tables(&self, limit: usize) -> impl Iterator<Item = (&'static str, Table)> {
        let figures = FIGURES.map(|(title, _)| (title, Column::Number));
        let columns = [
            &[("Function", Column::Code), ("File", Column::Code), ("Change", Column::Words)],
            &figures[..],
            &[("Lost attributes", Column::Code)],
        ]
        .concat();
        let rows = self
            .functions
            .iter()
            .take(limit)
            .map(FunctionChange::row)
            .chain(self.total())
            .collect_vec();
        let functions = (!rows.is_empty()).then(|| ("Functions", Table::new(&columns, rows)));
        let findings =
            [("New findings", &self.new_findings), ("Findings that went", &self.fixed_findings)];
        let findings =
            findings.into_iter().filter(|(_, all)| !all.is_empty()).map(move |(title, all)| {
                let columns =
                    [("Place", Column::Code), ("Rule", Column::Code), ("Message", Column::Message)];
                (title, Table::new(&columns, all.iter().take(limit).map(Finding::row).collect()))
            });
        functions.into_iter().chain(findings)
    }

    /// A row with the sums over all the functions that differ.
    fn total(&self) -> Option<Vec<String>> {
        let sums = FIGURES.map(|(_, figure)| {
            cell([0, 1].map(|side| {
                Some(self.functions.iter().filter_map(|it| it.both(figure)[side]).sum())
            }))
        });
        let row = [&[String::new(), String::new(), "in all".into()], &sums[..], &[String::new()]]
            .concat();
        (self.functions.len() > 1).then_some(row)
    }

    fn diffs(&self, limit: usize) -> impl Iterator<Item = &FunctionChange> {
        self.functions.iter().take(limit).filter(|it| it.change == Change::Changed)
    }
}

impl FunctionChange {
    fn row(&self) -> Vec<String> {
        let change = match self.change {
            Change::Changed => "changed",
            Change::Added => "added",
            Change::Removed => "removed",
        };
        let names = [shortened(&self.function, LONGEST_NAME), self.filename.clone(), change.into()];
        let lost = shortened(&self.lost_attributes.join(", "), LONGEST_NAME);
        names
            .into_iter()
            .chain(FIGURES.map(|(_, figure)| cell(self.both(figure))))
            .chain([lost])
            .collect()
    }

    fn title(&self) -> String {
        format!("{} in {}", shortened(&self.function, 2 * LONGEST_NAME), self.filename)
    }

    /// The diff's lines, without the two that name its sides.
    fn hunks(&self) -> impl Iterator<Item = &str> {
        self.diff.lines().skip(2)
    }
}

impl Finding {
    fn row(&self) -> Vec<String> {
        vec![format!("{}:{}", self.filename, self.row), self.code.into(), self.message.clone()]
    }
}

fn cell(values: [Option<u64>; 2]) -> String {
    match values {
        [Some(old), Some(new)] if old != new => format!("{old} → {new}"),
        [old, new] => new.or(old).filter(|&it| it > 0).map(|it| it.to_string()).unwrap_or_default(),
    }
}
