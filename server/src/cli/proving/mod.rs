//! `irlens prove`.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context as _, Result, ensure};
use document::Document;
use ir::Key;
use itertools::Itertools;
use prove::{Options, Verdict};
use syntax::TextSize;
use tokio_util::sync::CancellationToken;
use tools::{PassRunner, Program, Scope, ToolChoice, ToolInput};

use super::input::{InputArgs, Source};
use super::pool::{POOL, llvm};
use super::status::Status;
use super::{batch, terminal};
use crate::proving::passes::Optimization;
use crate::proving::report::{self, Report};
use crate::proving::{Pair, Prover, Unit};
use crate::report::{json, name};

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Prove that a rewrite is right, or show an input that breaks it
    Prove(Args),
}

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    input: InputArgs,
    /// The file after the rewrite, whose functions have the same names [default: compare @src with @tgt]
    after: Option<PathBuf>,
    /// Compare each function before and after these passes [default: the RUN line's]
    #[arg(long, short, value_name = "PIPELINE", conflicts_with = "after", help_heading = None)]
    passes: Option<String>,
    /// Prove only this function
    #[arg(long, value_name = "NAME", help_heading = None)]
    function: Option<String>,
    /// How often a loop may go round
    #[arg(long, value_name = "N", default_value_t = Options::DEFAULT.unroll, help_heading = None)]
    unroll: u32,
    /// Time limit for each pair [default: 10]
    #[arg(long, value_name = "SECONDS", value_parser = seconds, help_heading = None)]
    time_limit: Option<Duration>,
    /// How to print the verdicts
    #[arg(long, value_name = "FORMAT", default_value = "text", help_heading = None)]
    output_format: Format,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    Text,
    Json,
}

const MAX_SECONDS: f64 = 1e6;

fn seconds(text: &str) -> Result<Duration, String> {
    let seconds = text.parse().ok().filter(|&it| it > 0.0 && it <= MAX_SECONDS);
    seconds
        .map(Duration::from_secs_f64)
        .ok_or(format!("expected more than 0 and at most {MAX_SECONDS} seconds"))
}

pub(super) fn run(Command::Prove(args): Command) -> Result<Status> {
    let (source, document) = args.input.load()?;
    let mut prover = Prover::new(&POOL, CancellationToken::new())?;
    prover.options = Options {
        unroll: args.unroll,
        time_limit: args.time_limit.unwrap_or(prover.options.time_limit),
    };
    let function = args
        .function
        .clone()
        .map(|name| tools::find_function(&document, &Scope::Function(name)))
        .transpose()?;
    let wanted = function.and_then(|it| it.item.key());
    let is_wanted = |pair: &Pair| wanted.is_none() || pair.iter().any(|it| it.item.key() == wanted);
    let units = Unit::all(&document);
    let line = |[first, _]: &Pair| first.line_of(first.item.entity_range + first.item.start);

    if let Some(path) = &args.after {
        let other = InputArgs {
            file: path.clone(),
            target: args.input.target.clone(),
            config: args.input.config.clone(),
        };
        let (_, after) = other.load()?;
        let (others, origins) =
            (Unit::all(&after), [&source.path, path].map(|it| format!("in {}", name(it))));
        let mut pairs = Vec::new();
        for old in units.iter().flat_map(Unit::functions).filter(|&it| is_wanted(&[it, it])) {
            match others.iter().find_map(|unit| unit.function(old.item.key()?)) {
                Some(new) => pairs.push([old, new]),
                None => {
                    terminal::note(format!("note: {} does not define `{}`", name(path), old.name()))
                }
            }
        }
        ensure!(!pairs.is_empty(), "the two files define no function of the same name");
        let origins = Some([&origins[0][..], &origins[1]]);
        return args.show(&source, &pairs, |pair| {
            Ok((line(pair), Report::new(*pair, origins, prover.prove(*pair))))
        });
    }
    let pairs = units.iter().flat_map(Unit::pairs).filter(is_wanted).collect_vec();
    let follows_test =
        document.is_lit_test() && (pairs.is_empty() || source.options.run_line.is_some());
    if args.passes.is_some() || follows_test {
        return args.prove_passes(&source, &document, wanted, &prover);
    }
    ensure!(
        !pairs.is_empty(),
        "there is no pair such as `@src` and `@tgt`; name a second file, or give --passes"
    );
    args.show(&source, &pairs, |pair| {
        Ok((line(pair), Report::new(*pair, None, prover.prove(*pair))))
    })
}

impl Args {
    fn prove_passes(
        &self,
        source: &Source,
        document: &Document,
        wanted: Option<Key>,
        prover: &Prover,
    ) -> Result<Status> {
        let (passes, named) = (self.passes.as_deref(), source.config.pipelines());
        let has_programs = document.is_lit_test() && llvm().has_programs();
        let choice = ToolChoice { program: Program::Opt(passes), extra_flags: &[], has_programs };
        let module =
            document.modules().find(|module| wanted.is_none_or(|key| module.lookup(key).is_some()));
        if wanted.is_none() && document.modules().nth(1).is_some() {
            terminal::warn("the file holds several modules; this is for the first");
        }
        let scope = Scope::Module(module.map_or(TextSize::new(0), |it| it.range().start()));
        let input = ToolInput::for_tool(
            document,
            &source.bytes,
            &source.path.to_string_lossy(),
            &scope,
            Some(choice),
        )?;
        let runner = PassRunner {
            input: &input,
            pipeline: input.pipeline(passes, named)?,
            remove_optnone: false,
            llvm: llvm(),
        };
        let optimization = Optimization::run(runner, named)?;
        optimization.notes.iter().for_each(|note| terminal::note(format!("note: {note}")));
        let keys = optimization.functions(wanted)?;
        self.show(source, &keys, |&key| {
            let item = module.and_then(|module| module.lookup(key));
            let line =
                item.map_or(0, |it| document.line_of(it.start + it.entity_range.start())) + 1;
            Ok((line, optimization.prove(key, prover).context("the function is gone")?))
        })
    }

    /// Proves on every core, and prints each verdict as soon as those before it are in.
    fn show<T: Sync>(
        &self,
        source: &Source,
        jobs: &[T],
        prove: impl Fn(&T) -> Result<(u32, Report)> + Sync,
    ) -> Result<Status> {
        let mut reports = Vec::new();
        batch::run(jobs, prove, |_, result| {
            let (line, report) = result?;
            if self.output_format == Format::Text {
                terminal::print(&format!("{}:{line}: {}", name(&source.path), report.text()))?;
            }
            reports.push(report);
            Ok(())
        })?;
        if self.output_format == Format::Json {
            terminal::print_rendered(
                json::text(&reports.iter().map(Report::json).collect_vec()).as_bytes(),
            )?;
        } else if reports.len() > 1 {
            terminal::note(report::tally(reports.iter().map(|it| &it.verdict)));
        }
        let any = |test: fn(&Verdict) -> bool| reports.iter().any(|it| test(&it.verdict));
        Ok(match () {
            () if any(|it| matches!(it, Verdict::Incorrect(_))) => Status::Findings,
            () if any(|it| matches!(it, Verdict::Unknown(_))) => Status::Failure,
            () => Status::Success,
        })
    }
}
