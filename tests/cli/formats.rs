//! The output formats, field by field.

use serde_json::{Value, json};
use testing::{Project, Run, irlens};

use super::samples::{FIXABLE, LATE, VALID, WARNED};

fn report(project: &Project, format: &str, paths: &[&str]) -> Run {
    project.run(&[&["check", "--output-format", format], paths].concat())
}

/// What an independent XML parser finds at `path`.
pub(super) fn xpath(xml: &str, path: &str) -> String {
    let project = Project::new().with("report.xml", xml);
    let run = Run::of(project.program("xmllint").args(["--xpath", path, "report.xml"]));
    run.exits(0).stdout.trim_end().into()
}

#[test]
fn full_marks_the_place_and_what_relates_to_it() {
    let run = Project::new().with("late.ll", LATE).run(&["check"]);
    let lines: Vec<&str> = run.stdout.lines().collect();
    assert!(lines[0].starts_with("error[dominance]: `%x`"), "{}", run.stdout);
    assert_eq!(lines[1], " --> late.ll:8:11");
    run.prints("5 |   %x = add i32 1, 2\n  |   -- ")
        .prints("\n...\n8 |   ret i32 %x\n  |           ^^")
        .prints("= help: ");
}

#[test]
fn full_shows_only_what_is_near() {
    let far = LATE.replace("done:\n", &format!("{}done:\n", "; filler\n".repeat(2000)));
    let run = irlens(&["check", "-"], far).prints("   5 |   %x").prints("2008 |   ret i32 %x");
    assert!(run.stdout.len() < 1000, "{}", run.stdout);

    let wide = LATE.replace('\n', &" ".repeat(5000));
    let run = irlens(&["check", "-"], wide).prints("-:1:35").prints("ret i32 %x");
    assert!(run.stdout.len() < 3000, "{}", run.stdout);
}

#[test]
fn json_counts_columns_in_characters() {
    let text = "@\"é😀\" = global double 0\n";
    let found = &Project::new().with("a.ll", text).check(&[]).json()[0];
    let (start, end) = (json!({ "row": 1, "column": 23 }), json!({ "row": 1, "column": 24 }));
    assert_eq!((&found["location"], &found["end_location"]), (&start, &end));
    assert_eq!((&found["severity"], &found["filename"]), (&json!("error"), &json!("a.ll")));
    assert_eq!(found["fix"]["applicability"], "safe");
    assert_eq!(
        found["fix"]["edits"],
        json!([{ "content": "0.0", "location": start, "end_location": end }])
    );
}

#[test]
fn json_has_related_places_and_null_for_what_is_absent() {
    let found = &Project::new().with("a.ll", LATE).check(&[]).json()[0];
    assert_eq!(found["related"][0]["location"], json!({ "row": 5, "column": 3 }));
    assert!(found["related"][0]["message"].is_string() && found["help"].is_string());
    assert_eq!(found.get("fix"), Some(&Value::Null));
}

#[test]
fn sarif_ties_results_to_rules_places_and_fixes() {
    let project = Project::new().with("a b#.ll", FIXABLE).with("late.ll", LATE);
    let log = report(&project, "sarif", &[]).exits(1).json();
    assert_eq!(log["version"], "2.1.0");
    let run = &log["runs"][0];
    assert_eq!(run["invocations"][0]["executionSuccessful"], true);
    let [fixable, late] = &run["results"].as_array().unwrap()[..] else { panic!("{run:#}") };
    for result in [fixable, late] {
        let rule = &run["tool"]["driver"]["rules"][result["ruleIndex"].as_u64().unwrap() as usize];
        assert_eq!((&rule["id"], &result["level"]), (&result["ruleId"], &json!("error")));
    }
    assert_eq!(
        late["locations"][0]["physicalLocation"],
        json!({
            "artifactLocation": { "uri": "late.ll" },
            "region": { "startLine": 8, "startColumn": 11, "endLine": 8, "endColumn": 13 },
        })
    );
    assert_eq!(late["relatedLocations"][0]["physicalLocation"]["region"]["startLine"], 5);
    let change = &fixable["fixes"][0]["artifactChanges"][0];
    assert_eq!(change["artifactLocation"]["uri"], "a%20b%23.ll");
    assert_eq!(change["replacements"][0]["insertedContent"]["text"], "0.0");
}

