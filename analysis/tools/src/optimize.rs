//! Runs passes, and shows what they did.

use std::collections::VecDeque;
use std::sync::LazyLock;

use document::decode;
use ir::Key;
use itertools::Itertools;
use protocol::pipeline::Pipeline;
use protocol::request::{Llvm, Request};
use protocol::tools::{
    Assemble, Blame, DebugForm, Input, MAX_ROUNDS, Optimize, PassReport, PassRun, Remark, Remarks,
    Rewrite, Step, Steps, Trace,
};
use protocol::verify::{ModuleText, Verify, VerifyResult};
use regex::Regex;
use rustc_hash::FxHashMap;
use syntax::{TextRange, lines};

use crate::input::{bare_name, edited};
use crate::listing::{Lines, Listing, escaped};
use crate::{Error, ToolInput, apply};

const OLD_DEBUG_INFO: &str = "the file would lose its debug info, whose schema LLVM no longer \
     reads; `irlens upgrade` removes it, if you can do without";
const IGNORED_DEBUG_INFO: &str = "the changed code would lose its debug info, which LLVM ignores \
     because it is broken or lacks the current `Debug Info Version`; `irlens check` says more";

/// A pipeline, ready to run on its subject.
pub struct PassRunner<'a> {
    pub input: &'a ToolInput,
    pub pipeline: Pipeline,
    pub remove_optnone: bool,
    pub llvm: &'a dyn Llvm,
}

/// A product, and what else the user should hear.
pub struct PassOutput<T> {
    pub product: T,
    pub notes: Vec<String>,
    /// Says which functions `optnone` shielded, if any.
    pub optnone: Option<String>,
    /// What passes such as `print<loops>` wrote.
    pub printed: String,
}

/// The user's text with what the passes did. LLVM has verified it.
pub struct EditedModule {
    /// The module.
    pub bytes: Vec<u8>,
    /// The function, and the definitions that were added for it; or else the module.
    pub excerpt: String,
    pub is_changed: bool,
    /// Says why the change takes debug info out of the file, if it does.
    loss: Option<&'static str>,
}

/// The result, and for each of its lines that holds an instruction, where that came from.
pub struct BlamedText {
    pub text: String,
    pub origins: FxHashMap<usize, InstructionOrigin>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum InstructionOrigin {
    Input,
    Pass(String),
}

impl<T> PassOutput<T> {
    fn map<U>(self, change: impl FnOnce(T) -> U) -> PassOutput<U> {
        let Self { product, notes, optnone, printed } = self;
        PassOutput { product: change(product), notes, optnone, printed }
    }
}

impl PassRunner<'_> {
    /// The module as `opt -S` prints it, or the function as it would stand in the file.
    pub fn preview(&self) -> Result<PassOutput<String>, Error> {
        match self.input.focus {
            Some(_) => Ok(self.splice()?.map(|applied| applied.excerpt)),
            None => self.ask(Optimize(self.run(self.input.input()))),
        }
    }

    /// The user's text with what the passes did, to take its place.
    pub fn apply(&self) -> Result<PassOutput<EditedModule>, Error> {
        let outcome = self.splice()?;
        outcome.product.loss.map_or(Ok(outcome), |loss| Err(unappliable(loss)))
    }

    /// As [`Self::apply`], but only to look at, so debug info that it loses is no obstacle.
    pub fn diff(&self) -> Result<PassOutput<EditedModule>, Error> {
        let mut outcome = self.splice()?;
        outcome
            .notes
            .extend(outcome.product.loss.map(|loss| format!("if this were applied, {loss}")));
        Ok(outcome)
    }

