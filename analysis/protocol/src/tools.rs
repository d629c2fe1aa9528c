//! Requests to optimize, compile and run. An `Err` in a response is a sentence for the user.

use std::fmt;
use std::time::Duration;

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use crate::pipeline::Pipeline;
use crate::request::{Request, Reuse};
use crate::target::Target;

/// The attachment that holds an instruction's line, counted from 1: `!irlens.line !{i32 7}`.
///
/// A whole module may have `!dbg` locations of its own, so the worker turns these into locations
/// only once it has read it. A slice has none, and is written with `!dbg` tags from the start.
pub const LINE_TAG: &str = "irlens.line";
/// The name that `@7` and the type `%7` get, followed by their number, where LLVM would number them
/// afresh: in a slice, and while passes run.
pub const NUMBERED_PREFIX: &str = "irlens.numbered.";
/// The named node that lists, in a [`Rewritten`] module, the nodes that it had from the start.
pub const NODE_TABLE: &str = "irlens.nodes";
/// In a [`Rewritten`] module, a call of a lifetime marker ends in this and its object's size.
pub const SIZE_COMMENT: &str = " ; irlens.size ";
/// The flag with which `llc` writes an object file.
pub const OBJECT_FLAG: &str = "-filetype=obj";
/// The most rounds that a repeating pipeline gets.
pub const MAX_ROUNDS: usize = 32;

/// A module to work on.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Input {
    pub text: ByteBuf,
    /// The file's name, which LLVM prints.
    pub name: String,
    pub target: Target,
    /// One function, by its index among the definitions. Otherwise the whole module.
    pub function: Option<usize>,
    /// Whether the linked LLVM is to respond, even where the user has named another.
    pub needs_linked: bool,
    /// Flags for `opt` or `llc`, which then respond in place of a worker. They take the place of
    /// those that the rest of the request stands for.
    pub flags: Option<Vec<String>>,
}

impl Input {
    fn time_limit(&self) -> Duration {
        Duration::from_secs(30 + 15 * (self.text.len() as u64 >> 20))
    }
}

/// The machine that LLVM worked for.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Machine {
    pub triple: String,
    pub cpu: String,
    pub layout: String,
    /// Whether some function still has a `target-cpu` or `target-features` of its own.
    pub kept_attributes: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PassRun {
    pub input: Input,
    pub pipeline: Pipeline,
    pub remove_optnone: bool,
}

/// What there is to say about a run of passes, beside its product.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct PassReport {
    pub machine: Machine,
    /// The functions that passes skipped for `optnone`.
    pub optnone: Vec<String>,
    /// The repeating pipelines that still changed something in their last round.
    pub unconverged: Vec<String>,
    pub warnings: Vec<String>,
    /// What passes such as `print<loops>` wrote.
    pub printed: String,
}

