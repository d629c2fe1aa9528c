//! Definitions, references and highlights, within a file and beyond it.

use serde_json::{Value, json};
use testing::File;

use super::{DEBUG, NAMES, SOURCE, VALID, client, lines, list, names, string};

fn targets(file: &mut File, method: &str, place: &str) -> Vec<String> {
    let response = file.at(place).request(method, Value::Null);
    lines(file, &response)
}

fn references(file: &mut File, include_declaration: bool) -> Value {
    file.request("references", json!({"context": {"includeDeclaration": include_declaration}}))
}

#[test]
fn every_name_leads_to_a_definition_that_lists_it() {
    let mut client = client();
    for text in VALID {
        let mut file = client.open(text);
        for (start, name) in names(text) {
            file.cursor = start;
            let found = file.request("declaration", Value::Null);
            let [definition] = list(&found) else { panic!("{name} leads to {found}") };
            let bare = |name: &str| name.trim_start_matches('%').trim_end_matches(':').to_owned();
            match file.slice(&definition["range"]) {
                "" => assert!(bare(name).parse::<u32>().is_ok(), "{name} is not a number"),
                written => assert_eq!(bare(written), bare(name)),
            }
            let all = references(&mut file, true);
            let own = file.range(start..start + name.len());
            assert!(list(&all).iter().any(|found| found["range"] == own), "{name}: {all}");
            assert!(list(&all).contains(definition), "{name}: {all}");
            assert!(!list(&references(&mut file, false)).contains(definition), "{name}");
        }
        file.close();
    }
}

#[test]
fn a_name_means_what_its_place_says() {
    let mut client = client();
    let mut file = client.open(NAMES);
    for (place, line) in [
        ("global $0%0 zero", "%0 = type { %pair }"),
        ("add i32 $0%0, %2", "define i32 @implicit(i32, i1 %c) {"),
        ("add i32 %0, $0%2", "call i32 @puts(ptr @0)"),
        ("label $0%3", "add i32 %0, %2"),
        ("ret i32 $0%6", "phi i32 [ %4, %3 ], [ 0, %1 ]"),
        ("@jump, $0%1", "1:                                                ; preds = %0"),
        ("#0 $0comdat {", "$shared = comdat any"),
        ("∑\", $0%entry\n", "entry:"),
        ("ret i32 %i$0\n", "%i = phi i32 [ %\"é🦀\", %entry ], [ %next, %\"loop ∑\" ]"),
    ] {
        assert_eq!(targets(&mut file, "definition", place), [line], "{place}");
    }
    for place in ["c\"%c$0ount", "; %c$0ount stays"] {
        assert_eq!(targets(&mut file, "definition", place), [""; 0], "{place}");
    }
}

#[test]
fn spellings_of_one_name_are_one_name() {
    let mut client = client();
    let mut file = client.open(
        "@a = global i8 0\n@b = global ptr @\"a\"\n@c = global ptr @\"\\61\"\n@\"0\" = global ptr @0\n",
    );
    assert_eq!(list(&references(file.at("@a"), false)).len(), 2);
    assert_eq!(targets(&mut file, "definition", "ptr $0@0"), [""; 0]);
}

