//! Inputs that are longer than a lint's stack or its bit sets, with one right answer at the far end.

use crate::support::{analyse, findings};

/// The lines on which `rule` reports.
fn rows(text: &str, rule: &str) -> Vec<u32> {
    let found = findings(&analyse(text));
    found.iter().filter(|&&(_, name)| name == rule).map(|&(row, _)| row).collect()
}

#[test]
fn an_address_is_followed_down_a_long_chain() {
    let step = |n: usize| format!("%p{} = getelementptr i8, ptr %p{n}, i64 1\n", n + 1);
    let chain: String = (0..20_000).map(step).collect();
    let text = format!(
        "define void @f() {{\n%p0 = alloca [20000 x i8]\n{chain}\
         store i8 0, ptr %p19999\nstore i8 0, ptr %p20000\nret void\n}}\n"
    );
    assert_eq!(rows(&text, "out-of-bounds"), [20_004]);
}

#[test]
fn more_slots_than_a_word_has_bits_are_told_apart() {
    let has_ended = |n: &u32| n.is_multiple_of(3);
    let slot = |n: u32| {
        let marker = if has_ended(&n) { "end" } else { "start" };
        format!("%s{n} = alloca i8\ncall void @llvm.lifetime.{marker}.p0(ptr %s{n})\n")
    };
    let slots: String = (0..200).map(slot).collect();
    let stores: String = (0..200).map(|n| format!("store i8 0, ptr %s{n}\n")).collect();
    let text = format!("define void @f() {{\n{slots}{stores}ret void\n}}\n");
    let expected = Vec::from_iter((0..200).filter(has_ended).map(|n| 402 + n));
    assert_eq!(rows(&text, "use-after-lifetime"), expected);
}

#[test]
fn damaged_check_lines_and_strings_are_survived() {
    let mut random = fastrand::Rng::with_seed(14);
    let pieces = [
        "[[",
        "]]",
        "{{",
        "}}",
        "[",
        "]",
        "#",
        ":",
        "\\",
        "é",
        "@",
        "%",
        "-NEXT",
        "-LABEL:",
        "CHECK",
        " ",
        "x",
        ",",
        "(",
        "'",
        "\n; ",
        "\n; RUN: FileCheck -D",
        "{LITERAL}",
        "*",
        "l",
    ];
    let mut reported = 0;
    for _ in 0..500 {
        let mut noise = || (0..12).map(|_| random.choice(pieces).unwrap()).collect::<String>();
        let (check, format) = (noise(), noise().replace(['\n', '\\'], ""));
        let length = format.len();
        let text = format!(
            "; RUN: FileCheck %s\n; CHECK{check}\n@s = constant [{length} x i8] c\"{format}\"\n\
             declare i32 @printf(ptr, ...)\n\
             define void @f() {{\ncall i32 (ptr, ...) @printf(ptr @s)\nret void\n}}\n"
        );
        reported += rows(&text, "unterminated-string").len();
    }
    assert!(reported > 400);
}