    fn splice(&self) -> Result<PassOutput<EditedModule>, Error> {
        let subject = self.input;
        let question = Rewrite(self.run(subject.input()), debug_form(&subject.text));
        let mut outcome = self.ask(question)?;
        let function = subject.focus.as_ref().and_then(|focus| focus.entry.key);
        let changes = apply::changes(&subject.listing(), &outcome.product, function);
        let bytes = edited(&subject.bytes, &changes.edits);
        let is_changed = bytes != subject.bytes;
        let mut loss = None;
        if is_changed {
            self.verify(&bytes, changes.has_debug_info)?;
            let is_old = subject.has_old_debug_info;
            let is_lost = changes.drops_debug_info || is_old && subject.is_upgraded;
            loss = is_lost.then_some(if is_old { OLD_DEBUG_INFO } else { IGNORED_DEBUG_INFO });
            let upgraded = "the file is in old syntax, so the result is also upgraded";
            outcome.notes.extend(subject.is_upgraded.then(|| upgraded.into()));
            let upgraded = "the result calls an intrinsic that the file declares in an old form, \
                            so all calls of such intrinsics are upgraded";
            outcome.notes.extend(changes.upgrades_intrinsics.then(|| upgraded.into()));
        }
        let excerpt = excerpt(&bytes, function, &changes.added);
        Ok(outcome.map(|_| EditedModule { bytes, excerpt, is_changed, loss }))
    }

    /// Each pass that changed something, in order.
    pub fn steps(&self) -> Result<PassOutput<Vec<Step>>, Error> {
        let mut outcome = self.ask(Trace(self.run(self.input.input())))?;
        if outcome.product.is_truncated {
            let limit = Steps::MAX_BYTES >> 20;
            let note = format!("the steps end at the limit of {limit} MiB; try a single function");
            outcome.notes.push(note);
        }
        let tidy = |step: Step| {
            let (before, after) = (without_group(&step.before), without_group(&step.after));
            (before != after).then_some(Step { before, after, ..step })
        };
        Ok(outcome.map(|trace| trace.steps.into_iter().filter_map(tidy).collect()))
    }

    /// The [`Self::preview`], with the pass that made each instruction.
    pub fn blame(&self) -> Result<PassOutput<BlamedText>, Error> {
        self.blame_in(self.preview()?.product)
    }

    /// `text` is a result of these passes, previewed or applied.
    pub fn blame_in(&self, text: String) -> Result<PassOutput<BlamedText>, Error> {
        Ok(self.ask(Blame(self.run(self.input.input())))?.map(|functions| {
            let mut by_name: FxHashMap<String, VecDeque<Vec<String>>> = FxHashMap::default();
            for origins in functions {
                by_name.entry(origins.function).or_default().push_back(origins.passes);
            }
            let (listing, lines) = (Listing::new(&text), Lines::new(text.as_bytes()));
            let mut origins = FxHashMap::default();
            for function in listing.definitions() {
                let passes = by_name.get_mut(&bare_name(&text[function.name]));
                let passes = passes.and_then(VecDeque::pop_front).unwrap_or_default();
                let is_code = |range: &TextRange| !is_debug_call(&text[*range]);
                let instructions = listing.instructions(function).into_iter().filter(is_code);
                origins.extend(instructions.zip(passes).map(|(range, pass)| {
                    let origin = if pass.is_empty() {
                        InstructionOrigin::Input
                    } else {
                        InstructionOrigin::Pass(pass)
                    };
                    (lines.of(range.start()), origin)
                }));
            }
            BlamedText { text, origins }
        }))
    }

    /// In the order of their lines, which are the document's and count from 1.
    pub fn remarks(&self) -> Result<PassOutput<Vec<Remark>>, Error> {
        let outcome = self.ask(Remarks(self.run(self.input.tagged_input())))?;
        let ToolInput { bytes, lines, .. } = self.input;
        let (listing, breaks) = (self.input.listing(), Lines::new(bytes));
        let headers: FxHashMap<String, u32> = listing
            .definitions()
            .map(|entry| {
                (
                    bare_name(&listing.exact_text(entry.name)),
                    lines[breaks.of(entry.range.start())] + 1,
                )
            })
            .collect();
        let place = |remark: Remark| match remark.line {
            0 => Remark { line: headers.get(&remark.function).copied().unwrap_or(1), ..remark },
            _ => remark,
        };
        Ok(outcome
            .map(|all| all.into_iter().map(place).unique().sorted_by_key(|r| r.line).collect()))
    }

    /// A resulting module as bitcode.
    pub fn assemble(&self, module: &[u8]) -> Result<Vec<u8>, Error> {
        Ok(self.llvm.send(&Assemble(self.input.input_with(module.into())))??)
    }

