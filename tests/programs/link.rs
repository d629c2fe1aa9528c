//! `check --link`, and `programs` in `irlens.toml`.

use document::Group;
use itertools::Itertools;
use testing::Project;

use super::{AREA, MAIN, disagreeing};

const X86: &str = "target triple = \"x86_64-unknown-linux-gnu\"\n";
const COMDAT: &str = "$g = comdat any\n@g = global i32 0, comdat";
/// A virtual table, as clang writes it for Windows.
const ALIAS_IN_COMDAT: &str = "$g = comdat largest
@0 = private constant [2 x ptr] zeroinitializer, comdat($g)
@g = alias ptr, getelementptr (ptr, ptr @0, i32 1)";

/// The rules that report something when `user` is linked with `owner`.
fn linked(user: &str, owner: &str) -> Vec<String> {
    let project =
        Project::new().with("a.ll", format!("{X86}{owner}")).with("b.ll", format!("{X86}{user}"));
    let findings =
        project.check(&["--link", "--no-llvm", "--select=verify,link"]).exits(0).findings();
    findings.iter().map(|finding| finding.split_once(' ').unwrap().1.into()).collect()
}

#[test]
fn the_examples_of_the_rules_are_true() {
    for rule in lint::rules::all().filter(|rule| rule.group == Group::Link) {
        for (fence, is_bad) in [("```llvm,bad\n", true), ("```llvm,good\n", false)] {
            let documentation = rule.documentation();
            let example = documentation.split(fence).nth(1).unwrap().split("```").next().unwrap();
            let files = example.split(";--- ").skip(1).map(|file| file.split_once('\n').unwrap());
            let project =
                files.fold(Project::new(), |project, (name, text)| project.with(name, text));
            let found = project.check(&["--link"]).exits(0).places();
            assert_eq!(found.iter().any(|it| it.ends_with(rule.name)), is_bad, "{example}");
        }
    }
}

#[test]
fn a_finding_shows_both_places_and_bitcode_counts() {
    let project = disagreeing();
    assert!(project.check(&[]).places().is_empty());
    project
        .run(&["check", "--link"])
        .exits(0)
        .prints("--> main.ll:1:13")
        .prints("--> area.ll:1:15")
        .prints("define double @area");
    testing::llvm::run("llvm-as", &["-o", project.path("area.bc").to_str().unwrap()], AREA)
        .exits(0);
    let run = project.check(&["--link", "main.ll", "area.bc", "--fail-on=warning"]).exits(1);
    assert_eq!(run.json()[0]["related"][0]["filename"], "area.bc");
}

