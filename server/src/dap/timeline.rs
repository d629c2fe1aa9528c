//! A run that can go backwards.
//!
//! The machine is deterministic, so an earlier moment is reached by running again from a copy that
//! was kept. What the system replied the first time is replayed, and has no effect again.

use interpret::{Host, Machine, Outcome, SystemCall, SystemReply};

use crate::running::system::System;

/// The steps between two copies at first. It doubles whenever there are too many.
const FIRST_INTERVAL: u64 = 1 << 14;
const MAX_COPIES: u64 = 64;
/// Roughly the most memory that the copies take.
const MAX_COPIED_BYTES: u64 = 1 << 30;
/// What a copy takes for each byte that the program uses.
const COPY_FACTOR: u64 = 4;

pub(super) struct Timeline<'p> {
    pub machine: Machine<'p>,
    /// How the last steps ended.
    pub outcome: Outcome,
    pub journal: Journal,
    /// Earlier moments in order, from the start, each with its position in the journal.
    copies: Vec<(Machine<'p>, usize)>,
    interval: u64,
}

pub(super) struct Journal {
    pub system: System,
    replies: Vec<SystemReply>,
    position: usize,
}

impl Host for Journal {
    fn system(&mut self, call: SystemCall) -> Option<SystemReply> {
        if self.position == self.replies.len() {
            self.replies.push(self.system.serve(call));
        }
        self.position += 1;
        self.replies.get(self.position - 1).cloned()
    }
}

impl<'p> Timeline<'p> {
    pub fn new(mut machine: Machine<'p>, system: System) -> Self {
        let mut journal = Journal { system, replies: Vec::new(), position: 0 };
        let outcome = machine.run(&mut journal, 0);
        let copies = vec![(machine.clone(), journal.position)];
        Self { machine, outcome, journal, copies, interval: FIRST_INTERVAL }
    }

    pub fn now(&self) -> u64 {
        self.machine.steps()
    }

    pub fn is_running(&self) -> bool {
        matches!(self.outcome, Outcome::Paused)
    }

    #[inline]
    pub fn advance(&mut self, steps: u64) {
        self.outcome = self.machine.run(&mut self.journal, steps);
        let last = self.copies.last().map_or(0, |(machine, _)| machine.steps());
        if self.now() >= last + self.interval && self.is_running() {
            self.keep_copy();
        }
    }

    fn keep_copy(&mut self) {
        let size = COPY_FACTOR * self.machine.memory.used().max(1);
        if self.copies.len() as u64 >= (MAX_COPIED_BYTES / size).clamp(2, MAX_COPIES) {
            self.copies = std::mem::take(&mut self.copies).into_iter().step_by(2).collect();
            self.interval = self.interval.saturating_mul(2);
        }
        self.copies.push((self.machine.clone(), self.journal.position));
    }

    /// Goes to the last copy that is from `moment` or earlier.
    pub fn restore(&mut self, moment: u64) {
        let after = self.copies.partition_point(|(machine, _)| machine.steps() <= moment);
        (self.machine, self.journal.position) = self.copies[after.max(1) - 1].clone();
        self.outcome = self.machine.run(&mut self.journal, 0);
    }

    /// Goes to the moment after so many steps, which the run has reached before.
    pub fn go_to(&mut self, moment: u64) {
        self.restore(moment);
        // A copy shortly before makes the next steps back quick.
        if let Some(ahead @ 1..) = (moment - self.now()).checked_sub(FIRST_INTERVAL) {
            self.advance(ahead);
            let index = self.copies.partition_point(|(machine, _)| machine.steps() < self.now());
            self.copies.insert(index, (self.machine.clone(), self.journal.position));
            if self.copies.len() as u64 > MAX_COPIES {
                self.copies.remove(if index > 1 { index - 1 } else { index + 1 });
            }
        }
        self.advance(moment - self.now());
    }
}
