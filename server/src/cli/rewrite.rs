//! The driver of the commands that rewrite files in place.

use anyhow::{Context, Result, bail};
use rayon::prelude::*;

use super::input::{PathsArgs, Source, cannot_write};
use super::terminal::{self, counted};
use super::{Outcome, Status};
use crate::config::Overrides;
use crate::files::{self, Found};
use crate::report;

#[derive(clap::Args)]
pub(super) struct RewriteArgs {
    /// Write nothing; list the files that would change, and exit 1 if there are any
    #[arg(long)]
    check: bool,
    /// Write nothing; print the changes, and exit 1 if there are any
    #[arg(long)]
    diff: bool,
    #[command(flatten)]
    paths: PathsArgs,
}

#[derive(Default)]
pub(super) struct Rewritten {
    /// The whole new text, whether or not it differs.
    pub bytes: Vec<u8>,
    /// For standard error, from [`Source::render`].
    pub report: String,
    pub status: Status,
}

/// `["format", "formatted"]`.
pub(super) type Verb = [&'static str; 2];

struct Done {
    changed: bool,
    /// Its bytes are those for standard output.
    rewritten: Rewritten,
}

impl RewriteArgs {
    pub fn run(
        &self,
        verb: Verb,
        rewrite: impl Fn(&Source) -> Result<Rewritten> + Sync,
    ) -> Outcome {
        let search = self.paths.find()?;
        let mut status = search.errors.iter().map(terminal::fail).max().unwrap_or_default();
        let results: Vec<_> =
            search.files.par_iter().map(|found| self.file(found, verb, &rewrite)).collect();
        let (mut changed, mut unchanged) = (0, 0);
        for result in results {
            match result {
                Ok(done) => {
                    *if done.changed { &mut changed } else { &mut unchanged } += 1;
                    match self.diff {
                        true => terminal::print_patch(&done.rewritten.bytes)?,
                        false => terminal::print_verbatim(&done.rewritten.bytes)?,
                    }
                    terminal::report(&done.rewritten.report);
                    status = status.max(done.rewritten.status);
                }
                Err(error) => status = terminal::fail(&error),
            }
        }
        let dry = self.check || self.diff;
        if dry || search.files.iter().any(|found| !found.is_stdin) {
            let would = if dry { "would be " } else { "" };
            let (files, done) = (counted(changed, "file"), verb[1]);
            terminal::note(format!("{files} {would}{done}, {unchanged} left unchanged"));
        }
        Ok(if dry && changed > 0 { status.max(Status::Findings) } else { status })
    }

    fn file(
        &self,
        found: &Found,
        [verb, _]: Verb,
        rewrite: &impl Fn(&Source) -> Result<Rewritten>,
    ) -> Result<Done> {
        let source = Source::with_overrides(found, &Overrides::default())?;
        let cannot = || format!("cannot {verb} {}", source.path.display());
        if source.is_bitcode && !source.is_stdin {
            bail!("{}: it is bitcode; `irlens {verb} - < FILE` prints it as text", cannot());
        }
        let mut rewritten = rewrite(&source).with_context(cannot)?;
        let new = std::mem::take(&mut rewritten.bytes);
        let changed = new != source.bytes;
        if self.diff {
            rewritten.bytes = report::diff::unified(&source.path, &source.bytes, &new);
        } else if self.check && changed {
            rewritten.bytes = format!("would {verb} {}\n", report::name(&source.path)).into();
        } else if source.is_stdin && !self.check {
            rewritten.bytes = new;
        } else if changed {
            files::write(&source.path, &new).with_context(|| cannot_write(&source.path))?;
        }
        Ok(Done { changed, rewritten })
    }
}
