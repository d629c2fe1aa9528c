//! `irlens compare`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use analyses::profile::FunctionProfile;
use anyhow::{Context, Result, ensure};
use document::wording::quote;
use indicatif::ProgressBar;
use itertools::Itertools;
use lint::check::{self, CheckResult};
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use tools::compare::{self, ChangedFunction, Version};

use super::flags::{ConfigFlags, TableFormat, TargetFlags};
use super::input::{self, Input, PathsArgs, Source};
use super::pool::llvm;
use super::profiles::{self, Profiles};
use super::status::Status;
use super::{batch, terminal};
use crate::files::FileKinds;
use crate::report::comparison::{Comparison, Figures, Finding, FunctionChange, GrowthLimit};
use crate::report::{self, LocatedDiagnostic};

/// How many functions are shown to people.
const DEFAULT_LIMIT: usize = 20;

#[derive(clap::Args)]
pub(super) struct Args {
    /// The earlier build: a file or a folder
    old: PathBuf,
    /// The later build
    new: PathBuf,
    /// Exit 1 past these limits, as in `instructions=5%,spills=0`. Each changed function's `ir`,
    /// `instructions`, `stack`, `spills`, `lost-vector-loops` and `lost-attributes` can have one, and so
    /// can the new `findings` of the whole build
    #[arg(long, value_name = "FIGURE=LIMIT", value_delimiter = ',')]
    max_growth: Vec<GrowthLimit>,
    /// How to print the comparison
    #[arg(long, value_name = "FORMAT", default_value = "text", help_heading = "Output")]
    output_format: TableFormat,
    /// Show this many functions and findings [default: 20, or all in JSON]
    #[arg(long, value_name = "COUNT", help_heading = "Output")]
    limit: Option<usize>,
    #[command(flatten)]
    config: ConfigFlags,
    #[command(flatten)]
    target: TargetFlags,
}

/// One build of a module, checked.
struct Build {
    source: Source,
    checked: CheckResult,
}

pub(super) fn run(args: &Args) -> Result<Status> {
    for path in [&args.old, &args.new] {
        path.metadata().with_context(|| format!("cannot read {}", report::name(path)))?;
    }
    ensure!(args.old.is_dir() == args.new.is_dir(), "give two files or two folders");
    let (mut modules, mut status) =
        (BTreeMap::<PathBuf, [Option<Input>; 2]>::new(), Status::Success);
    for (side, root) in [&args.old, &args.new].into_iter().enumerate() {
        let (inputs, searched) = PathsArgs::of(root, args.config.clone()).find(FileKinds::All)?;
        status = status.max(if inputs.files.is_empty() {
            input::nothing_read(&inputs)
        } else {
            searched
        });
        for input in inputs.files {
            let name = if root.is_dir() { below(root, &input.file.path) } else { args.new.clone() };
            modules.entry(name).or_default()[side] = Some(input);
        }
    }
    let bar = profiles::progress_bar();
    let results = modules.par_iter().map(|(name, inputs)| {
        (name, batch::catch_panic(|| compare_module(args, name, inputs, &bar)))
    });
    let results: Vec<_> = results.collect();
    bar.finish_and_clear();

    let mut whole = Comparison::default();
    for (name, result) in results {
        let (part, failures) =
            result.unwrap_or_else(|error| (Comparison::default(), vec![format!("{error:#}")]));
        whole.add(part);
        let fail = |failure| terminal::fail(format!("{}: {failure}", report::name(name)));
        status = failures.iter().map(fail).fold(status, Status::max);
    }
    whole.conclude(&args.max_growth, status != Status::Failure);
    let limit = args.limit.unwrap_or(DEFAULT_LIMIT);
    match args.output_format {
        TableFormat::Text => terminal::print(&whole.text(limit))?,
        TableFormat::Markdown => terminal::print(&whole.markdown(limit))?,
        TableFormat::Json => {
            terminal::print_verbatim(whole.json(args.limit.unwrap_or(usize::MAX)).as_bytes())?
        }
    }
    Ok(if whole.exceeded.is_empty() { status } else { status.max(Status::Findings) })
}

fn below(root: &Path, path: &Path) -> PathBuf {
    path.strip_prefix(root.strip_prefix(".").unwrap_or(root)).unwrap_or(path).into()
}

