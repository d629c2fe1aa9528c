//! `irlens run --checked`.

use std::time::Duration;

use anyhow::Result;
use interpret::{FaultKind, Machine, Options, Outcome, Value};
use protocol::tools::Termination;
use tools::Scope;

use super::run::Job;
use super::with_spinner;
use crate::cli::pool::llvm;
use crate::cli::status::Status;
use crate::report;
use crate::running::checked::{self, Live};
use crate::running::passes::{Comparison, Culprit, Record};
use crate::running::reports::{CHANGED_BEHAVIOUR, RunReport, TIME_LIMIT};
use crate::running::system::System;
use crate::running::{Invocation, Linked, Spot};

pub(super) fn run(mut job: Job) -> Result<Status> {
    let inputs = job.units.iter().map(|unit| unit.input(None)).collect::<Result<Vec<_>>>()?;
    with_spinner("verifying", || tools::verify_all(&inputs, llvm()))?;
    drop(inputs);
    let optimized = job.optimized()?.map(Linked::new).transpose()?;
    let original = Linked::new(std::mem::take(&mut job.units))?;
    let linked = optimized.as_ref().unwrap_or(&original);

    let mut machine = linked.start(&job.invocation)?;
    let mut host = Live::new(linked, System::new(".".into(), std::mem::take(&mut job.stdin)));
    host.record = optimized.is_some().then(Record::default);
    let mut printing = Ok(());
    let outcome = checked::finish(&mut machine, &mut host, time_limit(&job), |host| {
        for (stream, bytes) in host.system.printed.drain(..) {
            printing =
                std::mem::replace(&mut printing, Ok(())).and(job.console.print(stream, &bytes));
        }
    });
    printing?;

    let mut reports = reports(&job, linked, &machine, &outcome);
    if let Some(record) = host.record {
        with_spinner("comparing", || {
            compare(&job, [&original, linked], record, &outcome, &mut reports)
        })?;
    }
    let result = result(&job, linked, &outcome);
    match outcome {
        _ if !reports.is_empty() => {
            job.console.print_result(result)?;
            job.console.report(&reports);
            let is_unfinished = |it: &RunReport| {
                [FaultKind::NotModelled.name(), FaultKind::MemoryLimit.name(), TIME_LIMIT]
                    .contains(&it.code)
            };
            Ok(if reports.iter().all(is_unfinished) { Status::Failure } else { Status::Findings })
        }
        Outcome::Exited(status) => job.console.end_with_status(&job.invocation.function, status),
        _ => job.console.end_with_result(result),
    }
}

fn time_limit(job: &Job) -> Duration {
    Duration::from_secs(job.seconds.into())
}

/// What the function returned. Poison is no fault there, but the user is told where it was made.
fn result(job: &Job, linked: &Linked, outcome: &Outcome) -> Option<String> {
    let Outcome::Returned(value) = outcome else { return None };
    if let Some(Value::Poison(poison)) = value.first_undefined().filter(|_| *value != Value::Void)
        && poison.at != interpret::Location::OUTSIDE
    {
        let Spot { unit, range } = linked.spot(poison.at);
        let (name, row) =
            (report::name(&linked.units[unit].path), linked.units[unit].row(range.start()));
        job.console.notes(&[format!("the poison is made at {name}:{row}: {}", poison.reason())]);
    }
    linked.result(&job.invocation).filter(|_| *value != Value::Void).map(|shape| shape.show(value))
}

fn reports<'a>(
    job: &Job,
    linked: &'a Linked,
    machine: &Machine,
    outcome: &Outcome,
) -> Vec<RunReport<'a>> {
    match (outcome, outcome.fault()) {
        (_, Some(fault)) => vec![RunReport::of_fault(linked, fault)],
        (Outcome::Paused, _) => {
            let message = report::tools::termination(
                &job.invocation.function,
                &Termination::TimedOut,
                job.seconds,
            );
            let stack = machine.stack().map(|at| linked.spot(at)).collect();
            let help = Some("--time-limit raises it".into());
            vec![RunReport { help, ..RunReport::new(&linked.units, TIME_LIMIT, message, stack) }]
        }
        _ if job.wants_leaks => {
            machine.leaks().iter().map(|it| RunReport::of_fault(linked, it)).collect()
        }
        _ => Vec::new(),
    }
}

/// Holds the optimized program to the original. A fault that both have is reported in the original.
fn compare<'a>(
    job: &Job,
    programs @ [original, _]: [&'a Linked; 2],
    record: Record,
    outcome: &Outcome,
    reports: &mut Vec<RunReport<'a>>,
) -> Result<()> {
    let Some(passes) = &job.passes else { return Ok(()) };
    let after = record.behaviour(outcome.clone());
    let options = Options { trace: false, ..job.invocation.options };
    let invocation = Invocation { options, ..job.invocation.clone() };
    let comparison = Comparison { invocation, record, time_limit: time_limit(job), passes };
    let before = comparison.observe(original)?;
    let fault = before.outcome.as_ref().and_then(Outcome::fault);
    let is_undefined = matches!(before.outcome, Some(Outcome::Undefined(_)));
    if let Some(fault) = fault.filter(|_| is_undefined || before.is_kept_by(&after)) {
        *reports = vec![RunReport::of_fault(original, fault)];
    }
    if !before.is_known() || !after.is_known() {
        job.console.notes(&[
            "the program was not compared with the original, as one did not finish".into(),
        ]);
    } else if !before.is_kept_by(&after) {
        let culprit = comparison.find_culprit(programs, &before)?;
        reports.push(change_report(original, culprit, is_undefined));
    }
    Ok(())
}

fn change_report(original: &Linked, culprit: Option<Culprit>, is_undefined: bool) -> RunReport<'_> {
    let (message, spot) = match culprit {
        None => ("the passes change what the program does".into(), None),
        Some(Culprit { pass, unit, function, change: [before, after] }) => {
            let document = &original.units[unit].document;
            let function = function
                .and_then(|name| tools::find_function(document, &Scope::Function(name)).ok());
            let range = function.and_then(|it| Some(it.item.definition?.range + it.item.start));
            let message = format!(
                "{pass} changes what the program does: before, it {before}; after, it {after}"
            );
            (message, Some(Spot { unit, range: range.unwrap_or_default() }))
        }
    };
    let help = if is_undefined {
        "the pass may do so, since the program has undefined behaviour"
    } else {
        "unless the program depends on addresses, `freeze` or fast-math flags, the pass has a bug"
    };
    RunReport {
        help: Some(help.into()),
        ..RunReport::new(&original.units, CHANGED_BEHAVIOUR, message, Vec::from_iter(spot))
    }
}
