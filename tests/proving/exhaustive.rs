//! On narrow integers the interpreter can try every input and every choice. The prover must agree.

use std::collections::BTreeSet;
use std::fmt::Write;

use fastrand::Rng;
use interpret::{Choice, Host, Machine, Outcome, Program, Value};
use itertools::Itertools;
use num_bigint::BigUint;

use super::proved;

/// The pairs of each kind, unless `IRLENS_PAIRS` asks for more.
const PAIRS: u64 = 70;
const BITS: u32 = 3;

/// `A`, `B` and `C` stand for integers, and `K` for a truth value. `%t` is private to the line.
const OPERATIONS: &[&str] = &[
    "add WRAP i3 A, B",
    "sub WRAP i3 A, B",
    "mul WRAP i3 A, B",
    "shl WRAP i3 A, B",
    "lshr EXACT i3 A, B",
    "ashr EXACT i3 A, B",
    "udiv EXACT i3 A, B",
    "sdiv EXACT i3 A, B",
    "urem i3 A, B",
    "srem i3 A, B",
    "and i3 A, B",
    "or DISJOINT i3 A, B",
    "xor i3 A, B",
    "freeze i3 A",
    "icmp SAMESIGN TEST i3 A, B; select i1 %t, i3 C, i3 A",
    "icmp TEST i3 A, B; zext i1 %t to i3",
    "trunc WRAP i3 A to i2; sext i2 %t to i3",
    "trunc WRAP i3 A to i2; zext NNEG i2 %t to i3",
    "call i3 @llvm.SIGNmin(i3 A, i3 B)",
    "call i3 @llvm.SIGNmax(i3 A, i3 B)",
    "call i3 @llvm.SIGNadd.sat(i3 A, i3 B)",
    "call i3 @llvm.SIGNsub.sat(i3 A, i3 B)",
    "call i3 @llvm.SIGNshl.sat(i3 A, i3 B)",
    "call i3 @llvm.SIGNcmp(i3 A, i3 B)",
    "call i3 @llvm.abs(i3 A, i1 K)",
    "call i3 @llvm.ctlz(i3 A, i1 K)",
    "call i3 @llvm.cttz(i3 A, i1 K)",
    "call i3 @llvm.ctpop(i3 A)",
    "call range(i3 1, -2) i3 @llvm.bitreverse(i3 A)",
    "call i3 @llvm.fshl(i3 A, i3 B, i3 C)",
    "call i3 @llvm.fshr(i3 A, i3 B, i3 C)",
    "call {i3, i1} @llvm.SIGNARITH.with.overflow(i3 A, i3 B); extractvalue {i3, i1} %t, 1; sext i1 %t to i3",
    "insertelement <2 x i3> <i3 1, i3 2>, i3 A, i3 B; extractelement <2 x i3> %t, i3 C",
    "insertelement <2 x i3> <i3 1, i3 2>, i3 A, i1 K; call i3 @llvm.vector.reduce.SIGNmax(<2 x i3> %t)",
    "bitcast i3 A to <3 x i1>; shufflevector <3 x i1> %t, <3 x i1> <i1 0, i1 1, i1 poison>, <3 x i32> <i32 2, i32 4, i32 0>; bitcast <3 x i1> %t to i3",
];

/// Each word of an operation that stands for one of several, the longer words first.
const WORDS: &[(&str, &[&str])] = &[
    ("SAMESIGN", &["", "samesign"]),
    ("DISJOINT", &["", "disjoint"]),
    ("ARITH", &["add", "sub", "mul"]),
    ("EXACT", &["", "", "exact"]),
    ("WRAP", &["", "", "nsw", "nuw", "nuw nsw"]),
    ("NNEG", &["", "nneg"]),
    ("SIGN", &["s", "u"]),
    ("TEST", &["eq", "ne", "ult", "ule", "ugt", "uge", "slt", "sle", "sgt", "sge"]),
    ("K", &["false", "true"]),
];

