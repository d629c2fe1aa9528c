//! Times the checked run beside LLVM's own interpreter, which checks nothing, and beside native code.
//!
//! `cargo bench --bench running` fails unless the checked run is faster on every small program.

#[expect(dead_code, reason = "the tests build more programs")]
#[path = "../running/real_programs.rs"]
mod real_programs;

use std::process::ExitCode;

use real_programs::{Built, clang, lua, source, zlib};
use testing::{Run, executables};

const ROUNDS: usize = 3;
/// How many times as much work native code gets, so that its time can be measured.
const NATIVE_FACTOR: u32 = 50;
/// LLVM's interpreter lacks most intrinsics, which vectors and fused arithmetic would need.
const PLAIN: [&str; 4] =
    ["-fno-vectorize", "-fno-slp-vectorize", "-ffp-contract=off", "-fno-builtin"];

fn main() -> ExitCode {
    let mut is_faster = true;
    println!("{:<14} {:>9} {:>16} {:>16}", "", "checked", "share of lli's", "times native");
    for kernel in ["calls", "sieve", "matrices", "trees"] {
        for level in ["-O0", "-O2"] {
            let built = clang(
                &[source("kernels.c")],
                &[&[level, &format!("-DKERNEL={kernel}")], &PLAIN[..]].concat(),
            );
            let (checked, output) = checked(&built, "2");
            let (peer, expected) =
                seconds(&built, "lli-22", &["-force-interpreter", "kernels.ll", "2"]);
            assert_eq!(output, expected);
            let native = seconds(&built, "./native", &[&(2 * NATIVE_FACTOR).to_string()]).0
                / f64::from(NATIVE_FACTOR);
            println!(
                "{:<14} {checked:>7.2} s {:>16.3} {:>16.0}",
                format!("{kernel} {level}"),
                checked / peer,
                checked / native
            );
            is_faster &= checked < peer;
        }
    }
    let script = "local t = {} for i = 1, 200000 do t[i] = ('%d'):format(i * 7919 % 200003) end table.sort(t) print(t[9])";
    let mut lua = lua("-O2");
    lua.project = lua.project.with("sort.lua", script);
    for (name, built, argument) in [("zlib -O2", zlib("-O2"), "1024"), ("Lua -O2", lua, "sort.lua")]
    {
        let ((checked, output), (native, expected)) =
            (checked(&built, argument), seconds(&built, "./native", &[argument]));
        assert_eq!(output, expected);
        println!("{name:<14} {checked:>7.2} s {:>16} {:>16.0}", "", checked / native);
    }
    if is_faster { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

fn checked(built: &Built, argument: &str) -> (f64, String) {
    seconds(built, &executables::irlens(), &built.checked(&[argument]))
}

/// The least CPU time of a few runs, by GNU `time`, and the output.
fn seconds(built: &Built, program: &str, arguments: &[&str]) -> (f64, String) {
    let once = |_| {
        let run =
            Run::of(built.project.program("time").args(["-f", "%U %S", program]).args(arguments))
                .exits(0);
        let times = run.stderr.lines().last().unwrap().split(' ');
        (times.map(|time| time.parse::<f64>().unwrap()).sum::<f64>(), run.stdout)
    };
    (0..ROUNDS).map(once).min_by(|one, other| one.0.total_cmp(&other.0)).unwrap()
}
