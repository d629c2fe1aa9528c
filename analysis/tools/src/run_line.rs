//! Follows a test's RUN line: which one, and which of its flags can be honoured.

use document::Module;
use document::lit::{Flag, Invocation};
use document::wording::listed;
use itertools::Itertools;
use protocol::request::INSTALL_PROGRAMS;
use protocol::target::TargetChoice;

use crate::error::Error;
use crate::passes::refusal;

/// The program whose work a tool does.
#[derive(Clone, Copy, Debug)]
pub enum Program<'a> {
    /// `opt`, with the user's own passes, if any.
    Opt(Option<&'a str>),
    Llc,
}

/// What the user asks of a tool, beside the options of the document.
#[derive(Clone, Copy, Debug)]
pub struct ToolChoice<'a> {
    pub program: Program<'a>,
    /// The user's own flags, which are taken as they are.
    pub extra_flags: &'a [String],
    /// Whether `opt` and `llc` are at hand.
    pub has_programs: bool,
}

/// What a tool takes from a RUN line and from the user's own flags.
#[derive(Clone, Debug, Default)]
pub(crate) struct Flags {
    pub run_line: Option<usize>,
    /// The pipeline of that line.
    pub passes: Option<String>,
    /// The level at which that line compiles.
    pub level: Option<u8>,
    /// The flags for the program. There are none if a worker is to do the job.
    pub list: Option<Vec<String>>,
    /// The flags that a worker would not honour.
    pub beyond_worker: Vec<String>,
    pub notes: Vec<String>,
}

impl Program<'_> {
    fn name(self) -> &'static str {
        if matches!(self, Self::Llc) { "llc" } else { "opt" }
    }
}

impl ToolChoice<'_> {
    /// The run on the chosen RUN line. Without a choice it is the first of this program, unless the
    /// user's passes or target show that another job is meant.
    pub(crate) fn invocation<'m>(&self, module: &'m Module) -> Option<&'m Invocation> {
        let options = module.options();
        let runs = module.invocations().iter().filter(|it| it.gives_test_to(self.program.name()));
        let mut runs = runs.filter(|_| options.follows_run_lines);
        match (options.run_line, self.program) {
            (Some(line), _) => runs.find(|it| it.run_line == line),
            (None, Program::Opt(Some(passes))) => {
                runs.find(|it| it.passes().as_deref() == Some(passes))
            }
            (None, Program::Llc) if options.target.triple.is_some() => None,
            (None, _) => runs.min_by_key(|it| it.is_negated),
        }
    }

    pub(crate) fn flags(
        &self,
        module: &Module,
        invocation: Option<&Invocation>,
        is_whole_module: bool,
    ) -> Result<Flags, Error> {
        let program = self.program.name();
        if !self.has_programs && !self.extra_flags.is_empty() {
            return Err(format!("further flags need `{program}` itself; {INSTALL_PROGRAMS}").into());
        }
        let mut flags = Flags::default();
        let mut list = Vec::new();
        if let Some(invocation) = invocation {
            flags.follow(invocation, &module.options().target, &mut list);
        } else if let Some(line) = module.options().run_line {
            flags.notes.push(format!(
                "RUN line {line} does not give this IR to `{program}`, so only its target is used"
            ));
        }
        list.extend_from_slice(self.extra_flags);
        flags.beyond_worker.extend_from_slice(self.extra_flags);
        // A worker is the better at keeping to one function.
        let is_wanted = !flags.beyond_worker.is_empty() || invocation.is_some() && is_whole_module;
        if self.has_programs {
            flags.list = is_wanted.then_some(list);
        } else {
            let why = format!("which only `{program}` itself takes; {INSTALL_PROGRAMS}");
            flags.notes.extend(left_out(&flags.beyond_worker, &why));
            flags.beyond_worker.clear();
        }
        Ok(flags)
    }
}

impl Flags {
    fn follow(&mut self, invocation: &Invocation, chosen: &TargetChoice, list: &mut Vec<String>) {
        (self.run_line, self.passes) = (Some(invocation.run_line), invocation.passes());
        let (mut hazardous, mut binary) = (Vec::new(), Vec::new());
        for flag in &invocation.flags {
            match (flag.name.as_str(), flag.value.as_deref()) {
                // These say where input and output are, and which passes run.
                ("o" | "S" | "f" | "passes" | "p", _) | ("filetype", Some("asm" | "null")) => {}
                _ if let Some(level) = flag.level() => self.level = level.parse().ok(),
                ("filetype", _) => list.push(flag.to_string()),
                (name, _) if name.starts_with("thinlto-") && name.ends_with("-bc") => {
                    binary.push(flag)
                }
                _ if flag.is_hazardous() || names_refused_pass(flag) => hazardous.push(flag),
                _ if is_overridden(flag, chosen) => {}
                _ => {
                    list.push(flag.to_string());
                    self.beyond_worker.extend((!flag.is_target()).then(|| flag.to_string()));
                }
            }
        }
        let earlier = invocation.input.iter().flat_map(|input| &input.earlier);
        let earlier = earlier.filter(|name| !matches!(name.as_str(), "llvm-as" | "llvm-dis"));
        let notes = [
            left_out(&hazardous, "as a RUN line may not load code or name files; `--llvm-arg` may"),
            left_out(&binary, "as the result is to be text"),
            left_out(&earlier.collect_vec(), "which the RUN line passes the module through first"),
        ];
        self.notes.extend(notes.into_iter().flatten());
    }
}

pub(crate) fn left_out(flags: &[impl std::fmt::Display], why: &str) -> Option<String> {
    let quoted = flags.iter().map(|flag| format!("`{flag}`")).collect_vec();
    (!quoted.is_empty()).then(|| format!("left out {}, {why}", listed(&quoted, "and")))
}

fn is_overridden(flag: &Flag, chosen: &TargetChoice) -> bool {
    flag.is_target() && chosen.triple.is_some()
        || flag.name == "mcpu" && chosen.cpu.is_some()
        || flag.name == "mattr" && chosen.features.is_some()
}

fn names_refused_pass(flag: &Flag) -> bool {
    let mut passes = flag.value.iter().flat_map(|value| value.split([',', '(', ')']));
    flag.name.starts_with("passes-") && passes.any(|pass| refusal(pass).is_some())
}