/// The comparison of one module's two builds, and why it is not complete.
fn compare_module(
    args: &Args,
    name: &Path,
    inputs: &[Option<Input>; 2],
    bar: &ProgressBar,
) -> Result<(Comparison, Vec<String>)> {
    let read = |input: &Option<Input>| {
        let source =
            input.as_ref().map(|it| Source::read_if_ir(it, &args.target.overrides(), Some(llvm())));
        anyhow::Ok(source.transpose()?.flatten())
    };
    let sources = [read(&inputs[0])?, read(&inputs[1])?];
    if let [Some(old), Some(new)] = &sources
        && *old.bytes == *new.bytes
        && old.options == new.options
    {
        let document = document::parse(&new.bytes.text);
        let unchanged =
            document.modules().flat_map(|it| it.items()).filter(|it| it.body().is_some()).count();
        return Ok((Comparison { unchanged, ..Comparison::default() }, Vec::new()));
    }
    let [old, new] = sources.map(|source| source.map(Build::new));
    let [old_build, new_build] = [&old, &new]
        .map(|build| build.as_ref().map(|it| (&it.checked.document, &*it.source.bytes)));
    let (changed, unchanged) = compare::functions(old_build, new_build);
    let before = Build::profile(old.as_ref(), changed.iter().flat_map(|it| &it.old), bar)?;
    let after = Build::profile(new.as_ref(), changed.iter().flat_map(|it| &it.new), bar)?;
    let filename = name.to_string_lossy().into_owned();
    let change = |ChangedFunction { name, old, new, lost_attributes }| {
        let [old_text, new_text] =
            [&old, &new].map(|it| it.as_ref().map_or("", |it| &it.text).as_bytes());
        let diff =
            String::from_utf8_lossy(&report::diff::between(["old", "new"], old_text, new_text))
                .into();
        let [old, new] =
            [(old, &before), (new, &after)].map(|(it, profiles)| Some(figures(&it?, profiles)));
        FunctionChange::new(name, filename.clone(), [old, new], lost_attributes, diff)
    };
    let functions = changed.into_iter().map(change).collect();
    let [old_findings, new_findings] =
        [&old, &new].map(|it| it.as_ref().map_or_else(Vec::new, Build::findings));
    let only_in = |these: &[LocatedDiagnostic], those: &[LocatedDiagnostic]| {
        let known: FxHashSet<_> = those.iter().map(|it| (it.rule.name, &it.identity)).collect();
        let others = these.iter().filter(|it| !known.contains(&(it.rule.name, &it.identity)));
        others.map(|it| Finding::new(&filename, it)).collect()
    };
    let (came, went) =
        (only_in(&new_findings, &old_findings), only_in(&old_findings, &new_findings));
    let unchecked = old.iter().chain(&new).flat_map(Build::omissions);
    let failures = unchecked.chain(before.failures).chain(after.failures).unique().collect();
    let comparison = Comparison {
        unchanged,
        functions,
        new_findings: came,
        fixed_findings: went,
        ..Comparison::default()
    };
    Ok((comparison, failures))
}

impl Build {
    fn new(source: Source) -> Self {
        Self { checked: check::run(&source.bytes, source.options.clone(), Some(llvm())), source }
    }

    fn profile<'a>(
        build: Option<&Self>,
        versions: impl Iterator<Item = &'a Version>,
        bar: &ProgressBar,
    ) -> Result<Profiles> {
        let starts: FxHashSet<_> = versions.map(|version| version.start).collect();
        let wanted = |context: &document::Context| starts.contains(&context.item.start);
        build.map_or(Ok(Profiles::default()), |it| profiles::of(&it.checked.document, wanted, bar))
    }

    fn findings(&self) -> Vec<LocatedDiagnostic> {
        report::locate(&self.source.bytes, &self.checked.document, &self.checked.diagnostics)
    }

    fn omissions(&self) -> Vec<String> {
        let name = quote(self.source.path.display());
        let unverified =
            self.checked.unverified().map(|failure| format!("{name} was not verified: {failure}"));
        unverified
            .into_iter()
            .chain(self.checked.gaps().into_iter().map(|gap| gap.message))
            .collect()
    }
}

fn figures(version: &Version, profiles: &Profiles) -> Figures {
    let profile =
        profiles.starts.binary_search(&version.start).ok().map(|index| &profiles.functions[index]);
    let vectorized = |it: &FunctionProfile| {
        it.loops.iter().filter(|it| it.vector_width.is_some()).count() as u64
    };
    Figures {
        ir: version.instructions as u64,
        instructions: profile.map(|it| it.instructions.into()),
        stack_bytes: profile.map(|it| it.stack_bytes),
        spills: profile.and_then(|it| Some((it.spills? + it.reloads.unwrap_or(0)).into())),
        vectorized_loops: profile.map(vectorized),
    }
}
