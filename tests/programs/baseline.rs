//! `--write-baseline` and `--baseline`.

use itertools::Itertools;
use testing::Project;

const FIRST: &str = "define i32 @divide(i32 %0) {
  %2 = udiv i32 %0, 0
  ret i32 %2
}
";

/// Another function comes first, and the old one is renumbered.
const SECOND: &str = "define i32 @added(i32 %n) {
  %q = sdiv i32 %n, 0
  ret i32 %q
}

define i32 @divide(i32 %0) {
  %2 = add i32 %0, 1
  %3 = udiv i32 %2, 0
  ret i32 %3
}
";

/// A baseline for `FIRST`, in format 1. It must open as it is in every later release.
const FORMAT_1: &str = "# irlens baseline, format 1
out/a.ll\tdivision-by-zero\tdivide\tudiv\t51f9ba1adbbca343f53dbd04e5c23e7e
";

fn project() -> Project {
    Project::new().with("out/a.ll", FIRST)
}

#[test]
fn a_baseline_survives_a_new_build() {
    let project = project();
    project
        .run(&["check", "--write-baseline=base", "--fail-on=hint"])
        .exits(0)
        .says("1 finding recorded");
    assert_eq!(project.read("base"), FORMAT_1);
    project.run(&["check", "--baseline=base", "--fail-on=hint"]).exits(0).says("hides 1");
    let project = project.with("out/a.ll", SECOND);
    assert_eq!(
        project.check(&["--baseline=base", "--fail-on=warning"]).exits(1).places(),
        ["out/a.ll:2 division-by-zero"]
    );
    assert_eq!(
        project.shell("cd out && $0 check --baseline ../base --output-format json").places().len(),
        1
    );
}

#[test]
fn one_entry_hides_one_finding() {
    let twice = FIRST.replace("  ret", "  %3 = udiv i32 %2, 0\n  ret");
    let project = project().with("base", FORMAT_1.replace('\n', "\r\n")).with("out/a.ll", twice);
    assert_eq!(project.check(&["--baseline=base"]).places(), ["out/a.ll:3 division-by-zero"]);
    project.with("out/a.ll", "").check(&["--baseline=base"]).says("would drop 1");
}

#[test]
fn reports_carry_the_fingerprints_of_the_baseline() {
    let project = project().with("out/a.ll", SECOND);
    let fingerprint = FORMAT_1.trim_end().rsplit('\t').next().unwrap();
    let sarif = project.run(&["check", "--output-format=sarif"]).json();
    assert_eq!(sarif["runs"][0]["results"][1]["partialFingerprints"]["irlens/v1"], fingerprint);
    assert_eq!(
        project.run(&["check", "--output-format=gitlab"]).json()[1]["fingerprint"],
        fingerprint
    );
}

#[test]
fn writing_keeps_what_was_not_checked_and_overwrites_nothing_else() {
    let project = project().with("base", FORMAT_1).with("b\tc.ll", SECOND);
    project.run(&["check", "b\tc.ll", "--write-baseline=base"]).exits(0);
    let text = project.read("base");
    assert!(
        text.lines().skip(1).is_sorted()
            && text.lines().skip(1).map(|it| it.split('\t').count()).all_equal()
    );
    project.run(&["check", "--baseline=base", "--fail-on=hint"]).exits(0).says("hides 3");
    project.run(&["check", "--write-baseline=out/a.ll"]).exits(2).says("it is no baseline");
    project
        .run(&["check", "missing.ll", "out", "--write-baseline=base"])
        .exits(2)
        .says("not written");
    assert_eq!((project.read("out/a.ll"), project.read("base")), (FIRST.into(), text));
}

#[test]
fn a_baseline_that_cannot_be_read_is_refused() {
    project().check(&["--baseline=base"]).exits(2).says("cannot read the baseline");
    project()
        .with("base", FORMAT_1.replace("format 1", "format 9"))
        .check(&["--baseline=base"])
        .exits(2)
        .says("format 9");
    project()
        .with("base", format!("{FORMAT_1}=======\n"))
        .check(&["--baseline=base"])
        .exits(2)
        .says("line 3 is the marker");
}
