//! Times irlens beside `llvm-as`, in one run. Linux only.
//!
//! `cargo bench` makes its own inputs, and `cargo bench -- FILE...` takes yours. A C file is
//! taken for kernels, and is timed before and after the coalescing fixes. `growth` runs every
//! command on each shape of file, and `growth:WORD` only the pairs that have the word.

mod editor;
mod growth;
mod inputs;
mod kernels;

use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};
use std::time::Instant;

use testing::{Client, executables, repository_path};

const LLVM_AS: &[&str] = &["llvm-as-22", "-disable-output"];
const ROUNDS: usize = 5;

#[derive(Clone, Copy)]
struct Cost {
    seconds: f64,
    megabytes: f64,
}

fn main() -> ExitCode {
    let folder = tempfile::tempdir().unwrap();
    let given: Vec<PathBuf> =
        std::env::args().skip(1).filter(|word| !word.starts_with('-')).map(PathBuf::from).collect();
    let mut holds = true;
    // Cargo starts a benchmark in its package's folder.
    for file in given.iter().map(repository_path) {
        match file.extension() {
            Some(extension) if extension == "c" => holds &= kernels::run(&file),
            None if let Some(filter) =
                file.file_name().and_then(|it| it.to_str()?.strip_prefix("growth")) =>
            {
                holds &= growth::run(filter.trim_start_matches(':'));
            }
            _ => module(&file),
        }
    }
    if given.is_empty() {
        module(&inputs::compiled(folder.path()));
        holds = growth::run("") & kernels::run(&repository_path("tests/benchmark/kernels.c"));
    }
    if holds { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

fn module(file: &Path) {
    let irlens = executables::irlens();
    let verify = [&irlens, "check", "--isolated", "--no-cache", "--select", "verify"];
    let commands: [(&str, &[&str]); 4] = [
        ("llvm-as", LLVM_AS),
        ("check --no-llvm", &[&verify[..], &["--no-llvm"]].concat()),
        ("check --select verify", &verify),
        ("check", &verify[..4]),
    ];
    // Taking turns spreads a busy spell of the machine over all of them.
    let rounds: Vec<[Cost; 4]> =
        (0..ROUNDS).map(|_| commands.map(|(_, command)| run(command, file))).collect();
    let cost = |index: usize| typical(rounds.iter().map(|round| round[index]));
    let (peer, size) = (cost(0), file.metadata().unwrap().len() as f64 / 1e6);
    let name = file.file_name().unwrap().display();
    println!(
        "\n{name}, {size:.0} MB: llvm-as takes {:.0} ms and {:.0} MB. As shares of that:",
        peer.seconds * 1e3,
        peer.megabytes
    );
    let batch =
        (1..commands.len()).map(|index| (commands[index].0, cost(index).seconds / peer.seconds));
    for (figure, share) in
        batch.chain(editor::figures(&std::fs::read_to_string(file).unwrap(), peer))
    {
        println!("  {figure:<28} {share:.4}");
    }
}

/// GNU `time` gives the peak memory.
fn run(command: &[&str], file: &Path) -> Cost {
    let start = Instant::now();
    let output = Command::new("time")
        .args(["-f", "%M"])
        .args(command)
        .arg(file)
        .stdout(Stdio::null())
        .output();
    let (seconds, output) =
        (start.elapsed().as_secs_f64(), output.expect("the benchmark needs GNU `time`"));
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{command:?}: {said}");
    Cost { seconds, megabytes: said.lines().last().unwrap().parse::<f64>().unwrap() / 1024.0 }
}

fn typical(costs: impl Iterator<Item = Cost>) -> Cost {
    let (seconds, megabytes) = costs.map(|cost| (cost.seconds, cost.megabytes)).unzip();
    Cost { seconds: quantile(seconds, 0.5), megabytes: quantile(megabytes, 0.5) }
}

fn quantile(mut samples: Vec<f64>, share: f64) -> f64 {
    samples.sort_by(f64::total_cmp);
    samples[((samples.len() - 1) as f64 * share).round() as usize]
}
