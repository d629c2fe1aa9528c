//! Files that hold several modules.

use insta::assert_snapshot;
use irlens_syntax::container::{Container, divide};
use irlens_syntax::lit::Script;

const FUNCTION: &str = "define void @f() {\n  ret void\n}\n";
const BANNER: &str = "; *** IR Dump After SROAPass on f ***\n";

fn container(text: &str) -> Container {
    divide(text, Script::parse(text).kind()).0
}

fn parts(text: &str) -> String {
    let (container, parts) = divide(text, Script::parse(text).kind());
    assert_eq!(String::from_iter(parts.iter().map(|part| &text[part.range])), text);
    let lines = parts.iter().map(|part| format!("{part:?}\n"));
    format!("{container:?}\n{}", String::from_iter(lines))
}

#[test]
fn a_split_file_part_is_ir_by_its_name_or_else_its_text() {
    assert_snapshot!(parts(&format!(
        "; RUN: split-file %s %t\n;--- a.ll\n#--- b.ll\nnonsense\n//--- c.c\n{FUNCTION}\
         ;--- bare\n{FUNCTION};--- notes\nwords\n"
    )));
}

#[test]
fn dividers_mean_nothing_without_split_file() {
    assert_snapshot!(parts(&format!("; RUN: opt %s\n;--- a.ll\n{FUNCTION}")));
}

#[test]
fn a_dump_has_whole_partial_and_foreign_snapshots() {
    assert_snapshot!(parts(&format!(
        "*** IR Dump At Start ***\n; ModuleID = 'a'\n{FUNCTION}{BANNER}{FUNCTION}\
         # *** IR Dump After Greedy ***:\n# Machine code for function f\n"
    )));
}

#[test]
fn banners_in_comments_divide_only_what_is_plainly_a_dump() {
    let dump = format!("{BANNER}{FUNCTION}{BANNER}{FUNCTION}");
    assert_eq!(container(&dump), Container::Dump);
    assert_eq!(container(&format!("{BANNER}{FUNCTION}")), Container::None);
    assert_eq!(container(&format!("; RUN: opt %s\n{dump}")), Container::None);
    assert_eq!(container(&format!("{FUNCTION}{dump}")), Container::AlmostDump);
    assert_eq!(container(&format!("{dump}{BANNER}  ret void\n")), Container::AlmostDump);
}
