//! Names and strings that look like markup, escape codes or CI commands stay text.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;

use testing::{Project, Run, executables};

use super::formats::xpath;
use super::samples::{FIXABLE, LATE};

const NAME: &str = "::error::\n::error::<b>&'\"\x1b[2J\r.ll";
const VALUE: &str =
    "##[error]<img src=x>]]>[a](b){0}%0A\x1b]0;title\x07\u{9b}2J\u{202e}\r\n::error::owned";

fn project() -> Project {
    let value = format!("%\"{VALUE}\"");
    let text = LATE.replace("%x", &value).replace("then", &format!("\"then{VALUE}\""));
    Project::new().with(NAME, format!("{text}{FIXABLE}"))
}

#[track_caller]
fn assert_inert(output: &str) {
    let acts = |c: char| c.is_control() && c != '\n' || c == '\u{202e}';
    assert!(!output.contains(acts), "{output:?}");
    assert!(!output.lines().any(|line| line.trim_start().starts_with("::")), "{output}");
    assert!(!output.contains("##["), "{output}");
}

#[test]
fn in_text_for_people() {
    for format in ["full", "concise", "junit"] {
        let run = project().run(&["check", "--output-format", format]).exits(1).prints("dominance");
        assert_inert(&run.stdout);
        assert_inert(&run.stderr);
    }
    assert_eq!(project().run(&["check", "--output-format", "concise"]).stdout.lines().count(), 2);
}

#[test]
fn in_what_the_other_commands_show_on_a_terminal() {
    let name = format!("\"{VALUE}\"");
    let text = format!(
        "; {}\ndefine i32 @{name}(i32 %{name}) {{\n  br label %\"l{VALUE}\"\n\"l{VALUE}\":
  %\"x{VALUE}\"  = add i32 %{name}, 0\n  %unused = add i32 %{name}, 1\n  ret i32 %\"x{VALUE}\"\n}}\n",
        VALUE.replace(['\r', '\n'], "")
    );
    let project = Project::new().with(NAME, text);
    for command in [
        "explain \"$FILE\" \"$FUNCTION\"",
        "cfg \"$FILE\" \"$FUNCTION\"",
        "cfg \"$FILE\" \"$FUNCTION\" --output-format mermaid",
        "cfg \"$FILE\" @missing",
        "opt \"$FILE\" --passes instcombine --diff",
        "opt \"$FILE\" --passes instcombine --steps",
        "opt \"$FILE\" --passes instcombine --blame",
        "compile \"$FILE\" --source",
        "format \"$FILE\" --diff",
        "upgrade - <\"$FILE\"",
        "check \"$FILE\" --select all --diff --unsafe-fixes",
    ] {
        let mut terminal = project.program("script");
        terminal.args(["-qc", &format!("\"$IRLENS\" {command}"), "/dev/null"]);
        terminal.env("IRLENS", executables::irlens()).env("FILE", NAME);
        terminal.env("FUNCTION", format!("@{name}")).env("SHELL", "sh").env("TERM", "dumb");
        let shown = Run::of(terminal.env("NO_COLOR", "1")).prints("title").stdout;
        assert!(!shown.contains(['\x1b', '\x07', '\u{9b}', '\u{202e}']), "{command}: {shown:?}");
    }
}

#[test]
fn in_messages_about_files_and_configuration() {
    assert_inert(&Project::new().run(&["check", NAME]).exits(2).stderr);
    let project = Project::new().with("irlens.toml", r#""\u001b[2J\n::error::x" = 1"#);
    assert_inert(&project.with("a.ll", LATE).run(&["check"]).exits(2).stderr);
}

#[test]
fn in_a_coloured_diff() {
    let project = Project::new().with("a.ll", format!("; \x1b]0;title\x07\n{FIXABLE}"));
    project.shell("CLICOLOR_FORCE=1 \"$0\" check --diff").prints("; ␛]0;title␇");
}

#[test]
fn in_github_annotations() {
    let run = project().run(&["check", "--output-format", "github"]);
    let lines: Vec<&str> = run.stdout.split_terminator(['\n', '\r']).collect();
    assert_eq!(lines.len(), 2, "{lines:?}");
    for line in lines {
        let (properties, message) =
            line.strip_prefix("::error ").unwrap().split_once("::").unwrap();
        assert!(properties.contains(",file=%3A%3Aerror%3A%3A%0A") && properties.contains(",line="));
        assert!(!message.contains('\x1b'));
    }
    run.prints("%250A");
}

#[test]
fn in_xml() {
    let xml = project().run(&["check", "--output-format", "junit"]).stdout;
    assert_eq!(xpath(&xml, "count(//img | //b)"), "0");
    assert!(xpath(&xml, "string(//failure/@message)").contains("<img src=x>]]>"));
}

#[test]
fn in_json() {
    let report = |format| project().run(&["check", "--output-format", format]).json();
    assert_eq!(report("json")[0]["filename"], NAME);
    assert_eq!(report("gitlab")[0]["location"]["path"], NAME);
    let sarif = report("sarif");
    let message = sarif["runs"][0]["results"][0]["message"]["text"].as_str().unwrap();
    assert!(message.contains(r"\[a\](b){{0}}"), "{message}");
}

#[test]
fn a_file_name_need_not_be_utf8() {
    let name = OsStr::from_bytes(b"caf\xe9.ll");
    let project = Project::new().with(name, FIXABLE);
    project.run(&["check", "--output-format", "sarif"]).exits(1).prints("caf%E9.ll");
    project.run(&["check", "--fix"]).exits(0);
    assert!(project.read(name).contains("0.0"));
}
