//! Runs a program on this machine, and readies one for the interpreter.

use ir::Triple;
use protocol::request::Llvm;
use protocol::tools::{Assemble, Call, Execution, LINE_TAG, Moment, MomentAfter, Run};
use protocol::verify::{ModuleText, Verify};

use crate::compile::Compiled;
use crate::error::Error;
use crate::input::ToolInput;
use crate::optimize::PassRunner;

/// The default time limit for a program that the user runs, in seconds.
pub const RUN_TIME_LIMIT: u32 = 10;

/// A line of one of a program's modules. Both count from 0.
#[derive(Clone, Copy, Debug)]
pub struct ProgramLine {
    pub module: usize,
    pub line: u32,
}

/// Calls the input's function on this machine, whatever the module's target.
pub fn run(input: &ToolInput, call: Call, llvm: &dyn Llvm) -> Result<Compiled<Execution>, Error> {
    run_linked(std::slice::from_ref(input), call, llvm).map(|(execution, _)| execution)
}

/// Links the modules, and calls the function of the first. Gives the stack of a crash too.
pub fn run_linked(
    inputs: &[ToolInput],
    call: Call,
    llvm: &dyn Llvm,
) -> Result<(Compiled<Execution>, Vec<ProgramLine>), Error> {
    // Each module's tags go on from the last one's.
    let (mut starts, mut requests, mut end) = (Vec::new(), Vec::new(), 0);
    for input in inputs {
        let mut shifted = input.for_linked();
        shifted.source_lines.iter_mut().for_each(|line| *line += end);
        starts.push(end);
        end = shifted.source_lines.iter().max().map_or(end, |last| last + 1);
        requests.push(shifted.for_request_tagged());
    }
    let response = llvm.send(&Run { inputs: requests, call })?;
    if response.as_ref().is_err_and(|error| inputs.len() > 1 || error.contains(LINE_TAG)) {
        // This names the module that LLVM rejects, and quotes it without the tags.
        verify_all(inputs, llvm)?;
    }
    let execution = inputs[0].relocate_error(response)?;
    let locate = |&tag: &u32| {
        let module = starts.partition_point(|&start| start < tag).checked_sub(1)?;
        Some(ProgramLine { module, line: tag - 1 - starts[module] })
    };
    let stack = execution.site.stack.iter().filter_map(locate).collect();
    let (architecture, host) = (Triple::architecture_name, &execution.machine.triple);
    let own = inputs[0].target.triple.iter().filter(|own| architecture(own) != architecture(host));
    let notes = own.map(|own| format!("the module is for `{own}`, but ran as `{host}`"));
    let notes =
        notes.chain(inputs.iter().flat_map(|it| it.for_linked().caveats().collect::<Vec<_>>()));
    Ok((Compiled { notes: notes.collect(), product: execution }, stack))
}

/// Fails unless LLVM accepts every module. With several, the error names the module.
pub fn verify_all(inputs: &[ToolInput], llvm: &dyn Llvm) -> Result<(), Error> {
    for input in inputs {
        let request = input.for_linked().for_request();
        if llvm.send(&Verify(ModuleText(request.text[..].into())))?.accepts() {
            continue;
        }
        let name = request.name.clone();
        let response = input.relocate_error(llvm.send(&Assemble(request))?);
        match response {
            Err(error) if inputs.len() > 1 => return Err(format!("{name}: {error}").into()),
            response => drop(response?),
        }
    }
    Ok(())
}

impl PassRunner<'_> {
    /// The module as it is once passes have run on a function so many times. 0 only counts them.
    pub fn moment(&self, count: usize) -> Result<Moment, Error> {
        let run = self.pass_run(self.input.for_linked().for_request());
        Ok(self.send(MomentAfter(run, count))?.product)
    }
}
