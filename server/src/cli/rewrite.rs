//! The driver of the commands that rewrite files in place.

use anyhow::{Result, bail};
use document::wording::counted;

use super::input::{
    Input, PathsArgs, Source, {self},
};
use super::pool::llvm;
use super::status::Status;
use super::{batch, terminal};
use crate::config::Overrides;
use crate::files::FileKinds;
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
    /// Text for standard error, from [`Source::render`].
    pub report: String,
    pub status: Status,
}

/// A command's verb and its participle, as in `["format", "formatted"]`.
pub(super) type Verb = [&'static str; 2];

struct FileResult {
    changed: bool,
    /// The rewrite, whose bytes are now those for standard output.
    rewritten: Rewritten,
}

impl RewriteArgs {
    /// Whether the command only tells what it would change.
    pub fn is_dry(&self) -> bool {
        self.check || self.diff
    }

    pub fn run(
        &self,
        [verb, participle]: Verb,
        rewrite: impl Fn(&Source) -> Result<Rewritten> + Sync,
    ) -> Result<Status> {
        let (inputs, mut status) = self.paths.find(FileKinds::Text)?;
        let files = &inputs.files;
        let (mut changed, mut unchanged) = (0, 0);
        let overrides = Overrides { ignores_run_lines: true, ..Overrides::default() };
        let job = |input: &Input| {
            let source = Source::read_if_ir(input, &overrides, Some(llvm()))?;
            source.map(|source| self.file(&source, verb, &rewrite)).transpose()
        };
        batch::run(files, job, |input, result| {
            match result {
                Ok(Some(done)) => {
                    *if done.changed { &mut changed } else { &mut unchanged } += 1;
                    status = status.max(self.print(&done.rewritten)?);
                }
                Ok(None) => input::note_skipped(&input.file),
                Err(error) => {
                    status = terminal::fail(error.context(report::name(&input.file.path)))
                }
            }
            Ok(())
        })?;
        if changed + unchanged == 0 && status != Status::Failure {
            status = input::nothing_read(&inputs);
        }
        let is_dry = self.is_dry();
        if is_dry || files.iter().any(|input| !input.file.is_stdin) {
            let (changed, would) =
                (counted(changed, "file"), if is_dry { "would be " } else { "" });
            terminal::note(format!("{changed} {would}{participle}, {unchanged} left unchanged."));
        }
        Ok(if is_dry && changed > 0 { status.max(Status::Findings) } else { status })
    }

    fn file(
        &self,
        source: &Source,
        verb: &str,
        rewrite: impl Fn(&Source) -> Result<Rewritten>,
    ) -> Result<FileResult> {
        if source.is_bitcode && !source.is_stdin {
            bail!("bitcode is not rewritten in place; `irlens {verb} - < FILE` prints it as text");
        }
        let mut rewritten = rewrite(source)?;
        let new = std::mem::take(&mut rewritten.bytes);
        let changed = new != *source.bytes;
        match (self.diff, self.check) {
            (true, _) => rewritten.bytes = report::diff::unified(&source.path, &source.bytes, &new),
            (_, true) if changed => {
                rewritten.bytes = format!("would {verb} {}\n", report::name(&source.path)).into();
            }
            (_, false) if source.is_stdin => rewritten.bytes = new,
            _ => source.overwrite(&new)?,
        }
        Ok(FileResult { changed, rewritten })
    }

    fn print(&self, rewritten: &Rewritten) -> Result<Status> {
        if self.diff {
            terminal::print_patch(&rewritten.bytes)?
        } else {
            terminal::print_verbatim(&rewritten.bytes)?
        }
        terminal::report(&rewritten.report);
        Ok(rewritten.status)
    }
}