#[test]
fn sarif_says_what_was_not_checked() {
    let log = report(&Project::new(), "sarif", &["/gone.ll"]).exits(2).json();
    let invocation = &log["runs"][0]["invocations"][0];
    assert_eq!(invocation["executionSuccessful"], false);
    let place = &invocation["toolExecutionNotifications"][0]["locations"][0];
    assert_eq!(place["physicalLocation"]["artifactLocation"]["uri"], "file:///gone.ll");
}

#[test]
fn github_annotates_from_the_root_of_the_workspace() {
    let project = Project::new().with("ir/a,b.ll", LATE).with("ir/warned.ll", WARNED);
    let run = project
        .shell("export GITHUB_WORKSPACE=$(pwd -P); cd ir; \"$0\" check --output-format github");
    assert_eq!(run.stdout.lines().count(), 2);
    run.prints(
        "::error title=irlens (dominance),file=ir/a%2Cb.ll,line=8,endLine=8,col=11,endColumn=13::",
    )
    .prints("::ir/a,b.ll:8:11: `%25x`")
    .prints("%0Ahelp: ")
    .prints("\n::warning title=irlens (unused-suppression),file=ir/warned.ll,line=1,");
}

#[test]
fn github_puts_errors_first_and_counts_what_it_will_not_show() {
    let warned = (0..13).map(|n| (format!("a{n}.ll"), WARNED));
    let files = warned.chain((0..11).map(|n| (format!("z{n}.ll"), LATE)));
    let project = files.fold(Project::new(), |project, (name, text)| project.with(name, text));
    let run = report(&project, "github", &[".", "zz-gone.ll"]).exits(2);
    let lines: Vec<&str> = run.stdout.lines().collect();
    let levels: Vec<&str> = lines.iter().map(|line| line.split(' ').next().unwrap()).collect();
    assert_eq!(levels, [&["::error"; 12][..], &["::warning"; 13], &["::notice"]].concat());
    assert!(lines[0].contains("file=zz-gone.ll"), "{}", lines[0]);
    assert!(lines[25].ends_with("the log has 2 more errors and 3 more warnings"), "{}", lines[25]);
}

/// The first path in each report for a code host, when `line` starts the command and names files.
fn hosted_paths(project: &Project, line: &str) -> [String; 3] {
    let report = |format: &str| {
        let line = line.replace("CHECK", &format!("\"$0\" check --output-format {format}"));
        project.shell(&format!("unset GITHUB_WORKSPACE CI_PROJECT_DIR; {line}")).exits(1)
    };
    let sarif = report("sarif").json();
    let place = &sarif["runs"][0]["results"][0]["locations"][0]["physicalLocation"];
    let github = report("github").stdout;
    [
        place["artifactLocation"]["uri"].as_str().unwrap().into(),
        github.split(",file=").nth(1).unwrap().split(',').next().unwrap().into(),
        report("gitlab").json()[0]["location"]["path"].as_str().unwrap().into(),
    ]
}

