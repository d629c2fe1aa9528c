//! Each fix that merges loads or stores lowers the cost of its function under `llc`.
//!
//! The cost here owes nothing to irlens's own: it is the instructions and the memory accesses of the
//! machine IR, weighted by frequencies that are worked out from its branch probabilities.

use std::collections::BTreeMap;

use document::Edit;
use itertools::Itertools;
use testing::{irlens, llvm, report};

use crate::Tally;

/// How many steps of a call are followed through the blocks, at most.
const MAX_STEPS: usize = 20_000;

/// Makes one fix at a time in each function, and compiles the whole function. The text must be laid
/// out as LLVM prints it.
pub fn compare(text: &str) -> Tally {
    let mut tally = Tally::default();
    let select = "--select=coalesce-loads,coalesce-stores";
    let hints = irlens(&["check", "-", "--output-format=json", select], text).exits(0).json();
    let lines = text.lines().collect_vec();
    let with_fixes = hints.as_array().unwrap().iter().filter(|hint| !hint["fix"].is_null());
    let by_function = with_fixes.into_group_map_by(|hint| {
        let above = &lines[..hint["location"]["row"].as_u64().unwrap() as usize];
        let header = above.iter().rfind(|line| line.starts_with("define")).unwrap();
        header.split_once('@').unwrap().1.split('(').next().unwrap().trim_matches('"')
    });
    let Some(rounds) = by_function.values().map(Vec::len).max() else { return tally };
    let before = costs(text, by_function.keys().copied());
    for round in 0..rounds {
        let chosen =
            by_function.iter().filter_map(|(&name, hints)| Some((name, hints.get(round)?)));
        let edits = chosen.clone().flat_map(|(_, hint)| report::edits(text, hint).unwrap());
        let fixed = String::from_utf8(Edit::apply(text.as_bytes(), &edits.collect_vec())).unwrap();
        let after = costs(&fixed, chosen.clone().map(|(name, _)| name));
        for (name, hint) in chosen {
            let (row, message) = (&hint["location"]["row"], &hint["message"]);
            let (before, after) = (before[name], after[name]);
            tally.add(
                (after >= before)
                    .then(|| format!("{row}: {message}, but llc: {before:.1} to {after:.1}")),
            );
        }
    }
    tally
}

fn costs<'a>(text: &str, names: impl Iterator<Item = &'a str>) -> BTreeMap<String, f64> {
    let chosen = names.map(|name| format!("--func={name}")).collect_vec();
    let flags = chosen.iter().map(String::as_str).chain(["-S", "-o", "-"]).collect_vec();
    let functions = llvm::run("llvm-extract", &flags, text).exits(0).stdout;
    let flags = ["-O2", "-stop-after=livedebugvalues", "-simplify-mir=false", "-o", "-"];
    let code = llvm::run("llc", &flags, &functions).exits(0).stdout;
    let named = |function: &str| {
        let name = function.lines().next().unwrap().trim().trim_matches('\'');
        (name.to_owned(), weighted_cost(function.split_once("\nbody:").unwrap().1))
    };
    code.split("\nname:").skip(1).map(named).collect()
}

fn weighted_cost(body: &str) -> f64 {
    let number =
        |text: &str| text.split(|it: char| !it.is_ascii_digit()).next()?.parse::<usize>().ok();
    let successor = |text: &str| {
        let probability = u32::from_str_radix(text.split_once("(0x")?.1.get(..8)?, 16).ok()?;
        Some((number(text)?, f64::from(probability) / f64::from(1u32 << 31)))
    };
    let is_code = |line: &&str| {
        let is_note = ["successors:", "liveins:", "DBG_", "CFI_", "KILL", "IMPLICIT_DEF"];
        line.starts_with("    ")
            && !line.trim().is_empty()
            && !is_note.iter().any(|it| line.contains(it))
    };
    let block = |text: &str| {
        let successors = text.lines().find(|line| line.contains("successors:")).unwrap_or_default();
        let cost: usize =
            text.lines().filter(is_code).map(|it| 1 + usize::from(it.contains(" :: ("))).sum();
        (
            number(text).unwrap(),
            (cost as f64, successors.split("%bb.").filter_map(successor).collect_vec()),
        )
    };
    let blocks = body.split("\n  bb.").skip(1).map(block).collect_vec();
    let (entry, blocks) = (blocks[0].0, BTreeMap::from_iter(blocks));
    let (mut total, mut likelihoods) = (0.0, BTreeMap::from([(entry, 1.0)]));
    for _ in 0..MAX_STEPS {
        for (here, likelihood) in std::mem::take(&mut likelihoods) {
            let (cost, successors) = &blocks[&here];
            total += likelihood * cost;
            for &(next, probability) in successors.iter().filter(|_| likelihood > 1e-12) {
                *likelihoods.entry(next).or_default() += likelihood * probability;
            }
        }
    }
    total
}
