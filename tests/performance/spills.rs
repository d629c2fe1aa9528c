use std::fmt::Write;

use oracles::spills::count_of;
use serde_json::{Value, json};
use testing::{Project, llvm, read};

use super::{X86, assert_has, case, findings_in, messages};

fn warnings(text: &str, flags: &[&str]) -> Vec<Value> {
    findings_in(&Project::new().with("a.ll", text), "spill-pressure", flags)
}

#[track_caller]
fn only_warning(text: &str, flags: &[&str]) -> Value {
    let mut found = warnings(text, flags);
    assert_eq!(found.len(), 1, "{found:#?}");
    found.remove(0)
}

/// A loop that keeps `count` running values, with `extra` in its body.
pub(super) fn accumulators(count: usize, ty: &str, extra: &str) -> String {
    let step = if ty.starts_with('i') { "mul" } else { "fmul" };
    let (mut phis, mut steps, mut results) = (String::new(), String::new(), String::new());
    for n in 0..count {
        writeln!(phis, "  %a{n} = phi {ty} [ %x, %entry ], [ %b{n}, %loop ]").unwrap();
        writeln!(steps, "  %v{n} = load volatile {ty}, ptr %p").unwrap();
        writeln!(steps, "  %b{n} = {step} {ty} %a{n}, %v{n}").unwrap();
        writeln!(results, "  store volatile {ty} %b{n}, ptr %p").unwrap();
    }
    format!(
        "declare void @other()
define void @f(ptr %p, {ty} %x, i32 %n) {{
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
{phis}{steps}  {extra}
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done
done:
{results}  ret void
}}
"
    )
}

#[test]
fn a_spilling_kernel_gets_one_warning_at_its_peak() {
    let text = case("mm4x4");
    let warning = only_warning(&text, &[]);
    let message = warning["message"].as_str().unwrap();
    assert_has(
        message,
        &[
            "`%for.cond14.preheader`",
            "vector registers on x86-64: 16 spills and reloads",
            "(8 spills and 8 reloads)",
        ],
    );
    let row = warning["location"]["row"].as_u64().unwrap() as usize;
    assert_has(text.lines().nth(row - 1).unwrap(), &["%17 = load <4 x float>"]);
    let mut related = messages(warning["related"].as_array().unwrap());
    assert_has(related.remove(8), &["is around it, and adds 10 spills and reloads per trip"]);
    related.truncate(8);
    let spans: Vec<u32> =
        related.iter().map(|it| it.split(' ').nth(4).unwrap().parse().unwrap()).collect();
    assert!(
        spans.len() > 4 && spans.is_sorted_by(|longer, shorter| longer >= shorter),
        "{related:?}"
    );
}

#[test]
fn harmless_or_meaningless_spills_get_none() {
    for name in ["mm4x2", "mm-preopt", "gpu-wg256"] {
        assert_eq!(warnings(&case(name), &[]), [] as [Value; 0], "{name}");
    }
    assert!(warnings(&case("mm4x4"), &["--cpu", "skylake-avx512"]).is_empty());
    let crowded = |extra| format!("{X86}{}", accumulators(24, "i64", extra));
    only_warning(&crowded(""), &[]);
    only_warning(&crowded("call void @other()"), &[]);
    for attributes in ["cold", "noinline optnone"] {
        let text = crowded("").replace("%n) {", &format!("%n) {attributes} {{"));
        assert!(warnings(&text, &[]).is_empty(), "{attributes}");
    }
}

#[test]
fn a_loop_that_seldom_runs_is_cold() {
    let guard = "entry:\n  %rare = icmp eq i32 %n, 77\n  br i1 %rare, label %loop, label %skip, !prof !0\nskip:\n  ret void\n";
    let guarded = accumulators(24, "i64", "").replace("entry:\n  br label %loop\n", guard);
    let weighted =
        |weight| format!("{X86}{guarded}!0 = !{{!\"branch_weights\", i32 1, i32 {weight}}}\n");
    only_warning(&weighted(1), &[]);
    assert!(warnings(&weighted(2000), &[]).is_empty());
}

