//! A merge gets a hint only if its whole function gains.

use itertools::Itertools;
use oracles::coalescing;
use testing::{Project, llvm, read};

use super::merging::RULES;
use super::{X86, assert_has, case, compiled, compiled_case, findings_in, messages};

const FLAGS: &str = "--target=x86_64-linux-gnu -g";

#[test]
fn no_fix_makes_a_loop_longer() {
    let found = findings_in(&compiled_case("slow-fix.c", "-fPIC"), RULES, &[]);
    assert!(found.iter().all(|hint| hint["fix"].is_null()), "{found:#?}");
}

#[test]
fn the_merges_of_one_loop_are_one_safe_fix_with_real_figures() {
    let source = "struct header { char kind, flags; short length; };
void copy(struct header *restrict d, const struct header *restrict s, long n) {
#pragma clang loop vectorize(disable) unroll_count(2)
  for (long i = 0; i < 2 * n; i++) {
    d[i].kind = s[-i].kind; d[i].flags = s[-i].flags; d[i].length = s[-i].length;
  }
}";
    let project = compiled("a.c", source, FLAGS);
    let loop_length = || {
        let code = llvm::run("llc", &["-o", "-"], project.read("a.ll")).exits(0).stdout;
        let lines = code.split_once("Inner Loop Header").unwrap().1.lines();
        let lines = lines.filter(|line| {
            line.starts_with('\t') && !line.starts_with("\t.") && !line.starts_with("\t#")
        });
        lines.take_while_inclusive(|line| !line.starts_with("\tj")).count()
    };
    let (hint, before) =
        (findings_in(&project, RULES, &[]).into_iter().exactly_one().unwrap(), loop_length());
    assert_eq!(hint["fix"]["applicability"], "safe");
    assert_eq!(findings_in(&project, RULES, &["--fix"]).len(), 0);
    let figures =
        format!("a trip of the loop goes from {before} to {} instructions", loop_length());
    assert_has(
        hint["message"].as_str().unwrap(),
        &["a.c:5 in `copy`", "with 1 more merge", &figures],
    );
    assert!(hint["metrics"]["cycles_after"].as_f64() < hint["metrics"]["cycles_before"].as_f64());
}

#[test]
fn a_merge_that_would_cost_the_vectorizer_its_loop_gets_no_hint() {
    let text = |hint: &str| {
        format!(
        "{X86}define void @f(ptr noalias %s, ptr noalias %x, ptr noalias %y, i64 %n) \"target-cpu\"=\"skylake\" {{
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %first = getelementptr inbounds [2 x i16], ptr %s, i64 %i
  %second = getelementptr inbounds i8, ptr %first, i64 2
  %a = load i16, ptr %first, align 4
  %b = load i16, ptr %second
  %to = getelementptr inbounds [2 x i16], ptr %x, i64 %i
  %after = getelementptr inbounds i8, ptr %to, i64 2
  store i16 %a, ptr %to, align 4
  store i16 %b, ptr %after
  %next = add nuw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done{hint}
done:
  ret void
}}
!0 = distinct !{{!0, !{{!\"llvm.loop.isvectorized\", i32 1}}}}
").replace("load i16, ptr %second", "load half, ptr %second").replace("store i16 %b", "store half %b")
    };
    let count = |text: String| findings_in(&Project::new().with("a.ll", text), RULES, &[]).len();
    assert_has(&llvm::optimize(&text(""), "loop-vectorize"), &["vector.body"]);
    assert_eq!([count(text(", !llvm.loop !0")), count(text(""))], [1, 0]);
}

#[test]
fn a_fix_that_adds_cycles_is_unsafe() {
    let found = findings_in(&Project::new().with("a.ll", case("pos2-mixed-zero-test")), RULES, &[]);
    assert_has(found[0]["fix"]["message"].as_str().unwrap(), &["outweigh the added cycles"]);
    assert_eq!(found[0]["fix"]["applicability"], "unsafe");
}

#[test]
fn where_only_an_alias_is_in_the_way_the_help_names_the_pointers() {
    let source = "void copy(RESTRICT *to, const RESTRICT *from, long n) {
#pragma clang loop vectorize(disable) unroll(disable)
  for (long i = 0; i < n; i++, to += 5, from += 7) {
    to[0] = from[0]; to[1] = from[1]; to[2] = from[2]; to[3] = from[3];
  }
}";
    let found =
        findings_in(&compiled("a.c", &source.replace("RESTRICT", "char"), FLAGS), RULES, &[]);
    assert_has(messages(&found)[0], &["may alias", "8 accesses become 2"]);
    assert_has(
        found[0]["help"].as_str().unwrap(),
        &["`to` and `from` never overlap", "`restrict`"],
    );
    assert!(found[0]["fix"].is_null());
}

#[test]
fn every_fix_of_the_benchmark_lowers_the_cost_under_llc() {
    let kernels = read("tests/benchmark/kernels.c");
    let some = &kernels[..kernels.find("KERNEL(copy_points").unwrap()];
    let tally =
        coalescing::compare(&compiled("a.c", some, "--target=x86_64-linux-gnu").read("a.ll"));
    assert!(tally.agreed >= 3 && tally.differences.is_empty(), "{tally:#?}");
}
