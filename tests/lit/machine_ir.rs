//! `.mir` files.

use testing::{Client, Project};

use super::{findings, on};

const COPY: &str = "# RUN: llc -mtriple=x86_64 -run-pass=none %s -o - | FileCheck %s
--- |
  define i32 @copy(i32 %a) {
    ret i32 %a
  }
...
---
name: copy
tracksRegLiveness: true
body: |
  bb.0:
    liveins: $edi
    ; CHECK-LABEL: name: copy
    %0:gr32 = COPY $edi
    $eax = COPY %0
    RET 0, $eax
...
";

#[test]
fn each_error_lands_on_its_line() {
    assert_eq!(findings(COPY, ""), [""; 0]);
    for (old, new, finding) in [
        ("COPY %0", "COPY %1:gr32", "15 error machine-ir"),
        ("COPY %0", "CPY %0", "15 error machine-ir"),
        ("tracksReg", "tracks", "9 error machine-ir"),
        ("ret i32 %a", "ret i32 %b", "4 error undefined-name"),
        ("    RET", "# CHECK-NXET: RET\n#", "16 warning misspelt-directive"),
    ] {
        assert_eq!(findings(&COPY.replace(old, new), ""), [finding], "{new}");
    }
    let expected = COPY.replace("llc", "not llc").replace("COPY %0", "CPY %0");
    assert_eq!(findings(&expected, ""), ["15 hint machine-ir"]);
}

#[test]
fn it_is_found_and_run_and_never_rewritten() {
    let project =
        Project::new().with("a.mir", COPY).with("rust.mir", "// MIR for `main`\nfn main() {}\n");
    project.run(&["check"]).exits(0).says("Checked 1 file").says("Skipped rust.mir");
    project.run(&["test"]).exits(0).says("1 passed");
    on(COPY, "format").exits(2);
    on(COPY, "upgrade").exits(2);
    on(&COPY.replace("    ret", "    %b = add i32 %a, 0\n    ret"), "opt -p dce --apply")
        .exits(2)
        .says("YAML");
}

#[test]
fn the_outline_has_its_functions_and_blocks() {
    let mut client = Client::start();
    let symbols =
        client.open_as("a.mir", COPY).request("documentSymbol", serde_json::json!({})).to_string();
    assert!(
        ["\"@copy\"", "\"copy\"", "\"bb.0\""].iter().all(|name| symbols.contains(name)),
        "{symbols}"
    );
}
