//! A pass dump is divided at its banners, and no other file is.

use syntax::TextRange;
use testing::{Client, irlens};

use crate::engine::{analyse, findings, verify};

const BANNER: &str = "; *** IR Dump After InstCombinePass on f ***\n";

#[test]
fn a_banner_in_a_comment_hides_no_error_and_makes_none() {
    let hidden = include_str!("cases/banner-hides-errors.ll");
    assert_eq!(findings(&verify(hidden)), [(6, "undefined-name")]);
    assert_eq!(findings(&verify(include_str!("cases/banner-in-body.ll"))), []);
    let twice = format!("{BANNER}define void @f() {{\n{BANNER}  ret void\n}}\n");
    assert_eq!(findings(&verify(&twice)), []);
}

#[test]
fn no_fix_deletes_what_another_part_uses() {
    let module = include_str!("cases/banner-fix-breaks.ll");
    let dump = format!("{BANNER}{module}");
    for text in [module, &dump] {
        assert_eq!(irlens(&["check", "-", "--select", "all", "--fix"], text).exits(0).stdout, text);
    }
}

#[test]
fn an_edit_can_make_a_dump_and_unmake_it() {
    let (declaration, function) = ("declare void @g()\n", "define void @f() {\n  ret void\n}\n");
    let mut document = analyse(&format!("{declaration}{BANNER}{function}{BANNER}{function}"));
    assert_eq!(document.modules().count(), 1);
    document.edit(TextRange::up_to(syntax::TextSize::of(declaration)), "");
    assert_eq!(document.modules().count(), 2);
    document.edit(TextRange::default(), declaration);
    assert_eq!(document.modules().count(), 1);
}

#[test]
fn a_snapshot_of_one_function_is_for_the_target_of_the_dump() {
    let function =
        "define ptr @f(ptr %p) {\n  %next = getelementptr ptr, ptr %p, i32 1\n  ret ptr %next\n}\n";
    let text = format!(
        "*** IR Dump At Start ***\n; ModuleID = 'a.c'\n\
         target triple = \"armv7-unknown-linux-gnueabihf\"\n{function}{BANNER}{}",
        function.replace("%next", "%later")
    );
    let document = analyse(&text);
    assert_eq!(document.modules().last().unwrap().triple(), Some("armv7-unknown-linux-gnueabihf"));
    let mut client = Client::start();
    let mut file = client.open(&text);
    let whole = file.at("%next").hover();
    assert_eq!(file.at("%later").hover().contains("(4 + %p)"), whole.contains("(4 + %p)"));
    assert!(whole.contains("(4 + %p)"), "{whole}");
}