/// An operation, the seed of its words, and its operands.
#[derive(Clone)]
struct Line(&'static str, u64, [String; 3]);

#[derive(Clone)]
struct Function {
    lines: Vec<Line>,
    /// Whether the last line runs only if the one before it gives an odd number.
    branches: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Result {
    Number(u64),
    Poison,
    Undefined,
}

/// Makes the choices that the digits of a number spell.
struct Digits(u64);

impl Host for Digits {
    fn choose(&mut self, _: Choice) -> Option<BigUint> {
        let digit = self.0 % (1 << BITS);
        self.0 >>= BITS;
        Some(digit.into())
    }
}

impl Line {
    fn new(random: &mut Rng, position: usize) -> Self {
        let operands = [(); 3].map(|()| match random.usize(..position + 5) {
            0 => "%x".into(),
            1 => "%y".into(),
            2 if random.u8(..12) == 0 => "poison".into(),
            2 => random.i8(-4..4).to_string(),
            _ => format!("%v{}", random.usize(position.saturating_sub(1)..position + 2)),
        });
        Self(random.choice(OPERATIONS).unwrap(), random.u64(..), operands)
    }

    fn text(&self, result: usize) -> String {
        let (random, mut text) = (&mut Rng::with_seed(self.1), self.0.to_owned());
        for (word, choices) in WORDS {
            text = text.replace(word, random.choice(*choices).unwrap());
        }
        for (letter, operand) in ["A", "B", "C"].iter().zip(&self.2) {
            text = text.replace(letter, operand);
        }
        let steps = text.split("; ").collect_vec();
        let step = |(index, step): (usize, &&str)| {
            let name = if index + 1 == steps.len() {
                format!("%v{result}")
            } else {
                format!("%t{result}.{}", index + 1)
            };
            format!("  {name} = {}\n", step.replace("%t", &format!("%t{result}.{index}")))
        };
        steps.iter().enumerate().map(step).collect()
    }
}

impl Function {
    fn new(random: &mut Rng) -> Self {
        let lines = (0..random.usize(1..4)).map(|position| Line::new(random, position)).collect();
        Self { lines, branches: random.u8(..5) == 0 }
    }

    /// The function with one small change.
    fn mutant(&self, random: &mut Rng) -> Self {
        let (mut mutant, position) = (self.clone(), random.usize(..self.lines.len()));
        let (other, line) = (Line::new(random, position), &mut mutant.lines[position]);
        match random.u8(..6) {
            0 => line.0 = other.0,
            1 => line.2.swap(0, 1),
            2 => line.2[1] = other.2[0].clone(),
            3 => mutant.branches ^= true,
            _ => line.1 = other.1,
        }
        mutant
    }

    /// The arguments pass through memory, which also keeps corner values from settling the matter.
    fn text(&self, name: &str, attributes: &str) -> String {
        let mut text = format!(
            "define i3 @{name}(i3 {attributes} %x, i3 {attributes} %y) {{\nentry:\n  %slot = alloca i3\n  \
             store i3 %x, ptr %slot\n  %v0 = load i3, ptr %slot\n  %v1 = add i3 %y, 0\n"
        );
        let (last, earlier) = self.lines.split_last().unwrap();
        text.extend(earlier.iter().enumerate().map(|(index, line)| line.text(index + 2)));
        let (before, result) = (earlier.len() + 1, earlier.len() + 2);
        if !self.branches {
            return format!("{text}{}  ret i3 %v{result}\n}}\n", last.text(result));
        }
        format!(
            "{text}  %odd = trunc i3 %v{before} to i1\n  br i1 %odd, label %then, label %done\nthen:\n{}  \
             br label %done\ndone:\n  %r = phi i3 [ %v{result}, %then ], [ %y, %entry ]\n  ret i3 %r\n}}\n",
            last.text(result)
        )
    }

    /// All that the function may do, for each input. `None` is poison.
    fn behaviour(&self, inputs: &[[Option<u64>; 2]]) -> Vec<BTreeSet<Result>> {
        let document = document::parse(&self.text("f", ""));
        let program = Program::new(&document.modules().collect_vec(), Default::default()).unwrap();
        let freezes = self.lines.iter().filter(|line| line.0.starts_with("freeze")).count() as u32;
        let run = |input: &[Option<u64>; 2], digits| {
            let mut machine = Machine::new(&program, Default::default());
            machine.start(
                program.named("f").unwrap(),
                input.map(|it| it.map_or(Value::poison(), Value::Bits)).into(),
            );
            match machine.run(&mut Digits(digits), 100) {
                Outcome::Returned(Value::Bits(bits)) => Result::Number(bits),
                Outcome::Returned(Value::Poison(_)) => Result::Poison,
                Outcome::Undefined(_) => Result::Undefined,
                outcome => panic!("{outcome:?}\n{}", self.text("f", "")),
            }
        };
        inputs
            .iter()
            .map(|input| (0..1 << (BITS * freezes)).map(|digits| run(input, digits)).collect())
            .collect()
    }
}

fn seeds() -> impl Iterator<Item = u64> {
    0..std::env::var("IRLENS_PAIRS").map_or(PAIRS, |count| count.parse().unwrap())
}

fn inputs(values: impl Iterator<Item = Option<u64>> + Clone) -> Vec<[Option<u64>; 2]> {
    values.clone().cartesian_product(values).map(Into::into).collect()
}

fn allows(source: &BTreeSet<Result>, target: Result) -> bool {
    source.contains(&target)
        || source.last().is_some_and(|&worst| worst >= target.max(Result::Poison))
}

#[test]
fn a_mutant_is_refuted_just_if_some_input_tells_it_apart() {
    let inputs = inputs((0..1 << BITS).map(Some).chain([None]));
    let pair = |seed| {
        let random = &mut Rng::with_seed(seed);
        let source = Function::new(random);
        let target = source.mutant(random);
        let mut both = source.behaviour(&inputs).into_iter().zip(target.behaviour(&inputs));
        let refines = both.all(|(old, new)| new.into_iter().all(|result| allows(&old, result)));
        (
            source.text(&format!("src_{seed}"), "") + &target.text(&format!("tgt_{seed}"), ""),
            refines,
        )
    };
    let pairs = seeds().map(pair).unique().collect_vec();
    let reports = proved(&pairs.iter().map(|(text, _)| text).join(""));
    assert_eq!(reports.len(), pairs.len());
    for ((text, refines), report) in pairs.iter().zip(&reports) {
        // The prover turns to `undef` only once it has proved all other inputs.
        let needs_undef = report["counterexample"].to_string().contains("undef");
        let holds = report["verdict"] == "correct" || report["verdict"] == "bounded" || needs_undef;
        assert!(report["verdict"] != "unknown" && holds == *refines, "{report}\n{text}");
    }
    let right = pairs.iter().filter(|(_, refines)| *refines).count();
    assert!((pairs.len() / 5..pairs.len() * 4 / 5).contains(&right), "{right} of {}", pairs.len());
}

/// A function and the table of its results refine each other only if the prover and the interpreter
/// agree on every result.
#[test]
fn a_function_equals_the_table_of_its_results() {
    let inputs = inputs((0..1 << BITS).map(Some));
    let table = |name: &str, results: &[BTreeSet<Result>]| {
        let mut text = format!(
            "define i3 @{name}(i3 noundef %x, i3 noundef %y) {{\n  %a = zext i3 %x to i6\n  %b = zext i3 %y to i6\n  \
             %high = shl i6 %a, 3\n  %key = or i6 %high, %b\n  switch i6 %key, label %undefined [\n"
        );
        for (key, results) in results.iter().enumerate() {
            match results.first().unwrap() {
                Result::Number(number) => {
                    writeln!(text, "    i6 {key}, label %is{number}").unwrap()
                }
                Result::Poison => writeln!(text, "    i6 {key}, label %poison").unwrap(),
                Result::Undefined => {}
            }
        }
        let returns =
            String::from_iter((0..1 << BITS).map(|it| format!("is{it}:\n  ret i3 {it}\n")));
        format!("{text}  ]\n{returns}poison:\n  ret i3 poison\nundefined:\n  unreachable\n}}\n")
    };
    let pairs = |seed: u64| {
        let random = &mut Rng::with_seed(seed);
        let mut function = Function::new(random);
        // Every operation gets its turn, where nothing hides its result.
        function.lines.last_mut().unwrap().0 = OPERATIONS[seed as usize % OPERATIONS.len()];
        let results = function.behaviour(&inputs);
        let name = |side, direction| format!("{side}_{seed}_{direction}");
        results.iter().all(|it| it.len() == 1).then(|| {
            let forth =
                function.text(&name("src", 0), "noundef") + &table(&name("tgt", 0), &results);
            [forth, table(&name("src", 1), &results) + &function.text(&name("tgt", 1), "noundef")]
        })
    };
    let pairs = seeds().filter_map(pairs).flatten().collect_vec();
    let reports = proved(&pairs.concat());
    assert!(reports.len() == pairs.len() && pairs.len() as u64 > PAIRS);
    for (text, report) in pairs.iter().zip(reports) {
        assert_eq!(report["verdict"], "correct", "{report}\n{text}");
    }
}
