//! What the tools ask LLVM. An `Err` in an answer is a sentence for the user.

use std::fmt;
use std::time::Duration;

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use crate::pipeline::Pipeline;
use crate::request::{Request, Reuse};
use crate::target::Target;

/// The attachment that holds an instruction's line, counted from 1: `!irlens.line !{i32 7}`.
pub const LINE_TAG: &str = "irlens.line";
/// While passes run, `@7` and the type `%7` have this name, followed by their number.
pub const NUMBERED_PREFIX: &str = "irlens.numbered.";
/// The named node that lists, in a [`Rewritten`] module, the nodes that it had from the start.
pub const NODE_TABLE: &str = "irlens.nodes";
/// In a [`Rewritten`] module, a call of a lifetime marker ends in this and its object's size.
pub const SIZE_COMMENT: &str = " ; irlens.size ";
/// The most rounds that a repeating pipeline gets.
pub const MOST_ROUNDS: usize = 32;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Input {
    pub text: ByteBuf,
    /// The file's name, which LLVM prints.
    pub name: String,
    pub target: Target,
    /// One function, by its place among the definitions. Otherwise the whole module.
    pub function: Option<usize>,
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
    /// Some function still has a `target-cpu` or `target-features` of its own.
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
    /// The functions that `optnone` shielded.
    pub optnone: Vec<String>,
    /// The repeating pipelines that still changed something in their last round.
    pub unsettled: Vec<String>,
    pub warnings: Vec<String>,
    /// What passes such as `print<loops>` wrote.
    pub printed: String,
}

macro_rules! pass_questions {
    ($($(#[$comment:meta])* $question:ident $(($extra:ty))? -> $product:ty;)*) => {$(
        $(#[$comment])*
        #[derive(Clone, Debug, Serialize, Deserialize)]
        pub struct $question(pub PassRun $(, pub $extra)?);

        impl Request for $question {
            const NAME: &'static str = concat!("tools.", stringify!($question));
            const REUSE: Reuse = Reuse::Worker;
            type Response = Result<($product, PassReport), String>;

            fn time_limit(&self) -> Duration {
                self.0.input.time_limit()
            }
        }
    )*};
}

pass_questions! {
    /// The module as `opt -S` prints it.
    Optimize -> String;
    /// The module before and after, in a form that can be set against the file.
    Rewrite(DebugForm) -> Rewritten;
    Trace -> Steps;
    Blame -> Vec<Origins>;
    /// The input has line tags.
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
    /// Later steps were left out, since the texts reached [`Steps::BUDGET`].
    pub is_cut_short: bool,
}

impl Steps {
    pub const BUDGET: usize = 64 << 20;
}

/// What one pass did to one function.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Step {
    pub pass: String,
    /// Absent for a change to the global variables.
    pub function: Option<String>,
    pub before: String,
    pub after: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Origins {
    pub function: String,
    /// For each instruction of the result, the pass that made it. Empty for one of the input.
    pub passes: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Remark {
    /// From the tag, or 0.
    pub line: u32,
    pub function: String,
    pub kind: RemarkKind,
    pub pass: String,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum RemarkKind {
    Passed,
    Missed,
    Analysis,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Compile {
    pub input: Input,
    pub emit: Emit,
    /// 0 to 3.
    pub level: u8,
    pub relocation: Option<Relocation>,
    /// The input has line tags, which take the place of its debug info.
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
    pub spans: Vec<Span>,
    /// For assembly: what starts a comment.
    pub comment: String,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Span {
    pub start: usize,
    pub end: usize,
    /// From the tag, or 0.
    pub line: u32,
    pub traffic: Option<Traffic>,
    /// It belongs to the function that was asked for.
    pub is_in_focus: bool,
}

/// A move between a register and the place where it waits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Traffic {
    Spill,
    Reload,
}

impl Request for Compile {
    const NAME: &'static str = "tools.Compile";
    type Response = Result<Code, String>;

    fn time_limit(&self) -> Duration {
        self.input.time_limit()
    }
}

/// Calls the input's function on this machine.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Run {
    pub input: Input,
    pub call: Call,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Call {
    pub arguments: Vec<String>,
    pub stdin: ByteBuf,
    /// Where the program's relative paths lead.
    pub folder: Option<String>,
    /// For the program, once it is compiled.
    pub time_limit: Duration,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Execution {
    pub stdout: ByteBuf,
    pub stderr: ByteBuf,
    pub ending: Ending,
    pub machine: Machine,
}

impl Execution {
    pub const MOST_OUTPUT: usize = 16 << 20;
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ending {
    /// With the result as IR spells it, unless the function has none.
    Returned(Option<String>),
    /// By `exit`, or by returning from `main`.
    Exited(i32),
    Crashed(String),
    OutOfTime,
    TooMuchOutput,
}

impl Request for Run {
    const NAME: &'static str = "tools.Run";
    const REUSE: Reuse = Reuse::Nothing;
    type Response = Result<Execution, String>;

    fn time_limit(&self) -> Duration {
        self.input.time_limit().saturating_add(self.call.time_limit)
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

impl Request for ListPasses {
    const NAME: &'static str = "tools.ListPasses";
    type Response = Vec<Pass>;
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct ListTargets;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct BackEnd {
    pub name: String,
    /// The usual one.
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

/// Whether the input has debug info that LLVM keeps, or else LLVM's complaint about the input.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Verify(pub Input);

impl Request for Verify {
    const NAME: &'static str = "tools.Verify";
    const REUSE: Reuse = Reuse::Worker;
    type Response = Result<bool, String>;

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

/// One line.
impl fmt::Display for Remark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = self.text.split_whitespace().format(" ");
        write!(f, "{} [{}] {text}", self.kind.name(), self.pass)
    }
}
