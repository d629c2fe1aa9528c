//! Whatever happens to a worker, the user gets one clear message and no process stays behind.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;
use testing::{Client, Project, Run, executables};

use super::LLVM_RULES;

const VALID: &str = "define void @f() {\n  ret void\n}\n";
const REJECTED: &str =
    "define i24 @f() {\n  %x = call i24 @llvm.bswap.i24(i24 1)\n  ret i24 %x\n}\n";
const CRASHING: &str = include_str!("cases/crash.ll");
const GREEDY: &str = "@g = global <2000000000 x i64> splat (i64 1)\n";

/// LLVM's lexer takes minutes over this number.
fn endless() -> String {
    format!("@g = global i8 {}\n", "9".repeat(2_000_000))
}

/// The name of the build, which a worker gives after its own name when it is run by hand.
fn current_build() -> String {
    let message = Run::of(&mut Command::new(executables::worker())).stderr;
    message.split(' ').nth(1).unwrap().into()
}

/// A project whose workers start through a script, which notes their process ids.
struct Watched(Project);

impl Watched {
    fn real() -> Self {
        Self::script(&format!("exec '{}' \"$@\"", executables::worker()))
    }

    /// A stand-in that greets as a worker does, and then runs `script`.
    fn mock(script: &str) -> Self {
        Self::greeting(&current_build(), script)
    }

    fn greeting(build: &str, script: &str) -> Self {
        let frame = format!("\\000\\{:03o}{}", build.len(), "\\000".repeat(7));
        Self::script(&format!("printf '{frame}%s' {build} >&0\n{script}"))
    }

    fn script(script: &str) -> Self {
        let text = format!("#!/bin/sh\necho $$ >> \"$0.started\"\n{script}\n");
        let project = Project::new().with("source", text).with("worker.started", "");
        // A file that this process has open for writing cannot run, and other tests fork.
        Run::of(project.program("cp").args(["source", "worker"])).exits(0);
        fs::set_permissions(project.path("worker"), fs::Permissions::from_mode(0o755)).unwrap();
        Self(project)
    }

    fn with(self, name: &str, text: impl AsRef<[u8]>) -> Self {
        Self(self.0.with(name, text))
    }

    fn executable(&self) -> PathBuf {
        self.0.path("worker")
    }

    fn check(&self) -> Command {
        let mut command =
            self.0.command(&["check", "--select", LLVM_RULES, "--output-format", "concise"]);
        command.env("IRLENS_LLVM", self.executable());
        command
    }

    fn client(&self) -> Client {
        Client::launch().env("IRLENS_LLVM", self.executable()).start()
    }

    fn started(&self) -> Vec<Pid> {
        let ids = self.0.read("worker.started");
        ids.lines().map(|id| Pid::from_raw(id.parse().unwrap()).unwrap()).collect()
    }

    /// Waits for a worker that is deep in its request.
    fn busy(&self) -> Pid {
        let has_worked =
            |id| status(id, "time").split('.').next().unwrap().contains(|c| matches!(c, '1'..='9'));
        eventually(|| self.started().into_iter().find(|&id| has_worked(id)))
    }

    fn assert_all_end(&self) {
        let has_ended = |id| status(id, "stat").chars().next().is_none_or(|state| state == 'Z');
        eventually(|| self.started().into_iter().all(has_ended).then_some(()));
    }
}

/// A column of `ps`; empty once the process is gone.
fn status(id: Pid, column: &str) -> String {
    let arguments = ["-o", &format!("{column}="), "-p", &id.as_raw_pid().to_string()];
    Run::of(Command::new("ps").args(arguments)).stdout.trim().into()
}

#[track_caller]
fn eventually<T>(mut look: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(seen) = look() {
            return seen;
        }
        assert!(start.elapsed() < Duration::from_secs(25), "it never happened");
        std::thread::sleep(Duration::from_millis(50));
    }
}

