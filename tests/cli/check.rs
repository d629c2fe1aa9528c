//! `irlens check`: its streams, its exit status and the choice of rules.

use testing::{Project, Run, executables, irlens};

use super::samples::{CLASH, FIXABLE, LATE, MISSPELT, VALID, WARNED};

#[test]
fn a_valid_file_prints_nothing_and_a_summary() {
    let run = Project::new().with("a.ll", VALID).run(&["check"]).exits(0);
    assert_eq!((&*run.stdout, &*run.stderr), ("", "Checked 1 file: nothing found.\n"));
}

#[test]
fn both_engines_report_and_no_llvm_leaves_ours() {
    let project = Project::new().with("clash.ll", CLASH).with("late.ll", LATE);
    assert_eq!(
        project.check(&[]).exits(1).says("2 errors").places(),
        ["clash.ll:1 llvm-verifier", "late.ll:8 dominance"]
    );
    assert_eq!(project.check(&["--no-llvm"]).exits(1).places(), ["late.ll:8 dominance"]);
}

#[test]
fn fail_on_sets_the_severity_that_fails() {
    let project = Project::new().with("a.ll", WARNED);
    project.run(&["check"]).exits(0).prints("warning[unused-suppression]").says("1 warning");
    project.run(&["check", "--fail-on", "warning"]).exits(1);
    project.run(&["check", "--fail-on", "hint"]).exits(1);

    let unused = Project::new().with("a.ll", VALID.replace("ret i32 %next", "ret i32 0"));
    unused.run(&["check", "--fail-on", "hint"]).exits(0);
    unused.run(&["check", "--select", "style", "--fail-on", "warning"]).exits(0).prints("hint[");
    unused.run(&["check", "--select", "all", "--fail-on", "hint"]).exits(1);
}

#[test]
fn the_most_precise_selector_decides() {
    let project = Project::new().with("late.ll", LATE).with("warned.ll", WARNED);
    let (late, warned) = ("late.ll:8 dominance", "warned.ll:1 unused-suppression");
    let places = |flags: &str| project.check(&flags.split(' ').collect::<Vec<_>>()).places();
    assert_eq!(places("--select verify"), [late]);
    assert_eq!(places("--select verify,suspicious"), [late, warned]);
    assert_eq!(places("--select verify --extend-select unused-suppression"), [late, warned]);
    assert_eq!(places("--ignore suspicious"), [late]);
    assert_eq!(places("--select dominance --ignore verify"), [late]);
    assert_eq!(places("--select verify --ignore verify"), [""; 0]);
}

#[test]
fn a_misspelt_rule_gets_a_suggestion() {
    irlens(&["check", "--select", "dominence"], "").exits(2).says("did you mean `dominance`?");
    irlens(&["rule", "dominence"], "").exits(2).says("did you mean `dominance`?");
}

#[test]
fn comments_suppress() {
    let beside = LATE.replace("ret i32 %x", "ret i32 %x ; irlens: ignore[dominance]");
    let whole = format!("; irlens: file-ignore[dominance]\n{LATE}");
    for text in [beside, whole] {
        assert_eq!(irlens(&["check", "--no-llvm", "-"], text).exits(0).stdout, "");
    }
}

#[test]
fn standard_input_takes_a_name_and_that_names_configuration() {
    let project = Project::new().with("quiet/irlens.toml", "ignore = ['unused-suppression']");
    let check = |name| {
        project.pipe(&["check", "--output-format", "json", "--stdin-filename", name], WARNED)
    };
    assert_eq!(check("loud/a.ll").places(), ["loud/a.ll:1 unused-suppression"]);
    assert_eq!(check("quiet/a.ll").places(), [""; 0]);
    irlens(&["check", "--output-format", "concise", "-"], LATE).exits(1).prints("-:8:11: error");
}

#[test]
fn the_order_is_that_of_the_paths_however_long_each_takes() {
    let slow: String = (0..500).map(|n| VALID.replace("@next", &format!("@f{n}"))).collect();
    let names: Vec<String> = (0..30).map(|n| format!("{n:02}.ll")).collect();
    let project = names.iter().fold(Project::new(), |project, name| project.with(name, LATE));
    let project = project.with("00.ll", format!("{LATE}{slow}"));
    let run = project.run(&["check", "--output-format", "concise"]).exits(1);
    let printed: Vec<&str> = run.stdout.lines().map(|line| &line[..5]).collect();
    assert_eq!(printed, names);
}

#[test]
fn statistics_count_by_rule() {
    let project = Project::new().with("a.ll", LATE).with("b.ll", LATE).with("c.ll", MISSPELT);
    let run = project.run(&["check", "--statistics"]).exits(1);
    assert_eq!(run.stdout, "2  error    dominance\n1  error    undefined-name (1 with a fix)\n");
    let rows = project.check(&["--statistics"]).json();
    assert_eq!((&rows[0]["code"], &rows[0]["count"]), (&"dominance".into(), &2.into()));
    assert_eq!(rows[1]["unsafe_fixes"], 1);
    project.run(&["check", "--statistics", "--output-format", "sarif"]).exits(2);
}

#[test]
fn the_summary_offers_the_fixes() {
    let project = Project::new().with("a.ll", FIXABLE).with("b.ll", MISSPELT);
    project.run(&["check"]).says("`--fix` fixes 1, and 1 more with `--unsafe-fixes`.");
}

#[test]
fn colour_follows_the_environment() {
    let project = Project::new().with("a.ll", LATE);
    let coloured = |variables: &[&str]| {
        let mut command = project.command(&["check"]);
        Run::of(command.envs(variables.iter().map(|name| (name, "1")))).stdout.contains('\x1b')
    };
    assert!(!coloured(&[]));
    assert!(coloured(&["CLICOLOR_FORCE"]));
    assert!(!coloured(&["CLICOLOR_FORCE", "NO_COLOR"]));
}

#[test]
fn rule_lists_and_describes() {
    let list = irlens(&["rule"], "").exits(0);
    assert_eq!(list.stdout.lines().count(), lint::rules::all().count());
    assert!(!irlens(&["rule", "suspicious"], "").exits(0).stdout.contains("dominance"));
    irlens(&["rule", "dominance"], "").exits(0).prints("Group `verify`, error").prints("```llvm\n");
    let record = irlens(&["rule", "dominance", "--output-format", "json"], "").json();
    assert_eq!((&record["group"], &record["default"]), (&"verify".into(), &true.into()));
}

#[test]
fn bash_completes_commands_and_rules() {
    let complete = |words: &str, last: &str, before: &str| {
        let script = format!(
            "source <(\"$0\" completions bash); COMP_WORDS=({words}); \
             COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1)); _irlens irlens {last} {before}; \
             echo \"${{COMPREPLY[*]}}\""
        );
        let mut bash = Project::new().program("bash");
        Run::of(bash.current_dir("/").args(["-c", &script, &executables::irlens()])).stdout
    };
    assert_eq!(complete("irlens che", "che", "irlens"), "check\n");
    assert_eq!(complete("irlens check --select domi", "domi", "--select"), "dominance\n");
    for shell in ["zsh", "fish"] {
        irlens(&["completions", shell], "").exits(0).prints("unsafe-fixes");
    }
}

#[test]
fn the_examples_pass_and_show_something() {
    let examples = concat!(env!("CARGO_MANIFEST_DIR"), "/../examples");
    irlens(&["check", examples], "").exits(0).prints("warning[");
}
