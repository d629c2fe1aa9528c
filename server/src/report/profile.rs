//! The rankings of `irlens report`.

use std::path::Path;

use analyses::profile::{FunctionProfile, LoopProfile, SourceLine};
use document::wording::{counted, shortened};
use itertools::Itertools;
use serde::Serialize;

use super::table::Column::{Code, Number, Words};
use super::table::Table;

const MAX_NAME_LENGTH: usize = 40;
const MAX_TRIP_COUNT_LENGTH: usize = 20;
const MAX_REASON_LENGTH: usize = 70;

const LEGEND: &str = "Spills per trip or per call include reloads, and rest on LLVM's estimate of \
    how often each block runs. A ~ marks an estimate of registers.";
const AFTER_O2: &str =
    "A * marks a function that was not optimized. Its figures are those after default<O2>.";

/// Functions and loops, those with the costliest spills first, and then those that run the most.
#[derive(Serialize)]
pub(crate) struct Ranking<'a> {
    loops: Vec<RankedLoop<'a>>,
    functions: Vec<RankedFunction<'a>>,
}

#[derive(Serialize)]
struct RankedFunction<'a> {
    filename: String,
    #[serde(flatten)]
    profile: &'a FunctionProfile,
}

#[derive(Serialize)]
struct RankedLoop<'a> {
    filename: String,
    function: &'a str,
    after_o2: bool,
    #[serde(flatten)]
    profile: &'a LoopProfile,
}

impl<'a> Ranking<'a> {
    pub fn new(profiles: impl Iterator<Item = (&'a Path, &'a FunctionProfile)>) -> Self {
        let (mut functions, mut loops) = (Vec::new(), Vec::new());
        for (path, owner) in profiles {
            let (filename, function) = (path.to_string_lossy().into_owned(), &*owner.function);
            loops.extend(owner.loops.iter().map(|profile| RankedLoop {
                filename: filename.clone(),
                function,
                after_o2: owner.after_o2,
                profile,
            }));
            functions.push(RankedFunction { filename, profile: owner });
        }
        rank(&mut loops, |it| [it.profile.spills_per_call, it.profile.instructions_per_call]);
        rank(&mut functions, |RankedFunction { profile, .. }| {
            let unweighted = profile.ptxas.as_ref().and(profile.spills).map_or(0.0, f64::from);
            [
                profile.spills_per_call.max(unweighted),
                profile.cycles_per_call.unwrap_or(profile.instructions.into()),
            ]
        });
        Self { loops, functions }
    }

    pub fn json(mut self, limit: usize) -> String {
        self.loops.truncate(limit);
        self.functions.truncate(limit);
        super::json::text(&self)
    }

    pub fn text(&self, limit: usize) -> String {
        let sections =
            self.tables(limit).map(|(title, table)| format!("{title}\n\n{}", table.text()));
        sections.chain(self.notes().map(|note| format!("{note}\n"))).join("\n")
    }

    pub fn markdown(&self, limit: usize) -> String {
        let sections =
            self.tables(limit).map(|(title, table)| format!("## {title}\n\n{}", table.markdown()));
        sections.chain(self.notes().map(|note| super::markdown::escape(note) + "\n")).join("\n")
    }

    fn notes(&self) -> impl Iterator<Item = &'static str> {
        let has_unoptimized = self.functions.iter().any(|it| it.profile.after_o2);
        (!self.functions.is_empty())
            .then_some(LEGEND)
            .into_iter()
            .chain(has_unoptimized.then_some(AFTER_O2))
    }

    fn tables(&self, limit: usize) -> impl Iterator<Item = (String, Table)> {
        let title = move |count: usize, noun| match counted(count, noun) {
            all if count > limit => format!("The first {limit} of {all}"),
            all => all,
        };
        let tables = [
            (self.loops.len(), "loop", self.loop_table(limit)),
            (self.functions.len(), "function", self.function_table(limit)),
        ];
        tables
            .into_iter()
            .filter(|it| it.0 > 0)
            .map(move |(count, noun, table)| (title(count, noun), table))
    }

    fn loop_table(&self, limit: usize) -> Table {
        let columns = [
            ("Loop", Code),
            ("Function", Code),
            ("Spills/call", Number),
            ("Spills/trip", Number),
            ("Instr./trip", Number),
            ("Cycles/trip", Number),
            ("Trips", Code),
            ("Vector width", Words),
        ];
        let row = |RankedLoop { filename, function, after_o2, profile }: &RankedLoop| {
            let reason = profile.not_vectorized.as_ref().map(|it| format!("none: {it}"));
            vec![
                place(filename, profile.row, profile.source.as_ref()),
                name(function, *after_o2),
                profile.spills_per_call.to_string(),
                profile.spills_per_trip.to_string(),
                profile.instructions_per_trip.to_string(),
                optional(profile.cycles_per_trip),
                shortened(&optional(profile.trip_count.as_ref()), MAX_TRIP_COUNT_LENGTH),
                shortened(&optional(profile.vector_width.clone().or(reason)), MAX_REASON_LENGTH),
            ]
        };
        Table::new(&columns, self.loops.iter().take(limit).map(row).collect())
    }

    fn function_table(&self, limit: usize) -> Table {
        let columns = [
            ("Function", Code),
            ("Place", Code),
            ("Spills/call", Number),
            ("Instructions", Number),
            ("Spills", Number),
            ("Reloads", Number),
            ("Stack bytes", Number),
            ("Local bytes", Number),
            ("Occupancy", Number),
            ("Registers", Words),
        ];
        let row = |RankedFunction { filename, profile }: &RankedFunction| {
            let mut registers = profile.registers.iter().map(|it| match it.class {
                "register" => it.count.to_string(),
                class => format!("{}{} {class}", if it.is_estimate { "~" } else { "" }, it.count),
            });
            let is_weighted = profile.spills.is_some() && profile.ptxas.is_none();
            vec![
                name(&profile.function, profile.after_o2),
                place(filename, profile.row, profile.source.as_ref()),
                optional(is_weighted.then_some(profile.spills_per_call)),
                profile.instructions.to_string(),
                optional(profile.spills),
                optional(profile.reloads),
                optional((!profile.is_gpu).then_some(profile.stack_bytes)),
                optional(profile.is_gpu.then_some(profile.stack_bytes)),
                optional(profile.occupancy),
                registers.join(", "),
            ]
        };
        Table::new(&columns, self.functions.iter().take(limit).map(row).collect())
    }
}

/// Sorts by figures, the greatest first.
fn rank<T>(entries: &mut [T], figures: impl Fn(&T) -> [f64; 2]) {
    entries.sort_by(|left, right| {
        let ([left, left_tie], [right, right_tie]) = (figures(left), figures(right));
        right.total_cmp(&left).then(right_tie.total_cmp(&left_tie))
    });
}

fn place(filename: &str, row: u32, source: Option<&SourceLine>) -> String {
    match source {
        Some(source) => format!(
            "{}:{}",
            source.filename.rsplit(['/', '\\']).next().unwrap_or_default(),
            source.row
        ),
        None => format!("{filename}:{row}"),
    }
}

fn name(function: &str, after_o2: bool) -> String {
    shortened(function, MAX_NAME_LENGTH) + if after_o2 { " *" } else { "" }
}

fn optional(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}
