//! The lint crate's cases, with LLVM's verdict and the rules that need LLVM.

use std::path::PathBuf;

use lint::rules;
use rayon::prelude::*;
use testing::{cases, comments, ir_files, irlens, llvm, read, repository_path};

use super::{check, each_fix};

fn all_cases() -> impl ParallelIterator<Item = (String, PathBuf)> {
    let files = ir_files(&repository_path("analysis/lint/tests/cases"));
    assert!(!files.is_empty());
    files.into_par_iter().map(|path| (read(&path), path))
}

fn valid_cases() -> impl ParallelIterator<Item = String> {
    all_cases().map(|(text, _)| text).filter(|text| !cases::expects_error(text))
}

#[test]
fn each_case_gets_what_it_expects() {
    all_cases().for_each(|(text, path)| {
        cases::assert_expected(&path, &text, &check("all", &text), |_| true)
    });
}

#[test]
fn no_fix_is_held_back_and_a_second_run_changes_nothing() {
    let arguments =
        ["check", "-", "--select", "ub,suspicious,style,lit", "--fix", "--unsafe-fixes"];
    valid_cases().for_each(|text| {
        let run = irlens(&arguments, &text);
        assert!(!run.stderr.contains("held back"), "{}", run.stderr);
        assert_eq!(llvm::error(&run.stdout), None, "{}", run.stdout);
        assert_eq!(irlens(&arguments, &run.stdout).stdout, run.stdout);
    });
}

#[test]
fn each_fix_that_needs_llvm_is_harmless() {
    let check = |text: &String| {
        let fixes = each_fix("all", text).into_iter().filter(|it| rules::needs_llvm(it.rule));
        fixes.map(|fixed| fixed.assert_harmless(text)).count()
    };
    let with_littered = |text: String| {
        let littered = cases::can_be_littered(&text).then(|| comments::littered(&text, 0));
        littered.into_iter().chain([text])
    };
    let merges = ["pos1-field-copy", "pos2-mixed-zero-test"]
        .map(|name| read(format!("tests/performance/cases/{name}.ll")));
    let texts = valid_cases().chain(merges).flat_map_iter(with_littered);
    assert!(texts.map(|text| check(&text)).sum::<usize>() > 0);
}

#[test]
fn a_merge_that_slows_its_loop_has_no_fix() {
    let fixes = each_fix("coalesce-loads,coalesce-stores", include_str!("cases/slow-fix.ll"));
    assert!(fixes.is_empty());
}

#[test]
fn a_front_ends_valid_program_has_no_finding() {
    let run = irlens(&["check", "-", "--fail-on", "warning"], read("tests/cases/front-good.ll"));
    assert_eq!(run.exits(0).stdout, "");
}
