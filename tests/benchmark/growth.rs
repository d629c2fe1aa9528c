//! What ten times the input costs, for each command and request on each shape of file.
//!
//! The figures are the processor time and the peak memory of irlens's own process, so LLVM's share is left out.

use std::io::{Read, Seek};
use std::process::Stdio;

use rustix::process::{Pid, WaitId, WaitIdOptions, waitid};
use serde_json::json;
use testing::{Client, Project, shapes};

const SIZES: [usize; 2] = [10_000, 100_000];
const MOST_TIME: f64 = 15.0;
const MOST_MEMORY: f64 = 12.0;
/// Shorter times count as this, since the kernel counts in hundredths of a second.
const LEAST_SECONDS: f64 = 0.03;
/// A command that takes longer is stopped, and is over the bound.
const MOST_SECONDS: f64 = 10.0;
/// The seconds after which LLVM is stopped. What irlens does with its answer is then not measured.
const LLVM_SECONDS: &str = "3";

const COMMANDS: [&str; 14] = [
    "check --no-cache a.ll",
    "check --no-cache --no-llvm --link --select=all --output-format=sarif a.ll",
    "check --no-llvm --diff --unsafe-fixes a.ll",
    "format --diff a.ll",
    "upgrade --diff --llvm-version=17 a.ll",
    "explain a.ll @f",
    "opt a.ll --passes=instsimplify --function=f --diff",
    "opt a.ll --passes=instsimplify --diff",
    "compile a.ll --function=f -O0",
    "cfg a.ll @f",
    "run --checked a.ll @f 1",
    "prove a.ll a.ll --function=f --time-limit=1",
    "compare a.ll a.ll",
    "server",
];

/// Runs the pairs of a shape and a command whose names have one of the words in `filter`. Says whether all stay in bounds.
pub fn run(filter: &str) -> bool {
    println!("\nThe cost of ten times the input, in time and in memory:");
    let is_wanted = |shape: &str, command: &str| {
        filter.split(',').any(|word| format!("{shape}: {command}").contains(word))
    };
    let mut holds = true;
    for (shape, generate) in shapes::ALL {
        let projects = SIZES.map(|size| Project::new().with("a.ll", generate(size)));
        for command in COMMANDS.iter().filter(|command| is_wanted(shape, command)) {
            let [small, large] = projects.each_ref().map(|project| match *command {
                "server" => session(&project.read("a.ll")),
                _ => cost(project, command),
            });
            let (time, memory) =
                (large.0.max(LEAST_SECONDS) / small.0.max(LEAST_SECONDS), large.1 / small.1);
            let is_over = !time.is_finite() || time > MOST_TIME || memory > MOST_MEMORY;
            let mark = if is_over { "OVER" } else { "" };
            println!(
                "  {time:5.1} {memory:5.1} {mark:4} {:6.2} s {:5.0} MB  {shape}: {command}",
                large.0, large.1
            );
            holds &= !is_over;
        }
    }
    holds
}

/// The seconds and megabytes of a command.
fn cost(project: &Project, command: &str) -> (f64, f64) {
    let mut errors = tempfile::tempfile().unwrap();
    let mut child = project.command(&Vec::from_iter(command.split(' ')));
    child
        .env("IRLENS_TIME_LIMIT", LLVM_SECONDS)
        .stdout(Stdio::null())
        .stderr(errors.try_clone().unwrap());
    let mut child = child.spawn().unwrap();
    // A process that has ended keeps its times until it is reaped, but not its peak.
    let (pid, mut megabytes) = (Pid::from_child(&child), 1.0);
    let has_ended = WaitIdOptions::EXITED | WaitIdOptions::NOWAIT | WaitIdOptions::NOHANG;
    while waitid(WaitId::Pid(pid), has_ended).unwrap().is_none() {
        megabytes = peak_megabytes(child.id()).unwrap_or(megabytes);
        if seconds(child.id()) > MOST_SECONDS {
            child.kill().unwrap();
            child.wait().unwrap();
            return (f64::INFINITY, megabytes);
        }
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    let (seconds, mut said) = (seconds(child.id()), String::new());
    errors.rewind().and_then(|()| errors.read_to_string(&mut said)).unwrap();
    assert!(
        child.wait().unwrap().code().is_some() && !said.contains("Usage:"),
        "{command}: {said}"
    );
    (seconds, megabytes)
}

/// The cost of opening a text, editing it, and making each request once.
fn session(text: &str) -> (f64, f64) {
    let mut client = Client::launch().rich().env("IRLENS_TIME_LIMIT", LLVM_SECONDS).start();
    let mut file = client.open(text);
    file.replace("  ret i32 %", "   ret i32 %").at("   ret i32 %$0");
    let params = file.params(
        json!({"context": {"includeDeclaration": true, "diagnostics": []}, "newName": "other"}),
    );
    let start = params["position"].clone();
    let screen = json!({"start": start, "end": {"line": start["line"].as_u64().unwrap() + 50, "character": 0}});
    let requests = "hover definition references documentHighlight completion rename codeAction inlayHint \
        semanticTokens/range semanticTokens/full documentSymbol codeLens foldingRange formatting prepareCallHierarchy";
    for method in requests.split(' ') {
        let mut params = params.clone();
        params["range"] = screen.clone();
        params["options"] = json!({"tabSize": 2, "insertSpaces": true});
        // Refusing is an answer too, as when a name is not defined.
        let _ = client.try_request(&format!("textDocument/{method}"), params);
    }
    (seconds(client.process_id()), peak_megabytes(client.process_id()).unwrap())
}

fn seconds(process: u32) -> f64 {
    let status = std::fs::read_to_string(format!("/proc/{process}/stat")).unwrap();
    let fields = status.rsplit_once(") ").unwrap().1.split(' ').skip(11).take(2);
    fields.map(|ticks| ticks.parse::<f64>().unwrap()).sum::<f64>() / 100.0
}

pub fn peak_megabytes(process: u32) -> Option<f64> {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    Some(peak.trim_end_matches("kB").trim().parse::<f64>().ok()? / 1024.0)
}
