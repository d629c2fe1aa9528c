//! Files that LLVM 23 and 24 write.

use testing::{Project, read};

use super::{complaint, findings, function, on, with_ident};

/// One text for each form that LLVM 22 rejects, with the line of the form.
fn new_forms() -> Vec<(String, u32)> {
    let items = [
        "@g = global float f0x3727C5AC",
        "@g = global <2 x half> <half -inf, half +snan(0x1)>",
        "@g = global fp128 0x1.8p1",
        "@g = global [2 x b8] c\"a\\00\"",
        "declare void @g() memory(readwrite, target_mem: none)",
        "declare void @g(ptr dead_on_return(8))",
        "declare void @g(ptr nofreeobj)",
        "declare void @g() denormal_fpenv(preservesign|ieee, float: dynamic)",
        "declare void @g() nounwind prefalign(32)",
        "declare void @g() noipa",
        "attributes #0 = { flatten }\ndeclare void @g() #0",
        "module asm(target_cpu: \"x86-64\")\n    \"nop\"\n    \"nop\"",
        "target datalayout = \"e-po5:32:32\"",
    ];
    let instructions = [
        "%r = sitofp fast i32 %i to float",
        "%r = fmul float %x, +qnan",
        "%r = bitcast ptr %p to b64",
        "%r = bitcast ptr %p to <8 x b8>",
        "%r = bitextract i8, b32 7, i32 %i",
        "%r = atomicrmw elementwise add ptr %p, <2 x i32> zeroinitializer monotonic",
        "%r = atomicrmw add ptr %p, <2 x i32> zeroinitializer monotonic",
        "%r = atomicrmw fmaximumnum ptr %p, float %x monotonic",
        "%r = load atomic elementwise <2 x i32>, ptr %p monotonic, align 8",
        "store atomic elementwise <2 x i32> zeroinitializer, ptr %p monotonic, align 8",
    ];
    let items = items.map(|item| (format!("{item}\n"), 1));
    items.into_iter().chain(instructions.map(|it| (function(it), 2))).collect()
}

#[test]
fn a_new_form_is_a_warning_by_default_an_error_for_22_and_nothing_for_24() {
    for (text, line) in new_forms() {
        assert!(complaint(22, &text).is_some(), "{text}");
        assert_eq!(findings(&text, ""), [format!("{line} warning new-syntax")], "{text}");
        assert_eq!(findings(&text, "--llvm-version=24"), [""; 0], "{text}");
        let for_22 = findings(&text, "--llvm-version=22");
        assert!(
            !for_22.is_empty() && for_22.iter().all(|it| *it == format!("{line} error new-syntax")),
            "{text}{for_22:?}"
        );
        assert_eq!(
            on(&text, "format").stdout.split_whitespace().collect::<String>(),
            text.split_whitespace().collect::<String>()
        );
    }
}

#[test]
fn the_fixes_for_22_leave_what_22_reads() {
    let fixed = new_forms().into_iter().map(|(text, _)| on(&text, "check --fix --llvm-version=22"));
    let fixed = Vec::from_iter(fixed.filter(|run| run.status == Some(0)));
    assert_eq!(fixed.len(), 15);
    fixed.iter().for_each(|run| assert_eq!(complaint(22, &run.stdout), None, "{}", run.stdout));
}

#[test]
fn forms_weigh_more_than_the_ident_and_a_fitting_ident_silences_the_warning() {
    let text = "@g = global float +inf\n@h = global float 1.000000e-01\n";
    assert_eq!(findings(&with_ident(text, "clang version 3.8.0"), ""), ["1 warning new-syntax"]);
    assert_eq!(findings(&with_ident(text, "Debian clang version 23.1.0"), ""), [""; 0]);
}

#[test]
fn a_decimal_that_needs_rounding_shows_a_release_only_in_printed_text() {
    let text = "@g = global float 1.000000e-01\n";
    assert_eq!(findings(text, ""), ["1 error invalid-constant"]);
    assert_eq!(findings(&format!("; ModuleID = 'a'\n{text}"), ""), ["2 warning new-syntax"]);
    assert_eq!(
        findings("; ModuleID = 'a'\n@g = global float 0.1\n", ""),
        ["2 error invalid-constant"]
    );
}

#[test]
fn llvms_own_errors_land_on_their_lines_after_respelling() {
    let text = function(
        "%a = load atomic elementwise <2 x i32>, ptr %p monotonic, align 8\n  \
         %b = fadd float %x, +inf\n  %c = load float, ptr %p, !range !{float +inf, float -inf}",
    );
    assert_eq!(findings(&text, "--llvm-version=23"), ["4 error llvm-verifier"]);
    let text = "@a = global [2 x float] [float +inf, float -inf]\n@b = global i8 0, align 3\n";
    let run = on(text, "check --llvm-version=23 --output-format=concise");
    run.prints("-:2:25: error[llvm-parser]");
}

