//! Floats in the spellings of LLVM 23, against the bits that LLVM 24 gives them.
//!
//! Its answers are recorded. `IRLENS_PRINT_24` names a command that prints a file as that release
//! does; with it, the test records them again.

use std::{env, fs};

use fastrand::Rng;
use itertools::Itertools;
use testing::{Project, llvm, read, repository_path};

use super::on;

const ANSWERS: &str = "tests/releases/cases/literals.txt";

/// Each type, with its bits and the largest decimal exponent of its range.
const TYPES: [(&str, u32, i32); 7] = [
    ("half", 16, 3),
    ("bfloat", 16, 37),
    ("float", 32, 37),
    ("double", 64, 307),
    ("x86_fp80", 80, 4000),
    ("fp128", 128, 4000),
    ("ppc_fp128", 128, 290),
];

fn literal(random: &mut Rng, (ty, bits, range): (&str, u32, i32), form: usize) -> String {
    let sign = ["+", "-"][random.usize(..2)];
    let mut digits = |base, count| String::from_iter((0..count).map(|_| random.digit(base)));
    match form {
        // The leading 1 of an `x86_fp80` is written, and LLVM does not keep a pattern without it.
        0 if bits == 80 => format!("f0x3{}C{}", digits(16, 3), digits(16, 15)),
        0 => format!("f0x3{}", digits(16, bits / 4 - 1)),
        1 => format!("{sign}nan(0x{})", digits(16, 1)),
        // LLVM 24 fails an assertion on a signalling `ppc_fp128`.
        2 if ty != "ppc_fp128" => format!("{sign}snan(0x1{})", digits(16, 1)),
        3 => format!("{sign}{}", ["inf", "qnan"][random.usize(..2)]),
        4 => format!("{sign}0x1.{}p{}", digits(16, 30), random.i32(-range..=range)),
        5 => format!("{sign}1.{}e-{}", digits(10, 6), range + 3),
        _ => format!("{sign}1.{}e{}", digits(10, 2 * form as u32), random.i32(-range..=range)),
    }
}

/// A module in which LLVM prints each literal's bits. It folds no cast of a `ppc_fp128`.
fn module() -> String {
    let mut random = Rng::with_seed(23);
    let cases = TYPES.into_iter().cartesian_product((0..2).flat_map(|_| 0..20));
    let global = |(index, ((ty, bits, range), form)): (usize, ((&str, u32, i32), usize))| {
        let literal = literal(&mut random, (ty, bits, range), form);
        match ty {
            "ppc_fp128" => format!("@g{index} = global {ty} {literal}\n"),
            _ => format!("@g{index} = global i{bits} bitcast ({ty} {literal} to i{bits})\n"),
        }
    };
    cases.enumerate().map(global).collect()
}

fn values(printed: &str) -> Vec<&str> {
    printed
        .lines()
        .filter(|line| line.starts_with('@'))
        .filter_map(|line| line.rsplit(' ').next())
        .collect()
}

#[test]
fn every_type_gets_the_bits_that_llvm_24_gives() {
    let module = module();
    if let Ok(command) = env::var("IRLENS_PRINT_24") {
        let printed = Project::new()
            .with("a.ll", &module)
            .execute(&format!("{command} a.ll"))
            .exits(0)
            .stdout;
        fs::write(repository_path(ANSWERS), values(&printed).join("\n") + "\n").unwrap();
    }
    let ours = llvm::optimize(&on(&module, "upgrade").exits(0).stdout, "verify");
    let (answers, mut compared) = (read(ANSWERS), 0);
    for (line, ours, theirs) in
        itertools::multizip((module.lines(), values(&ours), answers.lines()))
    {
        let ours = match ours.strip_prefix("0xM") {
            // LLVM 24 prints such a value's bits only where it has no short name.
            Some(_) if !theirs.starts_with("f0x") => continue,
            Some(digits) => format!("f0x{}{}", &digits[16..], &digits[..16]),
            None => ours.into(),
        };
        assert_eq!(ours, theirs, "{line}");
        compared += 1;
    }
    assert!(compared > 260, "{compared}");
}
