//! Flags that several commands share.

use std::num::NonZero;
use std::path::PathBuf;

use document::UserLlvm;
use protocol::request::Failure;
use protocol::target::TargetChoice;
use syntax::Release;

use super::{pool, terminal};
use crate::config::{ConfigError, Configs, LlvmChoice, Overrides};

#[derive(Clone, Copy, clap::ValueEnum)]
pub(super) enum TableFormat {
    Text,
    Json,
    Markdown,
}

#[derive(clap::Args, Clone, Default)]
pub(super) struct TargetFlags {
    /// Target triple, over the one that the file names
    #[arg(long, value_name = "TRIPLE", help_heading = "Target")]
    target: Option<String>,
    /// CPU, over the functions' `target-cpu` attributes
    #[arg(long, help_heading = "Target")]
    cpu: Option<String>,
    /// Target features, such as `+avx2,-fma`
    #[arg(long, allow_hyphen_values = true, help_heading = "Target")]
    features: Option<String>,
    /// In a test, follow this RUN line, counted from 1 [default: the first that fits]
    #[arg(long, value_name = "N", help_heading = "Tests")]
    run_line: Option<NonZero<usize>>,
    /// Take a test for plain IR: report every error, and use none of its flags
    #[arg(long, conflicts_with = "run_line", help_heading = "Tests")]
    ignore_run_lines: bool,
}

#[derive(clap::Args, Clone, Default)]
pub(super) struct ConfigFlags {
    /// Read this file in place of the nearest irlens.toml
    #[arg(long, value_name = "FILE", help_heading = "Configuration")]
    config: Option<PathBuf>,
    /// Read no irlens.toml
    #[arg(long, conflicts_with = "config", help_heading = "Configuration")]
    isolated: bool,
    /// The release of LLVM that the IR is for [default: what each file shows, or else 22]
    #[arg(long, value_name = "N", help_heading = "Release")]
    llvm_version: Option<Release>,
    #[command(flatten)]
    pub build: BuildFlag,
}

#[derive(clap::Args, Clone, Default)]
pub(super) struct BuildFlag {
    /// Verify, optimize and compile with the LLVM programs in this folder [env: IRLENS_LLVM_BIN]
    #[arg(long, value_name = "DIR", help_heading = "Release")]
    llvm_bin: Option<PathBuf>,
    /// Whether the command has no use for another build.
    #[arg(skip)]
    pub is_ignored: bool,
}

impl BuildFlag {
    /// Hands requests to the user's build from now on, if one is named.
    pub fn connect(&self) -> Result<Option<UserLlvm>, Failure> {
        if !self.is_ignored {
            return pool::use_build(self.llvm_bin.as_deref());
        }
        if self.llvm_bin.is_some() {
            terminal::note(format!(
                "note: this command uses {}, and not your build",
                Release::LINKED
            ));
        }
        Ok(None)
    }
}

impl TargetFlags {
    pub fn choice(&self) -> TargetChoice {
        let Self { target: triple, cpu, features, .. } = self.clone();
        TargetChoice { triple, cpu, features }
    }

    pub fn overrides(&self) -> Overrides {
        Overrides {
            target: self.choice(),
            ignores_run_lines: self.ignore_run_lines,
            run_line: self.run_line.map(NonZero::get),
            ..Overrides::default()
        }
    }
}

impl ConfigFlags {
    pub fn llvm(&self) -> Result<LlvmChoice, Failure> {
        Ok(LlvmChoice { release: self.llvm_version, build: self.build.connect()? })
    }

    pub fn configs(&self) -> Result<Configs, ConfigError> {
        match &self.config {
            Some(path) => Configs::only(path),
            None if self.isolated => Ok(Configs::none()),
            None => Ok(Configs::nearest()),
        }
    }
}
