//! Why a tool has no result, in words that a user can act on.

use std::sync::LazyLock;

use protocol::request::Failure;
use regex::Regex;

use crate::pipeline::PipelineError;

#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    #[error("{0}")]
    Refused(String),
    #[error(transparent)]
    Pipeline(#[from] PipelineError),
    #[error("{0}")]
    Crash(Crash),
    #[error(transparent)]
    Llvm(Failure),
}

/// A fatal error in LLVM, or a crash of the worker.
#[derive(Clone, Debug)]
pub struct Crash {
    pub pass: Option<String>,
    /// The function's name, without its sigil.
    pub function: Option<String>,
    pub reason: String,
}

impl From<String> for Error {
    fn from(message: String) -> Self {
        Self::Refused(message)
    }
}

impl From<Failure> for Error {
    fn from(failure: Failure) -> Self {
        match failure {
            Failure::Crash(output) => Self::Crash(Crash::parse(&output)),
            failure => Self::Llvm(failure),
        }
    }
}

impl Crash {
    /// Reads the worker's last output. That starts with the line by which LLVM's pass managers, old
    /// and new, say what they are doing.
    fn parse(output: &str) -> Self {
        static RUNNING: LazyLock<Regex> = LazyLock::new(|| {
            let unit = r#"(?:function ['"]@?"?(.*?)"?['"]\.?|.*)"#;
            Regex::new(&format!(r#"^Running pass ['"](.*?)['"] on {unit}\n"#)).expect("it is valid")
        });
        let Some(running) = RUNNING.captures(output) else {
            return Self { pass: None, function: None, reason: output.into() };
        };
        let part = |index| running.get(index).map(|part| part.as_str().to_owned());
        Self { pass: part(1), function: part(2), reason: output[running[0].len()..].into() }
    }

    /// The first line of the reason, without the addresses and node numbers that differ by run.
    pub fn summary(&self) -> String {
        static NODE: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r",? ?\b(0x[0-9a-f]{6,}|t[0-9]+)\b:?").expect("it is valid")
        });
        NODE.replace_all(self.reason.lines().next().unwrap_or_default(), "").into()
    }
}

impl std::fmt::Display for Crash {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let summary = self.summary();
        let unit = self.function.as_ref().map_or("the module".into(), |name| format!("`@{name}`"));
        if let Some(operation) = summary.strip_prefix("Cannot select:") {
            let operation = operation.trim().trim_start_matches("intrinsic %");
            return write!(
                f,
                "cannot compile {unit}: the target has no instruction for `{operation}` \
                 (LLVM: \"Cannot select\"); it may need another CPU, a feature or another target"
            );
        }
        let verb = if summary == "segmentation fault" { "crashed" } else { "gave up" };
        write!(f, "LLVM {verb} on {unit}")?;
        if let Some(pass) = &self.pass {
            write!(f, ", in the pass `{pass}`")?;
        }
        write!(f, ": {}", self.reason)
    }
}
