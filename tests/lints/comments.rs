//! Comments survive every edit, and decide nothing about the code.

use rayon::prelude::*;
use testing::{Client, irlens, llvm};

use crate::engine::analyse;
use crate::lints::unguarded::{assert_keeps_comments, each_fix};

/// `text` with comments that look like code between some of its tokens.
fn littered(text: &str, seed: u64) -> String {
    let mut random = fastrand::Rng::with_seed(seed);
    let piece = |(index, token): (usize, syntax::Token)| {
        let comment = match random.u8(..12) {
            _ if token.kind.is_trivia() => String::new(),
            0 => format!("; {index} ], [ asm blockaddress \" tail ,\n"),
            1 => format!("/* {index} ] , ; uselistorder [ */"),
            2 => format!("/* {index}\n , */ "),
            _ => String::new(),
        };
        comment + &text[token.range]
    };
    syntax::tokens(text).enumerate().map(piece).collect()
}

fn rules_with_fixes(text: &str) -> Vec<&'static str> {
    let found = lint::diagnostics(&analyse(text)).into_iter().filter(|found| found.fix.is_some());
    found.map(|found| found.rule.name).filter(|name| *name != "label-without-function").collect()
}

#[test]
fn comments_between_any_tokens_change_no_fix_and_survive_each() {
    let mut cases = crate::lints::fixes::cases();
    cases.retain(|text| !text.contains("RUN:") && !text.contains("irlens:"));
    cases.extend(["pos1-field-copy", "pos2-mixed-zero-test"].map(crate::performance::case));
    cases.par_iter().enumerate().for_each(|(seed, case)| {
        let text = littered(case, seed as u64);
        assert_eq!(rules_with_fixes(&text), rules_with_fixes(case), "{text}");
        each_fix("all", &text).iter().for_each(|fixed| fixed.assert_harmless(&text));
    });
}

#[test]
fn an_upgrade_keeps_comments_between_any_tokens() {
    for (seed, name) in ["forms", "expressions", "debug-info", "amdgpu"].into_iter().enumerate() {
        let text = littered(&crate::upgrade::case(&format!("{name}.old")), seed as u64);
        let upgraded = irlens(&["upgrade", "-"], &text).exits(0).stdout;
        assert_keeps_comments(&text, &upgraded);
    }
}

#[test]
fn removed_code_leaves_its_comments_on_lines_of_their_own() {
    let fixed = irlens(
        &["check", "-", "--select", "all", "--fix"],
        include_str!("cases/fix-drops-comments.ll"),
    );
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
    assert_eq!(fixed.stdout, expected);
}

#[test]
fn a_comment_is_not_taken_for_a_keyword_or_a_bracket() {
    for (rule, text) in [
        ("tail-call-alloca", include_str!("cases/tail-then-comment.ll")),
        ("unreachable-block", include_str!("cases/bracket-in-comment.ll")),
        ("unused-value", include_str!("cases/word-in-comment.ll")),
        ("coalesce-loads", include_str!("cases/word-in-run-line.ll")),
        ("undef-value", include_str!("cases/undef-after-bracket.ll")),
    ] {
        let [fixed] = &each_fix(rule, text)[..] else { panic!("{rule} has no fix for\n{text}") };
        fixed.assert_harmless(text);
        assert!(each_fix(rule, &fixed.text).is_empty());
        assert_eq!(fixed.text.matches("call void").count(), text.matches("call void").count());
    }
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
        assert_keeps_comments(text, after);
        assert_eq!(llvm::error(after), None, "{after}");
    }
    assert!(!file.text().contains("%spare") && !file.text().contains("%dead"));
}

#[test]
fn a_kept_comment_keeps_its_bytes() {
    let text = b"declare void @unused(i32 ; caf\xe9\r\n)\r\n";
    assert_eq!(irlens(&["check", "-", "--select", "style", "--fix"], text).bytes, b"; caf\xe9\r\n");
}
