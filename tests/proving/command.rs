//! The command's arguments, reports and exit status.

use serde_json::json;
use testing::Project;

use super::{TIME_LIMIT, example, pair, proved, reports};

/// A `select` hides the poison of its other arm, so it cannot be dropped.
fn lost_select() -> String {
    let sum = "  %up = add nuw i8 %x, 1\n  %sum = add i8 %up, 9";
    let select = "  %top = icmp eq i8 %x, -1\n  %r = select i1 %top, i8 9, i8 %sum\n  ret i8 %r";
    pair("i8 @F(i8 %x)", &format!("{sum}\n{select}"), &format!("{sum}\n  ret i8 %sum"))
}

#[test]
fn a_counterexample_is_shown_beside_the_lines() {
    let run =
        Project::new().with("a.ll", lost_select()).run(&["prove", "a.ll", TIME_LIMIT]).exits(1);
    let expected = "\
a.ll:1: @src → @tgt: incorrect: `@tgt` returns poison where `@src` returns 9, because of `nuw` on line 9

  %x = i8 -1

  @src
     2 | %up = add nuw i8 %x, 1              ; poison
     3 | %sum = add i8 %up, 9                ; poison
     4 | %top = icmp eq i8 %x, -1            ; true
     5 | %r = select i1 %top, i8 9, i8 %sum  ; 9
     6 | ret i8 %r                           ; 9

  @tgt
  >  9 | %up = add nuw i8 %x, 1              ; poison
    10 | %sum = add i8 %up, 9                ; poison
    11 | ret i8 %sum                         ; poison

  help: without `nuw` on line 9 the rewrite is correct

";
    assert_eq!(run.stdout, expected);
}

#[test]
fn json_has_the_inputs_by_name() {
    let expected = json!({
        "function": "src",
        "verdict": "incorrect",
        "reason": "`@tgt` returns poison where `@src` returns 9, because of `nuw` on line 9",
        "counterexample": {"%x": "i8 -1"},
        "help": "without `nuw` on line 9 the rewrite is correct",
    });
    assert_eq!(proved(&lost_select()), [expected]);
}

#[test]
fn a_flag_is_blamed_only_if_dropping_it_helps() {
    let text = pair("i8 @F(i8 %x)", "ret i8 %x", "%r = add nsw i8 %x, 1\nret i8 %r");
    let report = &proved(&text)[0];
    assert_eq!((&report["verdict"], report.get("help")), (&json!("incorrect"), None));
}

#[test]
fn a_counterexample_with_memory_is_small() {
    let stores = "store i8 1, ptr %p\nstore i8 2, ptr %q";
    let source = format!("{stores}\n%r = load i8, ptr %p\nret i8 %r");
    let text = pair("i8 @F(ptr %p, ptr %q, i64 %n)", &source, &format!("{stores}\nret i8 1"));
    let inputs = &proved(&text)[0]["counterexample"];
    assert_eq!(
        [&inputs["%p"], &inputs["%q"], &inputs["%n"]],
        ["ptr object1", "ptr object1", "i64 0"]
    );
}

#[test]
fn the_worst_verdict_is_the_exit_status() {
    let named = |text: String, name| {
        text.replace("@src", &format!("@src_{name}")).replace("@tgt", &format!("@tgt_{name}"))
    };
    let unknown = pair("void @F()", "fence seq_cst\nret void", "ret void");
    let text = example("right") + &named(example("wrong"), "wrong") + &named(unknown, "unknown");
    let project = Project::new().with("a.ll", text);
    let run = |flags: &[&str]| project.run(&[&["prove", "a.ll", TIME_LIMIT], flags].concat());
    run(&[]).exits(1).says("3 pairs: 1 correct, 1 incorrect, 1 unknown");
    run(&["--function", "tgt_unknown"]).exits(2).prints("`fence` is not modelled");
    run(&["--function", "@src"]).exits(0).prints("@src → @tgt: correct");
    run(&["--function", "scr"]).exits(2).says("did you mean `@src`?");
}

