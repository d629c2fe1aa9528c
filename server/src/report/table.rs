//! A table, as aligned text or as Markdown.

use itertools::Itertools;

use super::{inert, markdown};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Column {
    /// A name or a path from the user's files.
    Code,
    Number,
    Words,
    /// One of our messages, which has code in backticks.
    Message,
}

pub(super) struct Table {
    columns: Vec<(&'static str, Column)>,
    rows: Vec<Vec<String>>,
}

impl Table {
    /// A column that is empty in every row is left out.
    pub fn new(columns: &[(&'static str, Column)], rows: Vec<Vec<String>>) -> Self {
        let used =
            (0..columns.len()).filter(|&index| rows.iter().any(|row| !row[index].is_empty()));
        let used = used.collect_vec();
        let rows = rows.iter().map(|row| used.iter().map(|&index| row[index].clone()).collect());
        Self { columns: used.iter().map(|&index| columns[index]).collect(), rows: rows.collect() }
    }

    pub fn text(&self) -> String {
        let titles = self.columns.iter().map(|&(title, _)| title.into()).collect_vec();
        let rows =
            self.rows.iter().map(|row| row.iter().map(|cell| inert::line(cell)).collect_vec());
        let rows = std::iter::once(titles).chain(rows).collect_vec();
        let width = |index: usize| rows.iter().map(|row| row[index].chars().count()).max();
        let widths = (0..self.columns.len()).filter_map(width).collect_vec();
        let line = |row: &Vec<_>| {
            let cells = itertools::izip!(row, &widths, &self.columns);
            let mut cells = cells.map(|(cell, &width, (_, column))| match column {
                Column::Number => format!("{cell:>width$}"),
                _ => format!("{cell:width$}"),
            });
            format!("{}\n", cells.join("  ").trim_end())
        };
        rows.iter().map(line).collect()
    }

    pub fn markdown(&self) -> String {
        let line = |cells: Vec<String>| format!("| {} |\n", cells.join(" | "));
        let rule = |&(_, column): &(_, Column)| {
            if column == Column::Number { "---:" } else { "---" }.into()
        };
        let cell = |(cell, &(_, column)): (&String, &(_, Column))| match column {
            _ if cell.is_empty() => String::new(),
            Column::Code => markdown::cell(cell),
            Column::Message => markdown::message(&cell.replace('|', "¦")),
            Column::Number | Column::Words => markdown::escape(cell),
        };
        let titles = self.columns.iter().map(|&(title, _)| title.into()).collect();
        let rows = self.rows.iter().map(|row| row.iter().zip(&self.columns).map(cell).collect());
        [titles, self.columns.iter().map(rule).collect()]
            .into_iter()
            .chain(rows)
            .map(line)
            .collect()
    }
}
