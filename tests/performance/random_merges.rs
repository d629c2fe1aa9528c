//! Random code on structs gives the same results before and after its fixes.

use std::fmt::Write;

use fastrand::Rng;
use itertools::Itertools;
use testing::{Project, llvm};

use super::findings_in;
use super::merging::{RULES, fixed};

const FUNCTIONS: usize = 60;
const TYPES: [(&str, u32); 8] = [
    ("i8", 8),
    ("i8", 8),
    ("i16", 16),
    ("i16", 16),
    ("i32", 32),
    ("float", 32),
    ("<2 x i8>", 16),
    ("i64", 64),
];
/// Room for two structs at each of two pointers, and then for the values that are loaded.
const OUTPUT: usize = 288;
const MEMORY: usize = 608;

struct Program {
    random: Rng,
    types: String,
    functions: String,
    callers: String,
    values: usize,
}

struct Structure {
    name: String,
    fields: Vec<(&'static str, u32)>,
    alignment: &'static str,
    index: &'static str,
    /// What is attached to its loads.
    metadata: &'static str,
}

impl Program {
    fn new(seed: u64) -> Self {
        let (types, functions, callers) = Default::default();
        let mut program =
            Self { random: Rng::with_seed(seed), types, functions, callers, values: 0 };
        (0..FUNCTIONS).for_each(|number| program.function(number));
        program
    }

    fn value(&mut self, operation: String) -> String {
        self.values += 1;
        writeln!(self.functions, "  %v{} = {operation}", self.values).unwrap();
        format!("%v{}", self.values)
    }

    fn structure(&mut self, number: usize) -> Structure {
        let random = &mut self.random;
        let like = random.choice(TYPES).filter(|_| random.u8(..4) == 0);
        let fields: Vec<_> =
            (0..random.usize(2..=8)).map(|_| like.or(random.choice(TYPES)).unwrap()).collect();
        let list = fields.iter().map(|field| field.0).collect::<Vec<_>>().join(", ");
        let (open, close, alignment) =
            if random.bool() { ("<{", "}>", ", align 1") } else { ("{", "}", "") };
        writeln!(self.types, "%s{number} = type {open} {list} {close}").unwrap();
        let index = if random.bool() { "0" } else { "%index" };
        let metadata = if random.bool() { "" } else { ", !noundef !{}" };
        Structure { name: format!("%s{number}"), fields, alignment, index, metadata }
    }

    fn function(&mut self, number: usize) {
        let structure = self.structure(number);
        let overlaps = self.random.bool();
        let promise = if overlaps { "" } else { "noalias " };
        let parameters =
            format!("ptr {promise}%a, ptr {promise}%b, ptr noalias %out, i64 %index, i64 %x");
        writeln!(self.functions, "define void @f{number}({parameters}) {{").unwrap();
        for run in 0..self.random.usize(1..=3) {
            let first = self.random.usize(..structure.fields.len() - 1);
            let mut fields: Vec<_> = (first..structure.fields.len()).take(6).collect();
            if self.random.u8(..3) == 0 {
                self.random.shuffle(&mut fields);
            }
            let (kind, pointers) =
                (self.random.u8(..3), self.random.choice([["%a", "%b"], ["%b", "%a"]]).unwrap());
            for (position, field) in fields.into_iter().enumerate() {
                self.access(&structure, field, kind, pointers, 16 * (run * 6 + position));
                self.interfere();
            }
        }
        self.functions += "  ret void\n}\n";
        let second = if overlaps { 8 * self.random.usize(..2) } else { OUTPUT / 2 };
        self.caller(number, second);
    }

    fn access(
        &mut self,
        structure: &Structure,
        field: usize,
        kind: u8,
        [from, to]: [&str; 2],
        slot: usize,
    ) {
        let Structure { name, fields, alignment, index, metadata } = structure;
        let (ty, bits) = fields[field];
        let address = |base| format!("getelementptr {name}, ptr {base}, i64 {index}, i32 {field}");
        let value = match kind {
            0 if ty.starts_with('i') && self.random.u8(..3) > 0 => self.random.i8(..).to_string(),
            0 if bits == 64 => "%x".into(),
            0 => {
                let narrow = self.value(format!("trunc i64 %x to i{bits}"));
                self.value(format!("bitcast i{bits} {narrow} to {ty}"))
            }
            _ => {
                let source = self.value(address(from));
                self.value(format!("load {ty}, ptr {source}{alignment}{metadata}"))
            }
        };
        if kind < 2 {
            let destination = self.value(address(to));
            writeln!(self.functions, "  store {ty} {value}, ptr {destination}{alignment}").unwrap();
        }
        if kind == 2 || self.random.u8(..8) == 0 {
            let output = self.value(format!("getelementptr i8, ptr %out, i64 {slot}"));
            writeln!(self.functions, "  store {ty} {value}, ptr {output}").unwrap();
        }
    }

