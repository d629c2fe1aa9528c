//! `irlens opt`.

use std::path::{Path, PathBuf};

use anyhow::Result;
use document::wording::counted;
use itertools::Itertools;
use protocol::tools::{Remark, RemarkKind, Step};
use tools::remarks::RemarkFilter;
use tools::{PassRunner, Program, ToolInput};

use super::output::Output;
use super::{ExtraFlags, print_notes, with_spinner};
use crate::cli::input::{InputArgs, Source};
use crate::cli::pool::llvm;
use crate::cli::status::Status;
use crate::cli::terminal;
use crate::report;
use crate::report::diff;

#[derive(clap::Args)]
pub(in crate::cli) struct Args {
    /// Passes in the syntax of `opt -passes`, and pipelines named in irlens.toml [default: the RUN line's]
    #[arg(long, short, value_name = "PIPELINE", allow_hyphen_values = true)]
    passes: Option<String>,
    /// Change only this function, and leave the rest of the file's text as it is
    #[arg(long, value_name = "NAME")]
    function: Option<String>,
    /// Print the change as a patch to the file
    #[arg(long, group = "view")]
    diff: bool,
    /// Print each pass that changed something, with its diff
    #[arg(long, group = "view")]
    steps: bool,
    /// Print the optimization remarks, with their lines
    #[arg(long, group = "view")]
    remarks: bool,
    /// Print only the remarks of these passes, such as `loop-vectorize`
    #[arg(long, value_name = "PASS", value_delimiter = ',', requires = "remarks")]
    remark_pass: Vec<String>,
    /// Print only the remarks of these kinds
    #[arg(long, value_name = "KIND", value_delimiter = ',', requires = "remarks")]
    remark_kind: Vec<Kind>,
    /// Print the result, with the pass that made each instruction or added its flags
    #[arg(long, group = "view")]
    blame: bool,
    /// Change the file itself, keeping its comments
    #[arg(long, group = "view", conflicts_with = "output")]
    apply: bool,
    /// Remove `optnone` first, which makes passes skip a function
    #[arg(long)]
    remove_optnone: bool,
    /// Write to this file, as bitcode if its name ends in .bc
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    extra: ExtraFlags,
    #[command(flatten)]
    input: InputArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Kind {
    Passed,
    Missed,
    Analysis,
}

/// The most lines that a repeated remark lists.
const MAX_REPEATS: usize = 8;

pub(super) fn run(args: &Args) -> Result<Status> {
    let (source, document) = args.input.load()?;
    let output = output(args, &source)?;
    let is_in_place = args.apply || !source.is_bitcode && output.is_file_of(&source);
    let (passes, function) = (args.passes.as_deref(), args.function.as_deref());
    let input = args.extra.tool_input(Program::Opt(passes), &source, &document, function)?;
    let pipeline = input.pipeline(passes, source.config.pipelines())?;
    let remove_optnone = args.remove_optnone;
    let passes = PassRunner { input: &input, pipeline, remove_optnone, llvm: llvm() };

    let mut bytes = if args.steps {
        steps(&run_passes(|| passes.steps())?)
    } else if args.remarks {
        remarks(&source.path, run_passes(|| passes.remarks())?, &args.remark_filter())
    } else if args.blame {
        run_passes(|| passes.blame())?.annotated().into()
    } else if args.diff || is_in_place || args.function.is_some() {
        applied(args, is_in_place, &source, &passes)?
    } else {
        run_passes(|| passes.preview())?.into()
    };
    if args.writes_bitcode() {
        bytes = passes.assemble(&bytes)?;
    }
    if args.apply && !source.is_stdin {
        anyhow::ensure!(!source.is_bitcode, "--apply edits text, and this file is bitcode");
        if bytes != *source.bytes {
            source.overwrite(&bytes)?;
        }
    } else if (args.diff || args.steps) && args.output.is_none() {
        terminal::print_patch(&bytes)?;
    } else {
        output.write(&bytes)?;
    }
    Ok(Status::Success)
}

impl Args {
    fn remark_filter(&self) -> RemarkFilter {
        let kind = |kind: &Kind| match kind {
            Kind::Passed => RemarkKind::Passed,
            Kind::Missed => RemarkKind::Missed,
            Kind::Analysis => RemarkKind::Analysis,
        };
        RemarkFilter {
            passes: self.remark_pass.clone(),
            kinds: self.remark_kind.iter().map(kind).collect(),
        }
    }

