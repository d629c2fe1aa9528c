//! `irlens report`.

use serde_json::{Value, json};
use testing::{Project, llvm};

use super::{assert_has, case, compiled, compiled_case};

const LOOPS: &str = "void scale(float *restrict a) { for (int i = 0; i < 4096; i++) a[i] *= 2; }
float sum(const float *a, long n) {
  float s = 0;
#pragma nounroll
  for (long i = 0; i < n; i++) s += a[i];
  return s;
}";

fn report(project: &Project) -> Value {
    project.run(&["report", "--output-format=json"]).exits(0).json()
}

#[test]
fn the_costliest_spills_of_all_files_come_first() {
    let project = compiled_case("spill-missed.c", "-g").with("b.ll", case("mm4x4"));
    let loops = &report(&project)["loops"];
    let first = |index: usize| json!([loops[index]["filename"], loops[index]["spills_per_trip"]]);
    assert_eq!(first(0), json!(["b.ll", 16.0]));
    let run =
        project.run(&["report", "a.ll", "--limit=2"]).exits(0).prints("The first 2 of 4 loops");
    assert_has(
        run.stdout.lines().nth(3).unwrap(),
        &["spill-missed.c:32", "with_cold_call", " 29 "],
    );
}

#[test]
fn the_trips_of_unoptimized_code_are_those_of_the_code_that_is_measured() {
    let source = "void triple(int *a) { for (int i = 0; i < 1000; i++) a[i] *= 3; }";
    let project = testing::Project::new().with("a.c", source);
    let trips = |level: &str| {
        project
            .execute(&format!("clang-22 --target=x86_64-linux {level} -S -emit-llvm a.c"))
            .exits(0);
        project.run(&["report", "a.ll", "--output-format=json"]).exits(0).json()["loops"][0]["trip_count"].clone()
    };
    assert_eq!([trips("-O0"), trips("-O2")], ["125"; 2]);
}

#[test]
fn a_loop_has_its_trips_its_vector_width_and_the_cycles_of_llvm_mca() {
    let project = compiled("a.c", LOOPS, "--target=x86_64-linux-gnu -march=skylake -g");
    let report = report(&project);
    let of = |name: &str| {
        report["loops"].as_array().unwrap().iter().find(|it| it["function"] == name).unwrap()
    };
    assert_eq!(
        (&of("scale")["vector_width"], &of("sum")["source"]["row"]),
        (&json!("8"), &json!(5))
    );
    assert!(of("scale")["trip_count"].as_str().unwrap().parse::<u32>().is_ok());
    assert_has(of("sum")["not_vectorized"].as_str().unwrap(), &["floating-point"]);
    let code =
        llvm::run("llc", &["-o", "-"], llvm::optimize(&project.read("a.ll"), "strip")).stdout;
    for (name, part) in
        ["scale", "sum"].into_iter().zip(code.split("Inner Loop Header: Depth=1").skip(1))
    {
        let end = part.find("\tjne").unwrap();
        let body = &part[..end + part[end..].find('\n').unwrap()];
        let timing =
            llvm::run("llvm-mca", &["-mtriple=x86_64", "-mcpu=skylake", "-iterations=1000"], body)
                .exits(0)
                .stdout;
        let total: f64 = timing
            .split_once("Total Cycles:")
            .unwrap()
            .1
            .split_whitespace()
            .next()
            .unwrap()
            .parse()
            .unwrap();
        let ours = of(name)["cycles_per_trip"].as_f64().unwrap();
        assert!(
            (ours / (total / 1000.0) - 1.0).abs() < 0.1,
            "{name}: {ours}, but {total} in 1000 trips"
        );
    }
}

#[test]
fn unoptimized_code_is_reported_as_the_optimizer_leaves_it() {
    let project = Project::new().with("a.ll", case("mm-preopt"));
    let function = &report(&project)["functions"][0];
    assert!(function["after_o2"] == true && function["spills"].as_u64() > Some(0), "{function}");
    project.run(&["report"]).prints("mm *").says("`clang -g`");
}

#[test]
fn a_gpu_kernel_has_its_registers_occupancy_and_local_memory() {
    let kernel = &report(&Project::new().with("a.ll", case("gpu-wg1024")))["functions"][0];
    assert_eq!(
        json!([kernel["occupancy"], kernel["stack_bytes"], kernel["registers"][1]["count"]]),
        json!([4, 200, 64])
    );
}

#[test]
fn names_stay_text_and_a_broken_function_fails_alone() {
    let text =
        "define void @\"a|<b>\\1B\"() {\n  ret void\n}\ndefine void @broken() {\n  ret i32\n}\n";
    let project = Project::new().with("a.ll", text);
    let run = project.run(&["report", "--output-format=markdown"]).exits(2);
    run.says("no figures for `@broken`: it has errors").prints("| `a\\|<b>\u{fffd}` |");
    project.run(&["report"]).prints("a|<b>\u{241b}");
}
