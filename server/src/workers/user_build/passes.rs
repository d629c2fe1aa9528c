//! Runs passes with the user's `opt`.

use std::collections::BTreeMap;

use document::listing::Listing;
use document::text::escaped;
use itertools::Itertools;
use protocol::pipeline::{Pipeline, Stage, prints};
use protocol::tools::{
    DebugForm, MAX_ROUNDS, Optimize, PassReport, PassRun, Remark, Remarks, Rewrite, Rewritten,
    Step, Steps, Trace,
};
use syntax::{Release, SyntaxKind};

use super::job::{Job, JobError, Output, REMARKS_FILE, named};
use super::prepare::{Prepared, bare_name};
use super::{flags, remarks};

type Response<T> = Result<(T, PassReport), JobError>;

const TRACE: &str = "-print-changed=quiet";
/// What starts the line before each module that `-print-changed` writes.
const BANNER: &str = "*** IR Dump After ";

/// The flag with which `opt` prints no module. Only a preview can do without one.
const SILENT: &str = "-disable-output";

/// One run of a pipeline, which takes a run of `opt` for each stage.
struct Session<'a, 'j> {
    job: &'a Job<'j>,
    run: &'a PassRun,
    flags: Vec<String>,
    /// The module after the stages so far.
    text: Vec<u8>,
    /// The name of the function that the run is for.
    function: Option<String>,
    /// What each run of `opt` wrote beside the module.
    outputs: Vec<Output>,
    report: PassReport,
}

pub(super) fn optimize(job: &Job, Optimize(run): Optimize) -> Response<String> {
    let mut session = Session::new(job, &run, Prepared::new(&run.input.text))?;
    let mut given = run.input.flags.iter().flatten();
    let is_silent = given.any(|flag| flag == SILENT) && run.pipeline.stages.len() <= 1;
    session.flags.extend(is_silent.then(|| SILENT.into()));
    session.stages(&run.pipeline)?;
    let text = escaped(&named(std::mem::take(&mut session.text), &run.input.name)).into();
    Ok((text, session.report()))
}

pub(super) fn rewrite(job: &Job, Rewrite(run, form): Rewrite) -> Response<Rewritten> {
    let mut prepared = Prepared::new(&run.input.text);
    if run.input.function.is_none() {
        prepared.name_numbered();
    }
    let numbers = prepared.list_nodes();
    let mut session = Session::new(job, &run, prepared)?;
    // Only these two releases can write both forms.
    if form == DebugForm::Intrinsics && (Release(19)..=Release(20)).contains(&job.release) {
        session.flags.push("--write-experimental-debuginfo=false".into());
    }
    let before = session.printed()?;
    // The table keeps nodes that passes have stripped. The result is verified once it is applied.
    session.flags.push("-disable-verify".into());
    session.stages(&run.pipeline)?;
    let after = escaped(&session.text).into();
    Ok((Rewritten { before, after, numbers }, session.report()))
}

pub(super) fn trace(job: &Job, Trace(run): Trace) -> Response<Steps> {
    let mut session = Session::new(job, &run, Prepared::new(&run.input.text))?;
    let mut latest = definitions(&session.printed()?);
    session.flags.extend([TRACE, "-print-module-scope"].map(String::from));
    session.stages(&run.pipeline)?;
    let mut steps = Vec::new();
    for dump in session.outputs.iter().flat_map(|output| output.log.split(BANNER).skip(1)) {
        let (banner, module) = dump.split_once('\n').unwrap_or((dump, ""));
        let (pass, mut now) = (banner.split(" on ").next().unwrap_or(banner), definitions(module));
        let names = latest.keys().chain(now.keys()).unique().cloned().collect_vec();
        for function in
            names.into_iter().filter(|name| session.function.is_none() || *name == session.function)
        {
            let before = latest.remove(&function).unwrap_or_default();
            let after = now.entry(function.clone()).or_default().clone();
            steps.extend((before != after).then(|| Step {
                pass: pass.into(),
                function,
                before,
                after,
            }));
        }
        latest = now;
    }
    Ok((Steps { steps, is_truncated: false }, session.report()))
}