    fn writes_module(&self) -> bool {
        !(self.steps || self.remarks || self.blame || self.diff)
    }

    fn writes_bitcode(&self) -> bool {
        self.writes_module()
            && self.output.as_deref().and_then(Path::extension) == Some("bc".as_ref())
    }
}

/// Where the result goes. Only the module, in the input's own format, may replace the input.
fn output<'a>(args: &'a Args, source: &Source) -> Result<Output<'a>> {
    let output = Output::new(args.output.as_deref());
    let is_like_input = args.writes_module() && args.writes_bitcode() == source.is_bitcode;
    if args.apply && !source.is_stdin || is_like_input && output.path().is_some() {
        return Ok(output);
    }
    Output::apart_from(source, output.path(), "what `opt` prints")
}

/// Runs the passes, prints their messages, and returns their product.
fn run_passes<T>(work: impl FnOnce() -> Result<tools::PassOutput<T>, tools::Error>) -> Result<T> {
    let output = with_spinner("running passes", work)?;
    if !output.printed.is_empty() {
        terminal::note(output.printed.trim_end());
    }
    print_notes(&output.notes);
    if let Some(optnone) = output.optnone {
        terminal::warn(format!("{optnone}; pass --remove-optnone to remove it"));
    }
    Ok(output.product)
}

fn applied(
    args: &Args,
    is_in_place: bool,
    source: &Source,
    passes: &PassRunner,
) -> Result<Vec<u8>> {
    let applied = run_passes(|| if is_in_place { passes.apply() } else { passes.diff() })?;
    let new = if applied.is_changed {
        with_module(&source.bytes, passes.input, &applied.bytes)
    } else if args.diff || is_in_place {
        source.bytes.to_vec()
    } else {
        with_module(&source.bytes, passes.input, passes.input.bytes())
    };
    if !applied.is_changed {
        terminal::note("the passes changed nothing");
    }
    Ok(if args.diff { diff::unified(&source.path, &source.bytes, &new) } else { new })
}

fn steps(steps: &[Step]) -> Vec<u8> {
    terminal::note(format!("{} changed something", counted(steps.len(), "pass")));
    let section = |(index, step): (usize, &Step)| {
        let name = step.function.as_ref().map_or("globals".into(), |name| format!("@{name}"));
        let title = format!("# {}\n", report::tools::step_title(index, step).escape_debug());
        let patch = diff::unified(Path::new(&name), step.before.as_bytes(), step.after.as_bytes());
        [title.into_bytes(), patch, b"\n".into()].concat()
    };
    steps.iter().enumerate().flat_map(section).collect()
}

fn remarks(path: &Path, mut remarks: Vec<Remark>, filter: &RemarkFilter) -> Vec<u8> {
    let passes = remarks.iter().map(|remark| remark.pass.clone()).sorted().dedup().join(", ");
    remarks.retain(|remark| filter.keeps(remark));
    terminal::note(counted(remarks.len(), "remark"));
    if remarks.is_empty() && !passes.is_empty() {
        terminal::note(format!("note: those that were left out are from {passes}"));
    }
    let name = report::name(path);
    let line = |(remark, repeats): (&Remark, Vec<u32>)| {
        let rest = if repeats.len() > MAX_REPEATS { ", …" } else { "" };
        let lines = repeats.iter().take(MAX_REPEATS).format(", ");
        let also = match repeats.len() {
            0 => String::new(),
            1 => format!(" (also on line {lines})"),
            count => format!(" (also on {count} more lines: {lines}{rest})"),
        };
        format!("{name}:{}: {remark}{also}\n", remark.line).into_bytes()
    };
    tools::remarks::folded(&remarks).into_iter().flat_map(line).collect()
}

/// The document's `bytes` with `module` in the place of the input's.
fn with_module(bytes: &[u8], input: &ToolInput, module: &[u8]) -> Vec<u8> {
    [&bytes[..input.range.start().into()], module, &bytes[input.range.end().into()..]].concat()
}
