//! Facts for each lane, the later flags, and trip counts under an assumption.

use testing::{Run, irlens};

fn explain(text: &str, value: &str) -> Run {
    irlens(&["explain", "-", "@f", value], text).exits(0)
}

fn counting(step: &str, test: &str) -> String {
    format!(
        "define void @f(ptr %p, i64 %n, i64 %by) {{
entry:
  br label %loop
loop:
  %i = phi {step}
  store i32 0, ptr %p
  %more = icmp {test}, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}}"
    )
}

#[test]
fn each_lane_has_its_own_known_bits() {
    let text = "define <4 x i8> @f(<4 x i8> %x) {
  %masked = and <4 x i8> %x, <i8 1, i8 -16, i8 -16, i8 -16>
  %alike = and <4 x i8> %x, splat (i8 1)
  ret <4 x i8> %masked
}";
    explain(text, "%masked").prints("0: `0000000?`").prints("1 to 3: `????0000`");
    assert!(!explain(text, "%alike").stdout.contains("By lane"));
}

#[test]
fn later_flags_are_proven_only_where_they_hold() {
    let flags = |instruction: &str| {
        let text = format!(
            "@table = global [16 x i32] zeroinitializer
define void @f(i32 %x, ptr %p) {{
  %small = and i32 %x, 15
  %larger = and i32 %x, 31
  %even = shl i32 %x, 2
  %r = {instruction}
  ret void
}}"
        );
        let facts =
            irlens(&["explain", "-", "@f", "%r", "--output-format=json"], text).exits(0).json();
        facts["values"][0]["provable_flags"].to_string()
    };
    let cases = [
        ("samesign", "icmp slt i32 %small, %larger", "icmp slt i32 %small, %x"),
        ("exact", "lshr i32 %even, 2", "lshr i32 %even, 3"),
        ("exact", "sdiv i32 %even, 4", "sdiv i32 %even, 6"),
        ("nneg", "zext i32 %small to i64", "zext i32 %even to i64"),
        (
            "inbounds",
            "getelementptr i32, ptr @table, i32 %small",
            "getelementptr i32, ptr @table, i32 %larger",
        ),
        (
            "inbounds",
            "getelementptr [16 x i32], ptr @table, i32 1",
            "getelementptr i32, ptr %p, i32 %small",
        ),
    ];
    for (flag, holds, fails) in cases {
        assert_eq!([flags(holds), flags(fails)], [format!("[\"{flag}\"]"), "[]".into()], "{holds}");
    }
}

#[test]
fn a_count_that_needs_an_assumption_states_it() {
    let narrow = "i32 [ 0, %entry ], [ %next, %loop ]\n  %next = add i32 %i, 1\n  %wide = zext i32 %next to i64";
    let run = explain(&counting(narrow, "ult i64 %wide"), "%loop").prints("unknown");
    run.prints("`(1 umax %n)` trips, if `{1,+,1}<%loop>` does not wrap");
    let strided = "i64 [ 0, %entry ], [ %next, %loop ]\n  %next = add nsw i64 %i, %by";
    let text = counting(strided, "slt i64 %next");
    explain(&text, "%loop")
        .prints("unknown")
        .prints("if the function or the loop is `mustprogress`");
    assert!(
        !explain(&text.replace("%by) {", "%by) mustprogress {"), "%loop")
            .stdout
            .contains("unknown")
    );
}
