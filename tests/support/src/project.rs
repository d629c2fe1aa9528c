//! Runs irlens and other programs in a temporary folder.

use std::fs;
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

use crate::executables;

/// Runs `irlens` in an empty folder, with `input` on standard input.
pub fn irlens(arguments: &[&str], input: impl AsRef<[u8]>) -> Run {
    Project::new().pipe(arguments, input)
}

/// A temporary folder, and another for the cache of the runs in it.
pub struct Project(TempDir, TempDir);

/// A process that has ended.
#[derive(Debug)]
pub struct Run {
    /// The exit status, or none after a signal.
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
    /// Standard output, undecoded.
    pub bytes: Vec<u8>,
}

impl Default for Project {
    fn default() -> Self {
        Self::new()
    }
}

impl Project {
    pub fn new() -> Self {
        Self(
            TempDir::with_prefix("irlens-test").unwrap(),
            TempDir::with_prefix("irlens-cache").unwrap(),
        )
    }

    /// Adds a file, and the folders that lead to it.
    pub fn with(self, name: impl AsRef<Path>, content: impl AsRef<[u8]>) -> Self {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn cache(&self) -> &Path {
        self.1.path()
    }

    pub fn read(&self, name: impl AsRef<Path>) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn run(&self, arguments: &[&str]) -> Run {
        self.pipe(arguments, "")
    }

    /// Runs `irlens check` for JSON.
    pub fn check(&self, arguments: &[&str]) -> Run {
        self.run(&[&["check", "--output-format", "json"], arguments].concat())
    }

    /// Runs a line of `sh`, in which `$0` is irlens.
    pub fn shell(&self, line: &str) -> Run {
        Run::of(self.program("sh").args(["-c", line, &executables::irlens()]))
    }

    pub fn pipe(&self, arguments: &[&str], input: impl AsRef<[u8]>) -> Run {
        let mut stdin = tempfile::tempfile().unwrap();
        stdin.write_all(input.as_ref()).unwrap();
        stdin.rewind().unwrap();
        Run::of(self.command(arguments).stdin(stdin))
    }

    /// A command for `irlens`, for a test that sets the environment or the streams itself; finish with [`Run::of`].
    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = self.program(executables::irlens());
        command.args(arguments);
        command
    }

    /// Runs any program in this folder. Spaces separate the words of `line`.
    pub fn execute(&self, line: &str) -> Run {
        let mut words = line.split_whitespace();
        Run::of(self.program(words.next().unwrap()).args(words))
    }

    /// Any program, to run in this folder.
    pub fn program(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        command.current_dir(self.0.path()).env("IRLENS_CACHE_DIR", self.cache());
        for variable in ["IRLENS_LLVM", "IRLENS_PTXAS", "NO_COLOR", "CLICOLOR", "CLICOLOR_FORCE"] {
            command.env_remove(variable);
        }
        command
    }
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
        Self {
            status: output.status.code(),
            stdout: String::from_utf8_lossy(&output.stdout).into(),
            stderr: String::from_utf8_lossy(&output.stderr).into(),
            bytes: output.stdout,
        }
    }

    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "{}", self.transcript());
        self
    }

    /// Asserts that standard output holds `text`.
    #[track_caller]
    pub fn prints(self, text: &str) -> Self {
        assert!(self.stdout.contains(text), "{text:?} was not printed\n{}", self.transcript());
        self
    }

    /// Asserts that standard error holds `text`.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(self.stderr.contains(text), "{text:?} was not said\n{}", self.transcript());
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        match serde_json::from_str(&self.stdout) {
            Ok(value) => value,
            Err(error) => panic!("{error}\n{}", self.transcript()),
        }
    }

    /// Each diagnostic of JSON output, as `FILE:ROW CODE`.
    /// Each diagnostic in JSON, as its row, its severity and its rule.
    #[track_caller]
    pub fn findings(&self) -> Vec<String> {
        let describe = |it: &Value| {
            let [severity, rule] = ["severity", "code"].map(|key| it[key].as_str().unwrap());
            format!("{} {severity} {rule}", it["location"]["row"])
        };
        self.json().as_array().unwrap().iter().map(describe).collect()
    }

    #[track_caller]
    pub fn places(&self) -> Vec<String> {
        let place = |found: &Value| {
            let [file, code] = ["filename", "code"].map(|key| found[key].as_str().unwrap());
            format!("{file}:{} {code}", found["location"]["row"])
        };
        self.json().as_array().unwrap().iter().map(place).collect()
    }

    fn transcript(&self) -> String {
        format!("--- stdout\n{}\n--- stderr\n{}", self.stdout, self.stderr)
    }
}
