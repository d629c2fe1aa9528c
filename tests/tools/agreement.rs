//! irlens against `opt` and `llc`, on this folder's cases or on a corpus.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::{env, fs};

use testing::Project;

use super::{in_project, path, program};

const PIPELINES: [&str; 3] = ["sroa,early-cse,simplifycfg", "instcombine", "default<O2>"];
const TRIPLES: [&str; 6] = [
    "x86_64-unknown-linux-gnu",
    "aarch64-unknown-linux-gnu",
    "riscv64-unknown-linux-gnu",
    "wasm32-unknown-unknown",
    "nvptx64-nvidia-cuda",
    "amdgcn-amd-amdhsa",
];

/// For each check, how many files agreed, and which did not.
#[derive(Default)]
struct Tally(BTreeMap<String, (usize, Vec<String>)>);

/// Nothing where LLVM's own program fails, and so gives no answer to compare with.
type Agreement = Option<Result<(), String>>;

#[test]
fn the_cases_agree() {
    let files = ["cases/front-good.ll", "tools/cases/debug-info.ll"].map(path);
    for (check, (agreed, differences)) in Tally::of(&files, "").0 {
        assert!(agreed > 0 && differences.is_empty(), "{check}: {differences:#?}");
    }
}

/// `IRLENS_CORPUS` names a folder with a `verdicts.tsv` of paths and `valid` or `invalid`.
/// `IRLENS_SAMPLE` is the number of files, and `IRLENS_CHECKS` the start of the checks' names.
#[test]
#[ignore = "needs a corpus, and takes minutes"]
fn a_corpus_agrees() {
    let corpus = PathBuf::from(env::var_os("IRLENS_CORPUS").expect("IRLENS_CORPUS is set"));
    let verdicts = fs::read_to_string(corpus.join("verdicts.tsv")).unwrap();
    let valid =
        verdicts.lines().filter_map(|line| Some(corpus.join(line.split_once("\tvalid")?.0)));
    let mut files: Vec<PathBuf> = valid.collect();
    fastrand::Rng::with_seed(7).shuffle(&mut files);
    let has_code = |text: String| text.len() < 200_000 && !functions(&text).is_empty();
    let files = files.into_iter().filter(|file| fs::read_to_string(file).is_ok_and(has_code));
    let sample = env::var("IRLENS_SAMPLE").map_or(300, |count| count.parse().unwrap());
    let checks = env::var("IRLENS_CHECKS").unwrap_or_default();
    let tally = Tally::of(&files.take(sample).collect::<Vec<_>>(), &checks);
    for (check, (agreed, differences)) in &tally.0 {
        println!("{check}: {agreed} of {}", agreed + differences.len());
        differences.iter().for_each(|difference| println!("    {difference}"));
    }
    assert!(tally.0.values().all(|(_, differences)| differences.is_empty()));
}

impl Tally {
    fn of(files: &[PathBuf], checks: &str) -> Self {
        let mut tally = Self::default();
        for file in files {
            // irlens takes a target from RUN lines, and LLVM's programs do not.
            let text = fs::read_to_string(file).unwrap().replace("RUN:", "RUN;");
            let project = Project::new().with("a.ll", &text);
            let mut check = |name: String, check: &dyn Fn() -> Agreement| {
                let Some(outcome) = name.starts_with(checks).then(check).flatten() else { return };
                let (agreed, differences) = tally.0.entry(name).or_default();
                match outcome {
                    Ok(()) => *agreed += 1,
                    Err(why) => differences.push(format!("{}: {why}", file.display())),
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
        }
        tally
    }
}

fn output(run: testing::Run) -> Result<String, String> {
    let complaint = run.stderr.lines().take(3).collect::<Vec<_>>().join(" ");
    if run.status == Some(0) { Ok(run.stdout) } else { Err(complaint) }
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
    let theirs = output(program(project, &format!("opt-22 -S a.ll -passes={passes}"))).ok()?;
    let ours = output(in_project(project, &format!("opt --passes {passes}")));
    Some(ours.and_then(|ours| same(ours.lines(), theirs.lines())))
}

/// `llc` would apply another architecture's CPU and features, which irlens drops. So neither sees them.
fn compiles(project: &Project, text: &str, triple: &str) -> Agreement {
    let keys = ["\"target-cpu\"", "\"target-features\"", "\"tune-cpu\""];
    let plain =
        keys.iter().fold(text.to_owned(), |text, key| text.replace(key, &key.replace('-', "_")));
    fs::write(project.path("b.ll"), plain).unwrap();
    let theirs =
        output(program(project, &format!("timeout 20 llc-22 b.ll -mtriple={triple} -o -"))).ok()?;
    let ours = output(project.run(&["compile", "b.ll", "--target", triple]));
    Some(ours.and_then(|ours| same(ours.lines(), theirs.lines())))
}

/// The view is compiled with line tags in the place of debug info, for the file's own target.
fn views(project: &Project) -> Agreement {
    output(program(project, "opt-22 a.ll -strip-debug -o stripped.bc")).ok()?;
    let theirs = output(program(project, "llc-22 stripped.bc -o -")).ok()?;
    let ours = output(in_project(project, "compile --source --raw"));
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
    let ours = output(project.run(&["opt", "a.ll", "-p", "instcombine", "--function", name]));
    Some(ours.and_then(|ours| {
        same(
            others.values().copied().filter(|other| ours.contains(other)),
            others.values().copied(),
        )?;
        is_faithful(project, text, &ours, "instcombine<no-verify-fixpoint>", Some(name))
    }))
}

fn applies_to_all(project: &Project, text: &str) -> Agreement {
    output(program(project, "opt-22 -disable-output a.ll -passes=default<O2>")).ok()?;
    let ours = output(project.pipe(&["opt", "-", "-p", "default<O2>", "--apply"], text));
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
    let printed = output(program(project, "opt-22 -S ours.ll"))?;
    let comments = text.lines().map(str::trim).filter(|line| line.starts_with(';'));
    let comments = comments.filter(|line| !line.starts_with("; Function Attrs"));
    if let Some(lost) = comments.filter(|_| only.is_some()).find(|comment| !ours.contains(comment))
    {
        return Err(format!("{lost:?} is lost"));
    }
    let Ok(theirs) = output(program(project, &format!("opt-22 -S a.ll -passes={passes}"))) else {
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
            |(place, piece)| {
                if place > 0 { piece.trim_start_matches(char::is_numeric) } else { piece }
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
