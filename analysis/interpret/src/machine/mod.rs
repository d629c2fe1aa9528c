//! One run of a program: its stack of calls, and the steps that it takes.

mod accesses;
mod calls;
mod execute;
mod intrinsics;
mod jumps;
mod matching;
mod runtime;
mod shortcuts;

use ir::{Id, ValueId};
use rustc_hash::FxHashMap;

use crate::fault::{Fallible, Fault, FaultKind, Outcome, bytes};
use crate::host::Host;
use crate::library::{self, Builtin, Continuation, Effect};
use crate::memory::{Memory, PromiseMark, Site, StackMark};
use crate::program::code::{Action, Call, Code, Slot};
use crate::program::{Program, SymbolId};
use crate::value::{Location, Pointer, Value};
use crate::variadic::Area;

#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// Tells the host of every instruction.
    pub trace: bool,
    /// The bytes that the stack may take.
    pub stack_limit: u64,
    /// The bytes that all objects and values may take.
    pub memory_limit: u64,
    /// Without the C library, a variable that is only declared is merely uninitialized.
    pub has_library: bool,
    /// Flushes standard output after each line, as on a terminal.
    pub is_interactive: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            trace: false,
            stack_limit: 8 << 20,
            memory_limit: 1 << 30,
            has_library: true,
            is_interactive: false,
        }
    }
}

/// A clone goes on from the same point, and does the same as long as its host does.
#[derive(Clone)]
pub struct Machine<'p> {
    pub memory: Memory,
    program: &'p Program,
    options: Options,
    frames: Vec<Frame<'p>>,
    /// The values of all the frames.
    registers: Vec<Value>,
    /// The arguments of the running variadic calls.
    areas: Vec<Area>,
    earlier: accesses::Earlier<'p>,
    library: library::State,
    builtins: FxHashMap<SymbolId, Builtin>,
    /// Which `norecurse` functions are running, by symbol.
    running: Vec<bool>,
    /// What the next `landingpad` gives.
    landing: Value,
    /// What the first `run` begins with.
    beginning: Option<Effect>,
    outcome: Option<Outcome>,
    steps: u64,
    calls: u64,
}

#[derive(Clone)]
struct Frame<'p> {
    code: &'p Code,
    /// The step that runs next or, below the top of the stack, the call that is running.
    step: usize,
    /// The index of its first register.
    base: usize,
    /// Tells this call from every other.
    serial: u64,
    stack: StackMark,
    promises: PromiseMark,
    /// What the C library does with the result, if it made the call.
    then: Option<Box<Continuation>>,
}

impl<'p> Frame<'p> {
    fn location(&self) -> Location {
        self.code.locate(self.step)
    }

    fn call(&self) -> Option<&'p Call> {
        match &*self.code.steps[self.step].action {
            Action::Call(call) => Some(call),
            _ => None,
        }
    }
}

impl<'p> Machine<'p> {
    pub fn new(program: &'p Program, options: Options) -> Self {
        let mut memory = program.memory.clone();
        memory.limit = options.memory_limit;
        Self {
            memory,
            program,
            options,
            frames: Vec::new(),
            registers: Vec::new(),
            areas: Vec::new(),
            earlier: Default::default(),
            library: library::State::new(options.is_interactive),
            builtins: FxHashMap::default(),
            running: Vec::new(),
            landing: Value::Void,
            beginning: None,
            outcome: None,
            steps: 0,
            calls: 0,
        }
    }

