//! irlens against `opt` and `llc`.

use std::collections::BTreeMap;
use std::fs;

use testing::Project;

use crate::Tally;

const PIPELINES: [&str; 3] = ["sroa,early-cse,simplifycfg", "instcombine", "default<O2>"];
const TRIPLES: [&str; 6] = [
    "x86_64-unknown-linux-gnu",
    "aarch64-unknown-linux-gnu",
    "riscv64-unknown-linux-gnu",
    "wasm32-unknown-unknown",
    "nvptx64-nvidia-cuda",
    "amdgcn-amd-amdhsa",
];

/// The result of a check, or none where LLVM's own program fails and leaves nothing to compare with.
type Agreement = Option<Result<(), String>>;

/// Runs the checks whose names start with `prefix`, and gives each one's name and result.
pub fn compare(text: &str, prefix: &str) -> Vec<(String, Tally)> {
    // irlens takes a target from RUN lines, and LLVM's programs do not.
    let text = text.replace("RUN:", "RUN;");
    let (project, mut results) = (Project::new().with("a.ll", &text), Vec::new());
    let mut check = |name: String, check: &dyn Fn() -> Agreement| {
        if name.starts_with(prefix) {
            results.push((name, check().into_iter().map(Result::err).collect()));
        }
    };
    for passes in PIPELINES {
        check(format!("opt {passes}"), &|| optimizes(&project, passes));
    }
    for triple in TRIPLES {
        check(format!("compile {triple}"), &|| compiles(&project, &text, triple));
    }
    check("view".into(), &|| views(&project));
    check("apply instcombine to a function".into(), &|| applies_to_one(&project, &text));
    check("apply default<O2> to the module".into(), &|| applies_to_all(&project, &text));
    results
}

/// Whether a text has a function to compare, and is small enough to compile many times.
pub fn is_suitable(text: &str) -> bool {
    text.len() < 200_000 && !functions(text).is_empty()
}

fn output(run: testing::Run) -> Result<String, String> {
    let message = run.stderr.lines().take(3).collect::<Vec<_>>().join(" ");
    if run.status == Some(0) { Ok(run.stdout) } else { Err(message) }
}

fn same<'a>(
    ours: impl IntoIterator<Item = &'a str>,
    theirs: impl IntoIterator<Item = &'a str>,
) -> Result<(), String> {
    let mut pairs = ours.into_iter().chain(["the end"]).zip(theirs.into_iter().chain(["the end"]));
    let difference = pairs.find(|(ours, theirs)| ours != theirs);
    difference.map_or(Ok(()), |(ours, theirs)| Err(format!("{ours:.200?} for {theirs:.200?}")))
}

fn optimizes(project: &Project, passes: &str) -> Agreement {
    let theirs = output(project.execute(&format!("opt-22 -S a.ll -passes={passes}"))).ok()?;
    let ours = output(project.run(&["opt", "a.ll", "--passes", passes, "--ignore-run-lines"]));
    Some(ours.and_then(|ours| same(ours.lines(), theirs.lines())))
}

/// `llc` would apply another architecture's CPU and features, which irlens drops. So neither sees them.
fn compiles(project: &Project, text: &str, triple: &str) -> Agreement {
    let keys = ["\"target-cpu\"", "\"target-features\"", "\"tune-cpu\""];
    let plain =
        keys.iter().fold(text.to_owned(), |text, key| text.replace(key, &key.replace('-', "_")));
    fs::write(project.path("b.ll"), plain).unwrap();
    let theirs =
        output(project.execute(&format!("timeout 20 llc-22 b.ll -mtriple={triple} -o -"))).ok()?;
    let ours = output(project.run(&["compile", "b.ll", "--target", triple]));
    Some(ours.and_then(|ours| same(ours.lines(), theirs.lines())))
}

