//! Random functions give the same result in the interpreter and in `lli`, before and after `-O2`.
//!
//! `IRLENS_SEEDS=100..2000` runs other seeds, and more of them.

use interpret::{Choice, ChoiceKind, Host, Machine, Options, Outcome, Program, Value};
use ir::{DataLayout, Triple};
use num_bigint::BigUint;
use testing::llvm;

use super::generator;

const FUNCTIONS: usize = 40;
/// A function with undefined behaviour may loop for ever once it is optimized.
const MAX_STEPS: u64 = 100_000;

/// Notes whether the result is one of several that the Language Reference allows.
#[derive(Default)]
struct Watch {
    had_choice: bool,
}

impl Host for Watch {
    fn choose(&mut self, choice: Choice) -> Option<BigUint> {
        self.had_choice |= choice.kind != ChoiceKind::Undef;
        None
    }
}

/// Each function's result, if it has just one.
fn interpreted(text: &str, trace: bool) -> Vec<Result<u64, String>> {
    let document = document::parse(text);
    let layout = DataLayout::of_triple(Triple::new(&triple())).unwrap();
    let program = Program::new(&[document.modules().next().unwrap()], layout).unwrap();
    let result = |index| {
        let (mut machine, mut watch) =
            (Machine::new(&program, Options { trace, ..Options::default() }), Watch::default());
        machine.start(program.named(&format!("f{index}")).unwrap(), Vec::new());
        match machine.run(&mut watch, MAX_STEPS) {
            Outcome::NotModelled(fault) => panic!("@f{index}: {}", fault.message),
            Outcome::Returned(Value::Bits(hash)) if !watch.had_choice || !trace => Ok(hash),
            outcome => Err(format!("{outcome:?}")),
        }
    };
    (0..FUNCTIONS).map(result).collect()
}

fn triple() -> String {
    format!("{}-unknown-linux-gnu", std::env::consts::ARCH)
}

/// The results of some of the functions in machine code.
fn compiled(text: &str, functions: &[usize]) -> Vec<u64> {
    let call = |index| {
        format!(
            "  %r{index} = call i64 @f{index}()\n  call i32 (ptr, ...) @printf(ptr @format, i64 %r{index})\n"
        )
    };
    let main = format!(
        "define i32 @main() {{\n{}  ret i32 0\n}}\n",
        String::from_iter(functions.iter().map(call))
    );
    let text = format!(
        "{text}{main}@format = constant [5 x i8] c\"%lu\\0A\\00\"\ndeclare i32 @printf(ptr, ...)\n"
    );
    llvm::run("lli", &[], text).exits(0).stdout.lines().map(|line| line.parse().unwrap()).collect()
}

/// How many of a seed's functions are clean, and each way in which one of those differs.
fn compare(seed: u64) -> (usize, Vec<String>) {
    let before =
        format!("target triple = \"{}\"\n{}", triple(), generator::module(seed, FUNCTIONS));
    let after = llvm::optimize(&before, "default<O2>");
    // A traced run takes no shortcut, and so is the plain meaning of each instruction.
    let expected = interpreted(&before, true);
    let clean: Vec<usize> = (0..FUNCTIONS).filter(|&index| expected[index].is_ok()).collect();
    let of_clean =
        |all: Vec<Result<u64, String>>| clean.iter().map(|&index| all[index].clone()).collect();
    let others: [(&str, Vec<_>); 4] = [
        ("with shortcuts", of_clean(interpreted(&before, false))),
        ("interpreted after -O2", of_clean(interpreted(&after, false))),
        ("in lli", compiled(&before, &clean).into_iter().map(Ok).collect()),
        ("in lli after -O2", compiled(&after, &clean).into_iter().map(Ok).collect()),
    ];
    let mut differences = Vec::new();
    for (way, results) in others {
        let different =
            clean.iter().zip(results).filter(|(index, result)| *result != expected[**index]);
        differences.extend(
            different.map(|(index, result)| format!("seed {seed}, @f{index}, {way}: {result:?}")),
        );
    }
    if !differences.is_empty() {
        std::fs::write(format!("{}/generated-{seed}.ll", env!("CARGO_TARGET_TMPDIR")), before)
            .unwrap();
    }
    (clean.len(), differences)
}

#[test]
#[cfg(all(target_arch = "x86_64", target_os = "linux"))]
fn clean_functions_agree_with_lli_before_and_after_optimization() {
    let seeds = std::env::var("IRLENS_SEEDS").unwrap_or("0..3".into());
    let (first, end) = seeds.split_once("..").expect("IRLENS_SEEDS is a range");
    let (clean, differences): (Vec<_>, Vec<_>) =
        (first.parse().unwrap()..end.parse().unwrap()).map(compare).unzip();
    let (all, clean) = (clean.len() * FUNCTIONS, clean.iter().sum::<usize>());
    println!("{clean} of {all} functions are clean");
    let folder = env!("CARGO_TARGET_TMPDIR");
    assert!(
        differences.iter().all(Vec::is_empty),
        "{}\nThe modules are in {folder}.",
        differences.concat().join("\n")
    );
    assert!(clean * 5 > all);
}
