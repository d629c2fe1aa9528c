//! `--fix` and `--diff`, and how files are rewritten.

use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};

use testing::{Project, Run, irlens};

use super::samples::{FIXABLE, FIXED, LATE, MISSPELT, VALID};

#[test]
fn fix_takes_safe_fixes_and_unsafe_ones_on_request() {
    let project = Project::new().with("a.ll", FIXABLE).with("b.ll", MISSPELT);
    project.run(&["check", "--unsafe-fixes"]).exits(1);
    assert_eq!(project.read("a.ll"), FIXABLE);

    let run = project.check(&["--fix"]).exits(1).says("1 fix applied, 1 error left");
    assert_eq!(run.places(), ["b.ll:2 undefined-name"]);
    assert_eq!([project.read("a.ll"), project.read("b.ll")], [FIXED, MISSPELT]);

    project.run(&["check", "--fix", "--unsafe-fixes"]).exits(0).says("nothing left");
    assert_eq!(project.read("b.ll"), VALID);
}

#[test]
fn only_selected_rules_fix_and_report() {
    let project = Project::new().with("a.ll", FIXABLE);
    assert!(project.check(&["--fix", "--select", "ub"]).exits(0).places().is_empty());
    assert_eq!(project.read("a.ll"), FIXABLE);
}

#[test]
fn a_thousand_fixes_need_no_thousand_rounds() {
    let globals = |value| (0..1000).map(move |n| format!("@g{n} = global double {value}\n"));
    let run = irlens(&["check", "--fix", "-"], globals("0").collect::<String>());
    assert_eq!(run.exits(0).says("1000 fixes").stdout, globals("0.0").collect::<String>());
}

#[test]
fn diff_writes_nothing_and_patch_makes_the_same_change() {
    let saved = |text: &str| format!("; a\r; b\n{}", text.trim_end().replace('\n', "\r\n"));
    let text = saved(FIXABLE);
    let project = Project::new().with("sub/a b.ll", &text).with("good.ll", VALID);
    let diff = project.run(&["check", "--diff"]).exits(1).says("1 fix would be applied").bytes;
    assert_eq!(project.read("sub/a b.ll"), text);

    let project = project.with("fixes.diff", diff);
    Run::of(project.program("patch").args(["-p0", "--binary", "-i", "fixes.diff"])).exits(0);
    assert_eq!(project.read("sub/a b.ll"), saved(FIXED));
    assert_eq!(project.run(&["check", "--diff"]).exits(0).stdout, "");
}

#[test]
fn standard_input_is_fixed_onto_standard_output() {
    let run = irlens(&["check", "--fix", "-"], format!("{FIXABLE}{LATE}"));
    assert_eq!(run.exits(1).says("error[dominance]").stdout, format!("{FIXED}{LATE}"));
    assert_eq!(irlens(&["check", "--fix", "-"], VALID).exits(0).stdout, VALID);
}

#[test]
fn a_rewrite_keeps_permissions_and_links_and_leaves_nothing_behind() {
    let project = Project::new().with("real/a.ll", FIXABLE);
    fs::set_permissions(project.path("real/a.ll"), Permissions::from_mode(0o750)).unwrap();
    symlink("real/a.ll", project.path("link.ll")).unwrap();
    project.run(&["check", "--fix", "link.ll"]).exits(0);
    assert!(project.path("link.ll").is_symlink());
    assert_eq!(project.read("real/a.ll"), FIXED);
    assert_eq!(fs::metadata(project.path("real/a.ll")).unwrap().mode() & 0o7777, 0o750);
    assert_eq!(fs::read_dir(project.path("real")).unwrap().count(), 1);
}

#[test]
fn a_file_with_two_names_is_fixed_once() {
    let project = Project::new().with("a.ll", FIXABLE);
    symlink("a.ll", project.path("b.ll")).unwrap();
    project.run(&["check", "--fix"]).exits(0);
    assert_eq!(project.read("b.ll"), FIXED);
}

#[test]
fn a_file_with_nothing_to_fix_is_not_written() {
    let project = Project::new().with("a.ll", LATE);
    let inode = || fs::metadata(project.path("a.ll")).unwrap().ino();
    let before = inode();
    project.run(&["check", "--fix"]).exits(1);
    assert_eq!(inode(), before);
}

#[test]
fn a_write_that_runs_out_of_room_loses_nothing() {
    let large = format!("{}{FIXABLE}", "; filler\n".repeat(2000));
    let project = Project::new().with("large.ll", &large).with("small.ll", FIXABLE);
    // A limit on file size fails a write part of the way, as a full disk does.
    let run = project.shell("trap '' XFSZ; ulimit -f 4; \"$0\" check --fix --no-llvm");
    run.exits(2).says("large.ll: not fixed: cannot write it").prints("large.ll:2002:");
    assert_eq!([project.read("large.ll"), project.read("small.ll")], [&large, FIXED]);
    assert_eq!(fs::read_dir(project.path("")).unwrap().count(), 2);
}

#[test]
fn a_void_operand_is_not_blamed_on_the_name() {
    let text = "define void @f(ptr %p) {\n%a = load void, ptr %p\nload volatile void, ptr %p\nret void\n}\n";
    let run = irlens(&["check", "-", "--fix", "--unsafe-fixes", "--no-llvm"], text).exits(1);
    assert_eq!(run.stdout, text);
    assert_eq!(run.stderr.matches("cannot be `void`").count(), 2, "{}", run.stderr);
}

#[test]
fn every_fix_in_a_file_that_tests_read_is_unsafe() {
    let text = "declare void @unused()\n";
    let project = Project::new().with("test/Inputs/a.ll", text).with("test/b.ll", text);
    project.run(&["check", "--select", "style", "--fix"]).exits(0);
    assert_eq!([project.read("test/Inputs/a.ll"), project.read("test/b.ll")], [text, ""]);
}
