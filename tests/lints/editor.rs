//! The lints as an editor meets them.

use serde_json::json;
use testing::{Client, irlens};

#[test]
fn a_finding_follows_edits_to_other_items() {
    let mut client = Client::start();
    let mut file = client.open(
        "@n = global i32 0\ndeclare void @g() #0\nattributes #0 = { nounwind }\n\
         define void @f() {\ncall void @g()\nstore i32 1, ptr @n\nret void\n}\n",
    );
    assert_eq!(file.problems(), [""; 0]);
    file.replace("global", "constant");
    assert_eq!(file.problems(), ["write-to-constant: store i32 1, ptr @n"]);
    file.replace("nounwind", "noreturn");
    assert_eq!(file.problems(), [""; 0]);
}

#[test]
fn a_check_variable_leads_to_its_definition_in_each_run() {
    let mut client = Client::start();
    let mut file = client.open(
        "; RUN: opt -S %s | FileCheck %s --check-prefixes=CHECK,ONE\n\
         ; RUN: opt -S %s | FileCheck %s --check-prefixes=CHECK,TWO -DNAME=limit\n\
         ; ONE: [[NAME:early]]\n; ONE: [[NAME:last]]\n; TWO: ModuleID\n\
         ; CHECK: @[[NAME]] =\n; CHECK: [[NAME:later]]\n@limit = constant i32 8\n",
    );
    let places = file.at("@[[NA$0ME]]").request("definition", json!({}));
    let line = |place: &serde_json::Value| {
        place.get("targetSelectionRange").unwrap_or(&place["range"])["start"]["line"].clone()
    };
    assert_eq!(places.as_array().unwrap().iter().map(line).collect::<Vec<_>>(), [1, 3]);
}

#[test]
fn a_misspelt_intrinsic_gets_the_right_name() {
    let text = "declare float @llvm.sqrtt.f32(float)\n\
        define void @f() {\ncall float @llvm.sqrtt.f32(float 1.0)\nret void\n}\n";
    irlens(&["check", "-"], text).exits(0).prints("did you mean `@llvm.sqrt.f32`?");
}
