//! Comments survive every fix, and decide nothing about the code.

use crate::support::{each_fix, fixed};

#[test]
fn removed_code_leaves_its_comments_on_lines_of_their_own() {
    let text = include_str!("inputs/fix-drops-comments.ll");
    assert!(each_fix("all", text).iter().all(|fixed| fixed.is_safe));
    let expected = "; comments on and in the things that fixes remove
; TODO: call this from the slow path
  ; first entry, see bug 123
  ; second
; kept for debugging
  ; explains the algorithm
define i32 @f(i32 %x) {
entry:
  ; why u
  ret i32 %x
; the old path
  ; long explanation
  ; zero
}
";
    assert_eq!(fixed("all", text), expected);
}

#[test]
fn a_comment_is_not_taken_for_a_keyword_or_a_bracket() {
    for (rule, text) in [
        ("tail-call-alloca", include_str!("inputs/tail-then-comment.ll")),
        ("unreachable-block", include_str!("inputs/bracket-in-comment.ll")),
        ("unused-value", include_str!("inputs/word-in-comment.ll")),
        ("undef-value", include_str!("inputs/undef-after-bracket.ll")),
    ] {
        let [fixed] = &each_fix(rule, text)[..] else { panic!("{rule} has no fix for\n{text}") };
        fixed.assert_harmless(text);
        assert!(each_fix(rule, &fixed.text).is_empty());
        assert_eq!(fixed.text.matches("call void").count(), text.matches("call void").count());
    }
}
