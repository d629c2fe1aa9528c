//! Comments survive every edit, and decide nothing about the code.

use testing::{Client, comments, irlens, llvm};

use super::each_fix;

#[test]
fn comments_between_any_tokens_change_no_merge_and_survive_each() {
    for (name, seed) in ["pos1-field-copy", "pos2-mixed-zero-test"].into_iter().zip(0..) {
        let plain = crate::performance::case(name);
        let text = comments::littered(&plain, seed);
        let fixes = each_fix("all", &text);
        let rules = |fixes: &[testing::FixedText]| Vec::from_iter(fixes.iter().map(|it| it.rule));
        assert_eq!(rules(&fixes), rules(&each_fix("all", &plain)), "{text}");
        fixes.iter().for_each(|fixed| fixed.assert_harmless(&text));
    }
}

#[test]
fn a_word_in_a_run_line_does_not_stop_a_merge() {
    let text = include_str!("cases/word-in-run-line.ll");
    let [fixed] = &each_fix("coalesce-loads", text)[..] else { panic!("there is not one fix") };
    fixed.assert_harmless(text);
    assert!(each_fix("coalesce-loads", &fixed.text).is_empty());
    assert_eq!(fixed.text.matches("call void").count(), text.matches("call void").count());
}

#[test]
fn refactorings_keep_comments() {
    let text = "define i32 @f(i32 %n) {
entry:
  %spare = add i32 %n, /* one */ 1 ; why
  br label %join
dead: ; preds = %none, and why
  ; Its story.
  br label %join
join:
  %v = phi i32 [ 0, %entry ], ; first
               [ 1, %dead ] ; second
  ret i32 %v
}
";
    let mut client = Client::launch().without_llvm().start();
    let mut file = client.open(text);
    for title in ["Remove dead code", "Remove unreachable blocks"] {
        let after = file.at("define").act(title).text();
        comments::assert_kept(text, after);
        assert_eq!(llvm::error(after), None, "{after}");
    }
    assert!(!file.text().contains("%spare") && !file.text().contains("%dead"));
}

#[test]
fn a_kept_comment_keeps_its_bytes() {
    let text = b"declare void @unused(i32 ; caf\xe9\r\n)\r\n";
    assert_eq!(irlens(&["check", "-", "--select", "style", "--fix"], text).bytes, b"; caf\xe9\r\n");
}
