//! One program under the debugger, and how it moves.

use anyhow::Result;
use emmy_dap_types::events::{Event, ExitedEventBody, OutputEventBody, StoppedEventBody};
use emmy_dap_types::requests::Command;
use emmy_dap_types::responses::ResponseBody;
use emmy_dap_types::types::{OutputEventCategory, StoppedEventReason};
use interpret::{Outcome, Value};

use super::breakpoints::Breakpoints;
use super::connection::{Connection, Request};
use super::launch::Launch;
use super::timeline::Timeline;
use super::variables::Tree;
use crate::running::Linked;
use crate::running::reports::RunReport;
use crate::running::system::Stream;

/// The program's only thread.
pub(super) const THREAD: i64 = 1;
/// The steps between two looks at the client's requests.
const STRIDE: u64 = 1 << 14;

pub(super) struct Session<'a> {
    pub connection: &'a mut Connection,
    launch: &'a Launch,
    pub linked: &'a Linked,
    pub timeline: Timeline<'a>,
    pub breakpoints: Breakpoints,
    pub tree: Tree<'a>,
    /// What the program is doing, unless it is stopped.
    motion: Option<Motion>,
    is_over: bool,
}

/// A motion ends at a breakpoint, or where the stack is at most `depth` calls deep.
#[derive(Clone, Copy)]
enum Motion {
    Forward {
        depth: usize,
    },
    /// Looks at the moments before `end`, one stretch between two copies at a time.
    Backward {
        depth: usize,
        end: u64,
    },
}

impl<'a> Session<'a> {
    pub fn new(
        launch: &'a Launch,
        linked: &'a Linked,
        connection: &'a mut Connection,
    ) -> Result<Self> {
        let timeline = Timeline::new(linked.start(&launch.invocation())?, launch.system()?);
        let (breakpoints, tree) = (Breakpoints::default(), Tree::new(linked));
        Ok(Self {
            connection,
            launch,
            linked,
            timeline,
            breakpoints,
            tree,
            motion: None,
            is_over: false,
        })
    }

    pub fn serve(&mut self) {
        while !self.is_over {
            let arrival = if self.motion.is_some() {
                self.connection.poll()
            } else {
                Some(self.connection.next())
            };
            match (arrival, self.motion) {
                (Some(Some(request)), _) => self.handle(&request),
                (None, Some(Motion::Forward { depth })) => self.go_forward(depth),
                (None, Some(Motion::Backward { depth, end })) => self.go_backward(depth, end),
                _ => break,
            }
        }
    }

    fn handle(&mut self, request: &Request) {
        let command = match &request.command {
            _ if request.name == "inlineValues" => {
                let values = self.inline_values(request.arguments["frameId"].as_i64());
                return self.connection.respond_with(request, values);
            }
            Ok(command) => command,
            Err(problem) => {
                return self.connection.respond(request, Err(anyhow::anyhow!("{problem}")));
            }
        };
        let (depth, end) = (self.timeline.machine.depth(), self.timeline.now());
        let (reply, motion) = match command {
            Command::Continue(_) => {
                (ResponseBody::Continue(Default::default()), Motion::Forward { depth: 0 })
            }
            Command::Next(_) => (ResponseBody::Next, Motion::Forward { depth }),
            Command::StepIn(_) => (ResponseBody::StepIn, Motion::Forward { depth: usize::MAX }),
            Command::StepOut(_) => {
                (ResponseBody::StepOut, Motion::Forward { depth: depth.saturating_sub(1) })
            }
            Command::StepBack(_) => (ResponseBody::StepBack, Motion::Backward { depth, end }),
            Command::ReverseContinue(_) => {
                (ResponseBody::ReverseContinue, Motion::Backward { depth: 0, end })
            }
            _ => {
                let reply = self.answer(command);
                self.connection.respond(request, reply);
                return self.follow_up(command);
            }
        };
        self.connection.respond(request, Ok(reply));
        match motion {
            Motion::Forward { .. } if !self.timeline.is_running() => self.end(),
            motion => self.motion = Some(motion),
        }
    }