#[test]
fn paths_for_a_code_host_start_at_the_root_of_the_repository() {
    let project = Project::new()
        .with("repo/.git/HEAD", "")
        .with("repo/ir/late.ll", LATE)
        .with("repo/module/.git", "gitdir: ../.git/modules/module\n")
        .with("repo/module/late.ll", LATE);
    project.shell("ln -s repo link && ln -s ir/late.ll repo/alias.ll").exits(0);
    for (line, expected) in [
        ("cd repo; CHECK ./ir", "ir/late.ll"),
        ("cd repo/ir; CHECK", "ir/late.ll"),
        ("cd repo/ir; CHECK $PWD/late.ll", "ir/late.ll"),
        ("cd repo/ir; CHECK --stdin-filename new.ll <late.ll", "ir/new.ll"),
        ("cd repo/ir; CHECK ../module/late.ll", "module/late.ll"),
        ("CHECK repo/ir", "ir/late.ll"),
        ("CHECK link/alias.ll", "ir/late.ll"),
        ("GITHUB_WORKSPACE=$PWD CHECK repo/ir", "ir/late.ll"),
        ("export CI_PROJECT_DIR=$PWD/link; cd repo/module; CHECK", "module/late.ll"),
    ] {
        assert_eq!(hosted_paths(&project, line), [expected; 3], "{line}");
    }
    let run = &report(&project, "sarif", &["repo/ir"]).json()["runs"][0];
    let artifact = &run["results"][0]["locations"][0]["physicalLocation"]["artifactLocation"];
    let root = &run["originalUriBaseIds"][artifact["uriBaseId"].as_str().unwrap()]["uri"];
    assert!(root.as_str().unwrap().ends_with("/repo/"), "{root}");
}

#[test]
fn sarif_has_the_same_rules_whatever_was_found() {
    let project = Project::new().with("good.ll", VALID).with("late.ll", LATE);
    let rules = |file| report(&project, "sarif", &[file]).json()["runs"][0]["tool"].clone();
    assert_eq!(rules("good.ll"), rules("late.ll"));
}

#[test]
fn lone_carriage_returns_end_rows_in_every_format() {
    let [feeds, returns] = [LATE.into(), LATE.replace('\n', "\r")]
        .map(|text: String| Project::new().with("late.ll", text));
    for format in ["full", "concise", "json", "sarif", "github", "gitlab", "junit"] {
        assert_eq!(report(&returns, format, &[]).stdout, report(&feeds, format, &[]).stdout);
    }
    let log = report(&returns, "sarif", &[]).json();
    assert_eq!(log["runs"][0]["newlineSequences"], json!(["\r\n", "\n", "\r"]));
}

#[test]
fn gitlab_fingerprints_differ_and_survive_a_move() {
    let twice = format!("{LATE}{}", LATE.replace("@late", "@later"));
    let issues = |text: &str| report(&Project::new().with("a.ll", text), "gitlab", &[]).json();
    let (before, after) = (issues(&twice), issues(&format!("\n\n{twice}")));
    assert_eq!(before[0]["location"], json!({ "path": "a.ll", "lines": { "begin": 8, "end": 8 } }));
    assert_eq!(
        (&before[0]["check_name"], &before[0]["severity"]),
        (&json!("dominance"), &json!("critical"))
    );
    assert_eq!(before[0]["description"], before[1]["description"]);
    assert_ne!(before[0]["fingerprint"], before[1]["fingerprint"]);
    assert_eq!(before[1]["fingerprint"], after[1]["fingerprint"]);
}

#[test]
fn junit_has_a_suite_for_each_file() {
    let project = Project::new().with("good.ll", VALID).with("late.ll", LATE);
    let xml = report(&project, "junit", &["good.ll", "late.ll", "gone.ll"]).exits(2).stdout;
    assert_eq!(xpath(&xml, "concat(/*/@tests, /*/@failures, /*/@errors)"), "311");
    assert_eq!(xpath(&xml, "count(/testsuites/testsuite/testcase)"), "3");
    assert_eq!(xpath(&xml, "string(//testcase[failure]/@name)"), "dominance at 8:11");
    assert_eq!(xpath(&xml, "string(//testcase[error]/@classname)"), "gone.ll");
    assert_eq!(xpath(&xml, "string(//testcase[not(*)]/@classname)"), "good.ll");
}
