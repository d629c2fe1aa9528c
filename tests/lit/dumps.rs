//! `irlens dump`, on the logs of the real `opt` and `llc`.

use testing::{Project, llvm};

const MODULE: &str = "target triple = \"x86_64-unknown-linux-gnu\"
%pair = type { i8, i32 }
@total = global i32 0
declare void @use(i32)
define internal i32 @unused() {
  ret i32 0
}
define i32 @scale(ptr %p) nounwind {
  %field = getelementptr %pair, ptr %p, i64 0, i32 1
  %x = load i32, ptr %field, !range !0
  %scaled = mul i32 %x, 8
  store i32 %scaled, ptr @total
  call void @use(i32 %x)
  ret i32 %scaled
}
!0 = !{i32 0, i32 9}
";

fn logged(flags: &str) -> Project {
    let project = Project::new().with("a.ll", MODULE);
    let passes = "'function(dce),globaldce,function(instcombine,dce)'";
    project.shell(&format!("opt-22 -S a.ll -passes={passes} {flags} > log 2>&1")).exits(0);
    project
}

fn dump(project: &Project, arguments: &[&str]) -> String {
    project.run(&[&["dump", "log"], arguments].concat()).exits(0).stdout
}

#[test]
fn every_kind_of_log_names_the_same_pass() {
    for flags in [
        "-print-after-all",
        "-print-before-all",
        "-print-changed",
        "-print-after-all -print-module-scope",
    ] {
        let project = logged(flags);
        assert!(
            dump(&project, &["--find=shl"])
                .starts_with("InstCombinePass on scale made `%scaled = shl")
        );
        assert!(dump(&project, &["--find=mul i32"]).contains("from the start"), "{flags}");
        let list = dump(&project, &["--function=scale"]);
        let changed = Vec::from_iter(list.lines().filter(|line| line.contains(" * ")));
        assert_eq!(changed.len(), 1, "{flags}\n{list}");
        let number = changed[0].split_whitespace().next().unwrap();
        let diff = dump(&project, &["--diff", number]);
        assert!(
            diff.contains("+++ @scale after InstCombinePass") && diff.contains("-  %scaled = mul"),
            "{diff}"
        );
        let module = dump(&project, &["--extract", number]);
        assert!(
            llvm::error(&module).is_none() && module.contains("shl") && module.contains("x86_64"),
            "{module}"
        );
    }
}

#[test]
fn a_deleted_function_is_a_change() {
    let project = logged("-print-after-all");
    assert!(dump(&project, &[]).contains("3 * After GlobalDCEPass on [module]"));
    assert!(dump(&project, &["--diff=3"]).contains("-define internal i32 @unused"));
}

#[test]
fn what_a_loop_pass_did_is_not_put_down_to_the_next_pass() {
    let counting = "define i32 @f() {\nentry:\n  br label %loop\nloop:\n  %i = phi i32 [ 0, %entry ], [ %n, %loop ]
  %n = add i32 %i, 1\n  %more = icmp ult i32 %n, 9\n  br i1 %more, label %loop, label %exit\nexit:\n  ret i32 %n\n}\n";
    let project = Project::new().with("a.ll", counting);
    let line = "opt-22 a.ll -disable-output -passes='loop(indvars),sroa,simplifycfg' -print-after-all 2> log";
    project.shell(line).exits(0);
    let maker = |pass: &str| {
        let list = dump(&project, &[]);
        let line = list.lines().find(|line| line.contains(pass)).unwrap();
        let diff = dump(&project, &["--diff", line.split_whitespace().next().unwrap()]);
        diff.lines().nth(1).unwrap().to_owned()
    };
    assert_eq!(maker("SROAPass"), "+++ @f after SROAPass on f or a loop pass");
    assert_eq!(maker("SimplifyCFGPass"), "+++ @f after SimplifyCFGPass on f");
}

#[test]
fn slot_indexes_are_no_change() {
    let project = Project::new().with("a.ll", MODULE);
    project.shell("llc-22 a.ll -o /dev/null -print-after-all 2> log").exits(0);
    let list = dump(&project, &["--function=scale"]);
    let line = |pass| list.lines().find(|line| line.contains(pass)).unwrap();
    assert!(!line("(slotindexes)").contains(" * "), "{list}");
    let number = line("(register-coalescer)").split_whitespace().next().unwrap();
    let diff = dump(&project, &["--diff", number]);
    assert!(diff.contains("COPY") && !diff.contains("B\t"), "{diff}");
}

#[test]
fn machine_code_is_followed_through_a_pipe() {
    let project = Project::new().with("a.ll", MODULE);
    let line = "llc-22 a.ll -o /dev/null -print-after-all 2>&1 | $0 dump - --find 'PUSH64r'";
    project.shell(line).exits(0).prints("Prologue/Epilogue Insertion");
}

#[test]
fn what_is_not_there_is_said() {
    let project = logged("-print-after-all");
    project.run(&["dump", "a.ll"]).exits(2).says("has no snapshot");
    project.run(&["dump", "log", "--diff=99"]).exits(2).says("there is no snapshot 99");
    project.run(&["dump", "log", "--find=fdiv"]).exits(1).says("No snapshot has `fdiv`");
}