    pub fn program(&self) -> &'p Program {
        self.program
    }

    /// Prepares a call of one function, with no constructor before it.
    pub fn start(&mut self, function: SymbolId, arguments: Vec<Value>) {
        let function = self.program.address(function).unwrap_or(Pointer::NULL);
        self.begin(Effect::Call { function, arguments, then: Continuation::Finish });
    }

    /// Prepares a whole run: the constructors, a function, and then what `exit` would do.
    pub fn start_program(&mut self, function: SymbolId, arguments: Vec<Value>) {
        let function = self.program.address(function).unwrap_or(Pointer::NULL);
        self.begin(Effect::Resume(Continuation::start(function, arguments, Vec::new())));
    }

    /// Prepares a whole run of a `main`, whose result is the status. `command` is its `argv`.
    pub fn start_main(&mut self, function: SymbolId, command: Vec<Vec<u8>>) {
        let function = self.program.address(function).unwrap_or(Pointer::NULL);
        self.begin(Effect::Resume(Continuation::start(function, Vec::new(), command)));
    }

    fn begin(&mut self, effect: Effect) {
        (self.beginning, self.outcome) = (Some(effect), None);
    }

    /// Takes at most so many steps. A step is one instruction, with the `phi`s that it leads to.
    pub fn run(&mut self, host: &mut dyn Host, steps: u64) -> Outcome {
        if let Err(mut fault) = self.advance(host, self.steps.saturating_add(steps)) {
            fault.stack = self.stack().collect();
            self.outcome = Some(fault.into());
            self.flush_printed(host);
        }
        self.outcome.clone().unwrap_or(Outcome::Paused)
    }

    /// Gives the host what waits in the buffers of standard output and error, for a run that is
    /// given up.
    pub fn flush_printed(&mut self, host: &mut dyn Host) {
        self.library(host, &[], None).flush_printed();
    }

    fn advance(&mut self, host: &mut dyn Host, end: u64) -> Fallible<()> {
        if let Some(effect) = self.beginning.take() {
            if self.options.has_library {
                self.library(host, &[], None).define_variables()?;
            }
            self.perform(effect, host)?;
        }
        while self.outcome.is_none() && self.steps < end && !self.frames.is_empty() {
            if !self.options.trace {
                self.take_shortcuts(end);
            }
            if self.steps < end {
                self.execute(host)?;
                self.steps += 1;
            }
        }
        Ok(())
    }

    /// How many steps have been taken.
    pub fn steps(&self) -> u64 {
        self.steps
    }

    pub fn depth(&self) -> usize {
        self.frames.len()
    }

    /// The instruction that runs next, and then the calls that led to it.
    pub fn stack(&self) -> impl Iterator<Item = Location> {
        self.frames.iter().rev().map(Frame::location)
    }

    /// A value of the call at this position in [`Self::stack`]. It is `Void` until it is computed.
    pub fn value(&self, position: usize, value: ValueId) -> Option<&Value> {
        let frame = self.frames.iter().rev().nth(position)?;
        self.registers
            .get(frame.base + value.index())
            .filter(|_| value.index() < frame.code.registers)
    }

    /// The heap objects that nothing points to any more, with one report for each place that made some.
    pub fn leaks(&self) -> Vec<Fault> {
        let roots = self.registers.iter().map(Value::low_bits).chain(self.library.roots());
        let mut groups: Vec<(Site, u64, u64)> = Vec::new();
        let mut positions = FxHashMap::default();
        for object in self.memory.unreachable(roots) {
            let position = *positions.entry(object.made).or_insert(groups.len());
            groups.resize(groups.len().max(position + 1), (object.made, 0, 0));
            groups[position].1 += 1;
            groups[position].2 += object.size;
        }
        let report = |(made, count, size): (Site, u64, u64)| {
            let objects = if count == 1 { "1 object".into() } else { format!("{count} objects") };
            let message = format!("this allocates memory that leaks: {} in {objects}", bytes(size));
            let stack = made.into_iter().filter(|&at| at != Location::OUTSIDE).collect();
            Fault { stack, ..*FaultKind::Leak.fault(message) }
        };
        groups.into_iter().map(report).collect()
    }

    #[inline]
    fn frame(&self) -> &Frame<'p> {
        self.frames.last().expect("a function is running")
    }

    #[inline]
    fn frame_mut(&mut self) -> &mut Frame<'p> {
        self.frames.last_mut().expect("a function is running")
    }

    #[inline]
    fn get(&self, slot: Slot) -> &Value {
        let frame = self.frame();
        slot.read(&self.registers[frame.base..], &frame.code.constants)
    }
}
