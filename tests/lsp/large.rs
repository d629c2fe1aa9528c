//! Of a large file the editor gets only what is in view.

use serde_json::{Value, json};
use testing::{Client, File};

const FUNCTIONS: usize = 4000;
const LINES_EACH: usize = 5;

/// Just over the size from which a file is large. Each function has an implicit number to hint.
fn module() -> String {
    let comment = "-".repeat(200);
    let function = |index| {
        format!(
            "; {comment}\ndefine i32 @f{index}(i32) {{\n  %sum = add i32 %0, 1\n  ret i32 %sum\n}}\n"
        )
    };
    (0..FUNCTIONS).map(function).collect()
}

/// The first and last line of the tokens, the outline, the lenses, the folds and the hints.
fn reaches(file: &mut File) -> Vec<(u64, u64)> {
    let mut lines = |method, more: Value, pointer: &str| {
        let response = file.request(method, more);
        let named = response.as_array().unwrap().iter().filter(|it| it["kind"] != 2);
        Vec::from_iter(named.map(|it| it.pointer(pointer).unwrap().as_u64().unwrap()))
    };
    let end = json!({"line": FUNCTIONS * LINES_EACH, "character": 0});
    let whole = json!({"range": {"start": {"line": 0, "character": 0}, "end": end}});
    let mut all = vec![
        lines("documentSymbol", Value::Null, "/range/start/line"),
        lines("codeLens", Value::Null, "/range/start/line"),
        lines("foldingRange", Value::Null, "/startLine"),
        lines("inlayHint", whole, "/position/line"),
    ];
    let tokens = file.request("semanticTokens/full", Value::Null)["data"].take();
    let steps = tokens.as_array().unwrap().iter().step_by(5).map(|it| it.as_u64().unwrap());
    all.push(
        steps.scan(0, |line, step| Some(*line + step).inspect(|next| *line = *next)).collect(),
    );
    all.iter().map(|lines| (*lines.iter().min().unwrap(), *lines.iter().max().unwrap())).collect()
}

#[track_caller]
fn assert_around(file: &mut File, line: u64) {
    for (first, last) in reaches(file) {
        let covers_screen = first <= line.saturating_sub(100).max(1) && line + 100 <= last;
        assert!(covers_screen && last - first < 1000, "{first} to {last}, for {line}");
    }
}

#[test]
fn hints_are_sent_for_the_part_in_view_and_errors_for_all() {
    let mut client = Client::launch().without_llvm().start();
    let unused =
        |name| format!("define void @{name}() {{\n  %unused = add i32 1, 2\n  ret void\n}}\n");
    let padding = format!("; {}\n", "-".repeat(1000)).repeat(1100);
    let text = format!("{}{padding}{}@g = global ptr @missing\n", unused("near"), unused("far"));
    let mut file = client.open(&text);
    let lines = |file: &mut File| {
        Vec::from_iter(file.diagnostics().iter().map(|it| it["range"]["start"]["line"].clone()))
    };
    assert_eq!(lines(&mut file), [1, 1108]);
    file.at("@far").request("hover", Value::Null);
    assert_eq!(lines(&mut file), [1105, 1108]);
}

#[test]
fn what_is_sent_follows_the_cursor_until_the_editor_reports_its_screen() {
    let refresh = json!({"workspace": {"semanticTokens": {"refreshSupport": true}}});
    let launch = Client::launch().capabilities(refresh).without_llvm();
    let mut client = launch.settings(json!({"select": ["verify"]})).start();
    let mut file = client.open(&module());
    assert_around(&mut file, 0);
    file.at("@f2000(").request("hover", Value::Null);
    file.client.wait_for(|message| message["method"] == "workspace/semanticTokens/refresh");
    assert_around(&mut file, 10_000);

    let uri = file.uri.clone();
    let scroll = |file: &mut File, line| {
        file.client.request("irlens/viewport", json!({"uri": uri, "line": line}))
    };
    assert_eq!([scroll(&mut file, 15_000), scroll(&mut file, 15_050)], [true, false]);
    file.request("hover", Value::Null);
    assert_around(&mut file, 15_050);
    assert!(file.client.bytes_received < 600_000, "{}", file.client.bytes_received);
}
