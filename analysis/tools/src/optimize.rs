//! Runs passes, and shows what they did.

use std::sync::LazyLock;

use document::listing::Listing;
use document::text::escaped;
use document::{Edit, decode};
use ir::Key;
use itertools::Itertools;
use protocol::pipeline::Pipeline;
use protocol::request::{Llvm, Request};
use protocol::tools::{
    Assemble, Blame, Input, MAX_ROUNDS, Optimize, PassReport, PassRun, Remark, Remarks, Rewrite,
    Step, Steps, Trace,
};
use protocol::verify::{ModuleText, Verify, VerifyResult};
use regex::Regex;
use syntax::Release;
use syntax::lines::LineTable;
use upgrade::{HeldBack, Translation};

use crate::blame::BlamedText;
use crate::error::Error;
use crate::input::ToolInput;
use crate::{apply, overrides, remarks};

const OLD_DEBUG_INFO: &str = "the file would lose its debug info, whose schema LLVM no longer \
     reads; `irlens upgrade` removes it, if you can do without";
const IGNORED_DEBUG_INFO: &str = "the changed code would lose its debug info, which LLVM ignores \
     because it is broken or lacks the current `Debug Info Version`; `irlens check` says more";

/// A pipeline, ready to run on its input.
pub struct PassRunner<'a> {
    pub input: &'a ToolInput,
    pub pipeline: Pipeline,
    pub remove_optnone: bool,
    pub llvm: &'a dyn Llvm,
}

/// What a run of passes gave, and what else the user should hear.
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
    /// The module's new text.
    pub bytes: Vec<u8>,
    /// The function, and the definitions that were added for it; or else the module.
    pub excerpt: String,
    pub is_changed: bool,
    /// Says what harm the change would do to the file, if any.
    harm: Option<String>,
}

impl<T> PassOutput<T> {
    pub fn map<U>(self, change: impl FnOnce(T) -> U) -> PassOutput<U> {
        let Self { product, notes, optnone, printed } = self;
        PassOutput { product: change(product), notes, optnone, printed }
    }
}

