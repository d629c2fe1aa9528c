//! Pass dumps, through the command line and the server.

use testing::{Client, Project, Run, irlens};

use crate::engine::{analyse, findings, verify};

const BANNER: &str = "; *** IR Dump After InstCombinePass on f ***\n";

#[test]
fn a_snapshot_of_one_function_is_for_the_target_of_the_dump() {
    let function =
        "define ptr @f(ptr %p) {\n  %next = getelementptr ptr, ptr %p, i32 1\n  ret ptr %next\n}\n";
    let text = format!(
        "*** IR Dump At Start ***\n; ModuleID = 'a.c'\n\
         target triple = \"armv7-unknown-linux-gnueabihf\"\n{function}{BANNER}{}",
        function.replace("%next", "%later")
    );
    let document = analyse(&text);
    assert_eq!(document.modules().last().unwrap().triple(), Some("armv7-unknown-linux-gnueabihf"));
    let mut client = Client::start();
    let mut file = client.open(&text);
    let whole = file.at("%next").hover();
    assert_eq!(file.at("%later").hover().contains("(4 + %p)"), whole.contains("(4 + %p)"));
    assert!(whole.contains("(4 + %p)"), "{whole}");
}

#[test]
fn a_real_pass_dump_has_no_error_until_one_is_planted() {
    let source = "struct p { int a, b; }; int g; int f(struct p *v, int n) { int s = g; while (n--) s += v[n].b; return s; }";
    let project = Project::new().with("a.c", source);
    for option in ["-print-after-all", "-print-changed"] {
        let dump =
            Run::of(project.program("clang-22").args(["-O2", "-g", "-c", "a.c", "-mllvm", option]))
                .exits(0)
                .stderr;
        assert!(verify(&dump).modules().count() > 10);
        irlens(&["check", "-", "--select", "verify"], &dump).exits(0);
        let broken = dump.replacen("ret i32 %", "ret i32 %missing", 1);
        assert_eq!(findings(&verify(&broken)).len(), 1);
    }
}