/// The view is compiled with line tags in the place of debug info, for the file's own target.
fn views(project: &Project) -> Agreement {
    output(project.execute("opt-22 a.ll -strip-debug -o stripped.bc")).ok()?;
    let theirs = output(project.execute("llc-22 stripped.bc -o -")).ok()?;
    let ours = output(project.run(&["compile", "a.ll", "--source", "--raw", "--ignore-run-lines"]));
    fn instructions(text: &str) -> impl Iterator<Item = &str> {
        let is_instruction = |line: &&str| line.trim_start().starts_with(char::is_lowercase);
        text.lines().filter(|line| line.starts_with('\t')).filter(is_instruction)
    }
    Some(ours.and_then(|ours| same(instructions(&ours), instructions(&theirs))))
}

fn applies_to_one(project: &Project, text: &str) -> Agreement {
    let mut others = functions(text);
    let name = *others.iter().max_by_key(|(_, function)| function.len())?.0;
    others.remove(name);
    let ours = output(project.run(&[
        "opt",
        "a.ll",
        "-p",
        "instcombine",
        "--function",
        name,
        "--ignore-run-lines",
        "--llvm-version=22",
    ]));
    Some(ours.and_then(|ours| {
        same(
            others.values().copied().filter(|other| ours.contains(other)),
            others.values().copied(),
        )?;
        is_faithful(project, text, &ours, "instcombine<no-verify-fixpoint>", Some(name))
    }))
}

fn applies_to_all(project: &Project, text: &str) -> Agreement {
    output(project.execute("opt-22 -disable-output a.ll -passes=default<O2>")).ok()?;
    let ours = output(project.pipe(
        &["opt", "-", "-p", "default<O2>", "--apply", "--llvm-version=22", "--ignore-run-lines"],
        text,
    ));
    Some(ours.and_then(|ours| is_faithful(project, text, &ours, "default<O2>", None)))
}

/// Whether `ours` is valid, has the comments of `text`, and has the code that `opt` makes of it.
fn is_faithful(
    project: &Project,
    text: &str,
    ours: &str,
    passes: &str,
    only: Option<&str>,
) -> Result<(), String> {
    fs::write(project.path("ours.ll"), ours).unwrap();
    let printed = output(project.execute("opt-22 -S ours.ll"))?;
    let comments = text.lines().map(str::trim).filter(|line| line.starts_with(';'));
    let comments = comments.filter(|line| !line.starts_with("; Function Attrs"));
    if let Some(lost) = comments.filter(|_| only.is_some()).find(|comment| !ours.contains(comment))
    {
        return Err(format!("{lost:?} is lost"));
    }
    let Ok(theirs) = output(project.execute(&format!("opt-22 -S a.ll -passes={passes}"))) else {
        return Ok(());
    };
    let code = |text: &str| {
        let wanted =
            functions(text).into_iter().filter(|(name, _)| only.is_none_or(|only| only == *name));
        wanted.flat_map(|(_, function)| function.lines().map(without_numbers)).collect::<Vec<_>>()
    };
    same(code(&printed).iter().map(String::as_str), code(&theirs).iter().map(String::as_str))
}

/// The numbers of nodes and attribute groups, and the order of predecessors, mean nothing.
fn without_numbers(line: &str) -> String {
    let line = line.split("; preds").next().unwrap_or(line);
    let pieces = line.split_inclusive(['!', '#']).enumerate();
    pieces
        .map(
            |(index, piece)| {
                if index > 0 { piece.trim_start_matches(char::is_numeric) } else { piece }
            },
        )
        .collect()
}

/// Each definition that starts at the margin and ends there, by its name.
fn functions(text: &str) -> BTreeMap<&str, &str> {
    let function = |(start, _): (usize, &str)| {
        let rest = &text[start + 1..];
        let function = &rest[..rest.find("\n}")? + 2];
        let name = &function[function.find('@')?..];
        let end = match name.strip_prefix("@\"") {
            Some(quoted) => quoted.find('"')? + 3,
            None => name.find(['(', ' '])?,
        };
        (!function.contains("\ndefine")).then_some((&name[..end], function))
    };
    text.match_indices("\ndefine ").filter_map(function).collect()
}
