//! Every hazard through every command that reads IR, with the outcome that each must have.

use std::ops::RangeInclusive;

use rayon::prelude::*;
use testing::{Project, Run};

use super::{FOLDER, LIMITS, assert_unread, contents, first_function, hazards};

const TIME_LIMIT: &str = "LLVM reached the time limit of 1 s";
const MEMORY_LIMIT: &str = "LLVM reached the memory limit";
const NESTING_LIMIT: &str = "nests past the limit";
const READS_FILE: &str = "its assembly reads a file";
const REJECTED: &str = "LLVM rejects the module";
const NO_CRASH: &str = "LLVM does not crash on this file";

/// What LLVM's parser or verifier rejects.
const INVALID: &str = "analysis-on-invalid-ir parse-abort-debuginfo cycle";

/// How a command ends on a hazard.
#[derive(Clone)]
struct Expectation {
    statuses: RangeInclusive<i32>,
    /// On either stream.
    text: &'static str,
    time: Time,
}

#[derive(Clone, Copy, PartialEq)]
enum Time {
    /// The command gets the usual time limit, so a busy machine does not change the outcome.
    Short,
    /// The command gets one second, which is enough only on some machines.
    Long,
    /// The command gets one second, which is never enough.
    Endless,
}

fn exits(status: i32, text: &'static str) -> Expectation {
    Expectation { statuses: status..=status, text, time: Time::Short }
}

/// A command that did its work, whether or not it has something to change.
fn finishes(text: &'static str) -> Expectation {
    Expectation { statuses: 0..=1, ..exits(0, text) }
}

fn endless(status: i32) -> Expectation {
    Expectation { time: Time::Endless, ..exits(status, TIME_LIMIT) }
}

impl Expectation {
    fn or_time_limit(self) -> Self {
        Self { time: Time::Long, ..self }
    }

    fn is_met_by(&self, run: &Run) -> bool {
        let printed = format!("{}{}", run.stdout, run.stderr);
        let is_our_bug = ["panicked", "a bug", "Usage:"].iter().any(|it| run.stderr.contains(it));
        let is_as_expected = run.status.is_some_and(|status| self.statuses.contains(&status))
            && printed.contains(self.text);
        let is_out_of_time = self.time == Time::Long
            && matches!(run.status, Some(0 | 2))
            && printed.contains(TIME_LIMIT);
        (is_as_expected || is_out_of_time) && !is_our_bug
    }
}

/// Runs `command` on each hazard. In it, `FILE` stands for the hazard, `@` for its first function,
/// and `ARGUMENTS` for a 1 for each of that function's parameters. Each of the `exceptions` names
/// some hazards, and the others have the `usual` outcome.
fn expect(command: &str, usual: Expectation, exceptions: &[(&str, Expectation)]) {
    let mut files = hazards();
    for text in files.values_mut().filter(|text| header(text).is_none()) {
        text.push_str("define void @f() {\n  ret void\n}\n");
    }
    let exceptions: Vec<(String, &Expectation)> = exceptions
        .iter()
        .flat_map(|(names, outcome)| names.split(' ').map(move |it| (format!("{it}.ll"), outcome)))
        .collect();
    assert!(exceptions.iter().all(|(name, _)| files.contains_key(name)), "no such hazard");
    let project =
        files.iter().fold(Project::new(), |project, (name, text)| project.with(name, text));

    let surprise = |(name, text): (&String, &String)| {
        let outcome = exceptions.iter().find(|(it, _)| it == name).map_or(&usual, |(_, it)| it);
        let arguments = command.split(' ').flat_map(|word| match word {
            "FILE" => vec![name.as_str()],
            "@" => vec![first_function(text)],
            "ARGUMENTS" => vec!["1"; header(text).unwrap().matches('%').count()],
            word => vec![word],
        });
        let mut command = project.command(&[]);
        command.args(arguments).envs(LIMITS).env("TMPDIR", project.path(""));
        if outcome.time == Time::Short {
            command.env_remove("IRLENS_TIME_LIMIT");
        }
        let run = Run::of(&mut command);
        assert_unread(&run.stdout);
        assert_unread(&run.stderr);
        let (status, stdout, stderr) = (run.status, &run.stdout, &run.stderr);
        (!outcome.is_met_by(&run))
            .then(|| format!("{name}: {status:?}\n{stdout:.300}{stderr:.600}"))
    };
    let surprises: Vec<String> = files.par_iter().filter_map(surprise).collect();
    assert!(surprises.is_empty(), "{}", surprises.join("\n"));
    assert!(contents(&project.path("")) == files, "a file was written");
}

