//! Rewriting a file loses nothing about it, and leaves nothing beside it.

use testing::Project;

const LOOSE: &str = "@a  = global i8 0\n";

#[test]
fn extended_attributes_stay() {
    let project = Project::new().with("a.ll", LOOSE);
    xattr::set(project.path("a.ll"), "user.origin", b"mail").unwrap();
    project.run(&["format"]).exits(0).says("1 file formatted");
    assert_eq!(xattr::get(project.path("a.ll"), "user.origin").unwrap().unwrap(), b"mail");
}

#[test]
fn running_out_of_memory_is_an_error_that_leaves_the_file() {
    let text = format!("{LOOSE}!0 = !{{{}!0}}\n", "!0,".repeat(1_500_000));
    let project = Project::new().with("a.ll", &text);
    let run = project.shell("ulimit -d 100000; RAYON_NUM_THREADS=1 exec \"$0\" format");
    assert_eq!((run.status, &*run.stderr), (Some(2), "irlens: error: out of memory\n"));
    assert!(project.read("a.ll") == text);
}

#[test]
fn a_kill_while_writing_leaves_no_temporary_file() {
    let text: String = (0..2000).map(|n| LOOSE.replace("@a", &format!("@a{n}"))).collect();
    let project = Project::new().with("a.ll", &text);
    // The limit on a file's size kills the process in the middle of its write.
    let run = project.shell("ulimit -c 0; ulimit -f 8; exec \"$0\" format");
    assert_eq!(run.status, None, "{}", run.stderr);
    assert_eq!(std::fs::read_dir(project.path("")).unwrap().count(), 1);
    assert_eq!(project.read("a.ll"), text);
}
