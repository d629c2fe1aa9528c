//! `irlens passes` and `irlens targets`.

use std::path::Path;

use anyhow::{Result, anyhow};
use itertools::Itertools;
use protocol::tools::{ListProcessors, ListTargets};
use tools::catalog;

use crate::cli::flags::{BuildFlag, ConfigFlags};
use crate::cli::pool::llvm;
use crate::cli::status::Status;
use crate::cli::terminal;
use crate::files;

const WIDTH: usize = 100;

#[derive(clap::Args)]
pub(in crate::cli) struct PassesArgs {
    #[command(flatten)]
    config: ConfigFlags,
}

#[derive(clap::Args)]
pub(in crate::cli) struct TargetsArgs {
    /// List the CPUs and features of this target or triple
    target: Option<String>,
    #[command(flatten)]
    build: BuildFlag,
}

pub(super) fn passes(args: &PassesArgs) -> Result<Status> {
    args.config.build.connect()?;
    let config = args.config.configs()?.governing(&files::absolute(Path::new("-")))?;
    let entries = catalog::favourites(config.pipelines()).chain(catalog::all_passes(llvm())?);
    let row = |entry: catalog::CatalogEntry| {
        format!("{:36} {:9} {}", entry.name, entry.kind, entry.description).trim_end().to_owned()
    };
    terminal::print(&(entries.map(row).join("\n") + "\n"))?;
    Ok(Status::Success)
}

pub(super) fn targets(args: &TargetsArgs) -> Result<Status> {
    args.build.connect()?;
    let processors = |triple: &str| {
        llvm().send(&ListProcessors { triple: triple.into() })?.map_err(|reason| anyhow!(reason))
    };
    let mut text = String::new();
    if let Some(target) = &args.target {
        let known = processors(target)?;
        text +=
            &format!("CPUs:\n{}\nFeatures:\n{}", wrapped(&known.cpus), wrapped(&known.features));
    } else {
        for target in llvm().send(&ListTargets)? {
            text += &format!("{:12} {:32} {}\n", target.name, target.triple, target.description);
            text += &wrapped(&processors(&target.triple)?.cpus);
        }
    }
    terminal::print(&text)?;
    Ok(Status::Success)
}

/// Indented lines of words.
fn wrapped(words: &[String]) -> String {
    let lines = words.iter().map(|word| format!("    {word}")).coalesce(|line, next| {
        let word = next.trim_start();
        if line.len() + word.len() < WIDTH {
            Ok(format!("{line} {word}"))
        } else {
            Err((line, next))
        }
    });
    lines.map(|line| line + "\n").collect()
}
