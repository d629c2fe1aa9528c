//! Verifies a snapshot of a pass dump that holds functions alone.
//!
//! Such a snapshot leaves out the types, globals, attribute groups and metadata that it names, so
//! LLVM gets it with guessed declarations. A message is an error only if no guess can have caused it.

use analyses::slice;
use document::{Context, Document, Edit, Encoding, Module};
use ir::{Body, Instruction, Opcode, Reference};
use protocol::request::{Failure, Llvm};
use protocol::verify::{SourceLocation, VerifierMessage, VerifyResult};
use syntax::{TextRange, TextSize, literal};
use upgrade::fragment;

use super::diagnostics::LlvmDiagnostic;
use super::messages::MessageConverter;
use super::requests;

/// The intrinsics that the verifier checks against the data layout, or the attributes of other code.
const CONTEXT_DEPENDENT: [&str; 4] = [
    "llvm.ptrmask",
    "llvm.get.dynamic.area.offset",
    "llvm.experimental.convergence.",
    "llvm.call.preallocated.",
];

/// A snapshot, from whose start all offsets count.
pub(super) struct Snapshot<'a> {
    module: &'a Module,
    bytes: &'a [u8],
    /// The edits that complete it, in the order of the text.
    edits: Vec<Edit>,
}

impl<'a> Snapshot<'a> {
    pub(super) fn new(module: &'a Module, bytes: &'a [u8]) -> Self {
        let fix = fragment::declare_missing(module, module.items());
        let mut edits = fix.map_or_else(Vec::new, |fix| fix.edits);
        edits.iter_mut().for_each(|edit| edit.range -= module.range().start());
        edits.insert(0, Edit::insert(TextSize::default(), slice::target_lines(module)));
        edits.sort_by_key(|edit| (edit.range.start(), edit.range.end()));
        Self { module, bytes, edits }
    }

    /// LLVM's messages, each with whether it holds whatever the snapshot leaves out.
    pub(super) fn verify(&self, llvm: &dyn Llvm) -> Result<Vec<(LlvmDiagnostic, bool)>, Failure> {
        let completed = Edit::apply(self.bytes, &self.edits);
        let result = requests::verify(&completed, llvm);
        if result.as_ref().is_ok_and(VerifyResult::accepts) {
            return Ok(Vec::new());
        }
        let text = document::decode(self.bytes);
        let converter = MessageConverter::new(self.module, &text);
        let all = match result {
            Ok(VerifyResult::DoesNotParse { offset, message }) => {
                vec![converter.parse_error(offset.and_then(|it| self.original_offset(it)), message)]
            }
            Ok(VerifyResult::DoesNotVerify(first)) => {
                let mut messages = requests::locate(&completed, first, true, llvm)?;
                messages.iter_mut().for_each(|message| self.restore_offsets(message));
                converter.verifier_messages(messages)
            }
            Err(Failure::Crash(output)) => vec![converter.crash(&output, None)],
            Ok(_) => Vec::new(),
            Err(failure) => return Err(failure),
        };
        let with_certainty = all.into_iter().map(|found| {
            let is_certain = self.is_certain(found.diagnostic.range);
            (found, is_certain)
        });
        Ok(with_certainty.collect())
    }

    /// The snapshot's offset for one in the completed text, unless that is in a guessed declaration.
    fn original_offset(&self, mut offset: u32) -> Option<u32> {
        for Edit { range, content } in &self.edits {
            let Some(past) = offset.checked_sub(range.start().into()) else { break };
            offset = u32::from(range.end()) + past.checked_sub(content.len() as u32)?;
        }
        Some(offset)
    }

    fn restore_offsets(&self, message: &mut VerifierMessage) {
        for SourceLocation { span, .. } in &mut message.locations {
            *span = span.and_then(|(start, end)| {
                Some((self.original_offset(start)?, self.original_offset(end.checked_sub(1)?)? + 1))
            });
        }
    }

    /// Whether the instruction or header at `range` rests on nothing that the snapshot leaves out.
    fn is_certain(&self, range: TextRange) -> bool {
        if range.is_empty() {
            return false;
        }
        let offset = self.module.range().start() + range.start();
        let context = Context::new(self.module, self.module.item_at(offset));
        let (item, offset) = (context.item, offset - context.item.start);
        // A pass may print one function twice.
        if item.key().is_some_and(|key| self.module.definer(key) != Some(item.id)) {
            return false;
        }
        match item.body().and_then(|body| Some((body, &body[body.instruction_at(offset)?]))) {
            Some((body, instruction)) => is_self_contained(&context, body, instruction),
            None => missing_in(&context, statement(&context, offset)).next().is_none(),
        }
    }
}

/// Says that LLVM's `uncertain` messages about some snapshots can be neither believed nor ignored.
pub(super) fn unverified(uncertain: &[LlvmDiagnostic], document: &Document) -> Option<Failure> {
    let first = &uncertain.first()?.diagnostic;
    let row = document.position(first.range.start(), Encoding::Utf8).line + 1;
    let more = match uncertain.len() {
        1 => String::new(),
        count => format!(" (the first of {count} such places)"),
    };
    Some(Failure::Refused(format!(
        "LLVM says \"{}\" at line {row}{more}, which may come from what the snapshot leaves out; \
         dump with `-print-module-scope`",
        first.message
    )))
}

/// The function's header if `offset` is in it, or else the whole item.
fn statement(context: &Context, offset: TextSize) -> TextRange {
    let header = context.item.interface_range();
    if header.contains(offset) { header } else { context.item.entity_range }
}

fn is_self_contained(context: &Context, body: &Body, instruction: &Instruction) -> bool {
    let callee = instruction.callee().map(|callee| callee.range);
    let name = callee.map_or("", |callee| context.text(callee));
    // An intrinsic's declaration follows from its name.
    let is_intrinsic =
        |it: &Reference| Some(it.range) == callee && literal::intrinsic(name).is_some();
    let mut values = instruction.operands.iter().filter_map(|operand| operand.value());
    missing_in(context, instruction.range).all(is_intrinsic)
        // A member of a struct that is not defined has whatever type was guessed.
        && values.all(|value| body[value].ty.is_known())
        && instruction.opcode != Opcode::PtrToAddr
        && !CONTEXT_DEPENDENT.iter().any(|stem| literal::is_intrinsic(name, stem))
}

fn missing_in<'a>(context: &'a Context, range: TextRange) -> impl Iterator<Item = &'a Reference> {
    let references = &context.item.item().references;
    let first = references.partition_point(|reference| reference.range.start() < range.start());
    let inside = references[first..].iter().take_while(move |it| range.contains_range(it.range));
    inside.filter(|reference| context.module.definer(reference.key).is_none())
}
