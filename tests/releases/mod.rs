//! Files of other releases of LLVM, and the user's own build. LLVM 19 is the second real release.

mod editor;
mod literals;
mod newer;
mod older;
mod upgrade;
mod user_build;

use testing::{Project, Run, irlens};

const LLVM_19: &str = "/usr/lib/llvm-19/bin";
const X86: &str = "target triple = \"x86_64-unknown-linux-gnu\"\n";

/// Runs `irlens COMMAND - ARGUMENTS…` on `text`, where `line` is the command and its arguments.
fn on(text: &str, line: &str) -> Run {
    let mut words: Vec<&str> = line.split(' ').collect();
    words.insert(1, "-");
    irlens(&words, text)
}

/// Each diagnostic of `check`, as its row, its severity and its rule.
fn findings(text: &str, flags: &str) -> Vec<String> {
    on(text, format!("check --output-format=json {flags}").trim_end()).findings()
}

/// What `llvm-as` of a release says against `text`, if it rejects it or drops its debug info.
fn complaint(release: u8, text: &str) -> Option<String> {
    let run = Project::new()
        .with("a.ll", text)
        .execute(&format!("llvm-as-{release} -disable-output a.ll"));
    Some(run.stderr).filter(|stderr| !stderr.is_empty())
}

/// A function of `%i`, `%x` and `%p` with these instructions, from line 2.
fn function(instructions: &str) -> String {
    format!("define void @f(i32 %i, float %x, ptr %p) {{\n  {instructions}\n  ret void\n}}\n")
}

fn with_ident(text: &str, ident: &str) -> String {
    format!("{text}!llvm.ident = !{{!90}}\n!90 = !{{!\"{ident}\"}}\n")
}
