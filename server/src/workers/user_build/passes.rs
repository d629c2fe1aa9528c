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

use super::job::{Job, JobError, Output, REMARKS_FILE};
use super::prepare::{Prepared, bare_name};
use super::remarks;

type Response<T> = Result<(T, PassReport), JobError>;

/// What starts the line before each module that `-print-changed` writes.
const BANNER: &str = "*** IR Dump After ";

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
    session.stages(&run.pipeline)?;
    let text = escaped(&session.text).replacen("'<stdin>'", &format!("'{}'", run.input.name), 1);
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
    session.flags.extend(["-print-changed=quiet", "-print-module-scope"].map(String::from));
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
        let (flags, text) = (prepared.target_flags(target), prepared.finish(&run.input.name));
        Ok(Self { job, run, flags, text, function, outputs: Vec::new(), report })
    }

    /// The module as `opt` prints it before any pass.
    fn printed(&self) -> Result<String, JobError> {
        Ok(self.opt(None)?.text())
    }

    fn opt(&self, passes: Option<&[String]>) -> Result<Output, JobError> {
        let passes = passes.map(|elements| format!("-passes={}", elements.join(",")));
        let arguments = self.flags.iter().cloned().chain(passes).chain(["-S".into()]).collect_vec();
        self.job.run("opt", &arguments, &self.text)
    }

    fn stages(&mut self, pipeline: &Pipeline) -> Result<(), JobError> {
        pipeline.stages.iter().try_for_each(|stage| match stage {
            Stage::Passes(elements) => {
                let mut output = self.opt(Some(elements))?;
                self.text = std::mem::take(&mut output.stdout);
                self.outputs.push(output);
                Ok(())
            }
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
        if prints(&self.run.pipeline) {
            self.report.printed = self.outputs.iter().map(|output| output.log.as_str()).collect();
        }
        PassReport {
            warnings: self.outputs.iter().flat_map(Output::warnings).collect(),
            ..self.report
        }
    }
}