#[test]
fn two_files_are_compared_by_name() {
    let function = |name, value| format!("define i8 @{name}() {{\n  ret i8 {value}\n}}\n");
    let old = function("same", 1) + &function("gone", 1) + &function("changed", 1);
    let project = Project::new()
        .with("old.ll", old)
        .with("new.ll", function("changed", 2) + &function("same", 1));
    let run =
        project.run(&["prove", "old.ll", "new.ll"]).exits(1).says("new.ll does not define `@gone`");
    run.prints("old.ll:1: @same: correct")
        .prints("the new `@changed` returns 2 where the old `@changed` returns 1");
}

#[test]
fn the_same_text_is_not_the_same_function_where_what_it_names_differs() {
    let module = |value| {
        format!(
            "@c = constant i8 {value}\ndefine i8 @f() {{\n%r = load i8, ptr @c\nret i8 %r\n}}\n"
        )
    };
    let project = Project::new().with("old.ll", module(1)).with("new.ll", module(2));
    assert_eq!(
        reports(&project, &["old.ll", "new.ll"])[0]["reason"],
        "a change of `@c` is not modelled"
    );
}

#[test]
fn an_internal_global_may_be_renamed() {
    let module =
        |name| format!("@{name} = internal global i8 0\ndefine ptr @f() {{\nret ptr @{name}\n}}\n");
    let project = Project::new().with("old.ll", module("a")).with("new.ll", module("b"));
    assert_eq!(
        reports(&project, &["old.ll", "new.ll"])[0]["reason"],
        "whether `@a` and `@b` are one object is not modelled"
    );
}

#[test]
fn the_bound_on_loops_is_the_users() {
    let body = "br label %l\nl:\n%i = phi i8 [ 0, %0 ], [ %j, %l ]\n%j = add i8 %i, 1\n\
                %c = icmp ult i8 %i, 20\nbr i1 %c, label %l, label %e\ne:\nret i8 %i";
    let project = Project::new().with("a.ll", pair("i8 @F()", body, "ret i8 20"));
    let verdict = |bound| reports(&project, &["a.ll", "--unroll", bound])[0]["verdict"].clone();
    assert_eq!([verdict("0"), verdict("19"), verdict("20")], ["bounded", "bounded", "correct"]);
}

#[test]
fn bad_input_is_named() {
    let project = Project::new().with("none.ll", "define void @f() {\n  ret void\n}\n");
    project.run(&["prove", "none.ll"]).exits(2).says("there is no pair such as `@src` and `@tgt`");
    project.run(&["prove", "none.ll", "--time-limit=-1"]).exits(2).says("expected more than 0");
    project.run(&["prove", "none.ll", "absent.ll"]).exits(2).says("absent.ll");
    let broken = proved(&pair("i8 @F()", "ret i8 0", "ret i8 %missing"));
    assert_eq!(broken[0]["reason"], "`@tgt` has an error, which `irlens check` shows");
    let call = "%r = call i8 @llvm.umin.i8(i8 1, i16 2)\nret i8 %r";
    let misused =
        proved(&(pair("i8 @F()", "ret i8 0", call) + "declare i8 @llvm.umin.i8(i8, i16)"));
    assert_eq!(misused[0]["verdict"], "unknown");
    assert_ne!(misused[0]["reason"], "irlens has a bug");
}

#[test]
fn what_is_too_large_is_refused() {
    let doubled = (0..200).map(|it| format!("%v{} = add i8 %v{it}, %v{it}\n", it + 1));
    let body = format!("%v0 = xor i8 %x, undef\n{}ret i8 %v200", String::from_iter(doubled));
    assert_eq!(
        proved(&pair("i8 @F(i8 %x)", &body, "ret i8 0"))[0]["reason"],
        "the functions are too large to prove"
    );
}
