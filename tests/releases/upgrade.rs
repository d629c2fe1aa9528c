//! `irlens upgrade --llvm-version`.

use testing::{Project, read};

use super::{complaint, findings, function, on};

fn compiled() -> String {
    let project = Project::new().with("a.c", read("tests/releases/cases/program.c"));
    let flags = "--target=x86_64-linux-gnu -O2 -g -mavx2 -fdenormal-fp-math=preserve-sign -w";
    project.execute(&format!("clang-22 {flags} -S -emit-llvm a.c -o -")).exits(0).stdout
}

#[test]
fn clangs_output_goes_down_to_each_release() {
    let text = compiled();
    assert!(complaint(19, &text).is_some());
    for release in [15, 17, 18, 19, 21] {
        let flag = format!("--llvm-version={release}");
        let run = on(&text, &format!("upgrade {flag}")).exits(0);
        assert_eq!(run.stderr.contains("dropped what"), release < 21, "{}", run.stderr);
        assert_eq!(findings(&run.stdout, &format!("--select=verify {flag}")), [""; 0]);
        assert_eq!(
            complaint(if release <= 19 { 19 } else { 22 }, &run.stdout),
            None,
            "{}",
            run.stdout
        );
        assert_eq!(on(&run.stdout, &format!("upgrade {flag}")).stdout, run.stdout);
        assert_eq!(run.stdout.contains("call void @llvm.dbg.value("), release < 19);
        assert_eq!(run.stdout.contains("@llvm.va_start("), release < 19);
        assert_eq!(run.stdout.contains("argmemonly"), release < 16);
    }
}

#[test]
fn output_for_other_systems_goes_down_too() {
    let source = "struct S { static int n; }; S s; int f() { return S::n; }";
    let down = |flags: &str, release: u8| {
        let project = testing::Project::new().with("a.cpp", source);
        let text =
            project.execute(&format!("clang-22 -S -emit-llvm {flags} a.cpp -o -")).exits(0).stdout;
        let text = on(&text, &format!("upgrade --llvm-version={release}")).exits(0).stdout;
        assert_eq!(complaint(19, &text), None, "{flags}");
        text
    };
    down("--target=aarch64-linux-gnu", 19);
    assert!(!down("--target=aarch64-windows-msvc", 18).contains("\"reserved\""));
    assert!(!down("-flto=thin", 18).contains("importType"));
    let apple = down("--target=arm64-apple-macos15 -gdwarf-5", 16);
    assert!(
        apple.contains("nameTableKind: Default") && !apple.contains("DW_TAG_variable"),
        "{apple}"
    );
}

#[test]
fn the_end_of_a_coroutine_gets_its_earlier_type() {
    let text =
        function("call void @llvm.coro.end(ptr %p, i1 false, token none)\n  %1 = add i32 %i, 1")
            + "declare void @llvm.coro.end(ptr, i1, token)\n";
    let down = |release: u8| on(&text, &format!("upgrade --llvm-version={release}")).exits(0);
    let earlier = down(19).stdout;
    assert_eq!(
        (complaint(19, &earlier), findings(&earlier, "--select=verify --llvm-version=19")),
        (None, Vec::new())
    );
    assert_eq!(complaint(22, &on(&earlier, "upgrade").exits(0).stdout), None);
    down(17)
        .prints("call i1 @llvm.coro.end(ptr %p, i1 false)")
        .prints("declare i1 @llvm.coro.end(ptr, i1)");
}

#[test]
fn going_up_and_down_again_keeps_the_module() {
    let text = compiled();
    let up = on(&text, "upgrade --llvm-version=24").exits(0).stdout;
    assert!(
        up.contains("denormal_fpenv(preservesign|preservesign)") && up.contains("globals: !{}"),
        "{up}"
    );
    assert!(up.contains("!{!\"llvm.loop.distribute.enable\"}"), "{up}");
    let down = on(&up, "upgrade").exits(0).stdout;
    let printed = |text: &str| testing::llvm::optimize(text, "verify");
    assert_eq!(complaint(22, &down), None);
    assert_eq!(printed(&down), printed(&text));
}

#[test]
fn only_what_the_release_rejects_is_changed() {
    let text = format!(
        "@g = global i8 0\n{}",
        function("store i64 mul (i64 ptrtoint (ptr @g to i64), i64 3), ptr %p ; kept")
    );
    assert_eq!(on(&text, "upgrade --llvm-version=19").exits(0).stdout, text);
    on(&text, "upgrade --llvm-version=21").exits(0).prints(" = mul i64").prints("; kept");
    let windows = function("%r = or disjoint i32 %i, 1 ; kept").replace('\n', "\r\n");
    assert_eq!(on(&windows, "upgrade --llvm-version=17").stdout, windows.replace(" disjoint", ""));
}

#[test]
fn effects_on_memory_are_widened_and_never_narrowed() {
    for (release, effects, expected) in [
        (
            22,
            "memory(read, target_mem: write)",
            "memory(read, target_mem0: write, target_mem1: write)",
        ),
        (21, "memory(target_mem1: write)", "memory(inaccessiblemem: write)"),
        (
            20,
            "memory(argmem: read, errnomem: write)",
            "memory(write, argmem: read, inaccessiblemem: none)",
        ),
        (15, "memory(argmem: read)", "argmemonly readonly"),
        (15, "memory(argmem: read, inaccessiblemem: write)", "inaccessiblemem_or_argmemonly"),
    ] {
        let run = on(
            &format!("declare void @g() {effects}\n"),
            &format!("upgrade --llvm-version={release}"),
        );
        assert_eq!(run.exits(0).stdout, format!("declare void @g() {expected}\n"));
    }
}

#[test]
fn a_change_of_meaning_is_refused_and_the_file_stays() {
    let text = "declare void @g() flatten noipa\n@h = global float +inf\n";
    let project = Project::new().with("a.ll", text);
    project.run(&["upgrade", "a.ll"]).exits(1).says("LLVM 22 has no equivalent of `noipa`");
    assert_eq!(project.read("a.ll"), text);
    project.run(&["upgrade", "a.ll", "--llvm-version=14"]).exits(2).says("15 to 24");
}
