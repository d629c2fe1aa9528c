//! Where `irlens` and its worker are.
//!
//! Cargo builds a package's executables only for that package's own tests. So the first use has
//! cargo bring them up to date, unless `IRLENS_EXECUTABLES` names a folder to take them from.

use std::env;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;

use serde_json::Value;

static FOLDER: LazyLock<PathBuf> = LazyLock::new(|| match env::var_os("IRLENS_EXECUTABLES") {
    Some(folder) => crate::repository_path(folder),
    None => build(),
});

pub fn folder() -> &'static Path {
    &FOLDER
}

pub fn irlens() -> String {
    FOLDER.join("irlens").display().to_string()
}

pub fn worker() -> String {
    FOLDER.join("irlens-llvm").display().to_string()
}

/// Builds the executables in the caller's profile, and returns their folder.
fn build() -> PathBuf {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(crate::repository_path(""));
    cargo.args(["build", "--quiet", "--message-format=json-render-diagnostics", "--workspace"]);
    cargo.args(["--bin=irlens", "--bin=irlens-llvm"]);
    // Naming a test gives dependencies the features that `cargo test --workspace` built them with.
    cargo.arg(if cfg!(debug_assertions) { "--test=end-to-end" } else { "--release" });
    let output = cargo.stderr(Stdio::inherit()).output().expect("cargo runs");
    assert!(output.status.success(), "irlens does not build");

    let messages = serde_json::Deserializer::from_slice(&output.stdout).into_iter::<Value>();
    let mut artifacts = messages.flatten().filter(|message| message["target"]["name"] == "irlens");
    let folder =
        |artifact: Value| Some(Path::new(artifact["executable"].as_str()?).parent()?.into());
    artifacts.find_map(folder).expect("cargo names the executable")
}
