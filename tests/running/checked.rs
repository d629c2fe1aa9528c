//! The flags of `irlens run`, and how its reports read.

use testing::{Project, Run, irlens, read};

fn run(text: &str, flags: &str) -> Run {
    irlens(&Vec::from_iter(["run", "-"].into_iter().chain(flags.split_whitespace())), text)
}

const CALLER: &str = "declare i32 @half(i32)

define i32 @main() {
  %r = call i32 @half(i32 6)
  ret i32 %r
}
";

#[test]
fn a_report_explains_the_fault_in_place() {
    let run = run(&read("examples/use-after-free.ll"), "--checked").exits(1);
    let run = run.says("error[use-after-free]: this reads 8 bytes of a heap object of 16 bytes");
    let run = run.says("the object is allocated here").says("it was freed during this call");
    run.says("stack:\n   0  @drain at -:16\n   1  @main at -:31\n");
}

#[test]
fn a_report_names_the_source_line() {
    let source = "int get(int *p) {\n  return p[1];\n}\nint main(void) {\n  int x = 0;\n  return get(&x);\n}\n";
    let project = Project::new().with("a.c", source);
    project.execute("clang-22 -g -S -emit-llvm a.c").exits(0);
    project.run(&["run", "--checked", "a.ll"]).exits(1).says("--> a.c:2:10").says("from a.c:6\n");
}

#[test]
fn modules_are_linked_from_text_and_from_bitcode() {
    let half = "define i32 @half(i32 %x) {\n  %r = udiv i32 %x, 2\n  ret i32 %r\n}\n";
    let project = Project::new().with("main.ll", CALLER).with("half.ll", half);
    project.execute("llvm-as-22 half.ll").exits(0);
    for mode in ["--time-limit=60", "--checked"] {
        project.run(&["run", mode, "main.ll", "--with", "half.bc"]).exits(3);
        project.run(&["run", mode, "half.ll", "--with", "main.ll"]).exits(3);
        project
            .run(&["run", mode, "main.ll", "--with=half.ll", "--with=half.bc"])
            .exits(2)
            .says("half");
        project.run(&["run", mode, "main.ll"]).exits(2).says("`@half`");
    }
}

#[test]
fn a_call_is_held_to_the_definition_in_another_module() {
    let halves = [
        ("float @half(float) {\nret float 0.0", "`float (float)`"),
        ("i32 @half(i32 signext) {\nret i32 0", "`signext`"),
    ];
    for (half, words) in halves {
        let project =
            Project::new().with("main.ll", CALLER).with("half.ll", format!("define {half}\n}}"));
        let run = project
            .run(&["run", "--checked", "main.ll", "--with=half.ll", "--output-format=json"])
            .exits(1)
            .says(words);
        let reports: serde_json::Value = serde_json::from_str(&run.stderr).unwrap();
        assert_eq!(reports[0]["location"]["row"], 4);
        assert_eq!(reports[0]["related"][0]["filename"], "half.ll");
    }
}

#[test]
fn a_crash_in_another_module_is_placed_there() {
    let half = "define i32 @half(i32 %x) {\n  %f = load volatile ptr, ptr @none\n  call void %f()\n  ret i32 0\n}\n@none = global ptr null\n";
    let project = Project::new().with("main.ll", CALLER).with("half.ll", half);
    let run = project.run(&["run", "main.ll", "--with", "half.ll"]).exits(1);
    run.says("   0  @half at half.ll:3\n   1  @main at main.ll:4\n");
}

#[test]
fn a_module_that_llvm_rejects_is_named_and_not_run() {
    let project = Project::new()
        .with("main.ll", CALLER)
        .with("bad.ll", "define i32 @half(i32) {\n  ret i64 0\n}\n");
    for mode in ["--time-limit=60", "--checked"] {
        project
            .run(&["run", mode, "main.ll", "--with", "bad.ll"])
            .exits(2)
            .says("bad.ll: LLVM rejects");
    }
}

#[test]
fn a_function_takes_poison_vectors_and_memory() {
    let text = "define <2 x i8> @f(<2 x i8> %x, ptr %p) {
  %y = load <2 x i8>, ptr %p, align 1
  %r = add nuw <2 x i8> %x, %y
  ret <2 x i8> %r
}";
    let call = |arguments: [&str; 2]| {
        irlens(&[&["run", "--checked", "-", "@f"], &arguments[..]].concat(), text)
    };
    call(["<1, poison>", "A"]).exits(0).prints("<66, poison>\n");
    call(["<2 x i8> <-1, 1>", "bytes 00 01 ?? +1"])
        .exits(0)
        .prints("<poison, undef>\n")
        .says("made at -:3: it is `nuw`");
    call(["<1>", "null"]).exits(2).says("argument 1 of `@f`: `<1>` is not a `<2 x i8>`");
    call(["undef", ""]).exits(1).says("out-of-bounds");
}

