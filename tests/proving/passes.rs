//! `irlens prove --passes`.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use testing::Project;

use super::{TIME_LIMIT, reports};

const MODULE: &str = "define i8 @twice(i8 %x) {
  %slot = alloca i8
  store i8 %x, ptr %slot
  %v = load i8, ptr %slot
  %r = mul i8 %v, 2
  ret i8 %r
}

define void @untouched() {
  fence seq_cst
  ret void
}
";

/// A project with a build in `bin` whose InstCombine adds `nsw` to each `shl`.
fn with_faulty_build(text: &str) -> Project {
    let project = Project::new().with("a.ll", text);
    let faulty = "#!/bin/sh\nopt-22 \"$@\" >\"$0.$$.out\" 2>\"$0.$$.err\" || status=$?\n\
        for file in \"$0.$$.out\" \"$0.$$.err\" ./*; do [ ! -f \"$file\" ] || sed -i 's/= shl i8/= shl nsw i8/' \"$file\"; done\n\
        cat \"$0.$$.out\"; cat \"$0.$$.err\" >&2; exit ${status-0}\n";
    let plain = |name| format!("#!/bin/sh\nexec {name}-22 \"$@\"\n");
    let scripts = [("opt", faulty.into()), ("llvm-as", plain("llvm-as")), ("llc", plain("llc"))];
    scripts.into_iter().fold(project, |project, (name, script)| {
        let project = project.with(format!("bin/{name}"), script);
        fs::set_permissions(project.path("bin").join(name), fs::Permissions::from_mode(0o755))
            .unwrap();
        project
    })
}

#[test]
fn each_function_is_proved_and_an_unchanged_one_needs_no_model() {
    let run = Project::new().with("a.ll", MODULE).run(&[
        "prove",
        "a.ll",
        "-p",
        "mem2reg,instcombine",
        TIME_LIMIT,
    ]);
    assert_eq!(run.exits(0).stdout, "a.ll:1: @twice: correct\na.ll:9: @untouched: correct\n");
}

#[test]
fn the_first_wrong_pass_of_the_users_build_is_named() {
    let project = with_faulty_build(MODULE);
    for passes in
        ["mem2reg,instcombine,simplifycfg", "function(sroa,instcombine,dce)", "default<O1>"]
    {
        let found =
            reports(&project, &["a.ll", "--llvm-bin=bin", "--passes", passes, "--function=twice"]);
        // Inside a pipeline, `opt` calls a pass by the name of its class.
        let name = if passes.starts_with("mem2reg") { "instcombine" } else { "InstCombinePass" };
        assert_eq!([&found[0]["verdict"], &found[0]["pass"]], ["incorrect", name], "{found:?}");
    }
    let run = project.run(&[
        "prove",
        "a.ll",
        "--llvm-bin=bin",
        "--passes=mem2reg,instcombine",
        TIME_LIMIT,
    ]);
    run.exits(1).prints("@twice: incorrect after `instcombine`").prints("= shl nsw i8 %x, 1");
}

#[test]
fn a_test_gives_its_own_passes() {
    let runs = "; RUN: opt -S -passes=mem2reg,instcombine %s\n; RUN: opt -S -passes=mem2reg %s\n";
    let project = with_faulty_build(&format!("{runs}{MODULE}"));
    assert_eq!(reports(&project, &["a.ll", "--llvm-bin=bin"])[0]["pass"], "instcombine");
    assert_eq!(
        reports(&project, &["a.ll", "--llvm-bin=bin", "--run-line=2"])[0]["verdict"],
        "correct"
    );
}

#[test]
fn a_pass_that_knows_every_caller_is_not_blamed() {
    let text = "define internal i8 @next(i8 %x) {\n  %r = add i8 %x, 1\n  ret i8 %r\n}\n\
                define i8 @user() {\n  %r = call i8 @next(i8 1)\n  ret i8 %r\n}\n";
    let found = reports(&Project::new().with("a.ll", text), &["a.ll", "--passes=ipsccp"]);
    assert!(found.iter().all(|report| report["verdict"] != "incorrect"), "{found:?}");
    assert!(found[0]["reason"].as_str().unwrap().contains("other functions"), "{found:?}");
}

/// LLVM's constant folder is the oracle for floats.
#[test]
fn floats_are_what_llvm_folds_them_to() {
    const OPERATIONS: [&str; 19] = [
        "fadd half A, B",
        "fsub half A, B",
        "fmul half A, B",
        "fdiv half A, B",
        "fneg half A",
        "call half @llvm.fma(half A, half B, half A)",
        "call half @llvm.copysign(half A, half B)",
        "call half @llvm.minimum(half A, half B)",
        "call half @llvm.maximumnum(half A, half B)",
        "call half @llvm.floor(half A)",
        "call half @llvm.round(half A)",
        "call half @llvm.rint(half A)",
        "fcmp ule half A, B; uitofp i1 %a to half",
        "fcmp one half A, B; sitofp i1 %a to half",
        "fptosi half A to i8; sitofp i8 %a to half",
        "fptoui half A to i16; uitofp i16 %a to half",
        "fpext half A to float; fptrunc float %a to half",
        "call i8 @llvm.fptosi.sat(half A); sitofp i8 %a to half",
        "call i8 @llvm.fptoui.sat(half A); uitofp i8 %a to half",
    ];
    const CORNERS: [u16; 8] = [0, 1, 0x3800, 0x3e00, 0x5800, 0x7bff, 0x7c00, 0x7e00];
    let mut random = fastrand::Rng::with_seed(1);
    let functions = OPERATIONS.iter().cycle().take(4 * OPERATIONS.len()).enumerate().map(
        |(index, operation)| {
            let [a, b] = [(); 2].map(|()| {
                let magnitude = if random.bool() {
                    CORNERS[random.usize(..8)]
                } else {
                    random.u16(0x3000..0x6000)
                };
                format!("0xH{:04X}", magnitude | random.u16(..2) << 15)
            });
            let operation = operation.replace('B', "#").replace('A', &a).replace('#', &b);
            let (first, second) =
                operation.split_once("; ").unwrap_or((&operation, "bitcast half %a to half"));
            format!(
                "define half @f{index}() {{\n  %a = {first}\n  %r = {second}\n  ret half %r\n}}\n"
            )
        },
    );
    let text = String::from_iter(functions);
    let found = reports(&Project::new().with("a.ll", &text), &["a.ll", "--passes=instsimplify"]);
    let wrong = Vec::from_iter(found.iter().filter(|report| report["verdict"] != "correct"));
    assert!(wrong.is_empty(), "{wrong:?}\n{text}");
}
