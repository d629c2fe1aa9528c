//! `irlens check`.

use super::input::{PathsArgs, Source};
use super::{Outcome, Status, terminal};
use crate::config::Overrides;

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    paths: PathsArgs,
}

pub(super) fn run(args: Args) -> Outcome {
    for found in args.paths.find()?.files {
        let source = Source::with_overrides(&found, &Overrides::default())?;
        let document = source.document();
        terminal::report(&source.render(&document, &document.diagnostics()));
    }
    Ok(Status::Success)
}
