//! Interprets a program to its end.

use std::time::{Duration, Instant};

use interpret::{Host, Location, Machine, Outcome, Shape, SystemCall, SystemReply, Value};
use rustc_hash::FxHashMap;

use super::Linked;
use super::system::{Stream, System};
use crate::report::inert;

/// The steps between two looks at the clock.
const STRIDE: u64 = 1 << 12;

/// Runs until the program ends, or gives [`Outcome::Paused`] at the time limit.
pub(crate) fn finish<H: Host>(
    machine: &mut Machine,
    host: &mut H,
    limit: Duration,
    mut tend: impl FnMut(&mut H),
) -> Outcome {
    let start = Instant::now();
    loop {
        let outcome = machine.run(host, STRIDE);
        let is_paused = matches!(outcome, Outcome::Paused);
        let is_late = is_paused && start.elapsed() > limit;
        if is_late {
            machine.flush_printed(host);
        }
        tend(host);
        if is_late || !is_paused {
            return outcome;
        }
    }
}

/// The host of a run whose effects are real.
pub(crate) struct Live<'a> {
    linked: &'a Linked,
    pub system: System,
    /// Every call of the system with its reply, if they are wanted.
    pub record: Option<super::passes::Record>,
    /// The start of each instruction's line in the trace, and the type of its result.
    traced: FxHashMap<Location, (String, Option<Shape>)>,
}

impl<'a> Live<'a> {
    pub fn new(linked: &'a Linked, system: System) -> Self {
        Self { linked, system, record: None, traced: FxHashMap::default() }
    }
}

impl Host for Live<'_> {
    fn system(&mut self, call: SystemCall) -> Option<SystemReply> {
        let reply = self.system.serve(call);
        self.record.iter_mut().for_each(|record| record.add(call, &reply));
        Some(reply)
    }

    fn trace(&mut self, at: Location, result: &Value) {
        let (start, shape) = self.traced.entry(at).or_insert_with(|| trace_start(self.linked, at));
        let line = match shape.as_ref().filter(|_| *result != Value::Void) {
            Some(shape) => format!("{start}  ; {}\n", shape.show(result)),
            None => format!("{start}\n"),
        };
        self.system.print(Stream::Error, line.as_bytes());
    }
}

/// The function, the row and the instruction, on one line and without its metadata.
fn trace_start(linked: &Linked, at: Location) -> (String, Option<Shape>) {
    let place = linked.program.place(at);
    let Some(instruction) = place.instruction() else { return (String::new(), None) };
    let end =
        instruction.attachments.first().map_or(instruction.range.end(), |it| it.range.start());
    let text = &place.item.text()[syntax::TextRange::new(instruction.range.start(), end)];
    let text = itertools::join(text.trim_end_matches([' ', ',']).lines().map(str::trim), " ");
    let (function, row) = (
        place.item.name().unwrap_or_default(),
        linked.units[place.module].row(place.range().start()),
    );
    let start = inert::line(&format!("{function}:{row}: {text}")).into();
    (start, linked.program.shape(place.module, &instruction.ty).ok())
}
