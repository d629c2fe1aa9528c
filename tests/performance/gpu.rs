//! The GPU rules on clang's kernels, and the counts of `ptxas`.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use serde_json::{Value, json};
use testing::{Project, Run, llvm};

use super::{assert_has, case, compiled_case, findings_in, messages};

const CUDA: &str = "-g -x cuda --cuda-device-only --cuda-gpu-arch=sm_80 --cuda-feature=+ptx80 -nocudalib -nocudainc";
const HIP: &str = "-g -x hip --offload-device-only --offload-arch=gfx90a -nogpulib -nogpuinc";

fn summary(found: &[Value]) -> Vec<String> {
    let line = |it: &Value| {
        format!("{} {}", it["function"].as_str().unwrap(), it["code"].as_str().unwrap())
    };
    found.iter().map(line).collect()
}

#[test]
fn each_nvidia_kernel_gets_its_one_fault() {
    let rules = "coalesce-loads,coalesce-stores,uncoalesced-access,bank-conflict,local-memory";
    let found = findings_in(&compiled_case("gpu.hip", CUDA), rules, &[]);
    let banks = "banks bank-conflict";
    assert_eq!(
        summary(&found),
        ["aos coalesce-loads", "column uncoalesced-access", banks, banks, "hist local-memory"]
    );
    let help = |index: usize| found[index]["help"].as_str().unwrap();
    assert_has(help(0), &["`%struct.P` with `alignas(16)`"]);
    assert_has(messages(&found)[1], &["gpu.hip:21", "4,096 bytes apart", "uses 12.5%"]);
    assert_has(messages(&found)[2], &["`banks::t`", "32-way"]);
    assert_eq!(help(2), "pad each row of 128 bytes with 4 bytes, to 132");
    assert_eq!(found[4]["metrics"]["local_bytes"], 1024);
}

#[test]
fn a_block_is_no_wider_than_its_tile() {
    let kernel = |name: &str, element: &str, tile: &str| {
        format!(
            "extern \"C\" __attribute__((global)) void {name}({element} *a) {{
  __attribute__((shared)) {element} t{tile};
  int x = __nvvm_read_ptx_sreg_tid_x(), y = __nvvm_read_ptx_sreg_tid_y();
  t[y][x] = a[y * 64 + x];
  __syncthreads();
  a[y * 64 + x] = t[x][y];
}}\n"
        )
    };
    let kernels = [
        ("tiny", "float", "[4][4]"),
        ("square", "float", "[16][16]"),
        ("padded", "float", "[16][18]"),
        ("bytes", "char", "[32][32]"),
    ];
    let source = kernels.map(|(name, element, tile)| kernel(name, element, tile)).concat();
    let project = Project::new().with("a.cu", source);
    project.execute(&format!("clang-22 -O2 -S -emit-llvm {CUDA} a.cu -o a.ll")).exits(0);
    let found = findings_in(&project, "bank-conflict", &[]);
    assert_eq!(summary(&found), ["square bank-conflict", "bytes bank-conflict"]);
    assert_eq!(
        (&found[0]["metrics"]["ways"], &found[1]["metrics"]["padding_bytes"]),
        (&json!(8), &json!(4))
    );
}

#[test]
fn amd_counts_are_those_of_llc_with_the_debug_info() {
    let project = compiled_case("gpu.hip", HIP);
    let found = findings_in(&project, "perf", &[]);
    let banks = "banks bank-conflict";
    assert_eq!(
        summary(&found),
        ["column uncoalesced-access", banks, banks, "hist local-memory", "hog spill-pressure"]
    );
    assert_has(messages(&found)[3], &["`bins` is indexed dynamically at gpu.hip:25"]);
    let remarks =
        llvm::run("llc", &["-pass-remarks-analysis=kernel-resource-usage"], project.read("a.ll"))
            .stderr;
    let (remarks, metrics) = (remarks.split_once("Name: hog").unwrap().1, &found[4]["metrics"]);
    let spills = format!("VGPRs Spill: {}\n", metrics["vgpr_spills"]);
    assert_has(remarks, &[&spills, &format!("[bytes/lane]: {}\n", metrics["scratch_bytes"])]);
}

