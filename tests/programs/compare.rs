//! `irlens compare`.

use testing::Project;

const OLD: &str = r#"target triple = "x86_64-unknown-linux-gnu"
@.str = private constant [3 x i8] c"hi\00"
declare i32 @puts(ptr)

define i32 @greet(ptr %0) #0 {
  %2 = load i32, ptr %0, !range !0 ; the count
  %3 = call i32 @puts(ptr @.str)
  ret i32 %2
}

define i32 @scale(ptr noalias %0) nounwind {
  %2 = load i32, ptr %0
  %3 = add i32 %2, 1
  ret i32 %3
}

define void @gone() {
  ret void
}

attributes #0 = { nounwind }
!0 = !{i32 0, i32 9}
"#;

/// `@greet` is the same but for numbers. `@scale` divides by zero first, and has lost `noalias`.
fn new() -> String {
    OLD.replace("#0", "#4")
        .replace("!0", "!7")
        .replace("@.str", "@.str.3")
        .replace(" ; the count", "")
        .replace("noalias ", "")
        .replace(
            "%3 = add i32 %2, 1\n  ret i32 %3",
            "%3 = udiv i32 %2, 0\n  %4 = add i32 %3, 1\n  ret i32 %4",
        )
        .replace("void @gone() {\n  ret void", "i8 @\"a|<b>\"() {\n  ret i8 0")
}

fn project() -> Project {
    Project::new().with("old/a.ll", OLD).with("new/a.ll", new())
}

#[test]
fn numbers_do_not_count_and_changes_do() {
    let json = project().run(&["compare", "old", "new", "--output-format=json"]).exits(0).json();
    let functions = json["functions"].as_array().unwrap();
    let listed = Vec::from_iter(
        functions.iter().map(|it| format!("{} {}", it["change"], it["function"]).replace('"', "")),
    );
    assert_eq!(
        (listed, &json["unchanged"]),
        (["changed scale", "added a|<b>", "removed gone"].map(String::from).into(), &1.into())
    );
    let scale = &functions[0];
    assert_eq!([&scale["old"]["ir"], &scale["new"]["ir"]], [3, 4]);
    assert_eq!(scale["lost_attributes"][0], "noalias on argument 1");
    let diff = scale["diff"].as_str().unwrap();
    assert!(diff.contains("\n+  %3 = udiv") && diff.contains("\n   ret i32 %4"), "{diff}");
    assert_eq!(json["new_findings"][0]["code"], "division-by-zero");
    let back = project().run(&["compare", "new/a.ll", "old/a.ll", "--output-format=json"]).json();
    assert_eq!(back["fixed_findings"][0]["code"], "division-by-zero");
}

#[test]
fn what_a_function_refers_to_is_part_of_it() {
    for (old, new) in [("c\"hi", "c\"ho"), ("i32 9}", "i32 8}"), ("{ nounwind }", "{ cold }")] {
        let project = project().with("new/a.ll", OLD.replace(old, new));
        project
            .run(&["compare", "old", "new"])
            .exits(0)
            .prints("1 function changed")
            .prints("greet");
    }
}

#[test]
fn a_change_behind_a_name_counts_and_a_shift_of_suffixes_does_not() {
    let module = |inner: &str, used: &str, names: [&str; 2], byte: u8| {
        let [first, second] = names;
        let text = format!(
            "%inner = type {{ {inner} }}\n%outer = type {{ %inner, i8 }}
@{first} = internal global i8 1\n@{second} = internal global i8 2
define ptr @f(ptr %p) {{
  store ptr @{used}, ptr %p
  store ptr @text, ptr %p
  %field = getelementptr %outer, ptr %p, i32 0, i32 1
  ret ptr %field
}}
@text = private constant [1 x i8] c\""
        );
        [text.as_bytes(), &[byte, b'"']].concat()
    };
    let old = module("i32", "g.1", ["g.1", "g.2"], 0xE9);
    for (new, changed) in [
        (module("i64", "g.1", ["g.1", "g.2"], 0xE9), 1),
        (module("i32", "g.2", ["g.1", "g.2"], 0xE9), 1),
        (module("i32", "g.1", ["g.1", "g.2"], 0xE8), 1),
        (module("i32", "g.2", ["g.2", "g.3"], 0xE9), 0),
        (module("i32", "g.2", ["g.2", "g.1"], 0xE9), 0),
    ] {
        let project = Project::new().with("old.ll", &old).with("new.ll", &new);
        let json =
            project.run(&["compare", "old.ll", "new.ll", "--output-format=json"]).exits(0).json();
        let functions = json["functions"].as_array().unwrap();
        assert_eq!(functions.len(), changed, "{}", new.escape_ascii());
        assert!(functions.iter().all(|it| it["diff"] != ""), "{json}");
    }
}

#[test]
fn machine_code_is_compared() {
    let spills = std::fs::read_to_string(testing::repository_path("examples/spills.ll")).unwrap();
    let project =
        Project::new().with("old.ll", spills.replace("<128 x", "<8 x")).with("new.ll", spills);
    let run =
        project.run(&["compare", "old.ll", "new.ll", "--max-growth=spills=0,stack=1000"]).exits(1);
    assert!(
        !run.prints("`spills=0` is passed: `sum_columns` goes from 0 to")
            .prints("spill-pressure")
            .stdout
            .contains("`stack=")
    );
}

#[test]
fn limits_set_the_status() {
    let compare = |limit: &str| project().run(&["compare", "old", "new", "--max-growth", limit]);
    compare("ir=50%,findings=1").exits(0);
    for limit in ["ir=10%", "findings=0", "lost-attributes=0"] {
        compare(limit).exits(1).prints("is passed");
    }
    compare("size=1").exits(2).says("the figures are");
    project().run(&["compare", "old", "new/a.ll"]).exits(2).says("two files or two folders");
}

#[test]
fn names_stay_text_in_markdown() {
    let markdown = project()
        .run(&["compare", "old", "new", "--output-format=markdown"])
        .prints("```diff")
        .stdout;
    let events = pulldown_cmark::Parser::new_ext(&markdown, pulldown_cmark::Options::ENABLE_TABLES);
    assert!(
        events.into_iter().any(|it| it == pulldown_cmark::Event::Code("a|<b>".into())),
        "{markdown}"
    );
}
