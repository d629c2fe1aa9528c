//! Runs passes on a program, and finds the first that changes what the program does.

use std::time::Duration;

use anyhow::Result;
use interpret::{Host, Outcome, SystemCall, SystemReply, Value};
use protocol::pipeline::Pipeline;
use protocol::request::Llvm;
use tools::{PassOutput, PassRunner};

use super::system::System;
use super::{Invocation, Linked, Unit, checked};

/// How much of a line of output is quoted.
const QUOTED_BYTES: usize = 60;

pub(crate) struct Passes<'a> {
    pub pipeline: Pipeline,
    pub llvm: &'a dyn Llvm,
}

/// What a real run asked of the system. Other runs get the same replies, and have no effects.
#[derive(Default)]
pub(crate) struct Record {
    replies: Vec<(String, SystemReply)>,
    written: Written,
}

/// The bytes that were written to each file, in order. Passes may join or split the writes.
#[derive(Clone, Default, PartialEq)]
struct Written(Vec<(i32, Vec<u8>)>);

/// All that can be seen of a run from outside.
pub(crate) struct Behaviour {
    written: Written,
    /// `None` if the program asked the system for something that the real run did not.
    pub outcome: Option<Outcome>,
}

/// The pass after which a program first behaves differently.
pub(crate) struct Culprit {
    /// Such as "`instcombine` on `@main`".
    pub pass: String,
    pub unit: usize,
    pub function: Option<String>,
    /// What the program does before the pass, and what after it.
    pub change: [String; 2],
}

/// Runs variants of a program against the record of a real run.
pub(crate) struct Comparison<'a> {
    pub invocation: Invocation,
    pub record: Record,
    pub time_limit: Duration,
    pub passes: &'a Passes<'a>,
}

struct Replay<'a> {
    replies: std::slice::Iter<'a, (String, SystemReply)>,
    written: Written,
    has_strayed: bool,
}

impl Written {
    fn add(&mut self, file: i32, bytes: &[u8]) {
        match self.0.last_mut() {
            Some((last, text)) if *last == file => text.extend(bytes),
            _ if bytes.is_empty() => {}
            _ => self.0.push((file, bytes.into())),
        }
    }

    fn lines(&self) -> impl Iterator<Item = (i32, &[u8])> {
        self.0.iter().flat_map(|(file, text)| {
            text.split_inclusive(|&it| it == b'\n').map(|line| (*file, line))
        })
    }
}

impl Record {
    pub fn add(&mut self, call: SystemCall, reply: &SystemReply) {
        match call {
            SystemCall::Write(file, bytes) => self.written.add(file, bytes),
            SystemCall::Variable(_) => {}
            _ => self.replies.push((format!("{call:?}"), reply.clone())),
        }
    }

    pub fn behaviour(&self, outcome: Outcome) -> Behaviour {
        Behaviour { written: self.written.clone(), outcome: Some(outcome) }
    }
}

impl Host for Replay<'_> {
    fn system(&mut self, call: SystemCall) -> Option<SystemReply> {
        match call {
            SystemCall::Write(file, bytes) => {
                self.written.add(file, bytes);
                Some(SystemReply::Number(bytes.len() as u64))
            }
            SystemCall::Variable(name) => Some(System::variable(name)),
            _ => {
                let recorded = self.replies.next().filter(|(own, _)| *own == format!("{call:?}"));
                self.has_strayed |= recorded.is_none();
                recorded.map(|(_, reply)| reply.clone())
            }
        }
    }
}

/// Whether a pass may turn a function's result `before` into `after`. Addresses are free to change.
fn refines(before: &Value, after: &Value) -> bool {
    match (before, after) {
        (Value::List(before), Value::List(after)) => {
            before.iter().zip(after.iter()).all(|(one, other)| refines(one, other))
        }
        (Value::Pointer(before), Value::Pointer(after)) => before.is_null() == after.is_null(),
        _ => !before.is_defined() || before == after,
    }
}

impl Behaviour {
    /// Whether the interpreter saw the program to an end of the program's own.
    pub fn is_known(&self) -> bool {
        !matches!(self.outcome, Some(Outcome::Paused | Outcome::NotModelled(_) | Outcome::Limit(_)))
    }

    pub fn is_kept_by(&self, other: &Self) -> bool {
        let ends_alike = match (&self.outcome, &other.outcome) {
            (Some(Outcome::Returned(before)), Some(Outcome::Returned(after))) => {
                refines(before, after)
            }
            (Some(Outcome::Exited(before)), Some(Outcome::Exited(after))) => before == after,
            (Some(Outcome::Aborted(_)), Some(Outcome::Aborted(_))) | (None, None) => true,
            (Some(Outcome::Undefined(before)), Some(Outcome::Undefined(after))) => {
                before.message == after.message
            }
            _ => false,
        };
        ends_alike && self.written == other.written
    }

