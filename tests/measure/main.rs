//! Measures irlens against LLVM's own programs, on IR of your choice. `scripts/measure` runs it.

mod fixes;
mod lit;
mod upgrade;
mod verify;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Parser, ValueEnum};
use oracles::{Tally, coalescing, scev, spills, tools};
use rayon::prelude::*;
use testing::llvm;

/// Prints figures, with the files that disagree. Exits with 1 if a figure misses its bound, and
/// with 2 if the files gave nothing to measure.
#[derive(Parser)]
#[command(bin_name = "scripts/measure")]
struct Arguments {
    measurement: Measurement,
    /// Files of IR, and folders to search for `.ll` files
    #[arg(required = true)]
    paths: Vec<PathBuf>,
    /// Take a seeded sample of this many files
    #[arg(long, value_name = "COUNT")]
    sample: Option<usize>,
    /// For `tools`: run only the checks whose names start with this
    #[arg(long, value_name = "PREFIX", default_value = "", hide_default_value = true)]
    checks: String,
}

#[derive(Clone, Copy, ValueEnum)]
enum Measurement {
    /// Errors against llvm-as. Bounds: none false, none missed, 95% on LLVM's line or placed
    Verify,
    /// The passing tests of an old release that llvm-as accepts once upgraded. Bound: 90%
    Upgrade,
    /// Each fix, applied alone, keeps a valid file valid and keeps its comments. Bound: all
    Fixes,
    /// SCEV expressions and trip counts against opt. Bound: 99%
    Scev,
    /// Spill counts against llc, on optimized IR for a CPU as LLVM prints it. Bound: all
    Spills,
    /// Merged loads and stores lower the weighted cost under llc, on the same kind of IR. Bound: all
    Coalescing,
    /// Passes and compiling against opt and llc. Bound: 95% in each check
    Tools,
    /// The preview for a test's RUN line against that command's output. Bound: 98%
    RunLines,
    /// A test still passes after a function and a value are renamed, or irlens warns. Bound: all
    Renames,
}

struct Figure {
    name: String,
    tally: Tally,
    /// The least share that must agree, in percent.
    bound: usize,
}

impl Figure {
    fn new(name: impl Into<String>, tally: Tally, bound: usize) -> Self {
        Self { name: name.into(), tally, bound }
    }
}

fn main() -> std::io::Result<ExitCode> {
    let arguments = Arguments::parse();
    let files = files(&arguments)?;
    let figure = |name, compare: fn(&str) -> Tally, bound| {
        vec![Figure::new(name, sum(&files, compare), bound)]
    };
    let figures = match arguments.measurement {
        Measurement::Verify => verify::measure(&files),
        Measurement::Upgrade => upgrade::measure(&files),
        Measurement::Fixes => figure("harmless fixes", fixes::compare, 100),
        Measurement::Scev => {
            figure("expressions and trip counts", |it| scev::Comparison::of(it).tally, 99)
        }
        Measurement::Spills => figure("functions with llc's spill counts", spills::compare, 100),
        Measurement::Coalescing => figure("merges that lower the cost", coalescing::compare, 100),
        Measurement::Tools => measure_tools(&files, &arguments.checks),
        Measurement::RunLines => lit::previews(&files),
        Measurement::Renames => lit::renames(&files),
    };

    println!("{} files", files.len());
    for Figure { name, tally, .. } in &figures {
        println!("{name}: {tally}");
    }
    if figures.iter().all(|figure| figure.tally.total() == 0) {
        eprintln!("These files gave nothing to measure.");
        return Ok(ExitCode::from(2));
    }
    let mut status = ExitCode::SUCCESS;
    for Figure { name, bound, .. } in figures.iter().filter(|it| !it.tally.reaches(it.bound)) {
        eprintln!("Below the bound of {bound}%: {name}");
        status = ExitCode::FAILURE;
    }
    Ok(status)
}

fn files(arguments: &Arguments) -> std::io::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in &arguments.paths {
        let path = path.canonicalize()?;
        files.extend(if path.is_dir() { testing::ir_files(&path) } else { vec![path] });
    }
    if let Some(count) = arguments.sample {
        fastrand::Rng::with_seed(7).shuffle(&mut files);
        files.truncate(count);
    }
    Ok(files)
}

/// A file's text, if it is UTF-8 and `llvm-as` accepts it.
fn valid_text(path: &Path) -> Option<String> {
    fs::read_to_string(path).ok().filter(|text| llvm::error(text).is_none())
}

/// Adds up the comparisons of the valid files.
fn sum(files: &[PathBuf], compare: fn(&str) -> Tally) -> Tally {
    let tally = |path: &PathBuf| Some(compare(&valid_text(path)?).in_file(path.display()));
    files.par_iter().filter_map(tally).sum()
}

fn measure_tools(files: &[PathBuf], prefix: &str) -> Vec<Figure> {
    let compare = |path: &PathBuf| {
        let text = valid_text(path).filter(|text| tools::is_suitable(text));
        let results = text.into_iter().flat_map(|text| tools::compare(&text, prefix));
        Vec::from_iter(results.map(|(check, tally)| (check, tally.in_file(path.display()))))
    };
    let mut checks = BTreeMap::<String, Vec<Tally>>::new();
    for (check, tally) in files.par_iter().flat_map_iter(compare).collect::<Vec<_>>() {
        checks.entry(check).or_default().push(tally);
    }
    checks.into_iter().map(|(name, all)| Figure::new(name, all.into_iter().sum(), 95)).collect()
}
