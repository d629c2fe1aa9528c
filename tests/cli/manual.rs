//! The generated parts of the manual are current. `scripts/generate` has these tests write them.

use std::path::{Path, PathBuf};
use std::{env, fs};

use itertools::Itertools;
use serde_json::Value;
use testing::{Project, irlens};

use super::samples::VALID;

const MARK: &str = "<!-- scripts/generate writes everything below. -->\n";

fn page(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs").join(name)
}

#[track_caller]
fn assert_current(name: &str, expected: &str) {
    if env::var_os("IRLENS_UPDATE_DOCS").is_some() {
        fs::write(page(name), expected).unwrap();
    }
    let is_current = fs::read_to_string(page(name)).unwrap() == expected;
    assert!(is_current, "docs/{name} is stale: run scripts/generate");
}

#[track_caller]
fn assert_current_below_mark(name: &str, generated: &str) {
    let text = fs::read_to_string(page(name)).unwrap();
    let (written, _) = text.split_once(MARK).expect("the page has the mark");
    assert_current(name, &format!("{written}{MARK}{generated}"));
}

#[test]
fn the_schema() {
    assert_current("irlens.schema.json", &irlens(&["schema"], "").exits(0).stdout);
}

#[test]
fn the_rules() {
    let group = |group: document::Group| {
        let rules = irlens(&["rule", group.name(), "--output-format", "json"], "").json();
        let fields = |rule: &Value| {
            ["name", "severity", "summary", "documentation"]
                .map(|key| rule[key].as_str().unwrap().to_owned())
        };
        let (mut table, mut sections) = (String::new(), String::new());
        for [name, severity, summary, text] in rules.as_array().unwrap().iter().map(fields).sorted()
        {
            table += &format!(
                "| [`{name}`](#{name}) | {severity} | {} |\n",
                summary.replace('|', r"\|")
            );
            sections += &format!("\n### {name}\n\n{text}");
        }
        format!(
            "\n## {}\n\n| Rule | Severity | Summary |\n|---|---|---|\n{table}{sections}",
            group.name()
        )
    };
    assert_current_below_mark("rules.md", &document::Group::ALL.map(group).concat());
}

#[test]
fn the_flags() {
    let help = irlens(&["--help"], "").exits(0).stdout;
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let commands = listed.map_while(|line| line.split_whitespace().next());
    let section = |command: &str| {
        let help = irlens(&[command, "-h"], "").exits(0).stdout;
        format!(
            "\n### irlens {command}\n\n```text\n{}\n```\n",
            help.lines().map(str::trim_end).join("\n")
        )
    };
    let sections: String = commands.filter(|&command| command != "help").map(section).collect();
    assert!(sections.contains("--unsafe-fixes"));
    assert_current_below_mark("command-line.md", &sections);
}

#[test]
fn the_configuration_page_shows_every_key_in_examples_that_load() {
    let text = fs::read_to_string(page("configuration.md")).unwrap();
    let examples = text.split("```toml\n").skip(1).map(|rest| rest.split("```").next().unwrap());
    let examples = examples.collect_vec();
    for example in &examples {
        Project::new().with("irlens.toml", example).with("a.ll", VALID).run(&["check"]).exits(0);
    }
    for key in irlens(&["schema"], "").json()["properties"].as_object().unwrap().keys() {
        assert!(examples.iter().any(|example| example.contains(key)), "`{key}` has no example");
    }
}
