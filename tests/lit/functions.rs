//! Which function a check is about, as `--function` and rename see it.

use serde_json::json;
use testing::{Client, Project};

use super::with_runs;

const OPT: &str = "opt -S %s | FileCheck %s";
const LLC: &str = "llc -mtriple=x86_64 < %s | FileCheck %s";

/// `@f` and `@g`, with checks above, inside, between and below them. A `|` parts the checks of one
/// place, and each starts with its suffix.
fn two_functions(run: &str, places: [&str; 5]) -> String {
    let [above, in_f, between, in_g, below] = places.map(|checks| {
        String::from_iter(checks.split_terminator('|').map(|check| format!("; CHECK{check}\n")))
    });
    let [f, g] = [("f", in_f, 1), ("g", in_g, 2)].map(|(name, checks, addend)| {
        format!(
            "define i32 @{name}(i32 %eax) {{\n  br label %next\nnext:\n{checks}  \
             %sum = add i32 %eax, {addend}\n  ret i32 %sum\n}}\n"
        )
    });
    with_runs(run, &[above, f, between, g, below].concat())
}

/// The checks of a test, and whether it fails for `@f` and for `@g`.
const NARROWED: [([&str; 5], [bool; 2]); 9] = [
    (["-LABEL: @f(", "-LABEL: next:|: wrong", "", "-LABEL: @g(", ""], [true, false]),
    (["-LABEL: @f(|-LABEL: next:|: wrong|-LABEL: @g(", "", "", "", ""], [true, false]),
    (["", "", ": define i32 @f(|: , 1", "", ": define i32 @g(|: wrong"], [false, true]),
    (["", "", ": @f(|: wrong", "", ": i32 @g(|: , 2"], [true, false]),
    // Without the bounds that the other function's checks set, these would match its output.
    (["", ": , 2", "", ": define i32 @g(", ""], [true, true]),
    (["", "-LABEL: @f(|: , 1", "", ": , 1", ""], [true, true]),
    (["-LABEL: @f(|-LABEL: @{{g}}(|: wrong", "", "", "", ""], [true, true]),
    (["", "-LABEL: @f(", "", ": wrong|-LABEL: @g(", ""], [true, true]),
    (["", "-LABEL: @f(|: add [[T:i32]]", "", "-LABEL: @g(|: add [[T]]", ""], [false, false]),
];

#[test]
fn a_function_fails_alone_if_one_of_its_checks_does() {
    let project = NARROWED.iter().enumerate().fold(Project::new(), |project, (index, case)| {
        project.with(format!("{index}.ll"), two_functions(OPT, case.0))
    });
    for (column, name) in ["f", "g"].into_iter().enumerate() {
        let failures = project.run(&["test", "--output-format=concise", "--function", name]).stdout;
        let actual = (0..NARROWED.len()).map(|index| failures.contains(&format!("{index}.ll:")));
        assert_eq!(Vec::from_iter(actual), NARROWED.map(|it| it.1[column]), "@{name}\n{failures}");
    }
}

/// The patterns of the checks once the name at `place` is `new`, and whether the server warned.
fn renamed(text: &str, place: &str) -> (String, bool) {
    let mut client = Client::launch().without_llvm().start();
    let edit = client.open(text).at(place).request("rename", json!({"newName": "new"}));
    client.apply(&edit);
    client.idle();
    let text = client.file("test.ll").text().to_owned();
    let patterns =
        text.lines().filter_map(|it| Some(it.strip_prefix("; CHECK")?.split_once(": ")?.1));
    (Vec::from_iter(patterns).join("|"), client.notices().iter().any(|it| it.contains("old names")))
}

#[test]
fn a_rename_edits_the_checks_of_its_own_function() {
    for (places, expected, is_warned) in [
        (["-LABEL: @f(", "-LABEL: next:|: %eax", "", ": %eax", ""], "@f(|next:|%new|%eax", false),
        (["", "", "-LABEL: @f(|: %eax", "", ": i32 @g(|: %eax"], "@f(|%new|i32 @g(|%eax", false),
        (["", "", ": %eax", "", ""], "%eax", true),
    ] {
        let actual = renamed(&two_functions(OPT, places), "@f(i32 %$0eax");
        assert_eq!(actual, (expected.into(), is_warned));
    }
}

#[test]
fn a_rename_leaves_other_things_of_the_same_name() {
    let typed = "%sum = type { i32 }\n";
    let ignoring_case = format!("{OPT} --ignore-case");
    let through_file = "llc -mtriple=x86_64 %s -o %t\nFileCheck %s < %t";
    for (run, check, more, place, expected, is_warned) in [
        (OPT, ": %sum = add", typed, "%$0sum = type", "%sum = add", true),
        (OPT, ": alloca %sum", typed, "%$0sum = add i32 %eax, 1", "alloca %sum", true),
        (OPT, "-LABEL: @f(i32 %f)", "", "i32 @$0f(i32 %eax", "@new(i32 %f)", false),
        (OPT, "-LABEL: next:", "@next = global i8 0\n", "@$0next =", "next:", true),
        (&ignoring_case, ": %EAX", "", "@f(i32 %$0eax", "%EAX", true),
        (LLC, ": 1(%rdi), %eax", "", "@f(i32 %$0eax", "1(%rdi), %eax", true),
        (through_file, ": 1(%rdi), %eax", "", "@f(i32 %$0eax", "1(%rdi), %eax", true),
        (LLC, ": # %next", "", "@f(i32 %eax) {\n  br label %$0next", "# %new", false),
        (LLC, ": call h@PLT", "@PLT = global i8 0\n", "@$0PLT =", "call h@PLT", true),
    ] {
        let text = two_functions(run, ["", check, "", "", ""]) + more;
        assert_eq!(renamed(&text, place), (expected.into(), is_warned), "{check}");
    }
}
