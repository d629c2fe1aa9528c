//! LLVM 22's own programs, which are the tests' oracle.

use syntax::container::machine_ir::is_machine_ir;

use crate::{Project, Run};

/// Runs one of LLVM's programs, such as `opt`, on a file `a.ll` that holds `text`.
pub fn run(program: &str, flags: &[&str], text: impl AsRef<[u8]>) -> Run {
    let project = Project::new().with("a.ll", text);
    let mut command = project.program(format!("{program}-22"));
    // A crash would otherwise spend seconds on its stack trace.
    Run::of(command.args(flags).arg("a.ll").env("LLVM_DISABLE_SYMBOLIZATION", "1"))
}

/// The message of `llvm-as`, if it rejects `text`.
pub fn error(text: impl AsRef<[u8]>) -> Option<String> {
    let run = if is_machine_ir(&String::from_utf8_lossy(text.as_ref())) {
        run("llc", &["-x=mir", "-mtriple=x86_64", "-run-pass=none", "-o=-"], text)
    } else {
        run("llvm-as", &["-o", "a.bc"], text)
    };
    (run.status != Some(0)).then_some(run.stderr)
}

/// The module that `opt` prints after running `passes`.
#[track_caller]
pub fn optimize(text: &str, passes: &str) -> String {
    run("opt", &["-S", "-passes", passes], text).exits(0).stdout
}
