//! Flags that several commands share.

use std::path::PathBuf;

use protocol::target::TargetChoice;

use crate::config::{ConfigError, Configs, Overrides};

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
}

#[derive(clap::Args, Clone, Default)]
pub(super) struct ConfigFlags {
    /// Read this file in place of the nearest irlens.toml
    #[arg(long, value_name = "FILE", help_heading = "Configuration")]
    config: Option<PathBuf>,
    /// Read no irlens.toml
    #[arg(long, conflicts_with = "config", help_heading = "Configuration")]
    isolated: bool,
}

impl TargetFlags {
    pub fn choice(&self) -> TargetChoice {
        let Self { target: triple, cpu, features } = self.clone();
        TargetChoice { triple, cpu, features }
    }

    pub fn overrides(&self) -> Overrides {
        Overrides { target: self.choice(), ..Overrides::default() }
    }
}

impl ConfigFlags {
    pub fn configs(&self) -> Result<Configs, ConfigError> {
        match &self.config {
            Some(path) => Configs::only(path),
            None if self.isolated => Ok(Configs::none()),
            None => Ok(Configs::nearest()),
        }
    }
}