#[test]
fn what_was_written_for_spill_pressure_still_covers_scratch_arrays() {
    let count = |text: String, flags: &[&str]| {
        let run = Project::new().with("a.ll", text).check(flags).exits(0);
        run.json().as_array().unwrap().len()
    };
    let text = case("gpu-scratch-no-spill");
    assert_eq!(count(text.clone(), &["--select=spill-pressure"]), 1);
    assert_eq!(count(text.clone(), &["--ignore=spill-pressure"]), 0);
    assert_eq!(
        count(text.clone(), &["--ignore=spill-pressure", "--extend-select=local-memory"]),
        1
    );
    assert_eq!(count(format!("; irlens: file-ignore[spill-pressure]\n{text}"), &[]), 0);
}

#[test]
fn an_argument_that_is_written_to_is_copied() {
    let kernel = |access: &str| {
        let text = format!(
            "define ptx_kernel void @k(ptr byval([64 x i32]) align 4 %table, i32 %i, ptr %out) {{
  %at = getelementptr i32, ptr %table, i32 %i
  {access}
  %first = load i32, ptr %table
  store i32 %first, ptr %out
  ret void
}}"
        );
        findings_in(&Project::new().with("a.ll", text), "local-memory", &[])
    };
    assert_has(
        messages(&kernel("store i32 1, ptr %at"))[0],
        &["the argument `%table`", "256 bytes"],
    );
    assert!(kernel("%read = load volatile i32, ptr %at").is_empty());
}

#[test]
fn the_index_of_a_block_is_uniform() {
    let text = "define ptx_kernel void @k() {
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %start = shl i32 %block, 8
  %index = add i32 %start, %thread
  ret void
}";
    let explain = |value| testing::irlens(&["explain", "-", "@k", value], text).exits(0);
    explain("%start").prints("uniform:");
    explain("%index").prints("divergent:");
}

/// Prints what `ptxas -v` does. The spills are the number in the PTX's comment.
const PTXAS: &str = r#"#!/bin/sh
bytes=$(sed -n 's|.*// spills \([0-9]*\).*|\1|p')
case "$*" in *--entry=k*--gpu-name=sm_86*) ;; *) echo "ptxas fatal   : $*" >&2; exit 255 ;; esac
cat >&2 <<END
ptxas info    : Compiling entry function 'k' for 'sm_86'
ptxas info    : Function properties for k
    48 bytes stack frame, $bytes bytes spill stores, 24 bytes spill loads
ptxas info    : Used 64 registers, used 0 barriers, 48 bytes cumulative stack size
END
"#;

#[test]
fn ptxas_gives_the_counts_of_an_nvidia_kernel() {
    let run = |spills: u32, arguments: &[&str]| {
        let extra = format!("call void asm sideeffect \"// spills {spills}\", \"\"()");
        let text = super::spills::accumulators(8, "i32", &extra)
            .replace("define void @f(", "define ptx_kernel void @k(")
            .replace("%n) {", "%n) \"target-cpu\"=\"sm_86\" \"nvvm.maxnreg\"=\"64\" {");
        let project = Project::new().with("a.ll", text).with("cuda/ptxas", PTXAS);
        fs::set_permissions(project.path("cuda/ptxas"), PermissionsExt::from_mode(0o755)).unwrap();
        let mut command = project.command(&[arguments, &["a.ll", "--output-format=json"]].concat());
        Run::of(command.env("IRLENS_PTXAS", project.path("cuda/ptxas"))).exits(0).json()
    };
    let warning = &run(40, &["check"])[0];
    assert_eq!(
        warning["metrics"],
        json!({"registers": 64, "spill_store_bytes": 40, "spill_load_bytes": 24, "stack_bytes": 48})
    );
    assert_has(warning["help"].as_str().unwrap(), &["nvvm.maxnreg"]);
    assert_eq!(run(0, &["check"]), json!([]));
    let kernel = &run(0, &["report"])["functions"][0];
    assert_eq!(json!([kernel["registers"][0]["count"], kernel["occupancy"]]), json!([64, 32]));
}