#[test]
fn a_trace_has_each_instruction_with_its_result() {
    let text = "define i8 @f(i8 %x) {\n  br label %next\nnext:\n  %y = phi i8 [ %x, %0 ]\n  %z = add nsw i8 %y, 1, !unknown !{}\n  ret i8 %y\n}\n";
    let expected = "@f:2: br label %next\n@f:4: %y = phi i8 [ %x, %0 ]  ; 127\n@f:5: %z = add nsw i8 %y, 1  ; poison\n@f:6: ret i8 %y\n";
    assert_eq!(run(text, "--trace @f 127").exits(0).prints("127\n").stderr, expected);
}

#[test]
fn leaks_are_listed_on_request() {
    let text = "declare ptr @malloc(i64)\ndefine i32 @main() {\n  call ptr @malloc(i64 5)\n  ret i32 0\n}\n";
    assert_eq!(run(text, "--checked --output-format json").exits(0).stderr, "[]\n");
    run(text, "--leaks").exits(1).says("error[leak]").says("5 bytes in 1 object");
}

#[test]
fn each_limit_says_how_to_raise_it() {
    let main =
        |body: &str| format!("declare ptr @malloc(i64)\ndefine i32 @main() {{\n{body}\n}}\n");
    let spin = main("br label %again\nagain:\nbr label %again");
    run(&spin, "--checked --time-limit 0")
        .exits(2)
        .says("--time-limit raises it")
        .says("@main at -:5");
    let heap = main("call ptr @malloc(i64 2000000)\nret i32 0");
    run(&heap, "--memory-limit 1")
        .exits(2)
        .says("memory limit of 1 MiB")
        .says("--memory-limit raises");
    run(&heap, "--memory-limit 2").exits(0);
    let stack = main("alloca [9000000 x i8]\nret i32 0");
    run(&stack, "--checked").exits(1).says("stack of 8 MiB").says("--stack-limit raises");
    run(&stack, "--stack-limit 9").exits(0);
    let recursion = run(&main("%r = call i32 @main()\nret i32 %r"), "--checked").exits(1);
    assert!(recursion.stderr.lines().count() < 40);
}

#[test]
fn a_change_in_behaviour_is_traced_to_its_pass() {
    let text = "define i8 @clamp(i8 %x) {
  %less = sub nuw i8 %x, 1
  %wrapped = icmp ugt i8 %less, %x
  br i1 %wrapped, label %zero, label %other
zero:
  ret i8 0
other:
  ret i8 %less
}";
    let run =
        run(text, "--checked --passes sroa,early-cse,instcombine,simplifycfg @clamp 0").exits(1);
    let run = run.says("error[poison-use]: the condition of this branch is poison\n --> -:4:3");
    run.says("`instcombine` on `@clamp` changes what the program does: before, it stops as the condition of this branch is poison; after, it returns");
}

/// `llvm.is.constant` may change its answer, which stands in here for a pass with a bug.
#[test]
fn passes_run_first_and_a_clean_program_is_compared_too() {
    let text = "define i1 @f() {
  %slot = alloca i32
  store i32 1, ptr %slot
  %x = load i32, ptr %slot
  %r = call i1 @llvm.is.constant(i32 %x)
  ret i1 %r
}";
    run(text, "@f").exits(0).prints("false");
    run(text, "--passes sroa @f").exits(0).prints("true");
    let run = run(text, "--checked --passes sroa,lower-constant-intrinsics,dce @f").exits(1);
    run.says("`lower-constant-intrinsics` on `@f`")
        .says("before, it returns false; after, it returns true");
}

#[test]
fn passes_that_keep_the_behaviour_add_no_report_and_no_effect() {
    let source = r#"#include <stdio.h>
        int main(void) { FILE *log = fopen("log", "a"); fprintf(log, "%s", "once"); printf("a\n"); }"#;
    let project = Project::new().with("a.c", source);
    project.execute("clang-22 -O2 -Xclang -disable-llvm-passes -S -emit-llvm a.c").exits(0);
    let run = project.run(&["run", "--checked", "--passes", "default<O2>", "a.ll"]).exits(0);
    assert_eq!([run.stdout, run.stderr, project.read("log")], ["a\n", "", "once"]);
}

#[test]
fn buffered_output_is_lost_at_a_quick_exit_and_shown_before_a_report() {
    let main = |end: &str| {
        format!(
            "declare i32 @putchar(i32)\ndeclare void @_exit(i32)\n\
             define void @main() {{\ncall i32 @putchar(i32 33)\n{end}\n}}\n"
        )
    };
    assert_eq!(run(&main("call void @_exit(i32 0)\nret void"), "--checked").exits(0).stdout, "");
    run(&main("unreachable"), "--checked").exits(1).prints("!");
    let spin = main("br label %again\nagain:\nbr label %again");
    run(&spin, "--checked --time-limit 0").exits(2).prints("!");
}

#[test]
fn a_missing_member_of_string_names_the_flag_that_brings_it() {
    let size = "i64 @_ZNKSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE4sizeEv";
    let text =
        format!("declare {size}(ptr)\ndefine void @main() {{\ncall {size}(ptr null)\nret void\n}}");
    run(&text, "--checked").exits(2).says("-std=c++20");
}
