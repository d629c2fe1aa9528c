//! `irlens.toml`.

use testing::Project;

use super::samples::{VALID, WARNED};

const QUIET: &str = "ignore = ['unused-suppression']";

#[test]
fn the_nearest_file_holds_alone() {
    let project = Project::new()
        .with("irlens.toml", QUIET)
        .with("quiet/a.ll", WARNED)
        .with("loud/irlens.toml", "")
        .with("loud/deep/b.ll", WARNED);
    assert_eq!(project.check(&[]).places(), ["loud/deep/b.ll:1 unused-suppression"]);
    project.shell("cd quiet && \"$0\" check --fail-on warning").exits(0);
    project.shell("cd loud && \"$0\" check --fail-on warning ../quiet/a.ll").exits(0);
}

#[test]
fn flags_override_it() {
    let project =
        Project::new().with("irlens.toml", QUIET).with("other.toml", "").with("a.ll", WARNED);
    assert!(project.check(&[]).places().is_empty());
    for flags in [
        &["--isolated"][..],
        &["--config", "other.toml"],
        &["--select", "verify,suspicious"],
        &["--extend-select", "suspicious"],
    ] {
        assert_eq!(project.check(flags).places(), ["a.ll:1 unused-suppression"], "{flags:?}");
    }
}

#[test]
fn its_target_yields_to_the_file_and_that_to_the_flag() {
    let riscv = format!("target triple = \"riscv64-unknown-linux-gnu\"\n{VALID}");
    let project = Project::new()
        .with("irlens.toml", "target = 'aarch64-linux-gnu'")
        .with("bare.ll", VALID)
        .with("riscv.ll", riscv);
    project.run(&["compile", "bare.ll"]).exits(0).prints("w0, w0, #1");
    project.run(&["compile", "riscv.ll"]).exits(0).prints("a0, a0, 1");
    project.run(&["compile", "riscv.ll", "--target", "x86_64-linux-gnu"]).exits(0).prints("%eax");
}

#[test]
fn a_mistake_is_placed_and_explained_and_nothing_is_checked() {
    for (text, expected) in [
        ("\nselcet = []", "irlens.toml:2:1: unknown key `selcet`; did you mean `select`?"),
        ("extend_select = []", "did you mean `extend-select`?"),
        ("worker = '/bin/sh'", "unknown key `worker`; the keys here are `select`, "),
        ("[spill-pressure]\nnonsense = 1", "irlens.toml:2:1: unknown key `nonsense`"),
        ("ignore = ['dominence']", "did you mean `dominance`?"),
        ("select = 'all'", "irlens.toml:1:10: invalid type"),
        ("exclude = ['a', '[b']", "irlens.toml:1:17: "),
        ("select = [", "irlens.toml:1:11: "),
        ("[pipelines]\na = 'b'\nb = 'a'", "irlens.toml:2:5: pipeline `a`"),
    ] {
        let project = Project::new().with("irlens.toml", text).with("a.ll", WARNED);
        assert_eq!(project.run(&["check"]).exits(2).says(expected).stdout, "");
        project.run(&["check", "--isolated"]).exits(0);
    }
}

#[test]
fn it_may_be_saved_by_a_windows_editor() {
    let project = Project::new().with("a.ll", WARNED);
    let project = project.with("irlens.toml", format!("\u{feff}{QUIET}\r\n"));
    assert!(project.check(&[]).exits(0).places().is_empty());
    project.with("irlens.toml", b"\xff\xfei\0").run(&["check"]).exits(2).says("UTF-8");
}

#[test]
fn a_missing_file_is_an_error() {
    Project::new().run(&["check", "--config", "gone.toml"]).exits(2).says("gone.toml: cannot read");
}

#[test]
fn what_lit_does_not_run_gets_no_lit_rules() {
    let unchecked = "; RUN: opt -S %s | FileCheck %s\n";
    let project = Project::new()
        .with("Inputs/elsewhere.ll", unchecked)
        .with("test/a.ll", unchecked)
        .with("test/Inputs/deep/b.ll", format!("{unchecked}@byte = global i8 300\n"))
        .with("test/Inputs/suite/lit.cfg.py", "")
        .with("test/Inputs/suite/c.ll", unchecked);
    let expected = [
        "Inputs/elsewhere.ll:1 prefix-without-checks",
        "test/Inputs/deep/b.ll:2 truncated-literal",
        "test/Inputs/suite/c.ll:1 prefix-without-checks",
        "test/a.ll:1 prefix-without-checks",
    ];
    assert_eq!(project.check(&[]).places(), expected);
}