#[test]
fn a_crash_and_a_limit_leave_the_other_files_checked() {
    let project =
        Watched::real().with("a.ll", CRASHING).with("b.ll", GREEDY).with("c.ll", REJECTED);
    let run = Run::of(&mut project.check()).exits(2);
    let run = run.prints("LLVM crashes as it reads this module").prints("bswap must be");
    assert!(!run.says("b.ll").says("the memory limit of 4096 MiB").stdout.contains("b.ll"));
    project.assert_all_end();
}

#[test]
fn both_fronts_go_on_to_the_rules_after_a_limit() {
    let text = format!("{}{GREEDY}", include_str!("../../editors/fixtures/spill.ll"));
    let project = Project::new().with("a.ll", &text);
    project.run(&["check"]).exits(2).says("the memory limit").prints("spill-pressure");
    let problems = Client::start().open(&text).problems();
    assert!(problems.iter().any(|line| line.starts_with("spill-pressure")), "{problems:?}");
}

#[test]
fn the_time_limit_ends_a_request() {
    let project = Watched::real().with("a.ll", endless());
    Run::of(project.check().env("IRLENS_TIME_LIMIT", "1")).exits(2).says("the time limit of 1 s");
    project.assert_all_end();
}

#[test]
fn a_limit_that_is_no_number_is_refused() {
    let project = Watched::real().with("a.ll", VALID);
    let run = Run::of(project.check().env("IRLENS_MEMORY_LIMIT", "4G"));
    run.exits(2).says("IRLENS_MEMORY_LIMIT is `4G`");
}

#[test]
fn endless_output_is_cut_off() {
    let huge_response = r"printf '\003\000\000\000\000\001\000\000\000' >&0; exec sleep 60";
    for script in ["exec yes complaint >&2", huge_response] {
        let project = Watched::mock(script).with("a.ll", VALID);
        Run::of(&mut project.check()).exits(2).says("the output limit");
        project.assert_all_end();
    }
}

#[test]
fn a_worker_that_cannot_start_is_named_and_blames_no_file() {
    for (script, words) in [
        ("echo 'libLLVM.so is lost' >&2; exit 127", "does not start: libLLVM.so is lost"),
        ("echo 'I am another program' >&0", "is not the worker of irlens"),
    ] {
        let project = Watched::script(script).with("a.ll", VALID).with("b.ll", VALID);
        let run = Run::of(&mut project.check()).exits(2).says(words);
        assert_eq!((run.stderr.matches(words).count(), run.stdout.as_str()), (1, ""));
    }
}

#[test]
fn a_worker_of_another_build_is_refused() {
    let version = env!("CARGO_PKG_VERSION");
    for build in [version, &format!("{version}+0123456789abcdef")] {
        let project = Watched::greeting(build, "exec sleep 60").with("a.ll", VALID);
        let run = Run::of(project.check().env("IRLENS_TIME_LIMIT", "1")).exits(2);
        run.says(&format!("is of another build ({build}) than irlens ({})", current_build()));
        project.assert_all_end();
    }
}

#[test]
fn a_worker_that_is_killed_as_it_starts_is_tried_once_more() {
    let real = executables::worker();
    let script = format!("mkdir \"$0.once\" && kill -KILL $$\nexec '{real}' \"$@\"");
    let project = Watched::script(&script).with("a.ll", REJECTED);
    Run::of(&mut project.check()).exits(1).prints("bswap must be");
    assert_eq!(project.started().len(), 2);

    let project = Watched::script("kill -KILL $$").with("a.ll", VALID);
    Run::of(&mut project.check()).exits(2).says("it was killed twice");
    assert_eq!(project.started().len(), 2);
}

#[test]
fn a_worker_can_make_no_file_where_it_stands() {
    let script = "head -c 1; touch stray 2>/dev/null || echo 'cannot write' >&2";
    Run::of(&mut Watched::mock(script).with("a.ll", VALID).check()).prints("cannot write");
}

#[test]
fn few_workers_serve_many_files() {
    let cores = std::thread::available_parallelism().unwrap().get();
    let project = (0..cores * 10).fold(Watched::real(), |project, number| {
        project.with(&format!("{number}.ll"), format!("@g = global i32 {number}\n"))
    });
    Run::of(&mut project.check()).exits(0);
    assert!((1..=cores).contains(&project.started().len()));
}

