//! Inputs on which a careless lint would recurse without end, or do quadratic work.

use crate::engine::{analyse, findings};

fn count(text: &str, rule: &str) -> usize {
    findings(&analyse(text)).iter().filter(|&&(_, name)| name == rule).count()
}

#[test]
fn an_address_is_followed_down_a_long_chain() {
    let step = |n: usize| format!("%p{} = getelementptr i8, ptr %p{n}, i64 1\n", n + 1);
    let chain: String = (0..20_000).map(step).collect();
    let text = format!(
        "define void @f() {{\n%p0 = alloca [20000 x i8]\n{chain}\
         store i8 0, ptr %p19999\nstore i8 0, ptr %p20000\nret void\n}}\n"
    );
    assert_eq!(count(&text, "out-of-bounds"), 1);
}

#[test]
fn more_slots_than_a_word_has_bits_are_followed() {
    let slot = |n: usize| {
        format!(
            "%s{n} = alloca i8\ncall void @llvm.lifetime.end.p0(ptr %s{n})\nstore i8 0, ptr %s{n}\n"
        )
    };
    let slots: String = (0..200).map(slot).collect();
    let text = format!("define void @f() {{\n{slots}ret void\n}}\n");
    assert_eq!(count(&text, "use-after-lifetime"), 200);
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
        reported += count(&text, "unterminated-string");
    }
    assert!(reported > 400);
}
