//! Random functions are run by `lli`, and no value falls outside what irlens showed for it.

use std::collections::HashMap;
use std::fmt::Write;

use fastrand::Rng;
use serde_json::Value;
use testing::{Client, Project, Run};

use super::explained;

const FUNCTIONS: u64 = 40;
const CALLS: usize = 60;

/// A function with a branch and a loop, free of poison and undefined behaviour.
struct Program {
    random: Rng,
    width: u32,
    /// `T` stands for the integer type. A header and its phis are one entry.
    lines: Vec<String>,
    in_scope: Vec<String>,
}

impl Program {
    fn new(seed: u64) -> Self {
        let mut random = Rng::with_seed(seed);
        let width = [8, 8, 13, 32, 64][random.usize(..5)];
        let mut program =
            Self { random, width, lines: Vec::new(), in_scope: vec!["%a".into(), "%b".into()] };
        program.block("entry", 5);
        let (tested, test) = (program.value(), program.predicate());
        let bound = program.constant();
        program.lines.push(format!("%taken = icmp {test} T {tested}, {bound}"));
        program.lines.push("br i1 %taken, label %then, label %else".into());
        let [then, otherwise] = ["then", "else"].map(|name| program.arm(name, &tested));
        program
            .lines
            .push(format!("join:\n%merged = phi T [ {then}, %then ], [ {otherwise}, %else ]"));
        program.in_scope.push("%merged".into());
        program.counted_loop();
        program.block("exit", 3);
        program.lines.push("ret void".into());
        program
    }

    fn block(&mut self, name: &str, length: usize) {
        self.lines.push(format!("{name}:"));
        (0..length).for_each(|_| self.instruction());
    }

    fn arm(&mut self, name: &str, tested: &str) -> String {
        let outer = self.in_scope.clone();
        self.in_scope.push(tested.into());
        self.block(name, 3);
        self.lines.push("br label %join".into());
        std::mem::replace(&mut self.in_scope, outer).pop().unwrap()
    }

    fn counted_loop(&mut self) {
        let (start, step, trips) = (self.operand(), self.constant(), self.random.u8(1..12));
        self.lines.push("br label %loop".into());
        self.lines.push(format!(
            "loop:\n%trip = phi T [ 0, %join ], [ %trips, %loop ]\n%i = phi T [ {start}, %join ], [ %next, %loop ]"
        ));
        self.in_scope.extend(["%trip".into(), "%i".into()]);
        (0..4).for_each(|_| self.instruction());
        let operator = ["add", "add", "mul", "xor"][self.random.usize(..4)];
        self.lines.push(format!("%next = {operator} T %i, {step}"));
        self.lines.push("%trips = add T %trip, 1".into());
        self.lines.push(format!("%more = icmp ult T %trips, {trips}"));
        self.lines.push("br i1 %more, label %loop, label %exit".into());
    }

    fn instruction(&mut self) {
        let name = format!("%v{}", self.lines.len());
        let (left, right) = (self.value(), self.operand());
        let operation = match self.random.u8(..10) {
            0..5 => format!(
                "{} T {left}, {right}",
                self.pick(&["add", "sub", "mul", "and", "and", "or", "or", "xor"])
            ),
            5 | 6 => format!(
                "{} T {left}, {}",
                self.pick(&["shl", "lshr", "ashr"]),
                self.random.u32(..self.width)
            ),
            7 => format!(
                "{} T {left}, {}",
                self.pick(&["udiv", "urem", "sdiv", "srem"]),
                self.random.u8(1..100)
            ),
            8 => format!(
                "call T @llvm.{}.T(T {left}, T {right})",
                self.pick(&["umin", "umax", "smin", "smax"])
            ),
            _ => {
                self.lines.push(format!("{name}.low = trunc T {left} to i5"));
                format!("{} i5 {name}.low to T", self.pick(&["zext", "sext"]))
            }
        };
        self.lines.push(format!("{name} = {operation}"));
        self.in_scope.push(name);
    }