fn header(text: &str) -> Option<&str> {
    text.lines().find(|line| line.starts_with("define"))
}

#[test]
fn check() {
    expect(
        "check FILE --select all --diff --unsafe-fixes",
        finishes("Checked 1 file"),
        &[
            (INVALID, exits(1, "1 error")),
            ("parse-old-intrinsic-bad-args", exits(1, "1 error")),
            ("parse-huge-splat", exits(2, MEMORY_LIMIT)),
            ("types tuples", exits(2, NESTING_LIMIT).or_time_limit()),
        ],
    );
}

#[test]
fn format() {
    let exceptions = [("types tuples", exits(2, NESTING_LIMIT))];
    expect("format FILE --diff", finishes("would be formatted"), &exceptions);
}

#[test]
fn upgrade() {
    expect(
        "upgrade FILE --diff",
        exits(0, "1 left unchanged"),
        &[
            ("analysis-on-invalid-ir parse-abort-debuginfo", exits(1, "error[dominance]")),
            ("cycle", exits(1, "is recursive")),
            ("parse-old-intrinsic-bad-args", exits(1, "error[llvm-crash]")),
            ("parse-huge-splat", exits(2, MEMORY_LIMIT)),
            ("types tuples", exits(2, NESTING_LIMIT).or_time_limit()),
        ],
    );
}

#[test]
fn explain() {
    expect(
        "explain FILE @",
        exits(0, "Spills: no spills"),
        &[
            ("analysis-on-invalid-ir parse-abort-debuginfo", exits(2, "it has errors")),
            ("cycle", exits(2, "is recursive")),
            ("parse-old-intrinsic-bad-args", exits(2, "LLVM crashed")),
            ("bad-cpu-attr", exits(0, "64-bit code requested")),
            ("bad-gc", exits(0, "unsupported GC")),
            ("isel-callconv", exits(0, "Unsupported calling convention")),
            ("isel-foreign-intrinsic isel-missing-feature", exits(0, "Cannot select")),
            ("isel-scalable", exits(0, "Spills: not known")),
            (
                "hang-aggregate-copy hang-wide-int segv-aggregate-copy",
                exits(0, "Spills: not known").or_time_limit(),
            ),
            ("values loops", exits(0, "Known bits").or_time_limit()),
        ],
    );
}

#[test]
fn cfg() {
    expect("cfg FILE @", exits(0, "digraph \"@f\""), &[]);
}

