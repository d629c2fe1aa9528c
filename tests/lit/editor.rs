//! A test in an editor.

use serde_json::json;
use testing::Client;

use super::{SCALE, on, with_runs};

const CALLS: &str = "; RUN: opt -S -passes=instcombine %s | FileCheck %s
; RUN: llc -mtriple=arm64-apple-darwin < %s | FileCheck %s --check-prefix=ASM
declare void @use(i8)
define i8 @add(i8 %x, i1 %c) {
; CHECK-LABEL: @add(
; CHECK: [[R:%.*]] = shl i8 %x, 1
; CHECK: br i1 %c, label %then, label %done
; CHECK: then:
; CHECK: call void @use(i8 [[R]])
; CHECK: ret i8 [[R]]
; ASM-LABEL: _add:
  %r = add i8 %x, %x
  br i1 %c, label %then, label %done
then:
  call void @use(i8 %r)
  br label %done
done:
  ret i8 %r
}
define i8 @other(i8 %x, i8 %0) {
; CHECK-LABEL: @other(
; CHECK-NEXT: [[R:%.*]] = and i8 %x,
; CHECK-NEXT: ret i8 [[R]]
  %2 = and i8 %x, %0
  ret i8 %2
}
";

fn rename(client: &mut Client, place: &str, name: &str) -> String {
    let edit = client.file("test.ll").at(place).request("rename", json!({"newName": name}));
    client.apply(&edit);
    client.file("test.ll").text().into()
}

#[test]
fn new_names_carry_into_the_checks() {
    let mut client = Client::start();
    client.open(CALLS).at("$0define i8 @other").act("Name all");
    rename(&mut client, "define i8 @$0add", "twice");
    rename(&mut client, "(i8 %$0x, i1", "value");
    rename(&mut client, "\n$0then:", "taken");
    let text = rename(&mut client, "declare void @$0use", "keep");
    assert!(
        text.contains("_twice:") && text.contains("shl i8 %value") && text.contains("and i8 %x,\n")
    );
    on(&text, "test").exits(0);
    assert_eq!(client.notices(), [""; 0]);
}

#[test]
fn a_name_that_a_check_may_depend_on_is_warned_of() {
    for (check, place) in [("%x.fr = freeze", "(i8 %$0x, i1"), ("bl add", "define i8 @$0add")] {
        let mut client = Client::start();
        client.open(&CALLS.replace("ret i8 [[R]]\n; ASM", &format!("{check}\n; ASM")));
        rename(&mut client, place, "new");
        assert!(client.notices()[0].contains("update them"), "{check}");
    }
    let mut client = Client::start();
    client
        .open(&CALLS.replace("and i8 %x,\n", "and i8 %x, %0\n"))
        .at("$0define i8 @other")
        .act("Name all");
    assert!(client.notices()[0].contains("update them"));
}

#[test]
fn a_rename_keeps_clear_of_what_sed_replaces() {
    let mut client = Client::start();
    client.open(&with_runs(
        "sed s/iXLen/i64/g %s | llc",
        "define iXLen @f.iXLen(iXLen %a) {\n  ret iXLen %a\n}\n",
    ));
    assert!(rename(&mut client, "(iXLen %$0a", "b").ends_with("(iXLen %b) {\n  ret iXLen %b\n}\n"));
    let params = client.file("test.ll").at("@$0f").params(json!({"newName": "g"}));
    assert!(
        client
            .try_request("textDocument/rename", params)
            .unwrap_err()
            .to_string()
            .contains("`sed`")
    );
}

#[test]
fn a_variable_has_hover_and_references_and_checks_fold() {
    let mut client = Client::start();
    let mut file = client.open(CALLS);
    let hover = file.at("@use(i8 [[$0R").hover();
    assert!(
        hover.contains("line 6") && hover.contains("= shl") && hover.contains("2 uses"),
        "{hover}"
    );
    let references = file.request("references", json!({"context": {"includeDeclaration": true}}));
    let lines =
        references.as_array().unwrap().iter().map(|it| it["range"]["start"]["line"].clone());
    assert_eq!(Vec::from_iter(lines), [5, 8, 9]);
    let folds = file.request("foldingRange", json!({}));
    assert!(folds.as_array().unwrap().iter().any(|it| it["startLine"] == 4 && it["endLine"] == 9));
}

#[test]
fn unsaved_text_runs_on_request_and_its_failure_lasts_until_an_edit() {
    let mut client = Client::start();
    client.write("test.ll", SCALE);
    let mut file = client.open(&SCALE.replace("%x, 8", "%x, 16"));
    assert_eq!(file.problems(), [""; 0]);
    assert_eq!(file.command("irlens.runTest", json!({})).unwrap()["verdict"], "failed");
    assert_eq!(file.problems(), ["test-failure: ; CHECK-NEXT:    shl i32 %x, 3"]);
    assert_eq!(file.replace("%x, 3", "%x, 4").problems(), [""; 0]);
    assert_eq!(client.request("irlens/tests", json!({})), json!([client.uri("test.ll")]));
}

#[test]
fn nothing_runs_in_an_untrusted_workspace() {
    let mut client = Client::launch().settings(json!({"trusted": false})).start();
    let uri = client.uri("test.ll");
    let mut file = client.open(SCALE);
    for (command, more) in [
        ("irlens.runTest", json!({})),
        ("irlens.updateChecks", json!({})),
        ("irlens.runPasses", json!({"llvmArgs": ["-stats"]})),
        ("irlens.reduce", json!({"keep": "miscompile"})),
    ] {
        assert!(
            file.command(command, more).unwrap_err().to_string().contains("trusted"),
            "{command}"
        );
    }
    let refusal = client.try_request("irlens/runTests", json!({"tests": [{"uri": uri}]}));
    assert!(refusal.unwrap_err().to_string().contains("trusted"));
}

#[test]
fn each_run_line_has_its_own_actions() {
    let mut client = Client::start();
    client.open(SCALE).at("RUN: $0llc").act("Show this RUN line's assembly");
    assert!(client.shown().contains("slliw"));
    client.file("test.ll").at("RUN: $0opt").act("Show what this RUN line's passes make");
    assert!(client.shown().contains("%scaled = shl"));
}
