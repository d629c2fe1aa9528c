//! Files as editors, shells and web pages leave them.

use std::fs;

use testing::Project;

use super::samples::{CLASH, FIXABLE, FIXED, LATE, VALID};

type Saving = fn(&str) -> Vec<u8>;

/// Ways that LLVM reads alike.
const HARMLESS: [Saving; 5] = [
    |text| text.replace('\n', "\r\n").into(),
    |text| text.replace("  ", "\t").into(),
    |text| text.trim_end().into(),
    |text| text.replacen('\n', "\r\n", 1).into(),
    |text| [text.as_bytes(), b"; caf\xe9 \xff\n@e = constant [1 x i8] c\"\xe9\""].concat(),
];

fn utf16(text: &str) -> Vec<u8> {
    text.encode_utf16().flat_map(u16::to_le_bytes).collect()
}

#[test]
fn line_ends_tabs_and_latin1_change_no_finding() {
    for save in HARMLESS {
        let project = Project::new()
            .with("clash.ll", save(CLASH))
            .with("late.ll", save(LATE))
            .with("valid.ll", save(VALID));
        assert_eq!(
            project.check(&[]).places(),
            ["clash.ll:1 llvm-verifier", "late.ll:8 dominance"]
        );
        let shown = project.run(&["check", "late.ll"]).prints("ret i32 %x\n").stdout;
        assert!(!shown.contains(['\r', '␍']), "{shown}");
    }
}

#[test]
fn a_fix_keeps_every_byte_that_it_does_not_touch() {
    for save in HARMLESS {
        let project = Project::new().with("a.ll", save(FIXABLE));
        project.run(&["check", "--fix"]).exits(0);
        assert_eq!(fs::read(project.path("a.ll")).unwrap(), save(FIXED));
    }
}

#[test]
fn a_line_that_a_fix_adds_ends_as_the_others_do() {
    let text = "define void @f() {\r\n  call void @g()\r\n  ret void\r\n}\r\n";
    let project = Project::new().with("a.ll", text);
    project.run(&["check", "--fix", "--unsafe-fixes"]).exits(0);
    let fixed = project.read("a.ll");
    assert!(fixed.contains("declare void @g()"), "{fixed}");
    assert_eq!(fixed.matches('\n').count(), fixed.matches("\r\n").count(), "{fixed:?}");
}

#[test]
fn what_llvm_cannot_read_is_named_in_one_message() {
    let ways: [(Saving, &str); 5] = [
        (|text| format!("\u{feff}{text}").into(), "byte-order mark"),
        (|text| utf16(&format!("\u{feff}{text}")), "UTF-16"),
        (|text| [b"\x7fELF\x02\x01\x01\0\0\0\0", text.as_bytes()].concat(), "not text"),
        (|text| text.replacen("  ", "\u{a0}\u{a0}", 1).into(), "non-breaking"),
        (|text| format!("source_filename = \u{201c}a.c\u{201d}\n{text}").into(), "curly quote"),
    ];
    for (save, cause) in ways {
        let run = Project::new().with("a.ll", save(VALID)).check(&[]).exits(1);
        assert_eq!(run.places().len(), 1, "{}", run.stdout);
        run.prints(cause);
        Project::new().with("a.ll", save(LATE)).check(&[]).exits(1).prints(cause);
    }
}

#[test]
fn a_byte_order_mark_and_a_web_pages_spaces_are_fixed() {
    let text = format!("\u{feff}{}", FIXABLE.replace("  ", "\u{a0}\u{a0}"));
    let project = Project::new().with("a.ll", text);
    project.run(&["check", "--fix"]).exits(0);
    assert_eq!(project.read("a.ll"), FIXED);
}

#[test]
fn no_command_rewrites_utf16() {
    let bytes = utf16(&format!("\u{feff}{FIXABLE}"));
    let project = Project::new().with("a.ll", &bytes);
    for command in [&["check", "--fix", "--unsafe-fixes"][..], &["format"], &["upgrade"]] {
        let run = project.run(command);
        assert!(run.stderr.contains("error"), "{command:?}: {run:?}");
        assert_eq!(fs::read(project.path("a.ll")).unwrap(), bytes, "{command:?}");
    }
}

#[test]
fn each_part_of_a_split_file_test_is_judged_alone() {
    let text = format!(
        "; RUN: split-file %s %t\n;--- a.ll\n{VALID};--- notes.txt\nnot IR\n;--- b.ll\n{VALID}{CLASH}"
    );
    let run = Project::new().with("a.ll", text).check(&["--select", "verify"]);
    assert_eq!(run.places(), ["a.ll:14 llvm-verifier"]);
}
