//! Each fix that merges loads or stores saves memory accesses under `llc`.

use std::collections::BTreeMap;

use document::Edit;
use itertools::Itertools;
use testing::{irlens, llvm, report};

use crate::Tally;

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
    let before = accesses(text, by_function.keys().copied());
    for round in 0..rounds {
        let chosen =
            by_function.iter().filter_map(|(&name, hints)| Some((name, hints.get(round)?)));
        let edits = chosen.clone().flat_map(|(_, hint)| report::edits(text, hint).unwrap());
        let fixed = String::from_utf8(Edit::apply(text.as_bytes(), &edits.collect_vec())).unwrap();
        let after = accesses(&fixed, chosen.clone().map(|(name, _)| name));
        for (name, hint) in chosen {
            let (row, message) = (&hint["location"]["row"], &hint["message"]);
            let (before, after) = (before[name], after[name]);
            tally.add(
                (after >= before)
                    .then(|| format!("{row}: {message}, but llc: {before} to {after}")),
            );
        }
    }
    tally
}

/// How many of each function's machine instructions access memory, spills and reloads included.
fn accesses<'a>(text: &str, names: impl Iterator<Item = &'a str>) -> BTreeMap<String, usize> {
    let chosen = names.map(|name| format!("--func={name}")).collect_vec();
    let flags = chosen.iter().map(String::as_str).chain(["-S", "-o", "-"]).collect_vec();
    let functions = llvm::run("llvm-extract", &flags, text).exits(0).stdout;
    let code = llvm::run("llc", &["-O2", "-stop-after=livedebugvalues", "-o", "-"], &functions)
        .exits(0)
        .stdout;
    let count = |function: &str| {
        let name = function.lines().next().unwrap().trim().trim_matches('\'');
        (name.to_owned(), function.matches(" :: (").count())
    };
    code.split("\nname:").skip(1).map(count).collect()
}
