//! The rules against LLVM's own tools, on inputs made at random.

use itertools::Itertools;
use testing::{Project, Run, llvm};

use crate::support::{analyse, findings};

fn lines_with(text: &str, rule: &str) -> Vec<u32> {
    let found = findings(&analyse(text)).into_iter();
    found.filter(|&(_, name)| name == rule).map(|(line, _)| line).collect()
}

/// Each function divides by the difference between an operation and what LLVM folds it to.
#[test]
fn constants_fold_as_in_llvm() {
    let mut random = fastrand::Rng::with_seed(11);
    let opcodes =
        "add sub mul and or xor shl lshr ashr udiv urem sdiv srem".split(' ').collect_vec();
    let mut operation = || {
        let bits: u32 = random.choice([1, 7, 8, 32, 64, 128]).unwrap();
        let mut constant = || random.i128(..) >> (128 - random.u32(1..=bits));
        let (left, right) = (constant(), constant());
        (bits, format!("{} i{bits} {left}, {right}", random.choice(&opcodes).unwrap()))
    };
    let operations = std::iter::repeat_with(&mut operation).take(400).collect_vec();
    let returning = |(n, (bits, operation)): (usize, &(u32, String))| {
        format!("define i{bits} @f{n}() {{ %v = {operation} ret i{bits} %v }}\n")
    };
    let folded =
        llvm::optimize(&operations.iter().enumerate().map(returning).join(""), "instsimplify");
    let results =
        folded.lines().filter_map(|line| line.trim().strip_prefix("ret ")?.split(' ').nth(1));
    let defined = operations.iter().zip_eq(results).filter(|(_, result)| *result != "poison");
    let dividing = defined.enumerate().map(|(n, ((bits, operation), result))| {
        format!(
            "define void @f{n}() {{ %v = {operation} %d = xor i{bits} %v, {result} \
             %q = udiv i{bits} 1, %d ret void }}\n"
        )
    });
    let text: String = dividing.collect();
    assert!(text.lines().count() > 250);
    assert_eq!(
        lines_with(&text, "division-by-zero"),
        (1..=text.lines().count() as u32).collect_vec()
    );
}

#[test]
fn overflow_is_reported_where_the_overflow_intrinsics_see_it() {
    let mut random = fastrand::Rng::with_seed(12);
    let (mut flagged, mut checked) = (String::new(), String::new());
    for n in 0..300 {
        let opcode = random.choice(["add", "sub", "mul"]).unwrap();
        let (sign, left, right) =
            (random.choice(["s", "u"]).unwrap(), random.i8(..), random.i8(..));
        flagged += &format!(
            "define i8 @f{n}() {{ %v = {opcode} n{sign}w i8 {left}, {right} ret i8 %v }}\n"
        );
        checked += &format!(
            "define i1 @f{n}() {{ %p = call {{i8, i1}} @llvm.{sign}{opcode}.with.overflow.i8(i8 {left}, i8 {right}) \
             %o = extractvalue {{i8, i1}} %p, 1 ret i1 %o }}\n"
        );
    }
    let folded = llvm::optimize(&checked, "instsimplify");
    let returns = folded.lines().filter(|line| line.contains("ret i1")).zip(1..);
    let expected = returns.filter(|(line, _)| line.ends_with("true")).map(|(_, n)| n).collect_vec();
    assert!((50..250).contains(&expected.len()));
    assert_eq!(lines_with(&flagged, "constant-overflow"), expected);
}

#[test]
fn filecheck_refuses_the_checks_that_we_say_it_does() {
    let mut random = fastrand::Rng::with_seed(13);
    let suffixes = ["", "", "-NEXT", "-SAME", "-DAG", "-NOT", "-LABEL", "-COUNT-2"];
    let mut refusals = 0;
    for _ in 0..40 {
        let mut check = |_| {
            let prefix = random.choice(["ONE", "TWO", "OFF"]).unwrap();
            format!("; {prefix}{}: x\n", random.choice(suffixes).unwrap())
        };
        let checks: String = (0..4).map(&mut check).collect();
        let text = format!("; RUN: opt %s | FileCheck %s --check-prefixes=ONE,TWO\n{checks}");
        let project = Project::new().with("a.ll", &text).with("input", "x\n");
        let arguments = ["a.ll", "--check-prefixes=ONE,TWO", "--input-file=input"];
        let said = Run::of(project.program("FileCheck-22").args(arguments)).stderr;
        let is_orphan = said.contains("without previous");
        assert_eq!(!lines_with(&text, "next-without-previous").is_empty(), is_orphan, "{text}");
        if !is_orphan {
            let is_unused = said.contains("no check strings found");
            assert_eq!(!lines_with(&text, "prefix-without-checks").is_empty(), is_unused, "{text}");
        }
        refusals += usize::from(is_orphan);
    }
    assert!(refusals >= 5);
}