#[test]
fn what_only_22_accepts_is_an_error_for_24() {
    let hint = "!0 = !{!\"llvm.loop.vectorize.enable\", i1 true}\n".to_owned();
    for (text, expected) in [
        ("@g = global double 1.0e999\n".into(), "1 error invalid-constant"),
        ("!0 = distinct !DISubprogram(name: \"f\")\n".into(), "1 error old-syntax"),
        (function("call void @llvm.assume(i1 true) [\"nofree\"(ptr %p)]"), "2 error old-syntax"),
        (hint, "1 error old-syntax"),
    ] {
        assert_eq!(findings(&text, "--select=verify"), [""; 0], "{text}");
        assert_eq!(findings(&text, "--llvm-version=24"), [expected], "{text}");
    }
    assert_eq!(
        findings("@g = global float f0x3F80\n", "--llvm-version=24"),
        ["1 error invalid-constant"]
    );
    assert_eq!(
        findings(&function("%r = add b8 1, 1"), "--llvm-version=24"),
        ["2 error type-mismatch"]
    );
}

const MASK: &str = "define i32 @f(i32 %i, float %x) ATTRIBUTE {
  %y = fmul float %x, f0x3FB8AA3B
  %low = and i32 %i, 15
  %twice = mul i32 %low, 2
  ret i32 %twice
}
";

#[test]
fn a_result_says_so_only_if_its_respelling_is_not_exact() {
    for command in ["explain @f %low", "compile", "opt -p instcombine"] {
        let says = |attribute: &str| {
            let run = on(&MASK.replace("ATTRIBUTE", attribute), command).exits(0);
            (run.stdout + &run.stderr).contains("does not take in `noipa`")
        };
        assert_eq!([says("nooutline"), says("noipa")], [false, true], "{command}");
    }
}

#[test]
fn applying_passes_keeps_the_new_forms_that_they_leave() {
    let text = MASK
        .replace("ATTRIBUTE", "flatten")
        .replace("ret i32", "call void @use(float %y)\n  ret i32");
    let text = text + "declare void @use(float) memory(readwrite, target_mem: none)\n";
    let applied = on(&text, "opt -p instcombine --apply").exits(0).stdout;
    assert_eq!(
        applied,
        text.replace("and i32 %i, 15", "shl i32 %i, 1")
            .replace("mul i32 %low, 2", "and i32 %low, 30")
    );
    on(&text.replace("flatten", "noipa"), "opt -p instcombine --apply")
        .exits(2)
        .says("no equivalent of `noipa`");
}

#[test]
fn an_unknown_word_costs_one_finding_and_no_analysis() {
    let text = MASK
        .replace("ATTRIBUTE", "shiny(1, 2)")
        .replace("and i32", "and sparkly i32")
        .replace("i32 %i,", "i32 glossy %i,")
        .replace("sparkly i32 glossy", "sparkly i32");
    let text = format!(
        "{text}declare void @g() shiny(1, 2)\n!0 = !DIFile(filename: \"a\", directory: \"\", gloss: 1)\n"
    );
    let warnings = [
        "1 warning new-syntax",
        "1 warning new-syntax",
        "3 warning new-syntax",
        "8 warning new-syntax",
    ];
    assert_eq!(findings(&text, "--llvm-version=25"), warnings);
    on(&text, "explain @f %low").exits(0).prints("15").prints("does not take in");
    let for_22 = "declare void @g() shiny\ndeclare void @h() shiny\n";
    assert_eq!(findings(for_22, ""), ["1 error syntax"]);
    assert_eq!(
        findings("@g = global float +inf\ndeclare void @h() nounwin\n", "")[1],
        "2 error syntax"
    );
}

#[test]
fn an_amdgpu_triple_names_its_cpu() {
    let kernel = read("tests/performance/cases/gpu-wg1024.ll");
    let kernel = kernel
        .replace("amdgcn-amd-amdhsa", "amdgpu9.00-amd-amdhsa")
        .replace("\"target-cpu\"", "\"was\"");
    on(&kernel, "check --output-format=concise").prints("runs out of VGPRs on amdgcn (gfx900)");
    on(&kernel, "compile").exits(0).prints("amdgcn-amd-amdhsa--gfx900");
}

#[test]
fn gpu_code_without_a_triple_is_never_for_the_host() {
    let fence = function("call void @llvm.nvvm.wgmma.fence.sync.aligned()");
    on(&fence, "compile").exits(0).prints(".target sm_90a");
    on(&function("").replace("define", "define ptx_kernel"), "compile").exits(0).prints(".entry f");
    let project = Project::new().with("irlens.toml", "target = \"x86_64\"\ncpu = \"skylake\"\n");
    let kernel = function("%id = call i32 @llvm.amdgcn.workitem.id.x()");
    project.with("a.ll", kernel).run(&["compile", "a.ll"]).exits(0).prints("s_setpc_b64");
}

#[test]
fn a_triple_with_no_back_end_is_reported() {
    let text = format!("target triple = \"quux-acme-none\"\n{}", function(""));
    let run = on(&text, "check").says("no back end for `quux-acme-none`");
    assert!(!run.stderr.contains("nothing found"), "{}", run.stderr);
    on(&text, "check --fail-on=warning").exits(2);
}

#[test]
fn bitcode_that_is_too_new_names_its_release() {
    let project = Project::new().with("a.bc", include_bytes!("cases/llvm-24.bc"));
    project.run(&["check", "a.bc"]).exits(2).says("LLVM 24.0.0git wrote it").says("--llvm-bin");
}