    /// What this does where `other` first does something else.
    fn contrast(&self, other: &Self, show: impl Fn(&Value) -> String) -> String {
        let shared = self
            .written
            .lines()
            .zip(other.written.lines())
            .take_while(|(one, other)| one == other)
            .count();
        match (self.written.lines().nth(shared), &self.outcome) {
            (Some((_, line)), _) => {
                let more = if line.len() > QUOTED_BYTES { "…" } else { "" };
                format!("writes \"{}{more}\"", line[..line.len().min(QUOTED_BYTES)].escape_ascii())
            }
            (_, None) => "uses its files in another way".into(),
            (_, Some(Outcome::Returned(value))) => format!("returns {}", show(value)),
            (_, Some(Outcome::Exited(status))) => format!("ends with status {status}"),
            (_, Some(outcome)) => outcome
                .fault()
                .map_or("does not end".into(), |it| format!("stops as {}", it.message)),
        }
    }
}

impl Passes<'_> {
    fn with_runner<T>(
        &self,
        unit: &Unit,
        work: impl FnOnce(PassRunner) -> Result<T, tools::Error>,
    ) -> Result<T> {
        let (input, pipeline) = (&unit.input(None)?, self.pipeline.clone());
        Ok(work(PassRunner { input, pipeline, remove_optnone: false, llvm: self.llvm })?)
    }

    /// The unit after the passes, and what else the user should hear.
    pub fn apply(&self, unit: &Unit) -> Result<(Unit, Vec<String>)> {
        let PassOutput { product, notes, optnone, .. } =
            self.with_runner(unit, |it| it.preview())?;
        let name = format!("{} after the passes", unit.path.display());
        Ok((Unit::printed(name.into(), product)?, notes.into_iter().chain(optnone).collect()))
    }
}

impl Comparison<'_> {
    pub fn observe(&self, linked: &Linked) -> Result<Behaviour> {
        let mut host = Replay {
            replies: self.record.replies.iter(),
            written: Written::default(),
            has_strayed: false,
        };
        let outcome = checked::finish(
            &mut linked.start(&self.invocation)?,
            &mut host,
            self.time_limit,
            |_| {},
        );
        Ok(Behaviour {
            written: host.written,
            outcome: Some(outcome).filter(|_| !host.has_strayed),
        })
    }

    /// Bisects the units, which are optimized one after another, and then the passes on one.
    pub fn find_culprit(
        &self,
        [before, after]: [&Linked; 2],
        expected: &Behaviour,
    ) -> Result<Option<Culprit>> {
        let observe = |optimized: usize, next: Option<Unit>| {
            let rest = &before.own_units()[optimized + usize::from(next.is_some())..];
            self.observe(&Linked::new([&after.units[..optimized], next.as_slice(), rest].concat())?)
        };
        let differs = |seen: &Behaviour| !expected.is_kept_by(seen);
        let unit =
            first(before.own_units().len(), |count| Ok(differs(&observe(count, None)?)))? - 1;
        let moment = |count| self.passes.with_runner(&before.units[unit], |it| it.moment(count));
        let observe_at =
            |text| observe(unit, Some(Unit::printed(before.units[unit].path.clone(), text)?));
        let total = moment(0)?.count;
        if total == 0 {
            return Ok(None);
        }
        let moment = moment(first(total, |count| Ok(differs(&observe_at(moment(count)?.text)?)))?)?;
        let changed = observe_at(moment.text)?;
        let show = |value: &Value| {
            before.result(&self.invocation).map_or_else(String::new, |it| it.show(value))
        };
        let function = moment
            .function
            .map(|name| format!("@{}", syntax::literal::print_name(name.as_bytes())));
        let place = function.as_ref().map_or(String::new(), |name| format!(" on `{name}`"));
        let change = [expected.contrast(&changed, show), changed.contrast(expected, show)];
        Ok(differs(&changed).then(|| Culprit {
            pass: format!("`{}`{place}", moment.pass),
            unit,
            function,
            change,
        }))
    }
}

/// A count up to `last` that differs while the one before does not. 0 does not, and `last` does.
fn first(last: usize, differs: impl Fn(usize) -> Result<bool>) -> Result<usize> {
    let (mut same, mut different) = (0, last);
    while different - same > 1 {
        let middle = same.midpoint(different);
        if differs(middle)? { different = middle } else { same = middle }
    }
    Ok(different)
}