#[test]
fn a_killed_worker_is_no_fault_of_the_file() {
    let project = Watched::real().with("a.ll", endless());
    let run = std::thread::scope(|scope| {
        let run = scope.spawn(|| Run::of(&mut project.check()));
        kill_process(project.busy(), Signal::KILL).unwrap();
        run.join().unwrap()
    });
    assert_eq!(run.exits(2).says("killed by SIGKILL").stdout, "");
    assert_eq!(project.started().len(), 1);
}

#[test]
fn a_busy_worker_ends_with_its_killed_parent() {
    let project = Watched::real().with("a.ll", endless());
    let mut parent = project.check().stderr(Stdio::null()).spawn().unwrap();
    project.busy();
    parent.kill().unwrap();
    parent.wait().unwrap();
    project.assert_all_end();
}

#[test]
fn the_server_does_not_retry_a_crashing_text() {
    let project = Watched::real();
    let mut client = project.client();
    let mut file = client.open(CRASHING);
    let crashes =
        |problems: Vec<String>| problems.iter().any(|line| line.starts_with("llvm-crash"));
    assert!(crashes(file.problems()));
    assert!(!crashes(file.edit(0..CRASHING.len(), VALID).problems()));
    let started = project.started().len();
    for _ in 0..3 {
        assert!(crashes(file.edit(0..VALID.len(), CRASHING).problems()));
        assert!(!crashes(file.edit(0..CRASHING.len(), VALID).problems()));
    }
    assert_eq!(project.started().len(), started);
}

#[test]
fn the_server_outlives_its_workers_and_their_executable() {
    let project = Watched::real();
    let mut client = project.client();
    let is_judged = |client: &mut Client, name: &str| {
        let problems = client.open_as(name, &format!("; {name}\n{REJECTED}")).problems();
        problems.iter().any(|line| line.starts_with("llvm-verifier"))
    };
    let kill_all = || {
        for id in project.started() {
            let _may_be_gone = kill_process(id, Signal::KILL);
        }
        project.assert_all_end();
    };
    assert!(is_judged(&mut client, "a.ll"));
    kill_all();
    assert!(is_judged(&mut client, "b.ll"));
    assert_eq!(client.notices(), [""; 0]);

    fs::remove_file(project.executable()).unwrap();
    kill_all();
    assert!(!is_judged(&mut client, "c.ll") && !is_judged(&mut client, "d.ll"));
    let notices = client.notices();
    assert!(notices.len() == 1 && notices[0].contains("is missing"), "{notices:?}");
}

#[test]
fn the_server_says_that_a_busy_worker_was_killed_and_does_not_try_again_unasked() {
    let project = Watched::real();
    let mut client = project.client();
    let text = endless();
    let mut file = client.open(&text);
    kill_process(project.busy(), Signal::KILL).unwrap();
    let diagnostics = file.diagnostics();
    let notice = diagnostics.last().unwrap();
    assert!(notice["message"].as_str().unwrap().contains("killed by SIGKILL"), "{notice}");
    assert!(diagnostics.iter().all(|found| found["severity"] != 1), "{diagnostics:?}");
    assert_eq!(project.started().len(), 1);
    assert_eq!(file.edit(0..text.len(), "@g = global i8 0\n").diagnostics(), [] as [Value; 0]);
}

#[test]
fn a_busy_worker_ends_with_its_killed_server() {
    let project = Watched::real();
    let mut client = project.client();
    client.open(&endless());
    project.busy();
    client.kill();
    project.assert_all_end();
}

#[test]
fn an_edit_stops_the_work_on_the_text_before_it() {
    let project = Watched::real();
    let mut client = project.client();
    let text = endless();
    let mut file = client.open(&text);
    let busy = project.busy();
    let problems = file.edit(0..text.len(), REJECTED).problems();
    assert!(problems.iter().any(|line| line.starts_with("llvm-verifier")), "{problems:?}");
    eventually(|| status(busy, "stat").is_empty().then_some(()));
}

#[test]
fn a_worker_run_by_hand_explains_itself() {
    let mut command = Command::new(executables::worker());
    Run::of(&mut command).exits(2).says("is started by `irlens`");
}