#[test]
fn counts_agree_with_llc_on_every_kind_of_back_end() {
    let targets = [
        ("x86_64", "", "i64", "general-purpose"),
        ("x86_64", "", "double", "vector"),
        ("i686", "", "i32", "general-purpose"),
        ("aarch64", "", "<4 x float>", "vector"),
        ("armv7a-none-eabihf", "+neon", "double", "D"),
        ("riscv64", "+m,+d", "double", "floating-point"),
        ("riscv64", "+m,+v", "<4 x float>", "vector"),
        ("powerpc64le", "", "i64", "general-purpose"),
        ("mips", "", "i32", "general-purpose"),
    ];
    for (triple, features, ty, class) in targets {
        let text = accumulators(44, ty, "");
        let flags = [
            &format!("-mtriple={triple}"),
            &format!("-mattr={features}"),
            "-pass-remarks-missed=regalloc",
        ];
        let remarks = llvm::run("llc", &flags, &text).exits(0).stderr;
        let remark = remarks.lines().rfind(|line| line.ends_with("generated in loop")).unwrap();
        let chosen = [format!("--target={triple}"), format!("--features={features}")];
        let warning = warnings(&text, &[&chosen[0], &chosen[1]]).remove(0);
        let message = warning["message"].as_str().unwrap();
        assert_has(message, &[&format!("the loop `%loop` runs out of {class} registers")]);
        let counts =
            ["spill", "folded spill", "reload", "folded reload"].map(|noun| count_of(noun, remark));
        let total: u32 = counts.into_iter().flatten().sum();
        assert_eq!(warning["metrics"]["spills_per_trip"], total, "{triple}: {message}\n{remark}");
    }
}

#[test]
fn straight_code_warns_from_sixteen_spills() {
    let straight = |count: usize| {
        let loads: String =
            (0..count).map(|n| format!("  %v{n} = load volatile double, ptr %p\n")).collect();
        let stores: String =
            (0..count).map(|n| format!("  store volatile double %v{n}, ptr %p\n")).collect();
        format!(
            "{X86}declare void @g()\ndefine void @f(ptr %p) {{\n{loads}  call void @g()\n{stores}  ret void\n}}\n"
        )
    };
    assert!(warnings(&straight(15), &[]).is_empty());
    let warning = only_warning(&straight(16), &[]);
    assert_eq!(
        warning["message"],
        "`@f` runs out of vector registers on x86-64: 16 spills and 16 reloads"
    );
}

#[test]
fn thresholds_come_from_the_configuration() {
    let count = |name: &str, setting: &str| {
        let project = Project::new().with("a.ll", case(name));
        let project = project.with("irlens.toml", format!("[spill-pressure]\n{setting}\n"));
        findings_in(&project, "spill-pressure", &[]).len()
    };
    assert_eq!(count("mm4x4", "per-trip = 16"), 1);
    assert_eq!(count("mm4x4", "per-trip = 17"), 0);
    assert_eq!(count("mm4x4", "loop-percent = 25"), 0);
    assert!(count("gpu-wg256", "sgpr-spills = 2") > 0);
    assert_eq!(count("gpu-wg1024", "vgpr-spills = 200"), 0);
    assert_eq!(count("gpu-scratch-no-spill", "scratch-array-bytes = 2048"), 0);
}

