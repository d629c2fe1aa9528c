//! `irlens run`.

use testing::{Project, Run};

use super::{in_project, on, read};

/// Calls a function that returns its argument.
fn echo(ty: &str, argument: &str) -> Run {
    on(format!("define {ty} @f({ty} %x) {{\n  ret {ty} %x\n}}\n"), &format!("run @f {argument}"))
}

/// Runs a `main` with this body, which may call the C library.
fn program(body: &str, arguments: &str) -> Run {
    let text = format!(
        "@words = constant [6 x i8] c\"hello\\00\"
declare i32 @puts(ptr)
declare i32 @getchar()
declare void @exit(i32)
declare void @absent()
define void @unused() {{\n  call void @absent()\n  ret void\n}}
define i32 @main(i32 %argc, ptr %argv) {{\n{body}\n}}\n"
    );
    in_project(
        &Project::new().with("a.ll", text).with("input", "A"),
        format!("run {arguments}").trim(),
    )
}

#[test]
fn main_runs_with_the_c_library() {
    let run = on(read("cases/front-good.ll"), "run").exits(0);
    assert!(
        run.stdout.ends_with("p3 = (3, 9) 1.500000\ntotal = 3.000000\n") && run.stderr.is_empty()
    );
}

#[test]
fn arguments_and_results_are_spelt_as_in_ir() {
    for (ty, argument, result) in [
        ("i32", "-7", "-7"),
        ("i8", "255", "-1"),
        ("i64", "0x10", "16"),
        ("i64", "-- -0x10", "-16"),
        ("i1", "true", "true"),
        (
            "i128",
            "-170141183460469231731687303715884105728",
            "-170141183460469231731687303715884105728",
        ),
        ("float", "0.1", "0.1"),
        ("double", "-2", "-2.0"),
        ("double", "1e-3", "0.001"),
        ("double", "0x3FF8000000000000", "1.5"),
        ("double", "inf", "inf"),
        ("half", "0.5", "0.5"),
        ("ptr", "null", "null"),
        ("<2 x i32>", "1,-2", "<1, -2>"),
    ] {
        assert_eq!(echo(ty, argument).exits(0).stdout, format!("{result}\n"));
    }
}

#[test]
fn strings_aggregates_and_other_conventions_work() {
    let text = "declare i64 @strlen(ptr)
declare double @cos(double)
define internal fastcc { i64, double } @f(ptr %s, double %x) {
  %length = call i64 @strlen(ptr %s)
  %cosine = call double @cos(double %x)
  %half = insertvalue { i64, double } poison, i64 %length, 0
  %both = insertvalue { i64, double } %half, double %cosine, 1
  ret { i64, double } %both
}";
    on(text, "run @f four 0").exits(0).prints("{ 4, 1.0 }\n");
}

#[test]
fn wrong_arguments_are_named() {
    echo("i8", "256").exits(2).says("argument 1: `256` does not fit in `i8`");
    echo("i32", "1.5").exits(2).says("`1.5` is not an integer");
    echo("double", "many").exits(2).says("`many` is not a number");
    echo("i32", "1 2").exits(2).says("it takes (i32), and was given (1, 2)");
    echo("<2 x i32>", "1,2,3").exits(2).says("2 elements");
    on("define void @f() {\n  ret void\n}", "run").exits(2).says("such as `@f`");
}

#[test]
fn main_gets_its_arguments_and_input_and_gives_the_status() {
    let second = "%p = getelementptr ptr, ptr %argv, i64 2\n%s = load ptr, ptr %p
call i32 @puts(ptr %s)\nret i32 %argc";
    program(second, "one two").exits(3).prints("two\n").says("status 3");
    program("%c = call i32 @getchar()\nret i32 %c", "--stdin input").exits(65);
    program("call void @exit(i32 9)\nunreachable", "").exits(9);
}

#[test]
fn constructors_and_thread_locals_work() {
    let text = "@n = thread_local global i32 2
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 1, ptr @start, ptr null }]
define void @start() {
  %old = load i32, ptr @n
  %new = add i32 %old, 40
  store i32 %new, ptr @n
  ret void
}
define i32 @f() {
  %address = call ptr @llvm.threadlocal.address(ptr @n)
  %n = load i32, ptr %address
  ret i32 %n
}";
    on(text, "run @f").exits(0).prints("42\n");
}

#[test]
fn a_crash_is_reported_after_the_output() {
    let run = program("call i32 @puts(ptr @words)\nstore volatile i32 0, ptr null\nret i32 0", "");
    run.exits(1).prints("hello\n").says("`@main` crashed: segmentation fault");
}

#[test]
fn a_program_is_stopped_at_the_limits() {
    let spin = program("br label %again\nagain:\nbr label %again", "--time-limit 0");
    spin.exits(2).says("stopped at the time limit");
    let chatter = "br label %again\nagain:\ncall i32 @puts(ptr @words)\nbr label %again";
    program(chatter, "--time-limit 3600").exits(2).says("output limit");
}

#[test]
fn a_missing_symbol_is_named_before_anything_runs() {
    let run = program("call i32 @puts(ptr @words)\ncall void @unused()\nret i32 0", "").exits(2);
    assert_eq!(run.says("`@absent` is defined neither").stdout, "");
}

#[test]
fn a_module_for_another_machine_runs_on_this_one() {
    let text = "target triple = \"riscv64\"\ndefine i32 @f() \"target-cpu\"=\"sifive-u74\" {\n  ret i32 4\n}";
    on(text, "run @f").exits(0).prints("4\n").says("the module is for `riscv64`");
}

#[test]
fn commas_may_part_arguments() {
    let text = "define i8 @f(i8 %a, i8 %b) {\n  %less = sub i8 %a, %b\n  ret i8 %less\n}\n";
    assert_eq!(on(text, "run @f 5,2").exits(0).stdout, "3\n");
}

#[test]
fn a_result_of_countless_empty_parts_is_refused() {
    let text = "define [3000000 x {}] @f() {\n  ret [3000000 x {}] zeroinitializer\n}\n";
    on(text, "run @f").exits(2).says("past the limit");
}
