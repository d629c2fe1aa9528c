//! Real programs give their native output in a checked run, with no report.

use testing::Run;

use super::real_programs::{Built, clang, lua, rust, source, zlib};

const LEVELS: [&str; 2] = ["-O0", "-O2"];

#[track_caller]
fn assert_like_native(built: &Built, arguments: &[&str]) {
    let native = Run::of(built.project.program(built.project.path("native")).args(arguments));
    assert!(!native.stdout.is_empty());
    let checked = built.project.run(&built.checked(arguments));
    assert!(!checked.stderr.contains("error["), "{}", checked.stderr);
    assert_eq!((checked.stdout, checked.status), (native.stdout, native.status));
}

fn script() -> String {
    source("script.lua").display().to_string()
}

#[test]
fn the_c_library_answers_as_the_real_one() {
    for [level, flag] in [["-O0", "-U_FORTIFY_SOURCE"], ["-O2", "-D_FORTIFY_SOURCE=2"]] {
        assert_like_native(&clang(&[source("library.c")], &[level, flag, "-std=gnu23"]), &[]);
    }
}

#[test]
fn exceptions_unwind_as_in_native_code() {
    for level in LEVELS {
        assert_like_native(&clang(&[source("exceptions.cpp")], &[level]), &[]);
    }
}

#[test]
fn containers_and_casts_answer_as_libstdcxx() {
    assert_like_native(&clang(&[source("containers.cpp")], &["-O1", "-std=c++20"]), &[]);
}

#[test]
fn lua_runs_a_script() {
    assert_like_native(&lua("-O0"), &[&script()]);
}

#[test]
fn optimized_rust_catches_a_panic() {
    assert_like_native(&rust("-O2"), &[]);
}

#[test]
#[ignore = "it takes a minute or two"]
fn zlib_lua_and_rust_run_at_each_level() {
    for level in LEVELS {
        assert_like_native(&zlib(level), &["1024"]);
        assert_like_native(&lua(level), &[&script()]);
        assert_like_native(&rust(level), &[]);
    }
}

/// Clang writes each target's own code for `va_arg`, which must find the arguments.
#[test]
fn variadic_arguments_follow_each_target() {
    const PROGRAM: &str = r#"
        int printf(const char *, ...), vprintf(const char *, __builtin_va_list);
        void show(const char *format, ...) {
          __builtin_va_list list;
          __builtin_va_start(list, format);
          int first = __builtin_va_arg(list, int);
          double second = __builtin_va_arg(list, double);
          printf("%d %g %lld ", first, second, __builtin_va_arg(list, long long));
          vprintf(format, list);
        }
        int main(void) { show("%s %ld", 1, 2.5, 1ll << 40, "four", -5l); }"#;
    let project = testing::Project::new().with("a.c", PROGRAM);
    let targets = "x86_64-linux i686-linux aarch64-linux arm64-macos armv7-linux riscv32 riscv64 \
                   powerpc-linux powerpc64-linux mips-linux wasm32 x86_64-windows-msvc";
    for target in targets.split_whitespace() {
        project.execute(&format!("clang-22 -S -emit-llvm --target={target} a.c")).exits(0);
        let run = project.run(&["run", "--checked", "a.ll"]);
        assert_eq!(run.stdout, "1 2.5 1099511627776 four -5", "{target}: {}", run.stderr);
    }
}
