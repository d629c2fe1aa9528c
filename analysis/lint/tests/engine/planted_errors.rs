//! Errors planted in valid IR are each reported once, on their line.

use fastrand::Rng;
use testing::llvm;

use super::programs::Program;
use crate::support::{findings, verify};

/// The rule, the text to find in a line, and what to put in its place.
const ERRORS: &[(&str, &str, &str)] = &[
    ("syntax", "add i32 %n,", "add i32 %n"),
    ("syntax", "= icmp slt", "= icmp less"),
    ("syntax", "= load ", "= lod "),
    ("undefined-name", "add i32 %n,", "add i32 %nowhere,"),
    ("undefined-name", "ptr @table", "ptr @tables"),
    ("undefined-name", "!note !0", "!note !9"),
    ("undefined-name", "getelementptr %outer", "getelementptr %outre"),
    ("undefined-name", "br label %join0", "br label %gone"),
    ("type-mismatch", "i64 %wide0", "i16 %wide0"),
    ("type-mismatch", "= add i32 %n", "= fadd i32 %n"),
    ("invalid-cast", "= zext", "= trunc"),
    ("invalid-index", "i32 1, i32 1", "i32 1, i32 2"),
    ("invalid-index", "%whole0, 1, 0", "%whole0, 7, 0"),
    ("invalid-constant", "double 0.5", "float 0.1"),
    ("invalid-constant", "double 0.5", "double 5"),
    ("return-type", "ret i32 %merged", "ret i64 0 ; "),
    ("phi", ", [ %start, %entry ]", ""),
    ("dominance", "ret i32 %merged", "ret i32 %inner0 ; "),
    ("dominance", "add i32 %n,", "add i32 %part0,"),
];

/// These change a line's text alone, and leave the flow and the types as they were.
fn is_local(rule: &str, new: &str) -> bool {
    matches!(rule, "invalid-cast" | "invalid-constant")
        || new.contains("!9")
        || new.contains("@tables")
}

#[test]
fn each_planted_error_is_reported_once_on_its_line() {
    for seed in 0..300 {
        let mut random = Rng::with_seed(seed);
        let mut program = Program::new(&mut random, 6);
        let is_sampled = seed < 10;
        assert_eq!(findings(&verify(&program.text())), []);
        assert!(!is_sampled || llvm::error(program.text()).is_none());

        let mut planted = Vec::new();
        for lines in random.choose_multiple(program.functions.clone(), 4) {
            let first = random.choice(ERRORS).unwrap();
            let second = random.choice(ERRORS).filter(|second| is_local(second.0, second.2));
            for &(rule, old, new) in std::iter::once(first).chain(second) {
                let index = lines.clone().find(|&index| program.lines[index].contains(old));
                let Some(index) = index.filter(|&index| {
                    planted.iter().all(|&(line, other)| {
                        line != index as u32 + 1
                            && (other != rule || !lines.contains(&(line as usize)))
                    })
                }) else {
                    continue;
                };
                program.lines[index] = program.lines[index].replacen(old, new, 1);
                planted.push((index as u32 + 1, rule));
            }
        }
        planted.sort();
        assert_eq!(findings(&verify(&program.text())), planted, "seed {seed}\n{}", program.text());
        assert!(!is_sampled || llvm::error(program.text()).is_some());
    }
}
