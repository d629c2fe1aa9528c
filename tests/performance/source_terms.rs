//! Findings in the words of the source, and on its lines.

use serde_json::{Value, json};

use super::{assert_has, case, compiled, compiled_case, findings_in, messages};

const X86: &str = "--target=x86_64-linux-gnu -g";

/// A function whose loop keeps `count` sums, and runs `extra` on each trip.
fn sums(count: usize, extra: &str) -> String {
    let each = |text: fn(usize) -> String| (0..count).map(text).collect::<String>();
    format!(
        "inline __attribute__((always_inline)) void mix(long *p, const long *v, long n) {{\n  {}\n  for (long i = 0; i < n; i++) {{\n    {extra} {}\n  }}\n  {}\n}}\n",
        each(|n| format!("long sum{n} = p[{n}]; ")),
        each(|n| format!("sum{n} = sum{n} * v[i] + {n}; ")),
        each(|n| format!("p[{n}] = sum{n}; ")),
    )
}

#[test]
fn a_cold_call_or_a_rare_inner_loop_hides_no_spill() {
    let found = findings_in(&compiled_case("spill-missed.c", "-g"), "spill-pressure", &[]);
    let facts =
        |it: &Value| json!([it["function"], it["source"]["row"], it["metrics"]["spills_per_trip"]]);
    assert_eq!(
        Value::from_iter(found.iter().map(facts)),
        json!([["plain", 5, 24], ["with_cold_call", 32, 29], ["with_rare_inner_loop", 60, 25]])
    );
    assert_has(messages(&found)[0], &["the loop at spill-missed.c:5 in `plain` runs out"]);
    assert_has(&found[0]["related"].to_string(), &["`v` (`%1`) is live"]);
}

#[test]
fn spills_per_trip_are_weighted_like_the_instructions_beside_them() {
    let found = findings_in(&compiled_case("spill-per-trip.c", "-g"), "spill-pressure", &[]);
    assert_has(
        messages(&found)[0],
        &["4.4 spills and reloads among about 17 instructions per trip"],
    );
}

#[test]
fn a_finding_follows_inlining_and_demangles() {
    let main = "#include \"mix.h\"\nnamespace dsp { void run(long *p, const long *v, long n) { mix(p, v, n); } }";
    let project = testing::Project::new().with("mix.h", sums(20, "")).with("a.cpp", main);
    project.execute(&format!("clang-22 -O2 -S -emit-llvm -fno-unroll-loops {X86} a.cpp")).exits(0);
    let found = findings_in(&project, "spill-pressure", &[]);
    assert_has(messages(&found)[0], &["the loop at mix.h:3 in `mix` (inlined into `run`)"]);
    assert_eq!(found[0]["function"], "dsp::run(long*, long const*, long)");
    assert_eq!(found[0]["source"], json!({"filename": "./mix.h", "row": 3, "column": 3}));
}

#[test]
fn the_help_names_what_lives_across_a_call() {
    let source = format!("void tick(void);\nextern {}", sums(12, "tick();"));
    let found = findings_in(&compiled("a.c", &source, X86), "spill-pressure", &[]);
    assert_has(
        found[0]["help"].as_str().unwrap(),
        &["`sum", "must live across the call of `@tick`"],
    );
}

#[test]
fn the_help_names_the_unroll_factor() {
    let source = "float dot(const float *a, const float *b, long n) {
  float sum = 0;
#pragma clang loop vectorize_width(16) interleave_count(8)
  for (long i = 0; i < n; i++) sum += a[i] * b[i];
  return sum;
}";
    for flags in [X86, "--target=x86_64-linux-gnu"] {
        let found = findings_in(&compiled("a.c", source, flags), "spill-pressure", &[]);
        assert_has(found[0]["help"].as_str().unwrap(), &["unrolled or interleaved 8 times"]);
    }
}

#[test]
fn every_format_can_report_on_the_source() {
    let project = compiled_case("spill-per-trip.c", "-g");
    let check = |format: &str| {
        project.run(&["check", "a.ll", "--source-locations", "--output-format", format]).exits(0)
    };
    check("concise").prints("spill-per-trip.c:4:3: warning[spill-pressure]");
    check("full").prints("--> spill-per-trip.c:4:3").prints("a.ll:").prints("the peak");
    check("github").prints("file=spill-per-trip.c,line=4,");
    check("junit").prints("spill-per-trip.c:4:3: the loop");
    assert_eq!(check("gitlab").json()[0]["location"]["path"], "spill-per-trip.c");
    let found = &check("json").json()[0];
    assert_eq!(
        (&found["filename"], &found["related"][0]["filename"]),
        (&json!("spill-per-trip.c"), &json!("a.ll"))
    );
    let result = &check("sarif").json()["runs"][0]["results"][0];
    let uri = |key: &str| result[key][0]["physicalLocation"]["artifactLocation"]["uri"].clone();
    assert_eq!([uri("locations"), uri("relatedLocations")], ["spill-per-trip.c", "a.ll"]);
}

#[test]
fn without_debug_info_one_note_says_how_to_get_it() {
    let project = testing::Project::new().with("a.ll", case("mm4x4")).with("b.ll", case("mm4x4"));
    let run =
        project.run(&["check", "--source-locations", "--output-format=concise"]).prints("b.ll:");
    assert_eq!(run.stderr.matches("`clang -g`").count(), 1);
    let run =
        compiled_case("spill-per-trip.c", "-g").run(&["check", "a.ll"]).prints("spill-pressure");
    assert!(!run.stderr.contains("debug info"));
}
