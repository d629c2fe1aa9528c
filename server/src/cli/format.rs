//! `irlens format`.

use super::Outcome;
use super::rewrite::RewriteArgs;

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    rewrite: RewriteArgs,
}

pub(super) fn run(args: Args) -> Outcome {
    args.rewrite.run(["format", "formatted"], |_source| anyhow::bail!("not implemented yet"))
}
