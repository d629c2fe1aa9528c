//! `irlens explain`.

use serde_json::json;
use testing::Project;

use super::{EXAMPLE, explained};

fn project() -> Project {
    Project::new().with("a.ll", EXAMPLE)
}

#[test]
fn one_value_or_one_loop() {
    let run = project().run(&["explain", "a.ll", "@bucket", "%low"]).exits(0);
    let start = "%low = and i32 %key, 8191
  Known bits:    `00000000 00000000 000????? ????????` top 19 bits zero
  Range:         `[0, 8192)`
";
    assert!(run.stdout.starts_with(start) && !run.stdout.contains("%offset"), "{}", run.stdout);
    project().run(&["explain", "a.ll", "sum_rows", "rows"]).exits(0).prints("64 trips");
}

#[test]
fn a_whole_function_has_its_loops_values_and_pressure() {
    let run = project().run(&["explain", "a.ll", "@sum_rows"]).exits(0);
    let place = |text| run.stdout.find(text).unwrap_or_else(|| panic!("{text}: {}", run.stdout));
    assert!(["loop %rows", "%row = phi", "loop %columns", "registers"].map(place).is_sorted());
}

#[test]
fn json_has_the_same_facts() {
    let facts = explained(&project(), "a.ll", "@sum_rows");
    let row = &facts["values"][1];
    assert_eq!((&row["name"], &row["type"]), (&json!("%row"), &json!("i64")));
    assert_eq!(row["location"], json!({"row": 27, "column": 3}));
    assert_eq!(row["unsigned_range"], json!({"least": "0", "most": "63"}));
    assert_eq!(row["scev"]["last"], "63");
    let inner = &facts["loops"][1];
    assert_eq!((&inner["parent"], &inner["trip_count"]["exact"]), (&json!("%rows"), &json!("100")));
    assert!(facts["pressure"].is_object());
}

#[test]
fn the_target_decides_a_pointers_width() {
    let arguments = ["explain", "--target", "i686-linux-gnu", "a.ll", "@clear", "%items"];
    project().run(&arguments).exits(0).prints(" `???????? ???????? ???????? ????????` none");
}

#[test]
fn mistakes_are_named() {
    let project = project().with("broken.ll", EXAMPLE.replace("%key, 8191", "%kee, 8191"));
    let refused = |arguments: &[&str]| project.run(&[&["explain"], arguments].concat()).exits(2);
    refused(&["a.ll", "@buckt"]).says("did you mean `@bucket`?");
    refused(&["a.ll", "@tick"]).says("not a function with a body");
    refused(&["a.ll", "@bucket", "%ofset"]).says("did you mean `%offset`?");
    refused(&["a.ll", "@bucket", "%direct"]).says("heads no loop");
    refused(&["broken.ll", "@bucket"]).says("`@bucket` has no facts because it has errors");
    project.run(&["explain", "broken.ll", "@sum_rows", "%rows"]).exits(0).prints("64 trips");
}