/// The text of each function of a printed module by its name, and of its variables under none.
fn definitions(module: &str) -> BTreeMap<Option<String>, String> {
    let listing = Listing::new(module);
    let variables =
        listing.of_kind(SyntaxKind::Variable).map(|it| format!("{}\n", &module[it.range]));
    let functions = listing
        .functions()
        .map(|it| (Some(bare_name(&module[it.name])), format!("{}\n", &module[it.range])));
    functions.chain([(None, variables.collect())]).collect()
}

pub(super) fn remarks(job: &Job, Remarks(run): Remarks) -> Response<Vec<Remark>> {
    let mut session =
        Session::new(job, &run, Prepared::with_tags_as_locations(job, &run.input.text)?)?;
    session.flags.push(format!("-pass-remarks-output={REMARKS_FILE}"));
    session.stages(&run.pipeline)?;
    let all = session.outputs.iter().flat_map(|output| remarks::read(&output.remarks));
    let wanted = all
        .map(|it| it.remark)
        .filter(|it| session.function.as_ref().is_none_or(|name| *name == it.function));
    Ok((wanted.collect(), session.report()))
}

impl<'a, 'j> Session<'a, 'j> {
    fn new(job: &'a Job<'j>, run: &'a PassRun, mut prepared: Prepared) -> Result<Self, JobError> {
        let (target, function) = (&run.input.target, prepared.function_name(&run.input));
        let mut report = PassReport { machine: prepared.machine(target), ..PassReport::default() };
        prepared.remove_attributes(target, run.remove_optnone);
        if !run.remove_optnone {
            report.optnone = prepared.unoptimized_functions();
            report.optnone.retain(|name| function.as_ref().is_none_or(|only| only == name));
        }
        if function.is_some() {
            prepared.name_numbered();
            prepared.expose_globals()?;
        }
        let given = run.input.flags.as_deref().unwrap_or_default();
        let mut flags = flags::merged(prepared.target_flags(target), given);
        flags.retain(|flag| flag != SILENT);
        let text = prepared.finish(&run.input.name);
        Ok(Self { job, run, flags, text, function, outputs: Vec::new(), report })
    }

    /// The module as `opt` prints it before any pass.
    fn printed(&self) -> Result<String, JobError> {
        let is_given = |flag| self.run.input.flags.iter().flatten().contains(flag);
        let flags = self.flags.iter().filter(|it| flags::is_for_reading(it) || !is_given(*it));
        Ok(self
            .job
            .run("opt", &flags.cloned().chain(["-S".into()]).collect_vec(), &self.text)?
            .text())
    }

    fn opt(&mut self, elements: &[String]) -> Result<(), JobError> {
        let passes = (!elements.is_empty()).then(|| format!("-passes={}", elements.join(",")));
        let arguments = self.flags.iter().cloned().chain(passes).chain(["-S".into()]).collect_vec();
        let notes = &mut self.report.warnings;
        let mut output = self.job.run_with_known("opt", &arguments, &self.text, notes)?;
        self.text = std::mem::take(&mut output.stdout);
        self.outputs.push(output);
        Ok(())
    }

    fn stages(&mut self, pipeline: &Pipeline) -> Result<(), JobError> {
        // Flags can name passes too.
        if pipeline.stages.is_empty() {
            return self.opt(&[]);
        }
        pipeline.stages.iter().try_for_each(|stage| match stage {
            Stage::Passes(elements) => self.opt(elements),
            Stage::Repeat { name, pipeline } => self.repeat(name, pipeline),
        })
    }

    fn repeat(&mut self, name: &str, pipeline: &Pipeline) -> Result<(), JobError> {
        for _ in 0..MAX_ROUNDS {
            let before = self.text.clone();
            self.stages(pipeline)?;
            if self.text == before {
                return Ok(());
            }
        }
        self.report.unconverged.push(name.into());
        Ok(())
    }

    fn report(mut self) -> PassReport {
        let is_traced = self.flags.iter().any(|flag| flag == TRACE);
        if !is_traced && (prints(&self.run.pipeline) || self.run.input.flags.is_some()) {
            self.report.printed = self.outputs.iter().map(|output| output.log.as_str()).collect();
        } else {
            self.report.warnings.extend(self.outputs.iter().flat_map(Output::warnings));
        }
        self.report.warnings.dedup();
        self.report
    }
}