impl PassRunner<'_> {
    /// The module as `opt -S` prints it, or the function as it would stand in the file.
    pub fn preview(&self) -> Result<PassOutput<String>, Error> {
        match self.input.function {
            Some(_) => Ok(self.splice()?.map(|applied| applied.excerpt)),
            None => self.send(Optimize(self.pass_run(self.input.for_request()))),
        }
    }

    /// The user's text with what the passes did, to replace the file's.
    pub fn apply(&self) -> Result<PassOutput<EditedModule>, Error> {
        let output = self.splice()?;
        output.product.harm.as_deref().map(cannot_apply).map_or(Ok(output), Err)
    }

    /// The result of [`Self::apply`], only to look at, so it may be one that cannot be applied.
    pub fn diff(&self) -> Result<PassOutput<EditedModule>, Error> {
        let mut output = self.splice()?;
        output
            .notes
            .extend(output.product.harm.iter().map(|harm| format!("if this were applied, {harm}")));
        Ok(output)
    }

    fn splice(&self) -> Result<PassOutput<EditedModule>, Error> {
        let input = self.input;
        let request = Rewrite(self.pass_run(input.for_request()), input.debug_form);
        let mut output = self.send(request)?;
        let function = input.function.as_ref().and_then(|function| function.entry.key);
        let file = input.newer_original.as_ref().unwrap_or(&input.bytes);
        let text = decode(file);
        let changes = apply::changes(&Listing::decoded(&text, file), &output.product, function);
        let mut bytes = Edit::apply_to_file(file, &changes.edits);
        let is_changed = bytes != *file;
        let mut harm = None;
        if is_changed {
            if input.losses.keep_meaning() {
                self.verify(&bytes, changes.has_debug_info)?;
            }
            let is_old = input.has_old_debug_info;
            let is_lost = changes.drops_debug_info || is_old && input.is_upgraded;
            harm = is_lost.then(|| if is_old { OLD_DEBUG_INFO } else { IGNORED_DEBUG_INFO }.into());
            harm =
                input.edit_refusal.map(|why| format!("it would damage the file: {why}")).or(harm);
            match self.respelled(&bytes) {
                Ok(respelled) => {
                    output.notes.extend(respelled.losses.dropped(input.release));
                    bytes = respelled.bytes;
                }
                Err(reason) => harm = harm.or(Some(reason)),
            }
            let upgraded = "the file is in old syntax, so the result is also upgraded";
            output.notes.extend(input.is_upgraded.then(|| upgraded.into()));
            let upgraded = "the result calls an intrinsic that the file declares in an old form, \
                            so all calls of such intrinsics are upgraded";
            output.notes.extend(changes.upgrades_intrinsics.then(|| upgraded.into()));
        }
        let excerpt = excerpt(&bytes, function, &changes.added);
        Ok(output.map(|_| EditedModule { bytes, excerpt, is_changed, harm }))
    }

    /// An edited module in the syntax of the file's release, or else why it has none.
    fn respelled(&self, bytes: &[u8]) -> Result<Translation, String> {
        let &ToolInput { release, user_llvm, ref losses, .. } = self.input;
        if let Some(refusal) = losses.refusal(Release::LINKED) {
            return Err(format!(
                "it might change the meaning: {refusal}; `--llvm-bin` runs your own passes"
            ));
        }
        if release == user_llvm.unwrap_or(Release::LINKED) {
            return Ok(Translation::unchanged(bytes));
        }
        let respelled = upgrade::respell(bytes, release);
        match respelled.losses.refusal(release) {
            Some(refusal) => {
                Err(HeldBack::new(format!("the file is for {release}, and {refusal}")).to_string())
            }
            None => Ok(respelled),
        }
    }

    /// Each pass that changed something, in order.
    pub fn steps(&self) -> Result<PassOutput<Vec<Step>>, Error> {
        let mut output = self.send(Trace(self.pass_run(self.input.for_request())))?;
        if output.product.is_truncated {
            let limit = Steps::MAX_BYTES >> 20;
            let note = format!("the steps end at the limit of {limit} MiB; try a single function");
            output.notes.push(note);
        }
        let tidy = |step: Step| {
            let (before, after) = (without_group(&step.before), without_group(&step.after));
            (before != after).then_some(Step { before, after, ..step })
        };
        Ok(output.map(|trace| trace.steps.into_iter().filter_map(tidy).collect()))
    }

    /// The [`Self::preview`], with the pass that made each instruction.
    pub fn blame(&self) -> Result<PassOutput<BlamedText>, Error> {
        let (input, pipeline) = (&self.input.for_linked(), self.pipeline.clone());
        let linked = PassRunner { input, pipeline, ..*self };
        linked.blame_in(linked.preview()?.product)
    }

    /// Finds the pass that made each instruction of `text`, a previewed or applied result.
    pub fn blame_in(&self, text: String) -> Result<PassOutput<BlamedText>, Error> {
        if self.input.user_llvm.is_some() && !self.input.needs_linked {
            return Err(Error::Refused("your own LLVM cannot tell which pass made a line".into()));
        }
        let output = self.send(Blame(self.pass_run(self.input.for_request())))?;
        Ok(output.map(|functions| BlamedText::new(text, functions)))
    }

    /// The passes' remarks, in the order of their lines, which are the document's and count from 1.
    pub fn remarks(&self) -> Result<PassOutput<Vec<Remark>>, Error> {
        let output = self.send(Remarks(self.pass_run(self.input.for_request_tagged())))?;
        Ok(output.map(|all| remarks::in_order(self.input, all)))
    }

    /// Turns a resulting module into bitcode.
    pub fn assemble(&self, module: &[u8]) -> Result<Vec<u8>, Error> {
        Ok(self.llvm.send(&Assemble(self.input.for_request_with(module.into())))??)
    }

    pub(crate) fn pass_run(&self, input: Input) -> PassRun {
        PassRun { input, pipeline: self.pipeline.clone(), remove_optnone: self.remove_optnone }
    }

    pub(crate) fn send<T, R>(&self, request: R) -> Result<PassOutput<T>, Error>
    where
        R: Request<Response = Result<(T, PassReport), String>>,
    {
        let (product, report) = self.input.relocate_error(self.llvm.send(&request)?)?;
        let unconverged = report.unconverged.iter().unique().map(|name| {
            format!("the pipeline `{name}` still changed the code after {MAX_ROUNDS} rounds")
        });
        let overridden = overrides::note(self.input, &report.machine);
        let notes = overridden.into_iter().chain(self.input.caveats()).chain(unconverged);
        let notes = notes.chain(report.warnings).collect();
        Ok(PassOutput {
            product,
            notes,
            optnone: optnone_note(&report.optnone),
            printed: report.printed,
        })
    }

    fn verify(&self, bytes: &[u8], has_debug_info: bool) -> Result<(), Error> {
        let invalid = |why: String| cannot_apply(&format!("the file would not be valid: {why}"));
        let input = self.input;
        let respelled =
            input.newer_original.as_ref().map(|_| upgrade::for_linked(bytes, input.release));
        let bytes = respelled.as_ref().map_or(bytes, |respelled| &respelled.bytes);
        match self.llvm.send(&Verify(ModuleText(bytes.into())))? {
            VerifyResult::DoesNotParse { offset: Some(offset), message } => {
                let line = LineTable::new(bytes).line_of(offset.into()) + 1;
                Err(invalid(format!("line {line}: {message}")))
            }
            VerifyResult::DoesNotParse { message, .. } | VerifyResult::DoesNotVerify(message) => {
                Err(invalid(message))
            }
            VerifyResult::Accepted { has_debug_info: true } => Ok(()),
            _ if has_debug_info => Err(cannot_apply("its debug info would not be valid")),
            _ => Ok(()),
        }
    }
}

fn cannot_apply(reason: &str) -> Error {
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

fn optnone_note(functions: &[String]) -> Option<String> {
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

/// Removes the attribute group from a step's function. A step has no table of groups, and the
/// comment above the function spells the attributes out. LLVM prints a group that it has not
/// numbered as `#-1`, which is not IR, so the parser cannot find it.
fn without_group(function: &str) -> String {
    static GROUP: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?m)^(define .*) #-?[0-9]+").expect("it is valid"));
    GROUP.replace(function.trim_start_matches('\n'), "$1").into()
}
