//! Files as editors, shells and web pages leave them.

use document::decode;
use testing::{irlens, llvm};

use crate::engine::{findings, verify};

const VALID: &str = "; a comment\n@text = constant [2 x i8] c\"hi\"\n\ndefine i32 @f(i32 %x) {\n  %y = add i32 %x, 1\n  ret i32 %y\n}\n";

fn faulty() -> String {
    VALID.replace("ret i32 %y", "ret i32 %z")
}

#[test]
fn line_ends_and_tabs_change_nothing() {
    let ways: [fn(&str) -> String; 4] = [
        |text| text.replace('\n', "\r\n"),
        |text| text.replace('\n', "\r"),
        |text| text.replace(' ', "\t"),
        |text| text.trim_end().into(),
    ];
    for save in ways {
        assert_eq!(findings(&verify(&save(VALID))), []);
        assert_eq!(findings(&verify(&save(&faulty()))), [(6, "undefined-name")]);
    }
}

#[test]
fn a_lookalike_is_named_once_hides_nothing_and_is_fixed() {
    type Saving = fn(&str) -> String;
    let ways: [(Saving, u32, &str); 4] = [
        (|text| format!("\u{feff}{text}"), 1, "byte-order mark"),
        (|text| text.replace("\n  ", "\n\u{a0}\u{a0}"), 5, "non-breaking"),
        (|text| text.replace("\"hi\"", "“hi”"), 2, "curly quotes"),
        (|text| text.replace("\n  ", "\n\x1b[1;32m\x1b[K  "), 5, "colour codes"),
    ];
    for (save, line, cause) in ways {
        assert!(llvm::error(save(VALID)).is_some());
        assert_eq!(
            findings(&verify(&save(&faulty()))),
            [(line, "encoding"), (6, "undefined-name")]
        );
        assert_eq!(
            irlens(&["check", "-", "--output-format", "concise"], save(VALID))
                .exits(1)
                .prints(cause)
                .stdout
                .lines()
                .count(),
            1
        );
        assert_eq!(irlens(&["check", "-", "--fix"], save(VALID)).exits(0).stdout, VALID);
    }
}

#[test]
fn utf16_and_binary_files_get_one_message() {
    let wide = |text: &str, order: fn(u16) -> [u8; 2]| {
        text.encode_utf16().flat_map(order).collect::<Vec<u8>>()
    };
    let mut random = fastrand::Rng::with_seed(1);
    let binary = b"\x7fELF\x02\x01\x01\0"
        .iter()
        .copied()
        .chain((0..200_000).map(|_| random.u8(..)))
        .collect();
    let marked = format!("\u{feff}{VALID}");
    for bytes in [
        wide(&marked, u16::to_le_bytes),
        wide(&marked, u16::to_be_bytes),
        wide(&faulty(), u16::to_le_bytes),
        binary,
    ] {
        let run = irlens(&["check", "-", "--output-format", "concise"], bytes)
            .exits(1)
            .prints("NUL bytes");
        assert_eq!(run.stdout.lines().count(), 1, "{}", run.stdout);
    }
}

#[test]
fn a_latin1_byte_is_one_byte() {
    let bytes = b"; caf\xe9\n@text = constant [1 x i8] c\"\xe9\"\n";
    assert_eq!(llvm::error(bytes), None);
    assert_eq!(findings(&verify(&decode(bytes))), []);
}
