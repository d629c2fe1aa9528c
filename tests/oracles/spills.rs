//! The spills in each function's hover, against what `llc` makes of the whole module.

use std::collections::BTreeMap;

use serde_json::json;
use testing::{Client, llvm};

use crate::Tally;

/// What irlens calls each count, and what the allocator's remark does.
const COUNTS: [(&str, &str); 4] = [
    ("spill", "NumSpills"),
    ("folded spill", "NumFoldedSpills"),
    ("reload", "NumReloads"),
    ("folded reload", "NumFoldedReloads"),
];

type Counts = [Option<u32>; 4];

pub fn compare(text: &str) -> Tally {
    let mut tally = Tally::default();
    let Some(expected) = remarks(text) else { return tally };
    let mut client = Client::launch().settings(json!({"ignore": ["perf"]})).start();
    let mut file = client.open(text);
    for lens in file.lenses() {
        if !lens["command"]["title"].as_str().is_some_and(|title| title.contains("spill")) {
            continue;
        }
        let name = file.slice(&lens["range"]).trim_matches(['@', '"']).to_owned();
        let expected = expected.get(&name).copied().unwrap_or_default();
        file.cursor = file.offset(&lens["range"]["start"]) + 1;
        let hover = file.hover();
        let whole = hover.split("in the loop").next().unwrap();
        let agrees = COUNTS.map(|(noun, _)| count_of(noun, whole)) == expected;
        tally.add((!agrees).then(|| format!("{name}: {whole}, but llc has {expected:?}")));
    }
    tally
}

/// The counts of each function that the allocator remarks on, unless `llc` fails.
fn remarks(text: &str) -> Option<BTreeMap<String, Counts>> {
    let flags =
        ["-O2", "-filetype=null", "-pass-remarks-filter=regalloc", "-pass-remarks-output=-"];
    let yaml = Some(llvm::run("llc", &flags, text)).filter(|run| run.status == Some(0))?.stdout;
    let whole = yaml.split("--- ").filter(|remark| remark.contains("generated in function"));
    let counts = |remark: &str| {
        let value = |key: &str| {
            let line = remark.split_once(&format!("{key}:"))?.1.lines().next()?;
            Some(line.trim().trim_matches('\'').to_owned())
        };
        (value("Function").unwrap(), COUNTS.map(|(_, key)| value(key)?.parse().ok()))
    };
    Some(whole.map(counts).collect())
}

/// The number before `noun` in a hover or a message.
pub fn count_of(noun: &str, text: &str) -> Option<u32> {
    let mut places =
        text.match_indices(&format!(" {noun}")).map(|(at, _)| at).collect::<Vec<_>>().into_iter();
    places.find_map(|at| text[..at].rsplit(' ').next()?.parse().ok())
}
