//! The lenses and the hints against what `llc` makes of the whole module.

use std::collections::BTreeMap;
use std::{env, fs};

use itertools::Itertools;
use serde_json::{Value, json};
use testing::{Client, Project, llvm, read};

use super::merging::RULES;
use super::spills::count_of;
use super::{case, findings_in};

/// What a lens calls each count, and what the allocator's remark does.
const COUNTS: [(&str, &str); 4] = [
    ("spill", "NumSpills"),
    ("folded spill", "NumFoldedSpills"),
    ("reload", "NumReloads"),
    ("folded reload", "NumFoldedReloads"),
];

type Counts = [Option<u32>; 4];

#[derive(Debug, Default)]
struct Tally {
    agreed: usize,
    differences: Vec<String>,
}

impl Tally {
    fn add(&mut self, agrees: bool, difference: String) {
        match agrees {
            true => self.agreed += 1,
            false => self.differences.push(difference),
        }
    }
}

#[test]
fn lenses_give_the_counts_of_llc() {
    for text in [case("mm4x2"), case("mm4x4"), read("examples/spills.ll")] {
        let tally = compare_spills(&text);
        assert!(tally.agreed > 0 && tally.differences.is_empty(), "{tally:#?}");
    }
}

#[test]
fn each_fix_saves_accesses_under_llc() {
    let tally = compare_merges(&read("examples/coalescing.ll"));
    assert!(tally.agreed == 3 && tally.differences.is_empty(), "{tally:#?}");
}

/// `IRLENS_MODULE` names a file of optimized IR for a CPU, as LLVM prints it.
#[test]
#[ignore = "needs a module, and takes minutes"]
fn spills_of_a_module() {
    let tally = compare_spills(&named_module());
    println!("{tally:#?}");
    assert!(tally.agreed > 0 && tally.differences.is_empty());
}

#[test]
#[ignore = "needs a module, and takes minutes"]
fn merges_of_a_module() {
    let tally = compare_merges(&named_module());
    println!("{tally:#?}");
    assert!(tally.agreed > 0 && tally.differences.is_empty());
}

fn named_module() -> String {
    fs::read_to_string(env::var_os("IRLENS_MODULE").expect("IRLENS_MODULE is set")).unwrap()
}

fn compare_spills(text: &str) -> Tally {
    let (expected, mut tally) = (remarks(text), Tally::default());
    let mut client = Client::launch().settings(json!({"ignore": ["perf"]})).start();
    let mut file = client.open(text);
    for lens in file.lenses().iter().filter(|it| it["command"]["command"] == "irlens.showPressure")
    {
        let name = file.slice(&lens["range"]).trim_matches(['@', '"']);
        let title = lens["command"]["title"].as_str().unwrap();
        let expected = expected.get(name).copied().unwrap_or_default();
        let agrees = title.starts_with("peak pressure")
            && COUNTS.map(|(noun, _)| count_of(noun, title)) == expected;
        tally.add(agrees, format!("{name}: {title}, but llc has {expected:?}"));
    }
    tally
}

/// For each function that the allocator remarks on.
fn remarks(text: &str) -> BTreeMap<String, Counts> {
    let flags =
        ["-O2", "-filetype=null", "-pass-remarks-filter=regalloc", "-pass-remarks-output=-"];
    let yaml = llvm::run("llc", &flags, text).exits(0).stdout;
    let whole = yaml.split("--- ").filter(|remark| remark.contains("generated in function"));
    let counts = |remark: &str| {
        let value = |key: &str| {
            let line = remark.split_once(&format!("{key}:"))?.1.lines().next()?;
            Some(line.trim().trim_matches('\'').to_owned())
        };
        (value("Function").unwrap(), COUNTS.map(|(_, key)| value(key)?.parse().ok()))
    };
    whole.map(counts).collect()
}

/// Makes one fix at a time in each function, and compiles the whole function.
fn compare_merges(text: &str) -> Tally {
    let hints = findings_in(&Project::new().with("a.ll", text), RULES, &[]);
    let lines = text.split_inclusive('\n').collect_vec();
    let by_function = hints.iter().into_group_map_by(|hint| {
        let above = &lines[..place(&hint["location"]).0];
        let header = above.iter().rfind(|line| line.starts_with("define")).unwrap();
        header.split_once('@').unwrap().1.split('(').next().unwrap().trim_matches('"')
    });
    let before = accesses(text, by_function.keys().copied());
    let mut tally = Tally::default();
    for round in 0..by_function.values().map(Vec::len).max().unwrap_or(0) {
        let chosen =
            by_function.iter().filter_map(|(&name, hints)| Some((name, hints.get(round)?)));
        let edits = chosen.clone().flat_map(|(_, hint)| hint["fix"]["edits"].as_array().unwrap());
        let after = accesses(&edited(&lines, edits), chosen.clone().map(|(name, _)| name));
        for (name, hint) in chosen {
            let (row, message) = (&hint["location"]["row"], &hint["message"]);
            let (before, after) = (before[name], after[name]);
            tally.add(after < before, format!("{row}: {message}, but llc: {before} to {after}"));
        }
    }
    tally
}

/// A row and a column, from 0.
fn place(location: &Value) -> (usize, usize) {
    ["row", "column"].map(|key| location[key].as_u64().unwrap() as usize - 1).into()
}

/// The lines must be ASCII.
fn edited<'a>(lines: &[&str], edits: impl Iterator<Item = &'a Value>) -> String {
    let starts = lines.iter().scan(0, |end, line| Some(std::mem::replace(end, *end + line.len())));
    let (starts, mut text) = (starts.collect_vec(), lines.concat());
    for edit in edits.sorted_by_key(|edit| place(&edit["location"])).rev() {
        let [start, end] = ["location", "end_location"].map(|key| place(&edit[key]));
        let range = starts[start.0] + start.1..starts[end.0] + end.1;
        text.replace_range(range, edit["content"].as_str().unwrap());
    }
    text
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
