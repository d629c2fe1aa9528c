//! Times kernels before and after the fixes of the coalescing rules, in alternation.

use std::path::Path;

use itertools::Itertools;
use testing::{Project, read};

/// Equal alignment keeps the place of the code out of the comparison.
const BUILD: &str =
    "clang-22 -O2 -shared -fPIC -w -Xclang -disable-llvm-passes -mllvm -align-all-functions=6";
/// A kernel is slower if it loses more than this beside the greatest difference between two copies
/// of the same code.
const MARGIN: f64 = 0.02;

/// Prints each kernel's time after the fixes, as a share of that before. Returns whether none is slower.
pub fn run(source: &Path) -> bool {
    let project = Project::new()
        .with("kernels.c", std::fs::read(source).unwrap())
        .with("time.c", read("tests/benchmark/time_kernels.c"));
    project.execute("clang-22 -O2 time.c -o time").exits(0);
    project.execute("clang-22 -O2 -fPIC -S -emit-llvm kernels.c -o before.ll").exits(0);
    let before = project.read("before.ll");
    let project = project.with("after.ll", &before).with("control.ll", &before);
    let rules = "--select=coalesce-loads,coalesce-stores";
    let fixing =
        project.run(&["check", "after.ll", "--fix", "--unsafe-fixes", "--fail-on=hint", rules]);
    assert!(matches!(fixing.status, Some(0 | 1)), "{}", fixing.stderr);
    let after = project.read("after.ll");
    for name in ["before", "control", "after"] {
        project.execute(&format!("{BUILD} {name}.ll -o {name}.so")).exits(0);
    }

    println!("\nKernels: nanoseconds for an element, and the share of that after the fixes:");
    let (mut shares, mut noise) = (Vec::new(), 0f64);
    for ((name, old), (_, new)) in functions(&before).zip(functions(&after)) {
        let run =
            project.execute(&format!("./time {name} ./before.so ./control.so ./after.so")).exits(0);
        let times = run.stdout.lines().map(|line| line.parse::<f64>().unwrap());
        let [before, control, after] = times.collect_array().unwrap();
        noise = noise.max((control / before - 1.0).abs());
        let outcome = if old == new { "no fix".into() } else { format!("{:.2}", after / before) };
        println!("  {name:<22} {before:5.2}  {outcome}");
        shares.extend((old != new).then_some(after / before));
    }
    shares.sort_by(f64::total_cmp);
    if let [best, .., worst] = shares[..] {
        let (count, median) = (shares.len(), shares[shares.len() / 2]);
        println!(
            "  {count} with a fix: from {best:.2} to {worst:.2}, median {median:.2}; noise {noise:.2}"
        );
    }
    shares.iter().all(|&share| share <= 1.0 + noise + MARGIN)
}

/// The name and the text of each function that clang defines.
fn functions(module: &str) -> impl Iterator<Item = (&str, &str)> {
    module
        .split("\ndefine ")
        .skip(1)
        .map(|text| (text.split(['@', '(']).nth(1).unwrap(), text.split_once("\n}").unwrap().0))
}
