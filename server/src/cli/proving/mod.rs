//! `irlens prove`.

use anyhow::Result;

use super::status::Status;

#[derive(clap::Subcommand)]
pub(super) enum Command {}

pub(super) fn run(command: Command) -> Result<Status> {
    match command {}
}
