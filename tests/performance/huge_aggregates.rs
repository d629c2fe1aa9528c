use testing::{Project, llvm};

use super::{X86, assert_has, findings_in};

fn copy(parameters: &str, between: &str) -> String {
    format!(
        "{X86}define void @f({parameters}) {{
  %all = load [20000 x i8], ptr %from, align 4 ; everything
  {between}
  store [20000 x i8] %all, ptr %to
  ret void
}}
"
    )
}

/// The text after the safe fixes of the default rules, none of which may wait for the back end.
fn fixed(text: &str, flags: &[&str]) -> String {
    let project = Project::new().with("a.ll", text);
    assert_eq!(findings_in(&project, "perf", flags).len(), 1);
    project.run(&[&["check", "a.ll", "--fix"], flags].concat()).exits(0);
    llvm::run("llvm-as", &[], project.read("a.ll")).exits(0);
    project.read("a.ll")
}

#[test]
fn a_copy_becomes_memcpy_only_where_its_halves_cannot_overlap() {
    let call = "@llvm.memcpy.p0.p0.i64(ptr align 1 %to, ptr align 4 %from, i64 20000, i1 false)";
    assert_has(&fixed(&copy("ptr noalias %to, ptr %from", ""), &[]), &[call, "; everything"]);
    assert_has(&fixed(&copy("ptr %from", "%to = alloca [20000 x i8]"), &[]), &[call]);
    assert_has(&fixed(&copy("ptr %to, ptr %from", ""), &[]), &["@llvm.memmove"]);
    let shifted = copy("ptr noalias %from", "%to = getelementptr i8, ptr %from, i64 1");
    assert_has(&fixed(&shifted, &[]), &["@llvm.memmove"]);
    assert_has(
        &fixed(&shifted, &["--llvm-version=19"]),
        &["declare void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i1)"],
    );
}

#[test]
fn zeros_become_memset() {
    let text = format!(
        "{X86}define void @f(ptr %p) {{\n  store [600 x {{ i32, i8 }}] zeroinitializer, ptr %p\n  ret void\n}}\n"
    );
    assert_has(
        &fixed(&text, &[]),
        &["@llvm.memset.p0.i64(ptr align 4 %p, i8 0, i64 4800, i1 false)"],
    );
}

#[test]
fn a_write_between_the_halves_leaves_no_fix() {
    let project =
        Project::new().with("a.ll", copy("ptr noalias %to, ptr %from", "store i8 0, ptr %from"));
    let found = findings_in(&project, "huge-aggregate", &[]);
    assert!(found.len() == 2 && found.iter().all(|it| it["fix"].is_null()), "{found:#?}");
    let small =
        Project::new().with("a.ll", copy("ptr %to, ptr %from", "").replace("20000", "1023"));
    assert!(findings_in(&small, "huge-aggregate", &[]).is_empty());
}
