//! The passes, back ends and processors of the user's build.

use protocol::target::Target;
use protocol::tools::{BackEnd, ListPasses, ListProcessors, ListTargets, Pass, Processors};

use super::job::{Job, JobError};

pub(super) fn passes(job: &Job, _: ListPasses) -> Result<Vec<Pass>, JobError> {
    Ok(Pass::read_list(&job.run("opt", &["--print-passes".into()], &[])?.text()))
}

pub(super) fn targets(job: &Job, request: ListTargets) -> Result<Vec<BackEnd>, JobError> {
    let (text, usual) = (
        job.run("llc", &["--version".into()], &[])?.text(),
        job.linked.send(&request).unwrap_or_default(),
    );
    let describe = |(name, description): (&str, &str)| {
        let triple =
            usual.iter().find(|known| known.name == name).map_or(name, |known| &known.triple);
        BackEnd { name: name.into(), triple: triple.into(), description: description.into() }
    };
    Ok(rows(&text, "Registered Targets").map(describe).collect())
}

pub(super) fn processors(job: &Job, request: ListProcessors) -> Result<Processors, JobError> {
    let output = job.run(
        "llc",
        &Target { triple: Some(request.triple), cpu: Some("help".into()), ..Target::default() }
            .flags(),
        &[],
    )?;
    let names = |heading| rows(&output.log, heading).map(|(name, _)| name.into()).collect();
    Ok(Processors { cpus: names("Available CPUs"), features: names("Available features") })
}

/// The triple that `llc` compiles for when a module names none.
pub(super) fn default_triple(job: &Job) -> Result<String, JobError> {
    let text = job.run("llc", &["--version".into()], &[])?.text();
    Ok(text
        .lines()
        .find_map(|line| line.trim().strip_prefix("Default target: "))
        .unwrap_or_default()
        .into())
}

/// The indented `NAME - DESCRIPTION` lines under a heading.
fn rows<'a>(text: &'a str, heading: &'a str) -> impl Iterator<Item = (&'a str, &'a str)> {
    let after = text.lines().skip_while(move |line| !line.contains(heading)).skip(1);
    let rows = after.skip_while(|line| line.is_empty()).map_while(|line| line.split_once(" - "));
    rows.map(|(name, description)| (name.trim(), description))
}
