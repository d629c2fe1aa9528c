//! Checks that lowering loses nothing: printing the lowered IR must give LLVM the same module.
//!
//! `cargo run --example print_ir -- PATH…` takes `.ll` files and folders of them, and passes over
//! the files that LLVM rejects. `-- --print FILE` shows what is printed for one file.

mod comparison;

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{env, fs};

use comparison::Comparison;
use itertools::Itertools;
use rayon::prelude::*;

fn main() -> io::Result<ExitCode> {
    let arguments: Vec<PathBuf> = env::args_os().skip(1).map(PathBuf::from).collect();
    match &arguments[..] {
        [] => {
            eprintln!("usage: print_ir PATH... | print_ir --print FILE");
            Ok(ExitCode::from(2))
        }
        [flag, file] if flag == Path::new("--print") => {
            io::stdout().write_all(&comparison::print(&fs::read(file)?).0)?;
            Ok(ExitCode::SUCCESS)
        }
        paths => {
            let mut files = Vec::new();
            paths.iter().try_for_each(|path| find_files(path, &mut files))?;
            let results = files.par_iter().filter_map(|file| check(file).transpose());
            Ok(summarize(&results.collect::<io::Result<Vec<_>>>()?))
        }
    }
}

fn find_files(path: &Path, files: &mut Vec<PathBuf>) -> io::Result<()> {
    if fs::metadata(path)?.is_dir() {
        return fs::read_dir(path)?.try_for_each(|entry| find_files(&entry?.path(), files));
    }
    if path.extension().is_some_and(|extension| extension == "ll") {
        files.push(path.into());
    }
    Ok(())
}

/// Compares one file, and says what is amiss with it.
fn check(file: &Path) -> io::Result<Option<Comparison>> {
    let Some(comparison) = comparison::compare(&fs::read(file)?)? else { return Ok(None) };
    if !comparison.unsupported.is_empty() {
        println!("{}: unsupported: {}", file.display(), comparison.unsupported.iter().format(", "));
    } else if let Some(difference) = &comparison.difference {
        println!("{}: differs: {difference}", file.display());
    }
    Ok(Some(comparison))
}

/// Prints the figures. Only a difference that nothing unsupported has announced is a failure.
fn summarize(results: &[Comparison]) -> ExitCode {
    let (exact, partial): (Vec<_>, Vec<_>) =
        results.iter().partition(|it| it.unsupported.is_empty());
    let different =
        |files: &[&Comparison]| files.iter().filter(|it| it.difference.is_some()).count();
    let share = 100.0 * partial.len() as f64 / results.len().max(1) as f64;
    println!("valid files: {}", results.len());
    println!("with nothing unsupported: {}, of which {} differ", exact.len(), different(&exact));
    println!(
        "with something unsupported: {} ({share:.2}%), of which {} differ",
        partial.len(),
        different(&partial)
    );
    let reasons = partial.iter().flat_map(|it| &it.unsupported).counts();
    for (reason, count) in BTreeMap::from_iter(reasons) {
        println!("  {count} with {reason}");
    }
    if different(&exact) > 0 || results.is_empty() { ExitCode::FAILURE } else { ExitCode::SUCCESS }
}
