//! `per-file-ignores` and `severity`.

use testing::Client;
use testing::Project;

const DIVIDES: &str =
    "define i32 @f(i32 %n) {\n  %q = udiv i32 %n, 0\n  %s = shl i32 %q, 40\n  ret i32 %s\n}\n";
const SEVERITIES: &str = "[severity]\nub = \"hint\"\ndivision-by-zero = \"error\"\n";

#[test]
fn rules_are_ignored_by_pattern() {
    let config = "[per-file-ignores]\n\"old/\" = [\"ub\"]\n\"*.gen.ll\" = [\"oversized-shift\"]\n";
    let project = Project::new()
        .with("irlens.toml", config)
        .with("old/a.ll", DIVIDES)
        .with("b.gen.ll", DIVIDES);
    assert_eq!(project.check(&[]).places(), ["b.gen.ll:2 division-by-zero"]);
    project
        .with("irlens.toml", config.replace("\"ub", "\"ug"))
        .check(&[])
        .exits(2)
        .says("irlens.toml:2:");
}

#[test]
fn the_most_precise_severity_holds_in_both_fronts() {
    let project = Project::new().with("irlens.toml", SEVERITIES).with("a.ll", DIVIDES);
    assert_eq!(
        project.check(&[]).exits(1).findings(),
        ["2 error division-by-zero", "3 hint oversized-shift"]
    );
    project.run(&["check"]).prints("error[division-by-zero]");
    let mut client = Client::start();
    client.write("irlens.toml", SEVERITIES);
    assert_eq!(client.open(DIVIDES).diagnostics()[0]["severity"], 1);
}
