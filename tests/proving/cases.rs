//! Pairs with their verdicts beside them. The comment above each `@src` is its verdict, and may go on
//! with some words of the reason.

use testing::{llvm, read, repository_path};

use super::proved;

#[track_caller]
fn assert_verdicts(name: &str) {
    let text = read(repository_path(format!("tests/proving/cases/{name}.ll")));
    assert_eq!(llvm::error(&text), None);
    let (lines, reports) = (Vec::from_iter(text.lines()), proved(&text));
    let sources =
        lines.windows(2).filter(|it| it[1].starts_with("define") && it[1].contains("@src"));
    let expected = Vec::from_iter(sources.map(|it| it[0].trim_start_matches("; ")));
    assert_eq!(expected.len(), reports.len());
    let wrong = expected.into_iter().zip(reports).filter(|(expected, report)| {
        let (verdict, words) = expected.split_once(": ").unwrap_or((expected, ""));
        report["verdict"] != verdict || !report["reason"].as_str().unwrap().contains(words)
    });
    let wrong = Vec::from_iter(wrong.map(|(expected, report)| format!("not {expected}: {report}")));
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

macro_rules! cases {
    ($($name:ident)*) => {$(
        #[test]
        fn $name() {
            assert_verdicts(stringify!($name));
        }
    )*};
}

cases!(values undef floats loops memory globals calls attributes metadata);