    fn pick(&mut self, words: &[&'static str]) -> &'static str {
        words[self.random.usize(..words.len())]
    }

    fn predicate(&mut self) -> &'static str {
        self.pick(&["ult", "ugt", "slt", "sgt", "eq", "ne"])
    }

    /// Most often a recent one, so that facts build on each other.
    fn value(&mut self) -> String {
        let reach = if self.random.bool() { 2 } else { self.in_scope.len() };
        self.in_scope[self.in_scope.len() - 1 - self.random.usize(..reach)].clone()
    }

    fn constant(&mut self) -> String {
        let number = self.random.i64(..) >> self.random.u32(64 - self.width..64);
        number.to_string()
    }

    fn operand(&mut self) -> String {
        if self.random.bool() { self.value() } else { self.constant() }
    }

    fn function(&self, body: &str) -> String {
        format!("define void @f(T %a, T %b) {{\n{body}\n}}\n")
            .replace('T', &format!("i{}", self.width))
    }

    fn text(&self) -> String {
        self.function(&self.lines.join("\n"))
    }

    /// Each value as it is computed, from calls with random arguments.
    fn run(&mut self) -> Vec<(String, u64)> {
        let (mut body, mut names) = (String::new(), Vec::new());
        for lines in &self.lines {
            let _ = writeln!(body, "{lines}");
            let results = lines.lines().filter_map(|line| line.split_once(" = "));
            let results =
                results.filter(|(_, rest)| !rest.starts_with("icmp")).map(|(name, _)| name);
            let arguments = ["%a", "%b"].into_iter().filter(|_| lines == "entry:");
            for name in arguments.chain(results) {
                let (index, ty) = (names.len(), if name.ends_with(".low") { "i5" } else { "T" });
                let _ = writeln!(
                    body,
                    "{name}.wide = zext {ty} {name} to i65\n{name}.seen = trunc i65 {name}.wide to i64"
                );
                let _ = writeln!(
                    body,
                    "call i32 (ptr, ...) @printf(ptr @format, i32 {index}, i64 {name}.seen)"
                );
                names.push(name.to_owned());
            }
        }
        let mut text = self.function(&body) + PRINTING + "define i32 @main() {\n";
        for _ in 0..CALLS {
            let (width, a, b) = (self.width, self.constant(), self.constant());
            let _ = writeln!(text, "call void @f(i{width} {a}, i{width} {b})");
        }
        let project = Project::new().with("traced.ll", text + "ret i32 0\n}\n");
        let run = Run::of(project.program("lli-22").args(["-O0", "traced.ll"])).exits(0);
        let seen = run.stdout.lines().map(|line| line.split_once(' ').unwrap());
        seen.map(|(index, bits)| {
            (names[index.parse::<usize>().unwrap()].clone(), bits.parse().unwrap())
        })
        .collect()
    }
}

const PRINTING: &str =
    "@format = constant [9 x i8] c\"%d %llu\\0A\\00\"\ndeclare i32 @printf(ptr, ...)\n";

fn signed(bits: u64, width: usize) -> i128 {
    i128::from(bits) << (128 - width) >> (128 - width)
}

fn matches(pattern: &str, bits: u64) -> bool {
    let mut digits = pattern.chars().rev().filter(|&digit| digit != ' ').enumerate();
    digits.all(|(bit, digit)| digit == '?' || (digit == '1') == (bits >> bit & 1 == 1))
}

fn holds(facts: &Value, bits: u64) -> bool {
    let pattern = facts["known_bits"]["pattern"].as_str().unwrap();
    let within = |range: &Value, number: i128| {
        let end = |key: &str| range[key].as_str().unwrap().parse::<i128>().unwrap();
        range.is_null() || (end("least")..=end("most")).contains(&number)
    };
    let number = signed(bits, pattern.len());
    let kept = pattern.len() - facts["sign_bits"].as_u64().unwrap() as usize + 1;
    matches(pattern, bits)
        && within(&facts["unsigned_range"], bits.into())
        && within(&facts["signed_range"], number)
        && signed(bits, kept) == number
        && (facts["non_zero"] == false || bits != 0)
        && (facts["power_of_two"] == false || bits.is_power_of_two())
}

/// Whether the instruction on `line`, which gave `result`, would not have been poison with `flag`.
fn keeps(flag: &str, line: &str, result: u64, latest: &HashMap<String, u64>) -> bool {
    let words: Vec<_> = line.split([' ', ',']).filter(|word| !word.is_empty()).collect();
    // A comparison has its predicate before its type.
    let words = if words[2] == "icmp" { [&words[..3], &words[4..]].concat() } else { words };
    let width = |ty: &str| ty[1..].parse::<usize>().unwrap();
    let (from, is_cast) = (width(words[3]), words[5] == "to");
    let read = |bits, width| if flag == "nsw" { signed(bits, width) } else { i128::from(bits) };
    let operand = |word: &str| {
        let bits = latest.get(word).copied().unwrap_or_else(|| word.parse::<i64>().unwrap() as u64);
        read(bits & u64::MAX >> (64 - from), from)
    };
    let (left, result) =
        (operand(words[4]), read(result, if is_cast { width(words[6]) } else { from }));
    match words[2] {
        "zext" => left >> (from - 1) == 0,
        "icmp" => left >> (from - 1) == operand(words[5]) >> (from - 1),
        "trunc" => left == result,
        "or" => left & operand(words[5]) == 0,
        "add" => left + operand(words[5]) == result,
        "sub" => left - operand(words[5]) == result,
        "mul" => left.checked_mul(operand(words[5])) == Some(result),
        "shl" => left << operand(words[5]) == result,
        "lshr" | "ashr" => left % (1 << operand(words[5])) == 0,
        "udiv" => left % operand(words[5]) == 0,
        "sdiv" => signed(left as u64, from) % signed(operand(words[5]) as u64, from) == 0,
        opcode => panic!("`{opcode}` takes no `{flag}`"),
    }
}

#[test]
fn definitions_stay_within_their_bits_ranges_and_flags() {
    let (mut known, mut flags) = (0, 0);
    for seed in 0..FUNCTIONS {
        let mut program = Program::new(seed);
        let text = program.text();
        let project = Project::new().with("a.ll", &text);
        let explanation = explained(&project, "a.ll", "@f");
        let values = explanation["values"].as_array().unwrap();
        let mut latest = HashMap::new();
        for (name, bits) in program.run() {
            let facts = values.iter().find(|facts| facts["name"] == *name).unwrap();
            assert!(holds(facts, bits), "{name} was {bits}, against {facts:#} in\n{text}");
            for flag in facts["provable_flags"].as_array().unwrap() {
                let line =
                    text.lines().find(|line| line.starts_with(&format!("{name} ="))).unwrap();
                assert!(
                    keeps(flag.as_str().unwrap(), line, bits, &latest),
                    "{flag}: {line}\n{text}"
                );
                flags += 1;
            }
            known += usize::from(!facts["unsigned_range"].is_null());
            latest.insert(name, bits);
        }
    }
    assert!(known > 10_000 && flags > 1000, "the facts were too few to tell: {known}, {flags}");
}

#[test]
fn uses_under_a_branch_stay_within_their_bits() {
    let (mut client, mut sharper) = (Client::start(), 0);
    for seed in 0..FUNCTIONS {
        let mut program = Program::new(seed);
        let text = program.text();
        let arms = &text[text.find("then:").unwrap()..text.find("join:").unwrap()];
        let mut file = client.open_as(&format!("{seed}.ll"), &text);
        let mut patterns = HashMap::new();
        for line in arms.lines().filter(|line| line.starts_with("%v")) {
            let (result, operation) = line.split_once(" = ").unwrap();
            let (before, operand) = operation.split_at(operation.find('%').unwrap());
            let hover = file.at(&format!("{result} = {before}$0{operand}")).hover();
            let pattern =
                hover.split("**Known bits:** `").nth(1).unwrap().split('`').next().unwrap();
            patterns
                .insert(result, (operand.split([',', ' ']).next().unwrap(), pattern.to_owned()));
            sharper += usize::from(hover.contains("At this use"));
        }
        let mut latest = HashMap::new();
        for (name, bits) in program.run() {
            if let Some((operand, pattern)) = patterns.get(&*name) {
                assert!(
                    matches(pattern, latest[*operand]),
                    "{operand} in {name}: {pattern}\n{text}"
                );
            }
            latest.insert(name, bits);
        }
    }
    assert!(sharper > 10, "branches taught too little to tell: {sharper}");
}