#[test]
fn a_gpu_warning_names_the_budget_and_its_attribute() {
    let found = [only_warning(&case("gpu-wg1024"), &[])];
    let figures = "133 VGPR spills, 2 SGPR spills, 200 bytes of scratch per lane, occupancy 4";
    assert_has(messages(&found)[0], &["`@k` runs out of VGPRs", "gfx900", figures]);
    assert_has(
        found[0]["help"].as_str().unwrap(),
        &["64 VGPRs", r#""amdgpu-flat-work-group-size"="1024,1024""#],
    );

    let found = [only_warning(&case("gpu-scratch-no-spill"), &[])];
    assert_has(messages(&found)[0], &["`%h.i` is indexed dynamically", "1028 bytes of scratch"]);
}

#[test]
fn no_spill_is_claimed_where_llvm_cannot_know() {
    let crowded = |extra| accumulators(44, "i64", extra);
    for target in ["nvptx64", "wasm32"] {
        assert!(warnings(&crowded(""), &["--target", target]).is_empty());
    }
    let unknown = crowded("call void @llvm.gone()") + "declare void @llvm.gone()\n";
    let foreign = crowded("%id = call i32 @llvm.amdgcn.workitem.id.x()\n  store i32 %id, ptr %p");
    for text in [unknown, foreign] {
        assert!(warnings(&text, &["--target=x86_64"]).is_empty());
    }
}

#[test]
fn inline_assembly_is_not_assembled() {
    let text = accumulators(24, "i64", r#"call void asm sideeffect ".incbin \22absent\22", ""()"#);
    only_warning(&text, &["--target=x86_64"]);
}

#[test]
fn the_example_warns_of_its_first_function_alone() {
    assert_has(
        only_warning(&read("examples/spills.ll"), &[])["message"].as_str().unwrap(),
        &["`%rows`"],
    );
}

#[test]
fn a_local_that_sroa_would_promote_marks_code_as_unoptimized() {
    let warns = |local: &str| {
        let text = accumulators(24, "i64", "")
            .replace("entry:\n", &format!("entry:\n  %slot = alloca [16 x i8]\n  {local}\n"));
        !warnings(&text, &["--target=x86_64"]).is_empty()
    };
    let at = |index| format!("%at = getelementptr i8, ptr %slot, {index}\n  store i64 %x, ptr %at");
    assert!(!warns("store ptr %p, ptr %slot"));
    assert!(!warns(&at("i64 8")));
    assert!(warns(&at("i32 %n")));
    assert!(warns(&(at("i64 4") + "\n  store i64 %x, ptr %slot")));
    assert!(warns(&(at("i64 8") + "\n  store ptr %at, ptr %p")));
    assert!(warns("store volatile ptr %p, ptr %slot"));
    assert!(warns(""));
}

#[test]
fn an_address_that_folds_into_its_accesses_takes_no_register() {
    let peak = |last: &str| {
        let text = format!(
            "{X86}define void @f(ptr %p) {{
  %one = getelementptr i8, ptr %p, i64 1
  %two = getelementptr i8, ptr %one, i64 1
  store i8 1, ptr %one
  store i8 2, ptr %two
  {last}
  ret void
}}
"
        );
        let project = Project::new().with("a.ll", text);
        let report =
            project.run(&["explain", "a.ll", "@f", "--output-format=json"]).exits(0).json();
        report["pressure"]["classes"][0]["live"].clone()
    };
    assert_eq!(peak(""), json!(["%p"]));
    assert_eq!(peak("store ptr %two, ptr %p"), json!(["%p", "%two"]));
}

#[test]
fn constants_alone_can_crowd_a_loop() {
    let term = |n: u32| {
        let next = n + 1;
        format!(
            "%r{next} = call double @llvm.fmuladd.f64(double %r{n}, double %r0, double {n}.37)\n"
        )
    };
    let polynomial: String = (0..40).map(term).collect();
    let body = format!(
        "%r0 = load volatile double, ptr %p\n{polynomial}store volatile double %r40, ptr %p"
    );
    let warning = only_warning(&accumulators(0, "double", &body), &["--target", "aarch64"]);
    assert_has(warning["message"].as_str().unwrap(), &["the loop `%loop` runs out of vector"]);
}

#[test]
fn a_short_gpu_function_can_spill_its_wide_values() {
    let text = "target triple = \"amdgcn-amd-amdhsa\"
define amdgpu_kernel void @k(ptr addrspace(1) %p) \"amdgpu-num-vgpr\"=\"24\" {
  %a = load volatile <16 x i32>, ptr addrspace(1) %p
  %b = load volatile <16 x i32>, ptr addrspace(1) %p
  store volatile <16 x i32> %a, ptr addrspace(1) %p
  store volatile <16 x i32> %b, ptr addrspace(1) %p
  ret void
}
";
    assert_has(only_warning(text, &[])["message"].as_str().unwrap(), &["runs out of VGPRs"]);
}