#[test]
fn names_resolve_around_syntax_errors() {
    let mut client = client();
    let mut file = client.open(
        "define i32 @open(i32 %n) {
  %a = bogus i32 %n
  %b = add i32 %a,
  %c = call i32 @later(i32 %b

define i32 @later(i32 %n) {
  ret i32 %n
}
",
    );
    for (place, line) in [
        ("bogus i32 $0%n", "define i32 @open(i32 %n) {"),
        ("add i32 $0%a", "%a = bogus i32 %n"),
        ("(i32 $0%b", "%b = add i32 %a,"),
        ("call i32 $0@later", "define i32 @later(i32 %n) {"),
        ("ret i32 $0%n", "define i32 @later(i32 %n) {"),
    ] {
        assert_eq!(targets(&mut file, "definition", place), [line], "{place}");
    }
}

#[test]
fn highlights_tell_the_definition_from_its_uses() {
    let mut client = client();
    let mut file = client.open(NAMES);
    let found = file.at("store i32 $0%next").request("documentHighlight", Value::Null);
    let kinds: Vec<_> = list(&found).iter().map(|found| &found["kind"]).collect();
    assert_eq!(kinds, [2, 3, 2, 2]);
    assert!(list(&found).iter().all(|found| file.slice(&found["range"]) == "%next"));
}

#[test]
fn type_definitions() {
    let mut client = client();
    let mut file = client.open(NAMES);
    assert_eq!(
        targets(&mut file, "typeDefinition", "ptr $0%slot"),
        [NAMES.lines().nth(3).unwrap()]
    );
    assert_eq!(targets(&mut file, "typeDefinition", "@\"🦀 total"), ["%0 = type { %pair }"]);
    assert_eq!(targets(&mut file, "typeDefinition", "%done"), [""; 0]);
    let mut file = client.open_as("debug.ll", DEBUG);
    assert!(targets(&mut file, "typeDefinition", "%slot, $0!6")[0].contains("!DIBasicType"));
}

#[test]
fn a_declaration_leads_to_definitions_in_other_files() {
    let mut client = client();
    client.write("lib/found.ll", "; é\ndefine i32 @puts(ptr %s) {\n  ret i32 0\n}\n");
    client.write("private.ll", "define internal i32 @puts(ptr %s) {\n  ret i32 0\n}\n");
    client.write("declared.ll", "declare i32 @puts(ptr)\n");
    let uri = client.uri("lib/found.ll");
    let mut file = client.open(NAMES);
    assert_eq!(targets(&mut file, "definition", "@puts"), ["declare i32 @puts(ptr)"]);
    let found = file.at("declare i32 $0@puts").request("definition", Value::Null);
    let range = json!({"start": {"line": 1, "character": 11}, "end": {"line": 1, "character": 16}});
    assert_eq!(found, json!([{"uri": uri, "range": range}]));

    // What the editor holds counts, and not what is saved.
    client.open_as("lib/found.ll", "define i32 @gets(ptr %s) {\n  ret i32 0\n}\n");
    let mut file = client.file("test.ll");
    assert_eq!(targets(&mut file, "definition", "declare i32 $0@puts"), ["declare i32 @puts(ptr)"]);
}

#[test]
fn debug_info_leads_to_the_source() {
    let mut client = client();
    client.write("src/twice.cpp", SOURCE);
    let mut file = client.open(DEBUG);
    for (place, line, character) in [
        // The column counts bytes, three more here than UTF-16 has units.
        ("%read, %read, $0!dbg", 2, 20),
        ("$0!9 = ", 3, 2),
        ("$0#dbg_declare", 1, 0),
        ("align 4, $0!dbg !10", 0, 0),
    ] {
        let found = file.at(place).request("definition", Value::Null);
        assert!(string(&found[0]["uri"]).ends_with("/src/twice.cpp"), "{place}");
        assert_eq!(found[0]["range"]["start"], json!({"line": line, "character": character}));
    }
    assert!(targets(&mut file, "definition", "!dbg $0!9")[0].starts_with("!9 = "));
}

#[test]
fn each_snapshot_of_a_pass_dump_has_its_own_names() {
    let mut client = client();
    let mut file = client.open(include_str!("cases/dump.ll"));
    assert_eq!(targets(&mut file, "definition", "ret i32 $0%sum ; one"), ["%sum = add i32 %n, %n"]);
    assert_eq!(targets(&mut file, "definition", "ret i32 $0%sum ; two"), ["%sum = shl i32 %n, 1"]);
}

#[test]
fn a_check_variable_leads_to_its_last_definition_in_each_run() {
    let mut client = client();
    let mut file = client.open(
        "; RUN: opt -S %s | FileCheck %s --check-prefixes=CHECK,A -DWIDTH=32
; RUN: opt -S %s | FileCheck %s --check-prefixes=CHECK,B
; CHECK: é [[X:%.*]] = first
; CHECK: use [[X]] of i[[WIDTH]]
; A: [[X:%[a-z]+]] = second, align [[#N:]]
; A: [[#N + 1]] [[UNDEFINED]]
; CHECK: ret [[X]]
",
    );
    let (first, second) =
        ("; CHECK: é [[X:%.*]] = first", "; A: [[X:%[a-z]+]] = second, align [[#N:]]");
    assert_eq!(targets(&mut file, "definition", "use [[$0X"), [first]);
    assert_eq!(targets(&mut file, "definition", "ret [[$0X"), [first, second]);
    assert_eq!(targets(&mut file, "definition", "[[#$0N + 1"), [second]);
    assert!(targets(&mut file, "definition", "[[$0WIDTH")[0].ends_with("-DWIDTH=32"));
    assert_eq!(targets(&mut file, "definition", "$0UNDEFINED"), [""; 0]);
    let found = file.at("use [[$0X").request("definition", Value::Null);
    assert_eq!(file.slice(&found[0]["range"]), "X");
}
