//! Facts that did not hold, and flags that were offered on their strength.

use serde_json::{Value, json};
use testing::{Client, Project, Run};

fn explain(text: impl AsRef<[u8]>, arguments: &[&str]) -> Run {
    Project::new().with("a.ll", text).run(&[&["explain", "a.ll"], arguments].concat())
}

/// The facts about `%r` in `@f`.
fn result(text: impl AsRef<[u8]>) -> Value {
    explain(text, &["@f", "%r", "--output-format", "json"]).exits(0).json()["values"][0].take()
}

#[test]
fn nothing_is_offered_that_undef_could_break() {
    let text = include_str!("cases/flags-from-undef.ll");
    let mut client = Client::start();
    let mut file = client.open(text);
    let hover = file.at("$0%r =").hover();
    assert!(
        !hover.contains("nuw") && hover.contains("always 2, if no input is `undef`"),
        "{hover}"
    );
    let titles = file.action_titles();
    assert!(!titles.iter().any(|it| it.contains("prove") || it.contains("`2`")), "{titles:?}");

    let defined = text.replace("undef", "7").replace(" %a) {", " noundef %a) {");
    let facts = result(defined.replace("(i1 %c", "(i1 noundef %c"));
    assert_eq!(facts["provable_flags"], json!(["nuw", "nsw"]));
    assert_eq!(facts["range_assumes_no_undef"], false);
}

#[test]
fn a_proof_that_two_uses_agree_needs_noundef() {
    for (body, flags) in [
        ("%y = add i8 %x, 1\n%d = sub i8 %y, %x\n%r = zext i8 %d to i16", json!(["nneg"])),
        ("%y = add i8 %x, 1\n%d = sub i8 %y, %x\n%r = or i8 %d, 2", json!(["disjoint"])),
        ("%y = add i8 %x, -1\n%d = and i8 %x, %y\n%r = or i8 %d, 1", json!(["disjoint"])),
        (
            "%c = icmp ult i8 %x, 9\n%d = select i1 %c, i8 %x, i8 9\n%r = add i8 %d, 1",
            json!(["nuw", "nsw"]),
        ),
    ] {
        let function = |x: &str| format!("define void @f({x}) {{\n{body}\nret void\n}}\n");
        assert_eq!(result(function("i8 %x"))["provable_flags"], json!([]), "{body}");
        assert_eq!(result(function("i8 noundef %x"))["provable_flags"], flags, "{body}");
    }
}

#[test]
fn a_proof_that_holds_for_undef_too_is_kept() {
    let text = "define void @f(i32 %x) {
  %low = and i32 %x, 255
  %high = shl i32 %low, 8
  %both = or i32 %low, %high
  %r = add i32 %both, 1
  ret void
}";
    assert_eq!(result(text)["provable_flags"], json!(["nuw", "nsw"]));
}

#[test]
fn disjoint_or_does_not_rest_on_undef() {
    let function = |x: &str| {
        format!(
            "define void @f(ptr %a, {x}) {{
entry:
  %y = add i64 %x, 2
  %step = sub i64 %y, %x
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %odd = or i64 %i, 1
  store i64 %odd, ptr %a
  %next = add i64 %i, %step
  %more = load volatile i1, ptr %a
  br i1 %more, label %loop, label %done
done:
  ret void
}}"
        )
    };
    let places = |x| Project::new().with("a.ll", function(x)).check(&["--select", "disjoint-or"]);
    assert_eq!(places("i64 noundef %x").places().len(), 1);
    assert_eq!(places("i64 %x").exits(0).places(), [""; 0]);
}

#[test]
fn a_bound_on_trips_does_not_wrap() {
    let text = include_str!("cases/bound-wraps.ll");
    explain(text, &["@count", "%loop"])
        .prints("unknown, at most `(1 + (zext i8 (-1 + %n) to i9))<nuw>`, at most 256");

    let exact = text.replace("br i1 %s, label %done, label %latch", "br label %latch");
    let facts = explain(&exact, &["@count", "%loop", "--output-format", "json"]).json();
    let count = &facts["loops"][0]["trip_count"];
    assert_eq!([&count["exact"], &count["zero_stands_for"]], ["%n", "256"]);
    let hints = Client::start().open(&exact).inlay_hints();
    assert!(hints.iter().any(|hint| hint["label"] == "%n trips (0 means 256)"), "{hints:?}");
}

#[test]
fn bits_past_the_depth_limit_of_a_user_say_so() {
    let mut client = Client::start();
    let mut file = client.open(include_str!("cases/depth.ll"));
    let notice = "InstCombine stops at its depth limit before it learns this";
    let hover = file.at("and i32 $0%s5").hover();
    assert!(hover.contains("top 24 bits zero") && hover.contains(notice), "{hover}");
    assert!(!file.at("lshr i32 $0%s4").hover().contains(notice));
}

#[test]
fn bytes_that_are_not_utf8_give_no_false_fact() {
    let in_string = b"define i8 @f() {\n%r = extractvalue [1 x i8] c\"\xe9\", 0\nret i8 %r\n}";
    let in_globals = b"@\"\xe8\" = global i8 0, align 64\n@\"\xe9\" = global i8 0, align 1\n\
        define i64 @f() {\n%r = ptrtoint ptr @\"\xe9\" to i64\nret i64 %r\n}";
    let in_locals = b"define i8 @f(i8 %\"\xe8\", i8 %\"\xe9\") {\n\
        %r = sub i8 %\"\xe8\", %\"\xe9\"\nret i8 %r\n}";
    for text in [&in_string[..], in_globals, in_locals] {
        explain(text, &["@f", "%r"]).exits(2).says("bytes that are not UTF-8");
    }
    let unambiguous = &in_globals[in_globals.iter().position(|&byte| byte == b'\n').unwrap()..];
    assert_eq!(result(unambiguous)["name"], "%r");
}
