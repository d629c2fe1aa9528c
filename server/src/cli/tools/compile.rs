//! `irlens compile`.

use std::io::{
    IsTerminal, {self},
};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use protocol::tools::{Emit, Relocation};
use serde::de::DeserializeOwned;
use tools::{AssemblyStyle, CodeOptions, Compiled, Program};

use super::output::Output;
use super::{ExtraFlags, print_notes, with_spinner};
use crate::cli::input::InputArgs;
use crate::cli::pool::llvm;
use crate::cli::status::Status;

#[derive(clap::Args)]
pub(in crate::cli) struct Args {
    /// Compile only this function, and what it cannot do without
    #[arg(long, value_name = "NAME")]
    function: Option<String>,
    /// What to write [default: by the extension of -o, or else asm]
    #[arg(long, value_name = "KIND", value_parser = one_of::<Emit>(["asm", "obj", "bitcode"]))]
    emit: Option<Emit>,
    /// The back end's effort, as in llc. It runs no IR passes [default: the RUN line's, or else 2]
    #[arg(short = 'O', value_parser = clap::value_parser!(u8).range(0..=3))]
    level: Option<u8>,
    /// [default: pic for an object file, or else the target's own]
    #[arg(
        long,
        value_name = "MODEL",
        value_parser = one_of::<Relocation>(["static", "pic", "dynamic-no-pic"])
    )]
    relocation_model: Option<Relocation>,
    /// Leave out directives, and unused labels and data [default with --function]
    #[arg(long)]
    tidy: bool,
    /// Keep every directive
    #[arg(long, conflicts_with = "tidy")]
    raw: bool,
    /// Show each line of IR above the instructions that it became; implies --tidy
    #[arg(long)]
    source: bool,
    /// Write to this file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    extra: ExtraFlags,
    #[command(flatten)]
    input: InputArgs,
}

/// Reads an enum by the names that it has in the protocol.
fn one_of<T>(names: [&'static str; 3]) -> impl TypedValueParser<Value = T>
where
    T: DeserializeOwned + Clone + Send + Sync + 'static,
{
    PossibleValuesParser::new(names).try_map(|name| serde_json::from_value(name.into()))
}

pub(super) fn run(args: &Args) -> Result<Status> {
    let output = args.output.as_deref();
    let emit = args.emit.unwrap_or_else(|| implied(output));
    ensure!(
        emit == Emit::Asm || !(args.tidy || args.source),
        "--tidy and --source are for assembly"
    );
    ensure!(
        emit == Emit::Asm || output.is_some() || !io::stdout().is_terminal(),
        "the result is binary; name a file for it with -o"
    );
    let (source, document) = args.input.load()?;
    let output = Output::apart_from(&source, output, "the compiled code")?;
    let input =
        args.extra.tool_input(Program::Llc, &source, &document, args.function.as_deref())?;
    let options = CodeOptions { level: args.level, relocation: args.relocation_model };
    let is_view = args.tidy || args.source || args.function.is_some() && !args.raw;

    let Compiled { product, notes } = with_spinner("compiling", || {
        if emit != Emit::Asm || !is_view {
            return tools::compile(&input, emit, options, llvm());
        }
        let style = AssemblyStyle { is_raw: args.raw, quotes_source: args.source };
        let Compiled { product, notes } = tools::assembly_view(&input, options, style, llvm())?;
        Ok(Compiled { product: product.text.into(), notes })
    })?;
    print_notes(&notes);
    output.write(&product)?;
    Ok(Status::Success)
}

fn implied(output: Option<&Path>) -> Emit {
    match output.and_then(Path::extension).and_then(|extension| extension.to_str()) {
        Some("o" | "obj") => Emit::Obj,
        Some("bc") => Emit::Bitcode,
        _ => Emit::Asm,
    }
}
