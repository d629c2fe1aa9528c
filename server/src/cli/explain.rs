//! `irlens explain`.

use super::Outcome;
use super::input::InputArgs;

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    input: InputArgs,
    #[arg(value_name = "@FUNCTION")]
    function: String,
    #[arg(value_name = "%VALUE")]
    value: Option<String>,
}

pub(super) fn run(args: Args) -> Outcome {
    let (_source, _document) = args.input.load()?;
    anyhow::bail!("not implemented yet")
}
