//! `irlens cfg`.

use serde_json::{Value, json};
use testing::{Project, Run};

use super::{in_project, on};

const NEST: &str = "define void @f(i1 %c, i32 %n) {
entry:
  br label %outer
outer:
  br label %inner
inner:
  br i1 %c, label %inner, label %latch
latch:
  switch i32 %n, label %done [ i32 1, label %outer  i32 -2, label %outer ]
done:
  ret void
lost:
  br label %done
}
";

fn graph(text: &str) -> Value {
    on(text, "cfg @f --output-format json").exits(0).json()
}

#[test]
fn edges_have_labels_and_loops_nest() {
    let graph = graph(NEST);
    let edges = json!([
        {"from": 0, "to": 1, "back": false},
        {"from": 1, "to": 2, "back": false},
        {"from": 2, "to": 2, "back": true, "label": "true"},
        {"from": 2, "to": 3, "back": false, "label": "false"},
        {"from": 3, "to": 4, "back": false, "label": "default"},
        {"from": 3, "to": 1, "back": true, "label": "1, -2"},
        {"from": 5, "to": 4, "back": false},
    ]);
    assert_eq!(graph["edges"], edges);
    let blocks = graph["blocks"].as_array().unwrap();
    let column = |key: &str| json!(blocks.iter().map(|block| &block[key]).collect::<Vec<_>>());
    assert_eq!(column("loopDepth"), json!([0, 1, 2, 1, 0, 0]));
    assert_eq!(column("reachable"), json!([true, true, true, true, true, false]));
    assert_eq!(blocks[2]["range"]["start"], json!({"row": 6, "column": 1}));

    let loops = graph["loops"].as_array().unwrap();
    let inner = loops.iter().find(|found| found["header"] == 2).unwrap();
    assert_eq!(loops[inner["parent"].as_u64().unwrap() as usize]["blocks"], json!([1, 3]));
}

#[test]
fn drawings_show_loops_labels_and_lines() {
    let dot = on(NEST, "cfg @f").exits(0).prints("label=\"loop at inner\"");
    dot.prints("b3 -> b1 [label=\"1, -2\", style=dashed];").prints("tooltip=\"lines 6 to 7\"");
    let mermaid = on(NEST, "cfg @f --output-format mermaid").exits(0).prints("[\"loop at outer\"]");
    mermaid.prints("b2 -.->|\"true\"| b2").prints(":::unreachable").prints("%% b2: lines 6 to 7");
}

#[test]
fn broken_code_has_a_graph_without_llvm() {
    let broken = NEST.replace("  ret void", "  %x = frobnicate i32 %nothing").replace("}\n", "");
    let project = Project::new().with("a.ll", broken);
    let mut command = project.command(&["cfg", "a.ll", "f", "--output-format", "json"]);
    let run = Run::of(command.env("IRLENS_LLVM", "/nowhere")).exits(0);
    assert_eq!(run.json()["edges"], graph(NEST)["edges"]);
    in_project(&project, "cfg @g").exits(2).says("there is no function `@g`");
}

#[test]
fn a_name_stays_text() {
    let text = NEST.replace("%inner", "%\"<b>]&\\22\"").replace("inner:", "\"<b>]&\\22\":");
    on(&text, "cfg @f").exits(0).prints(r#"label="loop at \"<b>]&amp;\\22\"""#);
    assert!(!on(&text, "cfg @f --output-format mermaid").exits(0).stdout.contains("<b>"));
}