    fn run(&self, input: Input) -> PassRun {
        PassRun { input, pipeline: self.pipeline.clone(), remove_optnone: self.remove_optnone }
    }

    fn ask<T, Q>(&self, question: Q) -> Result<PassOutput<T>, Error>
    where
        Q: Request<Response = Result<(T, PassReport), String>>,
    {
        let (product, report) = self.input.accept(self.llvm.send(&question)?)?;
        let unconverged = report.unconverged.iter().unique().map(|name| {
            format!("the pipeline `{name}` still changed the code after {MAX_ROUNDS} rounds")
        });
        let overridden = self.input.overridden(&report.machine);
        let notes = overridden.into_iter().chain(unconverged).chain(report.warnings).collect();
        Ok(PassOutput {
            product,
            notes,
            optnone: shielded(&report.optnone),
            printed: report.printed,
        })
    }

    fn verify(&self, bytes: &[u8], has_debug_info: bool) -> Result<(), Error> {
        let invalid = |why: String| unappliable(&format!("the file would not be valid: {why}"));
        match self.llvm.send(&Verify(ModuleText(bytes.into())))? {
            VerifyResult::DoesNotParse { offset: Some(offset), message } => {
                let before = &bytes[..offset as usize];
                let line = 1 + before.iter().filter(|&&byte| byte == b'\n').count();
                Err(invalid(format!("line {line}: {message}")))
            }
            VerifyResult::DoesNotParse { message, .. } | VerifyResult::DoesNotVerify(message) => {
                Err(invalid(message))
            }
            VerifyResult::Accepted { has_debug_info: true } => Ok(()),
            _ if has_debug_info => Err(unappliable("its debug info would not be valid")),
            _ => Ok(()),
        }
    }
}

impl BlamedText {
    /// The text, with the pass's name as a comment after each instruction that a pass made.
    pub fn annotated(&self) -> String {
        const COLUMN: usize = 64;
        let annotate = |(number, line): (usize, &str)| match self.origins.get(&number) {
            Some(InstructionOrigin::Pass(pass)) => format!("{line:COLUMN$} ; {pass}\n"),
            _ => format!("{line}\n"),
        };
        lines::split(&self.text).enumerate().map(annotate).collect()
    }
}

fn unappliable(reason: &str) -> Error {
    Error::Refused(format!("the result cannot be applied, because {reason}"))
}

/// The text of `function` in `module`, and the definitions that were `added`; or else the module.
fn excerpt(module: &[u8], function: Option<Key>, added: &[String]) -> String {
    let function = function.and_then(|key| {
        let text = decode(module);
        let listing = Listing::decoded(&text, module);
        Some(listing.exact_text(listing.find(key)?.range).into_owned())
    });
    match function {
        Some(function) if added.is_empty() => format!("{function}\n"),
        Some(function) => format!("{function}\n\n{}\n", added.join("\n")),
        None => escaped(module).into(),
    }
}

fn shielded(functions: &[String]) -> Option<String> {
    Some(match functions {
        [] => return None,
        [only] => format!("`@{only}` is marked `optnone`, so most passes skip it"),
        [first, rest @ ..] => {
            format!(
                "`@{first}` and {} more are marked `optnone`, so most passes skip them",
                rest.len()
            )
        }
    })
}

fn is_debug_call(instruction: &str) -> bool {
    instruction.trim_start().trim_start_matches("tail ").starts_with("call void @llvm.dbg.")
}

fn debug_form(text: &str) -> DebugForm {
    let names = syntax::tokens(text).filter(|token| token.kind == syntax::SyntaxKind::Global);
    let mut names = names.map(|token| &text[token.range]);
    let has_records = || syntax::tokens(text).any(|t| t.kind == syntax::SyntaxKind::RecordName);
    match names.any(|name| syntax::literal::is_intrinsic(name, "llvm.dbg.")) && !has_records() {
        true => DebugForm::Intrinsics,
        false => DebugForm::Records,
    }
}

/// A step has no table of attribute groups. The comment above the function spells them out.
fn without_group(function: &str) -> String {
    static GROUP: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?m)^(define .*) #-?[0-9]+").expect("it is valid"));
    GROUP.replace(function.trim_start_matches('\n'), "$1").into()
}