    /// Sometimes reads and changes a byte that the accesses around it may touch.
    fn interfere(&mut self) {
        let (choice, base, offset) =
            (self.random.u8(..14), self.random.choice(["%a", "%b"]).unwrap(), self.random.u8(..16));
        if choice < 2 {
            let byte = self.value(format!("getelementptr i8, ptr {base}, i64 {offset}"));
            let change = if choice == 0 {
                format!("call void @bump(ptr {byte})")
            } else {
                format!("store i8 90, ptr {byte}")
            };
            writeln!(self.functions, "  {change}").unwrap();
        }
    }

    /// Returns a hash of all memory. That is one vector, so that `sroa` can follow any overlap.
    fn caller(&mut self, number: usize, second: usize) {
        let random = &mut self.random;
        let (index, x) = (random.u8(..2), random.i64(..));
        let (bytes, words) = (format!("<{MEMORY} x i8>"), format!("<{} x i64>", MEMORY / 8));
        let content = (0..MEMORY).map(|_| format!("i8 {}", random.i8(..))).join(", ");
        let factors = (0..MEMORY / 8).map(|_| format!("i64 {}", random.i64(..) | 1)).join(", ");
        writeln!(
            self.callers,
            "define i64 @call{number}() {{
  %memory = alloca {bytes}, align 16
  store {bytes} <{content}>, ptr %memory, align 16
  %second = getelementptr i8, ptr %memory, i64 {second}
  %output = getelementptr i8, ptr %memory, i64 {OUTPUT}
  call void @f{number}(ptr %memory, ptr %second, ptr %output, i64 {index}, i64 {x})
  %bytes = load {bytes}, ptr %memory, align 16
  %words = bitcast {bytes} %bytes to {words}
  %products = mul {words} %words, <{factors}>
  %hash = call i64 @llvm.vector.reduce.add({words} %products)
  ret i64 %hash
}}"
        )
        .unwrap();
    }

    /// The text for `triple` before and after the fixes, each with its callers.
    fn versions(&self, triple: &str) -> [String; 2] {
        let bump = "define void @bump(ptr %p) nounwind willreturn memory(argmem: readwrite) {
  %old = load i8, ptr %p
  %new = add i8 %old, 1
  store i8 %new, ptr %p
  ret void
}";
        let before =
            format!("target triple = \"{triple}\"\n{}{bump}\n{}", self.types, self.functions);
        let found = findings_in(&Project::new().with("a.ll", &before), RULES, &[]);
        assert!(!found.is_empty(), "nothing merges on {triple}");
        [fixed(&before), before].map(|text| text + &self.callers)
    }
}

/// What each caller returns, by LLVM's constant folding, which follows any byte order and poison.
fn folded(text: &str) -> Vec<String> {
    const PASSES: &str = "-passes=cgscc(inline),function(instsimplify,sroa,\
        instcombine<no-verify-fixpoint>,instcombine<no-verify-fixpoint>)";
    let output =
        llvm::run("opt", &["-S", "-inline-threshold=100000", PASSES], text).exits(0).stdout;
    let results = output.lines().filter_map(|line| line.strip_prefix("  ret i64 "));
    let results: Vec<_> = results.map(String::from).collect();
    assert_eq!(results.iter().filter(|result| result.parse::<i64>().is_ok()).count(), FUNCTIONS);
    results
}

fn seeds() -> std::ops::Range<u64> {
    0..std::env::var("IRLENS_SEEDS").map_or(1, |count| count.parse().unwrap())
}

#[test]
#[cfg(target_arch = "x86_64")]
fn fixes_keep_the_results_when_run() {
    let calls = (0..FUNCTIONS).map(|n| {
        format!("%r{n} = call i64 @call{n}()\ncall i32 (ptr, ...) @printf(ptr @line, i64 %r{n})\n")
    });
    let main = format!(
        "@line = constant [6 x i8] c\"%lld\\0A\\00\"\ndeclare i32 @printf(ptr, ...)\ndefine i32 @main() {{\n{}ret i32 0\n}}",
        calls.collect::<String>()
    );
    for seed in seeds() {
        let versions = Program::new(seed).versions("x86_64-unknown-linux-gnu");
        let [after, before] = versions
            .each_ref()
            .map(|text| llvm::run("lli", &["-O0"], format!("{text}{main}")).exits(0).stdout);
        assert_eq!(after, before, "seed {seed}");
        assert_eq!(folded(&versions[0]), before.lines().collect::<Vec<_>>(), "seed {seed}");
    }
}

#[test]
fn fixes_keep_the_results_on_big_endian_targets() {
    for seed in seeds() {
        for triple in ["aarch64_be-unknown-linux-gnu", "powerpc64-unknown-linux-gnu"] {
            let [after, before] =
                Program::new(1000 + seed).versions(triple).map(|text| folded(&text));
            assert_eq!(after, before, "seed {seed} on {triple}");
        }
    }
}
