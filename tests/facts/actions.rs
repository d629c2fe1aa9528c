//! Actions that write down what LLVM can prove.

use testing::{Client, llvm};

const PROVABLE: &str = "define i32 @f(i8 %a, i32 %x) {
  %wide = zext i8 %a to i32
  %high = shl nuw i32 %wide, 8
  %both = or i32 %high, %wide
  %sum = add i32 %both, 1
  %long = zext i32 %sum to i64
  %short = trunc i32 %both to i16
  %any = or i32 %x, %wide
  %risky = add i32 %x, 1
  ret i32 %risky
}
";

#[track_caller]
fn acted(text: &str, place: &str, title: &str) -> String {
    let result = Client::start().open(text).at(place).act(title).text().to_owned();
    assert_eq!(llvm::error(&result), None, "{result}");
    result
}

#[test]
fn flags_are_offered_only_with_a_proof() {
    let mut client = Client::start();
    let mut file = client.open(PROVABLE);
    for place in ["$0%wide =", "$0%any =", "$0%risky ="] {
        let titles = file.at(place).action_titles();
        assert!(!titles.iter().any(|title| title.contains("can prove")), "{place}: {titles:?}");
    }
    assert!(file.at("$0  %both").act("Add `disjoint`").text().contains("or disjoint i32 %high"));
    assert!(file.at("%both, $01").act("Add `nuw nsw`").text().contains("add nuw nsw i32 %both"));
}

#[test]
fn a_function_takes_all_its_flags_at_once() {
    let flagged = PROVABLE
        .replace("shl nuw", "shl nuw nsw")
        .replace("or i32 %high", "or disjoint i32 %high")
        .replace("add i32 %both", "add nuw nsw i32 %both")
        .replace("zext i32", "zext nneg i32")
        .replace("trunc", "trunc nuw");
    assert_eq!(acted(PROVABLE, "$0@f", "every flag"), flagged);
}

#[test]
fn a_known_value_becomes_a_constant() {
    let text = "define i8 @f(i8 %x) {
  %high = or i8 %x, -16
  %top = and i8 %high, -16
  %sum = add i8 %top, %top
  ret i8 %sum
}";
    let folded = text.replace("  %top = and i8 %high, -16\n", "").replace("%top", "-16");
    assert_eq!(acted(text, "$0%top =", "Replace `%top` with `-16`"), folded);
}

#[test]
fn what_a_branch_proves_is_replaced_only_there() {
    let text = "define i8 @f(i8 %x) {
  %five = icmp eq i8 %x, 5
  br i1 %five, label %yes, label %no
yes:
  ret i8 %x ; known
no:
  ret i8 %x
}";
    assert_eq!(acted(text, "$0%x ; known", "with `5` here"), text.replace("%x ; k", "5 ; k"));
}

#[test]
fn an_instruction_stays_if_it_has_an_effect_or_others_count_on_its_number() {
    let call = "declare range(i8 7, 8) <2 x i8> @g()
define <2 x i8> @f() {
  %x = call <2 x i8> @g()
  ret <2 x i8> %x
}";
    assert_eq!(acted(call, "$0%x =", "Replace"), call.replace("> %x", "> splat (i8 7)"));
    let numbered = "define i8 @f(i8 %x) {
  %1 = and i8 %x, 0
  add i8 %1, %x
  ret i8 %2
}";
    assert_eq!(acted(numbered, "$0%1 =", "Replace"), numbered.replace("i8 %1", "i8 0"));
}
