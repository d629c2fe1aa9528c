//! Functions on which LLVM's own printing or analysis does not end.

use std::fmt::Write;

use testing::Client;

use super::hovers;

#[test]
fn an_exponential_expression_is_cut_short() {
    let mut text = "define i64 @f(i64 %v0, i64 %k) {\n".to_owned();
    for (step, next) in (0..60).zip(1..) {
        let _ = writeln!(text, "  %d{step} = udiv i64 %v{step}, %k");
        let _ = writeln!(text, "  %v{next} = add i64 %v{step}, %d{step}");
    }
    let hover = Client::start().open(&(text + "  ret i64 $0%v60\n}\n")).hover();
    assert!(hover.contains("too complex to show in full") && hover.len() < 1000, "{hover}");
}

#[test]
fn a_long_chain_of_loops_keeps_its_known_bits() {
    let mut text = "define i32 @f(i32 %next0, i1 %c) {\nloop0:\n  br label %loop1\n".to_owned();
    for (before, own) in (0..10_000).zip(1..) {
        let _ = writeln!(
            text,
            "loop{own}:
  %i{own} = phi i32 [ %next{before}, %loop{before} ], [ %next{own}, %loop{own} ]
  %next{own} = add i32 %i{own}, 1
  br i1 %c, label %loop{own}, label %loop{}",
            own + 1
        );
    }
    text += "loop10001:\n  %low = and i32 %next10000, 255\n  ret i32 %low\n}\n";
    hovers(
        &text,
        &[
            ("$0%low =", &["top 24 bits zero", "too complex for SCEV"]),
            ("$0loop9999:", &["too complex for SCEV", "**Latch:** `%loop9999`"]),
        ],
    );
}

#[test]
fn the_widest_integer_is_not_analysed() {
    let text =
        "define i8388608 @f(i8388608 %a) {\n  %x = mul i8388608 %a, %a\n  ret i8388608 %x\n}";
    hovers(text, &[("$0%x =", &["**Known bits:** `?×8388608`", "too wide"])]);
}