macro_rules! pass_requests {
    ($($(#[$comment:meta])* $request:ident $(($extra:ty))? -> $product:ty;)*) => {$(
        $(#[$comment])*
        #[derive(Clone, Debug, Serialize, Deserialize)]
        pub struct $request(pub PassRun $(, pub $extra)?);

        impl Request for $request {
            const NAME: &'static str = concat!("tools.", stringify!($request));
            const REUSE: Reuse = Reuse::Worker;
            type Response = Result<($product, PassReport), String>;

            fn time_limit(&self) -> Duration {
                self.0.input.time_limit()
            }

            fn needs_programs(&self) -> bool {
                self.0.input.flags.is_some()
            }
        }
    )*};
}

pass_requests! {
    /// The module as `opt -S` prints it.
    Optimize -> String;
    /// The module before and after, in a form that can be set against the file.
    Rewrite(DebugForm) -> Rewritten;
    /// Each pass that changes something.
    Trace -> Steps;
    /// The pass that made each instruction.
    Blame -> Vec<FunctionBlame>;
    /// The module once passes have run on a function so many times.
    MomentAfter(usize) -> Moment;
    /// The optimization remarks for an input that has line tags.
    Remarks -> Vec<Remark>;
}

/// How a file describes its variables. One module cannot hold both forms.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum DebugForm {
    Records,
    Intrinsics,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Rewritten {
    pub before: String,
    pub after: String,
    /// The file's numbers for the first nodes of [`NODE_TABLE`].
    pub numbers: Vec<u32>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Steps {
    pub steps: Vec<Step>,
    /// Whether later steps were left out, since the texts reached [`Steps::MAX_BYTES`].
    pub is_truncated: bool,
}

impl Steps {
    pub const MAX_BYTES: usize = 64 << 20;
}

/// A module in the middle of a pipeline.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Moment {
    /// How many times the whole pipeline runs a pass on a function.
    pub count: usize,
    pub text: String,
    /// The pass that has just run.
    pub pass: String,
    /// The function that it ran on, unless it works on the whole module.
    pub function: Option<String>,
}

/// What one pass did to one function.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Step {
    pub pass: String,
    /// The function's name, or none for a change to the global variables.
    pub function: Option<String>,
    pub before: String,
    pub after: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FunctionBlame {
    pub function: String,
    pub instructions: Vec<InstructionBlame>,
}

/// Where an instruction of a result comes from.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct InstructionBlame {
    /// The pass that made it, unless it was in the input.
    pub pass: Option<String>,
    /// Each flag that it got later, with the pass that added it.
    pub flags: Vec<(String, String)>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Remark {
    /// The line in the tag, or 0.
    pub line: u32,
    pub function: String,
    pub kind: RemarkKind,
    pub pass: String,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum RemarkKind {
    Passed,
    Missed,
    Analysis,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Compile {
    pub input: Input,
    pub emit: Emit,
    /// The optimization level, 0 to 3.
    pub level: u8,
    pub relocation: Option<Relocation>,
    /// Whether the input has line tags, which take the place of its debug info.
    pub is_tagged: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Emit {
    #[default]
    Asm,
    Obj,
    Bitcode,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Relocation {
    Static,
    Pic,
    DynamicNoPic,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Code {
    pub bytes: ByteBuf,
    pub machine: Machine,
    pub warnings: Vec<String>,
    /// For assembly: each machine instruction, in order.
    pub spans: Vec<InstructionSpan>,
    /// For assembly: what starts a comment.
    pub comment: String,
}

/// The bytes of one machine instruction in an assembly listing.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct InstructionSpan {
    pub start: usize,
    pub end: usize,
    /// The line in the tag, or 0.
    pub line: u32,
    pub spill_kind: Option<SpillKind>,
    /// Whether the instruction belongs to the input's function.
    pub is_in_focus: bool,
}

/// A move between a register and its spill slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum SpillKind {
    Spill,
    Reload,
}

impl Compile {
    /// The relocation model that was asked for. By default, an object file is position-independent.
    pub fn relocation_model(&self) -> Option<Relocation> {
        // Their ordinary objects link anywhere. Position-independent ones are another ABI, or none.
        const WITHOUT_PIC: [&str; 5] = ["wasm", "avr", "msp430", "xcore", "xtensa"];
        let triple = self.input.target.triple.as_deref().unwrap_or_default();
        let has_pic = !WITHOUT_PIC.iter().any(|architecture| triple.starts_with(architecture));
        // A RUN line that asks for an object file gets the one that it would get from `llc`.
        let is_as_run = self.input.flags.iter().flatten().any(|flag| flag == OBJECT_FLAG);
        self.relocation
            .or((self.emit == Emit::Obj && has_pic && !is_as_run).then_some(Relocation::Pic))
    }
}

impl Request for Compile {
    const NAME: &'static str = "tools.Compile";
    type Response = Result<Code, String>;

    fn time_limit(&self) -> Duration {
        self.input.time_limit()
    }

    fn needs_programs(&self) -> bool {
        self.input.flags.is_some()
    }
}

/// Links the inputs, which have line tags, and calls the first one's function on this machine.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Run {
    pub inputs: Vec<Input>,
    pub call: Call,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Call {
    pub arguments: Vec<String>,
    pub stdin: ByteBuf,
    /// Where the program's relative paths lead.
    pub folder: Option<String>,
    /// The program's time limit, which starts once it is compiled.
    pub time_limit: Duration,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Execution {
    pub stdout: ByteBuf,
    pub stderr: ByteBuf,
    pub termination: Termination,
    /// It means something only after a crash.
    pub site: CrashSite,
    pub machine: Machine,
}

/// Where a program crashed.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CrashSite {
    /// The line tags of the instruction, and of the calls that led to it.
    pub stack: Vec<u32>,
    /// The instruction is the last `ret` that ran, and the crash came after it.
    pub is_after_return: bool,
}

impl Execution {
    pub const MAX_OUTPUT: usize = 16 << 20;
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Termination {
    /// The function returned this result, as IR spells it, or none.
    Returned(Option<String>),
    /// The program called `exit`, or returned from `main`.
    Exited(i32),
    Crashed(String),
    TimedOut,
    TooMuchOutput,
}

impl Request for Run {
    const NAME: &'static str = "tools.Run";
    const REUSE: Reuse = Reuse::Nothing;
    type Response = Result<Execution, String>;

    fn time_limit(&self) -> Duration {
        self.inputs
            .iter()
            .map(Input::time_limit)
            .fold(self.call.time_limit, Duration::saturating_add)
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct ListPasses;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Pass {
    pub name: String,
    /// `module`, `cgscc`, `function` or `loop`.
    pub level: String,
    /// What may follow the name between `<` and `>`, separated by `;`.
    pub parameters: String,
}

impl Pass {
    /// Reads what `opt --print-passes` prints: headings, and one indented name to a line.
    pub fn read_list(text: &str) -> Vec<Self> {
        let (mut passes, mut heading) = (Vec::new(), "");
        for line in text.lines() {
            let Some(entry) = line.strip_prefix("  ") else {
                heading = line;
                continue;
            };
            let level = match heading.split_once(" passes") {
                Some(("Module", _)) => "module",
                Some(("CGSCC", _)) => "cgscc",
                Some(("Function", _)) => "function",
                Some(("Loop" | "LoopNest", _)) => "loop",
                _ => continue,
            };
            // In `print<da><normalized-results>`, the first brackets are part of the name.
            let start = entry.find("><").map(|end| end + 1).or(entry.find('<'));
            let (name, parameters) = match start.filter(|_| heading.contains("with params")) {
                Some(start) => (&entry[..start], &entry[start + 1..entry.len() - 1]),
                None => (entry, ""),
            };
            passes.push(Self {
                name: name.into(),
                level: level.into(),
                parameters: parameters.into(),
            });
        }
        passes.sort_by(|a, b| a.name.cmp(&b.name));
        passes
    }
}

impl Request for ListPasses {
    const NAME: &'static str = "tools.ListPasses";
    type Response = Vec<Pass>;
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct ListTargets;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct BackEnd {
    pub name: String,
    /// The back end's usual triple.
    pub triple: String,
    pub description: String,
}

impl Request for ListTargets {
    const NAME: &'static str = "tools.ListTargets";
    type Response = Vec<BackEnd>;
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ListProcessors {
    pub triple: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Processors {
    pub cpus: Vec<String>,
    pub features: Vec<String>,
}

impl Request for ListProcessors {
    const NAME: &'static str = "tools.ListProcessors";
    type Response = Result<Processors, String>;
}

/// The input as bitcode, with no target added.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Assemble(pub Input);

impl Request for Assemble {
    const NAME: &'static str = "tools.Assemble";
    const REUSE: Reuse = Reuse::Worker;
    type Response = Result<Vec<u8>, String>;

    fn time_limit(&self) -> Duration {
        self.0.time_limit()
    }
}

impl RemarkKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Passed => "passed",
            Self::Missed => "missed",
            Self::Analysis => "analysis",
        }
    }
}

/// Writes the remark on one line.
impl fmt::Display for Remark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = self.text.split_whitespace().format(" ");
        write!(f, "{} [{}] {text}", self.kind.name(), self.pass)
    }
}