    /// Does what must come after the response.
    fn follow_up(&mut self, command: &Command) {
        match command {
            Command::ConfigurationDone if !self.timeline.is_running() => self.finish(),
            Command::ConfigurationDone if self.launch.stop_on_entry && !self.launch.no_debug => {
                self.stop(StoppedEventReason::Entry)
            }
            Command::ConfigurationDone => match self.reason_to_stop(0) {
                Some(reason) => self.stop(reason),
                None => self.motion = Some(Motion::Forward { depth: 0 }),
            },
            Command::Pause(_) if self.motion.is_some() => self.stop(StoppedEventReason::Pause),
            Command::Disconnect(_) => self.is_over = true,
            _ => {}
        }
    }

    #[inline]
    fn reason_to_stop(&mut self, depth: usize) -> Option<StoppedEventReason> {
        if self.timeline.machine.depth() <= depth {
            return Some(StoppedEventReason::Step);
        }
        let is_hit = !self.launch.no_debug
            && self.breakpoints.is_hit(&self.timeline.machine).unwrap_or_else(|error| {
                self.say(
                    OutputEventCategory::Important,
                    format!("the breakpoint's condition fails: {error:#}\n"),
                );
                true
            });
        is_hit.then_some(StoppedEventReason::Breakpoint)
    }

    fn go_forward(&mut self, depth: usize) {
        let stride = if depth == 0 && self.breakpoints.is_empty() { STRIDE } else { 1 };
        for _ in 0..STRIDE / stride {
            self.timeline.advance(stride);
            if !self.timeline.is_running() {
                return self.finish();
            } else if let Some(reason) = self.reason_to_stop(depth) {
                return self.stop(reason);
            }
        }
        self.pass_on_output();
    }

    fn go_backward(&mut self, depth: usize, end: u64) {
        if end == 0 || depth == 0 && self.breakpoints.is_empty() {
            self.timeline.go_to(0);
            return self.stop(StoppedEventReason::Entry);
        }
        self.timeline.restore(end - 1);
        let (start, mut last) = (self.timeline.now(), None);
        for moment in start..end {
            last = self.reason_to_stop(depth).map(|reason| (moment, reason)).or(last);
            self.timeline.advance(u64::from(moment + 1 < end));
        }
        match last {
            Some((moment, reason)) => {
                self.timeline.go_to(moment);
                self.stop(reason);
            }
            None => self.motion = Some(Motion::Backward { depth, end: start }),
        }
    }

    fn stop(&mut self, reason: StoppedEventReason) {
        self.pass_on_output();
        (self.motion, self.tree) = (None, Tree::new(self.linked));
        let fault = self.timeline.outcome.fault();
        self.connection.announce(Event::Stopped(StoppedEventBody {
            reason,
            description: fault.map(|fault| fault.kind.name().into()),
            text: fault.map(|fault| fault.message.clone()),
            thread_id: Some(THREAD),
            all_threads_stopped: Some(true),
            preserve_focus_hint: None,
            hit_breakpoint_ids: None,
        }));
    }

    /// The program can go no further. After a fault, the user may still look around and go back.
    fn finish(&mut self) {
        self.pass_on_output();
        let Some(fault) = self.timeline.outcome.fault() else { return self.end() };
        self.say(OutputEventCategory::Stderr, RunReport::of_fault(self.linked, fault).text(false));
        if self.launch.no_debug { self.end() } else { self.stop(StoppedEventReason::Exception) }
    }

    fn end(&mut self) {
        let invocation = self.launch.invocation();
        let status = match &self.timeline.outcome {
            Outcome::Exited(status) => *status,
            Outcome::Returned(value) => {
                let result = self.linked.result(&invocation).filter(|_| *value != Value::Void);
                let result =
                    result.map_or(String::new(), |shape| format!(" {}", shape.show(value)));
                self.say(
                    OutputEventCategory::Console,
                    format!("{} returned{result}\n", invocation.function),
                );
                0
            }
            _ => 1,
        };
        self.motion = None;
        self.connection.announce(Event::Exited(ExitedEventBody { exit_code: status.into() }));
        self.connection.announce(Event::Terminated(Some(Default::default())));
    }

    fn pass_on_output(&mut self) {
        for (stream, bytes) in std::mem::take(&mut self.timeline.journal.system.printed) {
            let category = if stream == Stream::Output {
                OutputEventCategory::Stdout
            } else {
                OutputEventCategory::Stderr
            };
            self.say(category, String::from_utf8_lossy(&bytes).into());
        }
    }

    fn say(&mut self, category: OutputEventCategory, output: String) {
        self.connection.announce(Event::Output(OutputEventBody {
            category: Some(category),
            output,
            ..Default::default()
        }));
    }
}
