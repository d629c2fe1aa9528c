//! Which files a path stands for.

use std::os::unix::fs::symlink;

use testing::{Project, Run};

use super::samples::{FLEX, LATE, VALID};

fn faulty(names: &[&str]) -> Project {
    names.iter().fold(Project::new(), |project, name| project.with(name, LATE))
}

#[track_caller]
fn checked(project: &Project, arguments: &[&str]) -> Vec<String> {
    let places = project.check(&[&["--no-llvm"], arguments].concat()).places();
    places.iter().map(|place| place.replace(":8 dominance", "")).collect()
}

#[test]
fn a_folder_gives_its_ll_files_but_for_hidden_and_ignored_ones() {
    let project =
        faulty(&["a.ll", "a.txt", "deep/er/b.ll", ".hidden/c.ll", "out/d.ll", "e.ll/f.ll"])
            .with(".gitignore", "out/\n");
    assert_eq!(checked(&project, &[]), ["a.ll", "deep/er/b.ll", "e.ll/f.ll"]);
    assert_eq!(checked(&project, &["./deep/"]), ["deep/er/b.ll"]);
    assert_eq!(
        checked(&project, &["out", "a.txt", ".hidden"]),
        [".hidden/c.ll", "a.txt", "out/d.ll"]
    );
}

#[test]
fn a_file_that_is_named_twice_is_checked_once() {
    let project = faulty(&["sub/a.ll"]);
    assert_eq!(checked(&project, &[".", "sub", "./sub/a.ll", "sub/../sub/a.ll"]).len(), 1);
}

#[test]
fn exclusions_hold_in_folders_and_for_named_files_only_when_forced() {
    let project = faulty(&["a.ll", "a.gen.ll", "vendor/b.ll", "sub/vendor/c.ll"]);
    assert_eq!(checked(&project, &["--exclude", "vendor,*.gen.ll"]), ["a.ll"]);
    assert_eq!(checked(&project, &["--exclude", "./vendor,a.*"]), ["sub/vendor/c.ll"]);

    let project = project.with("irlens.toml", "exclude = ['/vendor', '*.gen.ll']");
    assert_eq!(checked(&project, &[]), ["a.ll", "sub/vendor/c.ll"]);
    assert_eq!(checked(&project, &["vendor", "a.gen.ll"]), ["a.gen.ll", "vendor/b.ll"]);
    assert_eq!(checked(&project, &["--force-exclude", "vendor/b.ll", "vendor", "a.ll"]), ["a.ll"]);
    project.run(&["check", "--exclude", "[a"]).exits(2).says("--exclude");
}

#[test]
fn a_flex_scanner_is_skipped_with_a_note_unless_named() {
    let project = Project::new().with("lexer.ll", FLEX).with("a.ll", VALID);
    for command in [&["check", "--fix"][..], &["format"], &["upgrade"]] {
        project.run(command).exits(0).says("Skipped lexer.ll: it is a flex scanner");
    }
    assert_eq!(project.read("lexer.ll"), FLEX);
    project.run(&["check", "--force-exclude", "lexer.ll"]).exits(0).says("Skipped");
    project.run(&["check", "lexer.ll"]).exits(1);
}

#[test]
fn a_stray_flex_separator_does_not_hide_faulty_ir() {
    Project::new().with("a.ll", format!("{VALID}%%\n")).run(&["check"]).exits(1);
}

#[test]
fn links_to_files_are_followed_and_loops_are_not() {
    let project = faulty(&["sub/a.ll", "text.txt"]);
    symlink("text.txt", project.path("link.ll")).unwrap();
    symlink("..", project.path("sub/up")).unwrap();
    assert_eq!(checked(&project, &[]), ["link.ll", "sub/a.ll"]);

    symlink("loop.ll", project.path("loop.ll")).unwrap();
    project.run(&["check"]).exits(2).says("loop.ll: cannot read it").prints("sub/a.ll:8:11");
}

#[test]
fn a_pipe_in_a_folder_is_not_waited_for() {
    let project = faulty(&["a.ll"]);
    Run::of(project.program("mkfifo").arg("pipe.ll")).exits(0);
    assert_eq!(checked(&project, &[]), ["a.ll"]);
}

#[test]
fn finding_nothing_is_said() {
    Project::new().check(&[]).exits(2).prints("[]").says("no file of IR was found");
}
