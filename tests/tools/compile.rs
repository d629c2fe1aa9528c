//! `irlens compile` and `irlens targets`.

use testing::{Project, irlens};

use super::{in_project, on, read};

const ADD: &str = "define i32 @add(i32 %a, i32 %b) {\n  %sum = add i32 %a, %b\n  ret i32 %sum\n}\n";

#[test]
fn an_object_file_links_and_runs() {
    let project = Project::new().with("a.ll", read("cases/front-good.ll"));
    in_project(&project, "compile -o a.o").exits(0);
    assert_eq!(project.execute("cc a.o -o program").exits(0).stderr, "");
    project.shell("./program").exits(0).prints("total = 3.000000\n");
}

#[test]
fn bitcode_carries_the_chosen_target() {
    let project = Project::new().with("a.ll", ADD);
    in_project(&project, "compile --emit bitcode --target aarch64 --cpu apple-m1 -o out").exits(0);
    let run = project.execute("llvm-dis-22 out -o -").exits(0);
    run.prints("target triple = \"aarch64").prints("\"target-cpu\"=\"apple-m1\"");
}

#[test]
fn every_listed_target_compiles() {
    let list = irlens(&["targets"], "").exits(0).prints(" skylake ").prints(" gfx900 ").stdout;
    let rows = list.lines().filter(|row| !row.starts_with(' '));
    let triples: Vec<_> = rows.map(|row| row.split_whitespace().nth(1).unwrap()).collect();
    assert!(triples.len() > 30);
    for triple in triples {
        let line = format!("compile --target {triple} --tidy");
        on("define void @nothing() {\n  ret void\n}\n", &line).exits(0).prints("nothing");
    }
    irlens(&["targets", "riscv64"], "").exits(0).prints("sifive-u74").prints(" zbb ");
}

#[test]
fn the_cpu_features_level_and_relocation_model_count() {
    let count = "define i32 @f(i32 %n) {\n  %c = call i32 @llvm.ctpop.i32(i32 %n)\n  ret i32 %c\n}";
    let load =
        "@g = external global i32\ndefine i32 @f() {\n  %v = load i32, ptr @g\n  ret i32 %v\n}";
    for (text, target, flags, sign) in [
        (count, "x86_64", "--cpu haswell", "popcnt"),
        (count, "riscv64", "--features +zbb", "cpop"),
        (ADD, "x86_64", "-O0", "addl"),
        (load, "i686-linux-gnu", "--relocation-model pic", "@GOT"),
    ] {
        let line = format!("compile --target {target}");
        assert!(!on(text, &line).exits(0).stdout.contains(sign), "{sign}");
        on(text, &format!("{line} {flags}")).exits(0).prints(sign);
    }
}

#[test]
fn an_unknown_target_cpu_or_feature_is_an_error() {
    on(ADD, "compile --target z80").exits(2).says("`irlens targets` lists them");
    on(ADD, "compile --target x86_64 --cpu skylak").exits(2).says("did you mean `skylake`?");
    on(ADD, "compile --target x86_64 --features +avx3").exits(2).says("is not a feature");
}

#[test]
fn another_target_says_what_it_overrode() {
    let text = read("tools/cases/which-pass.ll");
    let run = on(&text, "compile --target aarch64-linux-gnu").exits(0).prints("w0");
    assert_eq!(run.stderr.lines().count(), 1, "{}", run.stderr);
    run.says("triple `x86_64-pc-linux-gnu`, data layout, `target-cpu` attributes (`x86-64`)");
    assert_eq!(on(&text, "compile").exits(0).stderr, "");
}

#[test]
fn one_function_is_shown_without_noise_and_with_its_data() {
    let text = read("cases/front-good.ll");
    let line = "compile --target x86_64-linux-gnu --function main";
    let tidy = on(&text, line).exits(0).prints("\nmain:").prints("total = %f").stdout;
    assert!(![".cfi", ".p2align", ".size", "init:"].iter().any(|noise| tidy.contains(noise)));
    on(&text, &format!("{line} --raw")).exits(0).prints(".cfi_startproc");
}

#[test]
fn instructions_stand_under_their_ir() {
    let run = on(ADD, "compile --target aarch64 --source").exits(0);
    run.prints("// 2: %sum = add i32 %a, %b\n\tadd\tw0, w0, w1\n\t// 3: ret i32 %sum\n\tret\n");
}

#[test]
fn a_back_end_failure_names_the_function() {
    let text = format!(
        "{ADD}{}",
        read("hardening/cases/isel-missing-feature.ll").split_once('\n').unwrap().1
    );
    let run = on(&text, "compile --target x86_64").exits(2).says("cannot compile `@f`");
    run.says("no instruction for `llvm.x86.sse42.crc32.32.32`");
    on(&text, "compile --target x86_64 --function add").exits(0);
    on(&text, "compile --target x86_64 --features crc32").exits(0).prints("crc32l");
}

#[test]
fn a_failure_leaves_the_output_file_alone() {
    let project =
        Project::new().with("a.ll", read("hardening/cases/asm-error.ll")).with("a.o", "old");
    in_project(&project, "compile -o a.o").exits(2).says("bogus");
    assert_eq!(project.read("a.o"), "old");
    on(ADD, "compile --target nvptx64 -o a.o").exits(2).says("assembly only");
}