#[test]
fn disagreements_are_found() {
    let mismatch = "warning declaration-mismatch";
    let body = "{\n  ret void\n}";
    let cases = [
        ("declare fastcc void @f()", format!("define void @f() {body}"), mismatch),
        ("declare void @f(i8, ...)", format!("define void @f(i8) {body}"), mismatch),
        ("declare void @f(i8 signext)", format!("define void @f(i8 zeroext) {body}"), mismatch),
        ("declare void @f(i32)", format!("define void @f(i32 inreg) {body}"), mismatch),
        (
            "declare void @f(i8 zeroext)",
            format!("define void @f(i8) {body}"),
            "hint declaration-mismatch",
        ),
        (
            "declare void @f(ptr byval(i64))",
            format!("define void @f(ptr byval(i128)) {body}"),
            mismatch,
        ),
        ("declare void @f() noreturn", format!("define void @f() {body}"), mismatch),
        (
            "declare void @f(i8)",
            format!("define weak void @g() {body}\n@f = alias void (), ptr @g"),
            mismatch,
        ),
        (
            "declare void @f(...)\ndefine void @g() {\n  call void (double, ...) @f(double 1.0)\n  ret void\n}",
            format!("define void @f(i32) {body}"),
            mismatch,
        ),
        (
            "declare void @f({ float, float })",
            format!("define void @f(<2 x float>) {body}"),
            "warning struct-by-value",
        ),
        (
            "declare [3 x i64] @f()",
            format!("define void @f(ptr sret([3 x i64])) {body}"),
            "warning struct-by-value",
        ),
        ("@g = external global float", "@g = global i32 0".into(), "warning global-mismatch"),
        (
            "@g = external global ptr",
            "@g = global [20 x i8] zeroinitializer".into(),
            "warning global-mismatch",
        ),
        (
            "@g = external global i32, align 16",
            "@g = global i32 0, align 4".into(),
            "warning global-mismatch",
        ),
        ("@g = external constant i32", "@g = global i32 0".into(), "warning global-mismatch"),
        (
            "@g = external global i32",
            "@g = thread_local global i32 0".into(),
            "warning global-mismatch",
        ),
        (
            "@g = external global i32\ndefine void @f() {\n  store i32 1, ptr @g\n  ret void\n}",
            "@g = constant i32 0".into(),
            "warning global-mismatch",
        ),
        (
            "@g = external global [4 x i8]\ndefine void @f(i64 %i) {\n  %p = getelementptr i8, ptr @g, i64 %i\n  store i8 0, ptr %p\n  ret void\n}",
            "@g = constant [4 x i8] zeroinitializer".into(),
            "warning global-mismatch",
        ),
        (
            "@g = external global i32\ndefine void @f() {\n  call void @llvm.memset.p0.i64(ptr @g, i8 0, i64 4, i1 0)\n  ret void\n}",
            "@g = constant i32 0".into(),
            "warning global-mismatch",
        ),
        (
            "declare void @f(ptr) memory(none)",
            "define void @f(ptr %p) {\n  store i8 0, ptr %p\n  ret void\n}".into(),
            mismatch,
        ),
        (
            "define weak void @f(i64) {\n  ret void\n}\n@table = global ptr @f",
            format!("define void @f(double) {body}"),
            mismatch,
        ),
        (COMDAT, "@g = global i32 0".into(), "warning duplicate-definition"),
        (
            "$g = comdat nodeduplicate\n@g = global i32 0, comdat",
            "$g = comdat nodeduplicate\n@g = global i32 0, comdat".into(),
            "warning duplicate-definition",
        ),
        (
            "target datalayout = \"E\"",
            "target datalayout = \"e\"".into(),
            "warning target-mismatch",
        ),
    ];
    for (user, owner, expected) in cases {
        assert_eq!(linked(user, &owner), [expected], "{user}");
    }
}

#[test]
fn what_links_and_works_is_left_alone() {
    let body = "{\n  ret void\n}";
    let cases = [
        (format!("define linkonce_odr void @f() {body}"), format!("define weak void @f() {body}")),
        (COMDAT.into(), COMDAT.into()),
        (ALIAS_IN_COMDAT.into(), ALIAS_IN_COMDAT.into()),
        ("@g = external global i8\ndefine void @f(i64 %i) {\n  %p = getelementptr i8, ptr @g, i64 %i\n  store i8 0, ptr %p\n  ret void\n}".into(), "@g = global [9 x i8] zeroinitializer".into()),
        ("declare void @f(ptr byval(i8)) memory(none)".into(), "define void @f(ptr byval(i8) %p) {\n  store i8 0, ptr %p\n  ret void\n}".into()),
        ("%a = type { i64, ptr }\ndeclare void @f(%a)".into(), format!("define void @f(i64, ptr) {body}")),
        ("%a = type opaque\n@g = external global %a".into(), "@g = global i64 0".into()),
        ("@g = external global [0 x i32]".into(), "@g = constant [4 x i32] zeroinitializer".into()),
        ("%u = type { double }\n@g = external global %u".into(), "@g = global { i32, [4 x i8] } zeroinitializer".into()),
        ("declare i32 @f(...)\ndefine void @g() {\n  call i32 (i32, ...) @f(i32 1)\n  ret void\n}".into(), format!("define void @f(i32) {body}")),
        ("declare void @f()\n@table = global ptr @f".into(), format!("define void @f(ptr) {body}")),
        ("declare void @abort()\n@table = global ptr @abort".into(), format!("define internal void @abort() {body}")),
        ("declare i64 @f(i64) ; irlens: ignore[declaration-mismatch]".into(), format!("define void @f() {body}")),
    ];
    for (user, owner) in cases {
        assert_eq!(linked(&user, &owner), [""; 0], "{user}");
    }
}

#[test]
fn the_red_zone_of_a_variable_is_no_part_of_it() {
    let project = Project::new().with("owner.c", "int right = 1, wrong = 2;").with(
        "user.c",
        "extern int right; extern long wrong; long f(void) { return right + wrong; }",
    );
    project.execute("clang-22 -fsanitize=address -S -emit-llvm owner.c user.c").exits(0);
    let found = project.check(&["--link", "--no-llvm", "--select=link"]).json();
    assert_eq!(found.as_array().unwrap().len(), 1, "{found}");
    assert!(found[0]["message"].as_str().unwrap().contains("`@wrong` is `i64`"), "{found}");
}

