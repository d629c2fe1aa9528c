//! The chart of live ranges as text of a given width.

use itertools::Itertools;

use super::chart::{ClassChart, PressureChart, Row};

/// The width below which nothing can be read.
const MIN_WIDTH: usize = 30;
const MAX_WIDTH: usize = 400;
/// The fewest cells that a class gets.
const MIN_CELLS: usize = 4;

pub struct ChartLine {
    pub text: String,
    /// The document's line, from 0.
    pub source: Option<u32>,
    /// `spill` or `reload`, if the line has such a move.
    pub mark: Option<&'static str>,
}

/// The cells of one class in every row.
struct Column<'a> {
    chart: &'a ClassChart,
    cells: usize,
    /// For each row, a cell for each lane. Empty where the lanes do not fit, and bars stand for them.
    lanes: Vec<Vec<char>>,
}

impl PressureChart {
    /// The chart in lines of at most `width` characters.
    pub fn lines(&self, width: usize) -> Vec<ChartLine> {
        let width = width.clamp(MIN_WIDTH, MAX_WIDTH);
        let digits = self.rows.last().map_or(1, |row| (row.line + 1).to_string().len());
        let moves = self.rows.iter().map(|row| moves(row).chars().count()).max().unwrap_or(0);
        let columns = self.columns((width - digits - moves) * 3 / 5);
        let sentences = std::iter::once(self.function.clone()).chain(self.summary.clone());
        let legend = columns.iter().map(Column::title).chain(self.legend(&columns, moves > 0));
        let heading = sentences.chain(legend).flat_map(|sentence| wrapped(&sentence, width));
        let heading = heading.chain([String::new()]);
        let row = |(index, row): (usize, &Row)| {
            let cells =
                columns.iter().zip(&row.live).map(|(column, &live)| column.row(index, live));
            let (number, own) = (row.line + 1, self::moves(row));
            let text = format!("{number:>digits$}{}{own:moves$} {}", cells.format(""), row.text);
            let mark = [(row.spills, "spill"), (row.reloads, "reload")].into_iter();
            let mark = mark.filter(|&(count, _)| count > 0).map(|(_, mark)| mark).next();
            ChartLine { text: clipped(&text, width), source: Some(row.line), mark }
        };
        let heading = heading.map(|text| ChartLine { text, source: None, mark: None });
        heading.chain(self.rows.iter().enumerate().map(row)).collect()
    }

    /// Shares `room` among the classes, the narrowest first, so that it leaves the rest to others.
    fn columns(&self, mut room: usize) -> Vec<Column<'_>> {
        let order = self.classes.iter().enumerate().sorted_by_key(|(_, chart)| chart.peak);
        let mut columns = Vec::new();
        for (done, (index, chart)) in order.enumerate() {
            let frame = chart.peak.to_string().len() + 2;
            let share = (room / (self.classes.len() - done)).saturating_sub(frame);
            let cells = (chart.peak as usize).min(share.max(MIN_CELLS));
            room = room.saturating_sub(cells + frame);
            columns.push((index, Column::new(chart, cells, self.rows.len())));
        }
        columns.into_iter().sorted_by_key(|&(index, _)| index).map(|(_, column)| column).collect()
    }

    fn legend(&self, columns: &[Column], has_moves: bool) -> Option<String> {
        let overflows = |column: &&Column| column.limit() < column.chart.peak;
        let has = |has_lanes: bool| {
            columns.iter().filter(overflows).any(|column| column.lanes.is_empty() != has_lanes)
        };
        let keys = [
            (has(true), "┃ is past the limit"),
            (has(false), "█ is past the limit"),
            (has_moves, "↓ spills, ↑ reloads"),
        ];
        let keys = keys.iter().filter(|(is_used, _)| *is_used).map(|(_, key)| key).join("; ");
        (!keys.is_empty()).then_some(keys)
    }
}

impl<'a> Column<'a> {
    fn new(chart: &'a ClassChart, cells: usize, rows: usize) -> Self {
        let mut column = Self { chart, cells, lanes: Vec::new() };
        if cells == chart.peak as usize && !chart.ranges.is_empty() {
            column.lanes = vec![vec![' '; cells]; rows];
            for range in &chart.ranges {
                let [start, rest] =
                    if range.lane < column.limit() { ['╷', '│'] } else { ['╻', '┃'] };
                for row in range.first..=range.last {
                    column.lanes[row][range.lane as usize] =
                        if row == range.first { start } else { rest };
                }
            }
        }
        column
    }

    fn limit(&self) -> u32 {
        self.chart.class.available.unwrap_or(u32::MAX)
    }

    fn title(&self) -> String {
        let ClassChart { class, peak, .. } = self.chart;
        let limit = class.available.map(|count| format!(" of {count}")).unwrap_or_default();
        format!("Column of {}s: at most {peak}{limit}", class.name)
    }

    fn row(&self, index: usize, live: u32) -> String {
        let (cells, peak) = (self.cells, self.chart.peak);
        let scaled = |count: u32| (count as usize * cells).div_ceil(peak as usize);
        let picture = match self.lanes.get(index) {
            Some(lanes) => String::from_iter(lanes),
            None => {
                let held = scaled(live.min(self.limit()))
                    .min(scaled(live) - usize::from(live > self.limit()));
                "░".repeat(held) + &"█".repeat(scaled(live) - held)
            }
        };
        format!(" {picture:cells$} {live:>digits$}", digits = peak.to_string().len())
    }
}

fn moves(row: &Row) -> String {
    let counts =
        [(row.spills, '↓'), (row.reloads, '↑')].into_iter().filter(|&(count, _)| count > 0);
    counts.map(|(count, arrow)| format!(" {arrow}{count}")).join("")
}

fn clipped(text: &str, width: usize) -> String {
    if text.chars().count() <= width {
        text.into()
    } else {
        document::wording::shortened(text, width - 1)
    }
}

/// Breaks a sentence between words, and indents the lines that continue it.
fn wrapped(sentence: &str, width: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in sentence.split_whitespace() {
        match lines.last_mut() {
            Some(line) if line.chars().count() + 1 + word.chars().count() <= width => {
                line.extend([" ", word]);
            }
            Some(_) => lines.push(clipped(&format!("  {word}"), width)),
            None => lines.push(clipped(word, width)),
        }
    }
    lines
}
