//! The requests that do not move the program.

use anyhow::{Context, Result, bail};
use base64::prelude::{BASE64_STANDARD, Engine};
use document::Encoding;
use emmy_dap_types::requests::{Command, ReadMemoryArguments, SetBreakpointsArguments};
use emmy_dap_types::responses::{self as replies, ResponseBody};
use emmy_dap_types::types as dap;
use interpret::{Byte, Location};
use serde_json::json;

use super::breakpoints::{self, Group};
use super::expressions::Expression;
use super::session::{Session, THREAD};
use super::variables::Node;
use crate::files;
use crate::running::reports::RunReport;

/// The most bytes that one `readMemory` gives.
const MAX_READ: i64 = 1 << 20;

/// The position in the stack of a frame's id.
fn position(id: Option<i64>) -> usize {
    id.and_then(|id| usize::try_from(id - 1).ok()).unwrap_or(0)
}

impl Session<'_> {
    pub(super) fn answer(&mut self, command: &Command) -> Result<ResponseBody> {
        let machine = &self.timeline.machine;
        Ok(match command {
            Command::ConfigurationDone => ResponseBody::ConfigurationDone,
            Command::Pause(_) => ResponseBody::Pause,
            Command::Disconnect(_) => ResponseBody::Disconnect,
            Command::SetExceptionBreakpoints(_) => {
                ResponseBody::SetExceptionBreakpoints(Default::default())
            }
            Command::SetBreakpoints(arguments) => {
                ResponseBody::SetBreakpoints(replies::SetBreakpointsResponse {
                    breakpoints: self.set_lines(arguments),
                })
            }
            Command::SetFunctionBreakpoints(arguments) => {
                self.breakpoints.clear(Group::Functions);
                let set = |it: &dap::FunctionBreakpoint| {
                    self.set(
                        Group::Functions,
                        breakpoints::on_function(self.linked, &it.name),
                        &it.condition,
                    )
                };
                let breakpoints = arguments.breakpoints.iter().map(set).collect();
                ResponseBody::SetFunctionBreakpoints(replies::SetFunctionBreakpointsResponse {
                    breakpoints,
                })
            }
            Command::Threads => {
                let threads = vec![dap::Thread { id: THREAD, name: "main".into() }];
                ResponseBody::Threads(replies::ThreadsResponse { threads })
            }
            Command::StackTrace(arguments) => {
                let count = arguments
                    .levels
                    .filter(|&levels| levels > 0)
                    .map_or(usize::MAX, |it| it as usize);
                let calls = (1..)
                    .zip(machine.stack())
                    .skip(arguments.start_frame.unwrap_or(0).max(0) as usize);
                ResponseBody::StackTrace(replies::StackTraceResponse {
                    stack_frames: calls.take(count).map(|(id, at)| self.frame(id, at)).collect(),
                    total_frames: Some(machine.depth() as i64),
                })
            }
            Command::Scopes(arguments) => {
                let frame = position(Some(arguments.frame_id));
                let scopes = [("Values", Node::Locals(frame)), ("Globals", Node::Globals(frame))];
                let scope = |(name, node): (&str, _)| dap::Scope {
                    name: name.into(),
                    variables_reference: self.tree.add(node),
                    ..Default::default()
                };
                ResponseBody::Scopes(replies::ScopesResponse { scopes: scopes.map(scope).into() })
            }
            Command::Variables(arguments) => {
                let variables = self.tree.children(arguments.variables_reference, machine);
                ResponseBody::Variables(replies::VariablesResponse {
                    variables: variables.context("the program has moved on")?,
                })
            }
            Command::Evaluate(arguments) => {
                self.evaluate(&arguments.expression, position(arguments.frame_id))?
            }
            Command::ExceptionInfo(_) => self.fault()?,
            Command::ReadMemory(arguments) => self.read_memory(arguments)?,
            Command::Source(arguments) => {
                let unit = self.linked.units.get(position(Some(arguments.source_reference)));
                let content = unit.context("there is no such source")?.document.text();
                ResponseBody::Source(replies::SourceResponse { content, mime_type: None })
            }
            _ => bail!("irlens does not serve this request while a program is being debugged"),
        })
    }

    fn set_lines(&mut self, arguments: &SetBreakpointsArguments) -> Vec<dap::Breakpoint> {
        let dap::Source { path, source_reference, .. } = &arguments.source;
        let is_named = |own: &std::path::Path| {
            path.as_ref().is_some_and(|path| {
                own == path || files::is_same_file(own.metadata(), std::fs::metadata(path))
            })
        };
        let referred = source_reference.filter(|&it| it > 0).map(|it| position(Some(it.into())));
        let unit =
            referred.or_else(|| self.linked.units.iter().position(|unit| is_named(&unit.path)));
        let group = Group::Lines { unit: unit.unwrap_or(usize::MAX) };
        self.breakpoints.clear(group);
        let set = |it: &dap::SourceBreakpoint| {
            let line = u32::try_from(it.line - self.connection.first_line).unwrap_or(u32::MAX);
            let at = unit.context("the file is not a part of the program");
            self.set(
                group,
                at.and_then(|unit| breakpoints::on_line(self.linked, unit, line)),
                &it.condition,
            )
        };
        arguments.breakpoints.iter().flatten().map(set).collect()
    }

    fn set(
        &mut self,
        group: Group,
        at: Result<Location>,
        condition: &Option<String>,
    ) -> dap::Breakpoint {
        match at.and_then(|at| {
            self.breakpoints.add(group, at, condition.as_deref(), self.linked).map(|()| at)
        }) {
            Ok(at) => {
                let dap::StackFrame { source, line, .. } = self.frame(0, at);
                dap::Breakpoint { verified: true, source, line: Some(line), ..Default::default() }
            }
            Err(error) => {
                dap::Breakpoint { message: Some(format!("{error:#}")), ..Default::default() }
            }
        }
    }

    fn frame(&self, id: i64, at: Location) -> dap::StackFrame {
        let (spot, units) = (self.linked.spot(at), &self.linked.units);
        let (unit, is_file) = (&units[spot.unit], units[spot.unit].path.is_file());
        let start = unit.document.position(spot.range.start(), Encoding::Utf16);
        let source = dap::Source {
            name: unit.path.file_name().map(|name| name.to_string_lossy().into()),
            path: is_file.then(|| unit.path.to_string_lossy().into()),
            source_reference: (!is_file).then_some(spot.unit as i32 + 1),
            ..Default::default()
        };
        let origin =
            spot.source(units).map_or(String::new(), |source| format!(" ({})", source.line()));
        dap::StackFrame {
            id,
            name: spot.function(units) + &origin,
            source: Some(source),
            line: i64::from(start.line) + self.connection.first_line,
            column: i64::from(start.column) + self.connection.first_column,
            ..Default::default()
        }
    }

    fn evaluate(&mut self, text: &str, frame: usize) -> Result<ResponseBody> {
        let typed = Expression::parse(text)?.evaluate(&self.timeline.machine, frame)?;
        let dap::Variable { value, type_field, variables_reference, memory_reference, .. } =
            self.tree.variable(text.into(), typed, &self.timeline.machine);
        Ok(ResponseBody::Evaluate(replies::EvaluateResponse {
            result: value,
            type_field,
            variables_reference,
            memory_reference,
            ..Default::default()
        }))
    }

    fn fault(&self) -> Result<ResponseBody> {
        let fault =
            self.timeline.outcome.fault().context("the program has not stopped at a fault")?;
        let report = RunReport::of_fault(self.linked, fault);
        let note = |(spot, note): &(crate::running::Spot, String)| {
            format!("line {}: {note}", report.units[spot.unit].row(spot.range.start()))
        };
        let lines = [fault.message.clone()]
            .into_iter()
            .chain(report.notes.iter().map(note))
            .chain(fault.help.clone());
        Ok(ResponseBody::ExceptionInfo(replies::ExceptionInfoResponse {
            exception_id: fault.kind.name().into(),
            description: Some(itertools::join(lines, "\n")),
            break_mode: dap::ExceptionBreakMode::Always,
            details: None,
        }))
    }

    /// Bytes that are undefined read as zeros, since the protocol cannot mark them.
    fn read_memory(&self, arguments: &ReadMemoryArguments) -> Result<ResponseBody> {
        let machine = &self.timeline.machine;
        let start = self
            .tree
            .pointer(&arguments.memory_reference, machine)
            .context("that is no address")?;
        let (start, count) = (
            start.offset(arguments.offset.unwrap_or(0).cast_unsigned()),
            arguments.count.clamp(0, MAX_READ),
        );
        let bits = |byte| if let Byte::Bits { bits, .. } = byte { bits } else { 0 };
        let bytes: Vec<u8> =
            machine.memory.bytes(start, count as u64).into_iter().map(bits).collect();
        Ok(ResponseBody::ReadMemory(replies::ReadMemoryResponse {
            address: format!("{:#x}", start.address),
            unreadable_bytes: Some(count - bytes.len() as i64),
            data: Some(BASE64_STANDARD.encode(bytes)),
        }))
    }

    /// `inlineValues` is a request of our own, for editors that show values beside the code.
    pub(super) fn inline_values(&self, frame: Option<i64>) -> Result<serde_json::Value> {
        let values = self
            .tree
            .inline_values(position(frame), &self.timeline.machine)
            .context("the call has ended")?;
        let value = |(line, text)| json!({"line": i64::from(line) + self.connection.first_line, "text": text});
        Ok(json!({"values": values.into_iter().map(value).collect::<Vec<_>>()}))
    }
}