#[test]
fn rustc_may_spell_the_registers_of_a_struct_in_its_own_way() {
    // The architecture, rustc's result and parameters, clang's, and whether they agree.
    let cases = [
        ("x86_64", ["double", "double"], ["<2 x float>", "<2 x float>"], true),
        ("x86_64", ["{ i64, i64 }", "{ i64, i64 }, i8"], ["{ ptr, i8 }", "ptr, i8, i8"], true),
        ("x86_64", ["void", "{ i64, i64 }, i64"], ["void", "ptr, i8, i32"], false),
        ("x86_64", ["void", "{ i64, i64 }"], ["void", "i64, double"], false),
        ("x86_64", ["void", "{ i64, i64 }"], ["void", "i64"], false),
        ("x86_64", ["void", "ptr"], ["void", "ptr byval([24 x i8])"], false),
        ("x86_64", ["void", "i8 signext"], ["void", "i8 zeroext"], false),
        ("x86_64", ["i64", ""], ["i32", ""], false),
        ("aarch64", ["i64", "[2 x i64]"], ["i24", "[2 x ptr]"], true),
        ("aarch64", ["i32", ""], ["i64", ""], false),
        ("i686", ["void", "ptr byval([12 x i8])"], ["void", "float, double"], true),
        ("i686", ["void", "ptr byval([12 x i8])"], ["void", "float, float"], false),
        ("wasm32", ["void", "ptr"], ["void", "ptr byval([8 x i8])"], true),
    ];
    for (architecture, rust, clang, agree) in cases {
        let triple = format!("target triple = \"{architecture}\"\n");
        let ident = "!llvm.ident = !{!0}\n!0 = !{!\"rustc version 1.91.0\"}";
        let body = "{\n  unreachable\n}";
        let project = Project::new()
            .with("c.ll", format!("{triple}define {} @f({}) {body}", clang[0], clang[1]))
            .with("rust.ll", format!("{triple}declare {} @f({})\n{ident}", rust[0], rust[1]));
        let found =
            project.check(&["--link", "--no-llvm", "--select=verify,link"]).exits(0).places();
        assert_eq!(found.is_empty(), agree, "{architecture} {rust:?}");
    }
}

#[test]
fn a_configured_program_is_linked_whole_whichever_file_is_checked() {
    let project = Project::new()
        .with("irlens.toml", "[programs]\napp = [\"/main.ll\", \"build/*.ll\"]\n")
        .with(".gitignore", "build\n")
        .with("main.ll", MAIN)
        .with("other.ll", MAIN)
        .with("build/area.ll", AREA);
    assert_eq!(project.check(&[]).places(), ["main.ll:1 declaration-mismatch"]);
    let piped = project
        .pipe(&["check", "--stdin-filename=main.ll", "--output-format=json"], format!("\n{MAIN}"));
    assert_eq!(piped.places(), ["main.ll:2 declaration-mismatch"]);
    let project = project
        .with("build/broken.bc", b"BC\xC0\xDE")
        .with("irlens.toml", "[programs]\napp = [\"/main.ll\", \"build\"]\n");
    project.check(&["main.ll"]).exits(2).says("build/broken.bc: not linked");
}

#[test]
fn the_prototypes_of_the_c_library_are_those_of_its_headers() {
    let names = analyses::libc::names().filter(|&name| name != "bcmp").sorted().collect_vec();
    let headers = "ctype fcntl math setjmp signal stdio stdlib string strings unistd".split(' ');
    let source = format!(
        "{}void *all[] = {{{}}};",
        headers.map(|it| format!("#include <{it}.h>\n")).join(""),
        names.join(", ")
    );
    let project = Project::new().with("all.c", source);
    project.execute("clang-22 -S -emit-llvm all.c").exits(0);
    assert_eq!(project.check(&["all.ll"]).places(), [""; 0]);
    let text = project
        .read("all.ll")
        .replace("i32 noundef", "i16 noundef")
        .replace("double noundef", "float noundef");
    assert!(project.with("all.ll", text).check(&["all.ll"]).places().len() > 60);
}