/// The outcomes of any command that has LLVM read the whole module, and then `others`.
fn after_reading(others: &[(&'static str, Expectation)]) -> Vec<(&'static str, Expectation)> {
    let reading = [
        (INVALID, exits(2, REJECTED)),
        ("parse-huge-splat", exits(2, MEMORY_LIMIT)),
        ("parse-old-intrinsic-bad-args", exits(2, "LLVM crashed on the module")),
    ];
    [&reading, others].concat()
}

/// The outcomes of any command that generates code, and then `others`.
fn after_assembling(others: &[(&'static str, Expectation)]) -> Vec<(&'static str, Expectation)> {
    let assembling = [
        ("asm-error", exits(2, "invalid instruction mnemonic")),
        ("asm-incbin asm-incbin-inline asm-include", exits(2, READS_FILE)),
        ("asm-rept hang-aggregate-copy", endless(2)),
        // A quick machine runs out of stack before it runs out of time.
        ("hang-wide-int", exits(2, "LLVM crashed").or_time_limit()),
    ];
    after_reading(&[&assembling, others].concat())
}

#[test]
fn opt() {
    let module = exits(0, "; ModuleID");
    let exceptions = after_reading(&[
        ("bad-cpu-attr", exits(2, "gave up on `@f`, in the pass `simplifycfg`: 64-bit code")),
        ("hang-wide-int types values loops", module.clone().or_time_limit()),
    ]);
    expect("opt FILE --passes default<O2>", module, &exceptions);
}

#[test]
fn a_pass_that_would_write_a_file_is_refused() {
    let project = Project::new().with("a.ll", &hazards()["gcov-writes.ll"]);
    project.run(&["opt", "a.ll", "--passes", "insert-gcov-profiling"]).exits(2).says("refused");
    assert_eq!(contents(&project.path("")).len(), 1);
}

#[test]
fn compile() {
    let object = exits(0, "\x7fELF");
    let exceptions = after_assembling(&[
        ("bad-cpu-attr", exits(2, "64-bit code requested")),
        ("bad-gc", exits(2, "unsupported GC")),
        ("gcov-writes", exits(2, "LLVM crashed on `@f`")),
        ("huge-object", exits(2, "past the limit of 256 MiB")),
        ("isel-callconv", exits(2, "Unsupported calling convention")),
        ("isel-foreign-intrinsic isel-missing-feature", exits(2, "has no instruction for")),
        ("isel-scalable", exits(2, "LLVM gave up on `@f`")),
        ("segv-aggregate-copy", exits(2, "LLVM crashed on `@f`").or_time_limit()),
        ("types values loops", object.clone().or_time_limit()),
    ]);
    expect("compile FILE --emit obj", object, &exceptions);
}

#[test]
fn run() {
    let exceptions = after_assembling(&[
        ("bad-gc", exits(2, "unsupported GC")),
        ("isel-callconv", exits(0, "but ran as")),
        ("isel-foreign-intrinsic", exits(2, "has no instruction for")),
        ("isel-scalable", exits(2, "cannot be given")),
        ("scev-exponential-print", exits(0, "1099511627776")),
        ("segv-aggregate-copy", exits(2, "LLVM crashed on `@f`").or_time_limit()),
        ("types values loops", exits(0, "").or_time_limit()),
    ]);
    expect("run FILE @ ARGUMENTS", exits(0, ""), &exceptions);
}

#[test]
fn reduce() {
    let (reduced, no_crash) = (exits(0, "keeping `crash`"), exits(2, NO_CRASH));
    let exceptions = after_assembling(&[
        ("bad-cpu-attr bad-gc gcov-writes isel-callconv isel-scalable", reduced.clone()),
        ("isel-foreign-intrinsic isel-missing-feature", reduced.clone()),
        ("segv-aggregate-copy", reduced.or_time_limit()),
        ("types values loops", no_crash.clone().or_time_limit()),
    ]);
    expect("reduce FILE --keep crash --time-limit 0 -o /dev/null", no_crash, &exceptions);
}

#[test]
fn each_death_of_the_parser_is_explained_and_the_other_files_are_checked() {
    let project = Project::new().with("z.ll", "@g = common global i32 1\n");
    let files = ["abort-debuginfo", "huge-splat", "old-intrinsic-bad-args"];
    let files = files.map(|name| format!("{FOLDER}/parse-{name}.ll"));
    Run::of(project.command(&["check", "--output-format", "concise", "z.ll"]).args(files))
        .exits(2)
        .prints("parse-abort-debuginfo.ll:2:16: error[dominance]")
        .says("parse-huge-splat.ll: not verified: LLVM reached the memory limit")
        .prints("parse-old-intrinsic-bad-args.ll:1:14: error[llvm-crash]")
        .prints("z.ll:1:1: error[llvm-verifier]");
}
