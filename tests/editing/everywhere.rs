//! Every request at every position, under both encodings, which must agree on the bytes meant.

use serde_json::{Value, json};
use testing::{Client, File};

use super::{list, string, tokens};

const VALID: &str = "%\"é\" = type { i8 }
$c = comdat any
@\"🦀\" = global [2 x i8] c\"é\", comdat($c)
define i8 @_Z1fv(i8, ptr %\"∑\") #0 {
  load %\"é\", ptr %\"∑\", !note !0 ; 🦀
  br label %\"🦀\"
\"🦀\": ; preds = %1, %\"🦀\"
  %5 = phi i8 [ %0, %1 ], [ %6, %\"🦀\" ]
  %6 = call i8 @_Z1fv(i8 -1, ptr @\"🦀\")
  br label %\"🦀\"
  ret i8 %6
}
attributes #0 = { \"é\"=\"🦀\" }
!0 = !{!\"∑\", half 0xH3C00}
";

const BROKEN: &str = "\u{feff}%t = type { %t, 🦀
@s = constant [1 x i8] c\"é
define i8 @f(i8 %\"é\", {
  %1 = ad i8 %\"é\", “∑”
  %1 = phi i8 [ %9,
é: call i8 @g(i8 %1, ptr blockaddress(@f,
  switch i8 %1, label %\"🦀 [
define @
}}
!0 = !DILocation(line: 1, scope: !0, inlinedAt: !0
/* 🦀 %\"";

const TEST: &str = "; RUN: opt %s | FileCheck %s\r
; CHECK: é [[X:.*]] 🦀 [[X]] [[#\r
define void @f(i8* %\"é\") { /* 🦀\r
∑ */ %v = load i8* %\"é\"\r
\tret void }\r
";

const DUMP: &str = "🦀\n*** IR Dump After é on f ***
define void @f() {
  call void @\"🦀\"(i8 %x)
}
# *** IR Dump After 🦀 ***:
bb.0: ∑
; *** IR Dump After X ***";

const INTERNAL_ERROR: i32 = -32603;

const AT_A_PLACE: [&str; 16] = [
    "definition",
    "declaration",
    "typeDefinition",
    "references",
    "documentHighlight",
    "prepareRename",
    "rename",
    "completion",
    "signatureHelp",
    "selectionRange",
    "prepareCallHierarchy",
    "rangeFormatting",
    "semanticTokens/range",
    "inlayHint",
    "hover",
    "codeAction",
];

const ON_THE_WHOLE: [&str; 4] =
    ["documentSymbol", "foldingRange", "formatting", "semanticTokens/full"];

/// What these hold depends on how far background work has come.
const UNSTEADY: [&str; 3] = ["inlayHint", "hover", "codeAction"];

#[test]
fn in_a_valid_file() {
    super::printed(VALID, "verify");
    sweep(VALID);
}

#[test]
fn in_a_broken_file() {
    sweep(BROKEN);
}

#[test]
fn in_an_old_test_with_carriage_returns() {
    sweep(TEST);
}

#[test]
fn in_a_pass_dump() {
    sweep(DUMP);
}

#[test]
fn in_next_to_nothing() {
    ["", "\n", "%", "🦀", "\""].into_iter().for_each(sweep);
}

fn sweep(text: &str) {
    let mut clients =
        [Client::launch(), Client::launch().utf8()].map(|it| it.without_llvm().start());
    let mut files = clients.each_mut().map(|client| client.open(text));
    let mut compare = |methods: &[&str], offset: usize| {
        let [wide, narrow] = files.each_mut().map(|file| {
            let position = file.position(offset);
            ask(file, methods, &position)
        });
        for ((method, wide), narrow) in methods.iter().zip(wide).zip(narrow) {
            assert!(
                UNSTEADY.contains(method) || wide == narrow,
                "{method} at {offset}:\n{wide}\n{narrow}"
            );
        }
    };
    compare(&ON_THE_WHOLE, 0);
    let offsets = (0..=text.len()).filter(|&offset| text.is_char_boundary(offset));
    offsets.for_each(|offset| compare(&AT_A_PLACE, offset));

    // Inside a character, past the end of a line, and past the end of the text.
    for file in &mut files {
        let wide = text.match_indices(|character: char| !character.is_ascii());
        for (offset, _) in wide.chain(text.match_indices('\n')).chain([(text.len(), "")]) {
            let mut position = file.position(offset);
            position["character"] = (position["character"].as_u64().unwrap() + 1).into();
            ask(file, &AT_A_PLACE, &position);
        }
        ask(file, &AT_A_PLACE, &json!({"line": u32::MAX, "character": u32::MAX}));
    }
}

/// The responses, and those to the requests that they lead on to, with bytes for positions.
fn ask(file: &mut File, methods: &[&str], position: &Value) -> Vec<Value> {
    let params = file.params(json!({
        "position": position,
        "positions": [position],
        "range": {"start": position, "end": position},
        "context": {"includeDeclaration": true, "diagnostics": [], "triggerKind": 1, "isRetrigger": false},
        "options": {"tabSize": 2, "insertSpaces": true},
        "newName": "né 🦀",
    }));
    let begin =
        |method: &&str| file.client.begin(&format!("textDocument/{method}"), params.clone());
    let ids: Vec<_> = methods.iter().map(begin).collect();
    let finish = |(&method, id): (&&str, Value)| {
        let mut response = unless_a_bug(file.client.finish(&id), method, position);
        let mut follow = |method: &str, params: Value| {
            unless_a_bug(file.client.try_request(method, params), method, position)
        };
        match method {
            // Actions work on whole functions, so once for each line is enough.
            "codeAction" if position["character"] == 0 => {
                let lazy = list(&response).iter().filter(|action| action.get("data").is_some());
                response =
                    lazy.map(|action| follow("codeAction/resolve", action.clone())).collect();
            }
            "prepareCallHierarchy" if response.is_array() => {
                let calls = ["callHierarchy/incomingCalls", "callHierarchy/outgoingCalls"];
                response = json!([
                    calls.map(|method| follow(method, json!({"item": response[0]}))),
                    response
                ]);
            }
            _ if method.starts_with("semanticTokens") => {
                response = json!(tokens::decode(file, &response["data"]))
            }
            _ => {}
        }
        to_bytes(file, &mut response);
        response
    };
    methods.iter().zip(ids).map(finish).collect()
}

/// Only a rename may be refused, and an action that needs LLVM.
fn unless_a_bug(outcome: Result<Value, Value>, method: &str, position: &Value) -> Value {
    outcome.unwrap_or_else(|error| {
        let may_refuse = method.ends_with("ename") && error["code"] != INTERNAL_ERROR
            || string(&error["message"]).starts_with("LLVM is not available");
        assert!(may_refuse, "{method} at {position}: {error}");
        error
    })
}

/// Each position must lie between two characters of the text.
fn to_bytes(file: &File, value: &mut Value) {
    match value {
        Value::Object(fields) if fields.contains_key("character") => {
            let offset = file.offset(value);
            assert_eq!(file.position(offset), *value);
            *value = offset.into();
        }
        Value::Object(fields) => {
            // The two servers have different folders, and an action's `data` repeats the request.
            fields.retain(|key, _| key != "uri" && key != "data");
            fields.values_mut().for_each(|field| to_bytes(file, field));
        }
        Value::Array(items) => items.iter_mut().for_each(|item| to_bytes(file, item)),
        _ => {}
    }
}
