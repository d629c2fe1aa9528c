//! The programs that tests run with, and what a test may ask about them.

use std::env;
use std::ffi::OsString;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result};
use protocol::request::INSTALL_PROGRAMS;
use serde_json::{Value, json};
use syntax::Release;
use tempfile::TempDir;

use crate::process::Process;
use crate::workers::{Pool, UserBuild};

const INSTALL_HELPERS: &str = "install `llvm-22-tools` (Debian, Ubuntu), or `lit` and `llvm-tools` \
    (conda-forge), or name a CMake build folder with `--llvm-bin`";
const VERSION_TIMEOUT: Duration = Duration::from_secs(30);

/// The programs that only tests use. An installed LLVM often lacks them, and any release's will do.
const HELPERS: [&str; 4] = ["FileCheck", "not", "count", "split-file"];

/// Each back end's name in a suite's configuration, and one of its names in `llc --version`.
const BACK_ENDS: &str = "AArch64:aarch64 AMDGPU:amdgcn ARC:arc ARM:arm AVR:avr BPF:bpf CSKY:csky \
    DirectX:dxil Hexagon:hexagon Lanai:lanai LoongArch:loongarch64 M68k:m68k MSP430:msp430 Mips:mips \
    NVPTX:nvptx PowerPC:ppc64 RISCV:riscv64 SPIRV:spirv64 Sparc:sparc SystemZ:systemz VE:ve \
    WebAssembly:wasm32 X86:x86 XCore:xcore Xtensa:xtensa";

pub(crate) struct Toolchain<'a> {
    build: &'a UserBuild,
    /// The folder of `opt` and `llc`.
    pub(super) bin: PathBuf,
    /// Links to the helpers that the build lacks.
    borrowed: TempDir,
}

impl<'a> Toolchain<'a> {
    pub fn find(pool: &'a Pool) -> Result<Self> {
        let missing = || format!("tests need LLVM's programs; {INSTALL_PROGRAMS}");
        let build = pool.programs().with_context(missing)?;
        let program = build.program("opt").or_else(|_| build.program("llc"))?;
        let borrowed = tempfile::Builder::new().prefix("irlens-").tempdir()?;
        for name in HELPERS.into_iter().filter(|name| build.program(name).is_err()) {
            if let Some(path) = elsewhere(name) {
                symlink(path, borrowed.path().join(name))?;
            }
        }
        Ok(Self { build, bin: program.parent().unwrap_or(&program).into(), borrowed })
    }

    /// The build's own `llvm-lit`, which knows its suites, or else any `lit`.
    pub(super) fn lit(&self) -> Result<PathBuf> {
        let has_filecheck =
            self.build.program("FileCheck").is_ok() || elsewhere("FileCheck").is_some();
        anyhow::ensure!(has_filecheck, "`FileCheck` is missing; {INSTALL_HELPERS}");
        let own = self.build.program("llvm-lit").or_else(|_| self.build.program("lit")).ok();
        own.or_else(|| elsewhere("lit"))
            .with_context(|| format!("`lit` is missing; {INSTALL_HELPERS}"))
    }

    /// The `PATH` for a test's commands.
    pub(super) fn path(&self) -> Result<OsString> {
        let inherited = env::var_os("PATH").unwrap_or_default();
        let own = [self.bin.clone(), self.borrowed.path().into()];
        Ok(env::join_paths(own.into_iter().chain(env::split_paths(&inherited)))?)
    }

    /// The attributes of lit's configuration that LLVM's tests rely on, for a suite with no build.
    pub(super) fn settings(&self) -> Result<Value> {
        let mut command =
            Command::new(self.build.program("llc").or_else(|_| self.build.program("opt"))?);
        command.arg("--version");
        let version = Process::output(command, VERSION_TIMEOUT)?;
        let triple = version.lines().find_map(|line| line.trim().strip_prefix("Default target: "));
        let triple = triple.unwrap_or_default();
        let is_built =
            |name| version.lines().any(|line| line.split_whitespace().next() == Some(name));
        let back_ends = BACK_ENDS.split(' ').filter_map(|pair| pair.split_once(':'));
        let targets = Vec::from_iter(back_ends.filter(|&(_, name)| is_built(name)).map(|it| it.0));
        let mut features = Vec::from_iter(
            targets.iter().map(|name| format!("{}-registered-target", name.to_lowercase())),
        );
        let system = if cfg!(target_os = "macos") { "darwin" } else { env::consts::OS };
        features.extend([format!("target={triple}"), format!("system-{system}")]);
        features.extend(["default_triple", "native", "shell", "object-emission"].map(String::from));
        features.extend(version.contains("with assertions").then(|| "asserts".into()));
        let libraries = self.bin.with_file_name("lib");
        let shared = env::consts::DLL_SUFFIX;
        Ok(json!({
            "features": features,
            "substitutions": [
                ["%llc_dwarf", "llc"], ["%lli", "lli"], ["%python", "python3"], ["%exeext", ""],
                ["%llvmshlibdir", libraries], ["%shlibext", shared], ["%pluginext", shared],
                ["%itanium_abi_triple", triple],
            ],
            "path": self.path()?.to_string_lossy(),
            "attributes": {
                "targets": targets, "targets_to_build": targets.join(" "),
                "host_triple": triple, "target_triple": triple, "llvm_tools_dir": self.bin,
                "enable_profcheck": false,
            },
        }))
    }
}

/// A program of the installed LLVM, or one on `PATH`, perhaps with the release after its name.
fn elsewhere(name: &str) -> Option<PathBuf> {
    let installed = UserBuild::installed().and_then(|build| build.program(name).ok());
    let path = env::var_os("PATH").unwrap_or_default();
    let names = [format!("{name}-{}", Release::LINKED.0), name.into()];
    let folders = env::split_paths(&path).filter(|folder| folder.is_absolute());
    let in_folder =
        |folder: PathBuf| names.iter().map(|it| folder.join(it)).find(|it| Path::is_file(it));
    installed.or_else(|| folders.filter_map(in_folder).next())
}
