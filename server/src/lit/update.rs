//! Writes a test's checks afresh, with LLVM's script for its kind, on a copy.

use std::env;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use document::Document;
use itertools::Itertools;
use protocol::request::Failure;
use syntax::lines::LineEnd;
use syntax::lit::LitTest;
use tokio_util::sync::CancellationToken;

use super::Toolchain;
use super::suite::{self, TestFile};
use crate::config::suite_root;
use crate::files;
use crate::process::Process;

const UTILS_VARIABLE: &str = "IRLENS_LLVM_UTILS";
const POLL_INTERVAL: Duration = Duration::from_millis(50);

pub(crate) struct Update<'a> {
    pub toolchain: &'a Toolchain<'a>,
    /// The folder of the scripts, if the user has named one.
    pub utils: Option<&'a Path>,
    /// The only function to update, without its `@`.
    pub function: Option<&'a str>,
    pub limit: Duration,
    pub cancellation: &'a CancellationToken,
}

pub(crate) struct Updated {
    pub bytes: Vec<u8>,
    /// What the script warned of.
    pub warnings: Vec<String>,
}

impl Update<'_> {
    /// The new content for the test at the absolute `path`, which now holds `bytes`.
    pub fn run(&self, path: &Path, bytes: &[u8]) -> Result<Updated> {
        let text = str::from_utf8(bytes).context("LLVM's scripts read only UTF-8")?;
        let name = script_name(text)?;
        let script = self.find(&name, path)?;
        let folder = tempfile::Builder::new().prefix("irlens-").tempdir()?;
        let test = TestFile { path: path.into(), content: Some(bytes.into()), is_narrowed: false };
        let root = suite::mirror([&test], &folder.path().join("source"))?;
        let copy = root.join(path.strip_prefix(suite_root(path))?);
        let log = self.execute(&script, &copy, folder.path())?;
        let log = log.replace(&*copy.to_string_lossy(), &path.to_string_lossy());
        let new = files::read(&copy)?;
        let new = str::from_utf8(&new).context("the script wrote no valid text")?;
        let new = self.without_function(&new.replace("\r\n", "\n"));
        let warnings = log.lines().filter_map(|line| line.strip_prefix("WARNING: "));
        Ok(Updated {
            bytes: LineEnd::of(bytes).adapt(&new).as_bytes().into(),
            warnings: warnings.map(String::from).collect(),
        })
    }

    /// A script notes its flags in the test and obeys them ever after, so each later update would
    /// skip all the other functions.
    fn without_function(&self, text: &str) -> String {
        let Some(name) = self.function else { return text.into() };
        let flag = format!(" --function {}", exact(name));
        text.replacen(&format!(" UTC_ARGS:{flag}\n"), "\n", 1).replacen(&flag, "", 1)
    }

    /// Finds a script in the user's folder, or in the source tree around the test or the build.
    fn find(&self, name: &str, test: &Path) -> Result<PathBuf> {
        let from_environment = || env::var_os(UTILS_VARIABLE).filter(|it| !it.is_empty());
        let named = self.utils.map(PathBuf::from).or_else(|| from_environment().map(PathBuf::from));
        let in_tree = |folder: &Path| {
            let places = ["", "utils", "llvm/utils"].map(|below| folder.join(below).join(name));
            places
                .into_iter()
                .find(|it| it.is_file() && it.with_file_name("UpdateTestChecks").is_dir())
        };
        if let Some(folder) = named {
            let missing = || format!("there is no `{name}` in `{}`", folder.display());
            return in_tree(&files::absolute(&folder)).with_context(missing);
        }
        let folders = test.ancestors().skip(1).chain(self.toolchain.bin.ancestors());
        // Anyone can put a script in a folder such as `/tmp`.
        folders.filter(|folder| !files::is_shared(folder)).find_map(in_tree).with_context(|| {
            format!(
                "`{name}` comes only with LLVM's source, and the test is in no such tree; get it \
                 with `git clone` or `apt-get source`, and name its `llvm/utils` with `--llvm-utils`"
            )
        })
    }

    /// Runs the script, and gives what it printed.
    fn execute(&self, script: &Path, test: &Path, folder: &Path) -> Result<String> {
        let path = self.toolchain.path()?;
        let mut process = Process::spawn_guarded("python3".as_ref(), |command| {
            command.arg("-B").arg(script).arg(test).current_dir(folder).env("PATH", path);
            command.args(self.function.map(|name| format!("--function={}", exact(name))));
        })?;
        let start = Instant::now();
        let status = loop {
            if let Some(status) = process.wait(POLL_INTERVAL)? {
                break status;
            }
            ensure!(!self.cancellation.is_cancelled(), Failure::Cancelled);
            let seconds = self.limit.as_secs();
            ensure!(
                start.elapsed() < self.limit,
                "it was stopped at the time limit of {seconds} s"
            );
        };
        let log = process.log_tail();
        if !status.success() {
            // A tool's own complaint comes before Python's traceback.
            let first = log.lines().next().filter(|line| !line.starts_with("Traceback"));
            let name = script.file_name().unwrap_or_default().display();
            bail!("`{name}` failed: {}", first.or(log.lines().last()).unwrap_or("it said nothing"));
        }
        Ok(log)
    }
}

/// A regular expression of Python's for one name.
fn exact(name: &str) -> String {
    let escape =
        |it: char| if it.is_alphanumeric() || it == '_' { it.into() } else { format!("\\{it}") };
    format!("^{}$", String::from_iter(name.chars().map(escape)))
}

/// The script that the test's note names, or else the one for what it runs.
fn script_name(text: &str) -> Result<String> {
    if let Some(name) = LitTest::parse(text).update_script() {
        let kind =
            name.strip_prefix("update_").and_then(|rest| rest.strip_suffix("test_checks.py"));
        ensure!(
            kind.is_some(),
            "its checks are by `{name}`, which is none of LLVM's update scripts"
        );
        return Ok(name.into());
    }
    let kind = kind_by_commands(&document::parse(text));
    let kind =
        kind.context("no RUN line gives it to `opt` or `llc`, so no script can write its checks")?;
    Ok(format!("update_{kind}test_checks.py"))
}

fn kind_by_commands(document: &Document) -> Option<&'static str> {
    let runs = document.first_part().invocations().iter().filter(|run| run.input.is_some());
    // The last program of the first line prints what the checks are for.
    runs.rev().sorted_by_key(|run| run.run_line).find_map(|run| {
        let stops = run.flags.iter().any(|flag| flag.name.starts_with("stop-"));
        match run.program.as_str() {
            "llc" if stops || document.is_machine_ir() => Some("mir_"),
            "llc" => Some("llc_"),
            "opt" if run.flag("disable-output").is_some() => Some("analyze_"),
            "opt" => Some(""),
            _ => None,
        }
    })
}
