//! `irlens rule`.

use super::Outcome;

#[derive(clap::Args)]
pub(super) struct Args {}

pub(super) fn run(_args: Args) -> Outcome {
    anyhow::bail!("not implemented yet")
}
