//! What a tool works on: a module in current syntax, or one function of it.

use std::borrow::Cow;
use std::ops::Range;

use document::listing::{Entry, Listing};
use document::lit::Substitution;
use document::text::{escaped, with_line_feeds};
use document::{Document, Edit, Module, PlacedItem, decode};
use protocol::pipeline::{Pipeline, Stage, stem};
use protocol::target::Target;
use protocol::tools::{DebugForm, Input, LINE_TAG};
use syntax::lines::{self, LineTable};
use syntax::literal::{self, Spelling};
use syntax::{Release, SyntaxKind, TextRange, TextSize};
use upgrade::{Losses, Translation};

use crate::error::Error;
use crate::passes::refusal;
use crate::pipeline::{PipelineError, Pipelines};
use crate::run_line::{Flags, ToolChoice, left_out};
use crate::scope::{Scope, find_function, module_at};

const SUBSTITUTED: &str = "`sed` changes this test before the passes see it";

/// A module that is ready for LLVM, and the function in it that was asked for, if any.
#[derive(Clone)]
pub struct ToolInput {
    /// The module's range in the document.
    pub range: TextRange,
    pub target: Target,
    file_name: String,
    /// The module in current syntax.
    pub(crate) bytes: Vec<u8>,
    /// The decoded form of `bytes`.
    text: String,
    /// For each line of `text`, the document's line. Both count from 0.
    pub(crate) source_lines: Vec<u32>,
    /// The module as the file has it, if `bytes` respell a later release's forms.
    pub(crate) newer_original: Option<Vec<u8>>,
    pub(crate) is_upgraded: bool,
    /// The release that the file is for.
    pub(crate) release: Release,
    /// The release of the user's own LLVM, which reads the module as it stands.
    pub(crate) user_llvm: Option<Release>,
    /// Whether the requests are for the linked LLVM, though the user has named another.
    pub(crate) needs_linked: bool,
    /// What `bytes` lack of the file's meaning.
    pub(crate) losses: Losses,
    /// Whether the file's debug info is of a schema that LLVM no longer reads.
    pub(crate) has_old_debug_info: bool,
    pub(crate) debug_form: DebugForm,
    pub(crate) function: Option<SelectedFunction>,
    pub(crate) flags: Flags,
    /// Why a result cannot be written to the file, if it cannot.
    pub(crate) edit_refusal: Option<&'static str>,
}

#[derive(Clone)]
pub(crate) struct SelectedFunction {
    /// The name as the file spells it, with `@`.
    name: String,
    pub entry: Entry,
    /// The function's index among the module's functions that have bodies.
    index: usize,
}

impl ToolInput {
    /// Takes what `scope` names from a document, whose undecoded text is `bytes`.
    pub fn new(
        document: &Document,
        bytes: &[u8],
        file_name: &str,
        scope: &Scope,
    ) -> Result<Self, Error> {
        Self::for_tool(document, bytes, file_name, scope, None)
    }

    /// [`Self::new`], for a tool that follows a test's RUN line.
    pub fn for_tool(
        document: &Document,
        bytes: &[u8],
        file_name: &str,
        scope: &Scope,
        choice: Option<ToolChoice>,
    ) -> Result<Self, Error> {
        let (module, function) = match scope {
            Scope::Module(offset) => (module_at(document, *offset)?, None),
            scope => {
                find_function(document, scope).map(|found| (found.module, Some(found.item)))?
            }
        };
        if module.is_partial() {
            let why = "this snapshot of a pass dump lacks what its functions refer to";
            return Err(format!("{why}; make the dump with `-print-module-scope`").into());
        }
        let range = module.range();
        let invocation = choice.and_then(|it| it.invocation(module));
        let invocation = invocation.filter(|_| !document.is_machine_ir());
        let flags =
            choice.map(|it| it.flags(module, invocation, function.is_none())).transpose()?;
        let given = invocation.and_then(|it| it.input.as_ref());
        let substitutions = given.map_or(module.substitutions(), |it| &it.substitutions);
        let original = &substituted(&bytes[Range::<usize>::from(range)], substitutions)?[..];
        let is_stdin = given.is_some_and(|it| it.is_stdin);
        let (release, user_llvm) =
            (module.release().number, module.options().user_llvm.map(|it| it.release));
        let is_upgraded = user_llvm.is_none() && upgrade::is_needed(module);
        let is_newer = user_llvm.is_none() && upgrade::is_newer(module);
        let has_old_debug_info = upgrade::drops_debug_info(module);
        let translation = match (is_newer, is_upgraded) {
            (true, _) => upgrade::for_linked(original, release),
            (_, true) => upgrade::upgrade(original),
            _ => Translation::unchanged(original),
        };
        let source_lines = source_lines(original, &translation, document.line_of(range.start()));
        let Translation { bytes, losses, .. } = translation;
        let text = decode(&bytes).into_owned();
        let has_debug_calls = !(is_upgraded && has_old_debug_info) && has_only_debug_calls(module);
        Ok(Self {
            range,
            target: invocation.map_or_else(|| module.target().clone(), |it| module.target_in(it)),
            file_name: if is_stdin { "<stdin>" } else { file_name }.into(),
            flags: flags.unwrap_or_default(),
            edit_refusal: module.edit_refusal().or(substitutions.first().map(|_| SUBSTITUTED)),
            source_lines,
            newer_original: (is_newer && !is_upgraded).then(|| original.into()),
            is_upgraded,
            release,
            user_llvm,
            needs_linked: false,
            losses,
            has_old_debug_info,
            debug_form: if has_debug_calls { DebugForm::Intrinsics } else { DebugForm::Records },
            function: function.map(|item| select(module, item, &text, &bytes)).transpose()?,
            bytes,
            text,
        })
    }

    /// The function's name, with its `@`.
    pub fn function(&self) -> Option<&str> {
        self.function.as_ref().map(|function| function.name.as_str())
    }

    /// The pipeline of the RUN line that is followed.
    pub fn own_passes(&self) -> Option<&str> {
        self.flags.passes.as_deref()
    }

    /// The pipeline for the user's `passes`, or else for the RUN line.
    pub fn pipeline(&self, passes: Option<&str>, named: &Pipelines) -> Result<Pipeline, Error> {
        let Some(text) = passes.or(self.own_passes()) else {
            let has_work = self.flags.run_line.is_some() || self.flags.list.is_some();
            let advice = "name the passes to run, since no RUN line gives this IR to `opt`";
            return has_work.then(Pipeline::default).ok_or(Error::Refused(advice.into()));
        };
        if self.flags.list.is_none() || Some(text) != self.own_passes() {
            return Ok(named.expand(text)?);
        }
        // `opt` gets the test's pipeline to the letter.
        match text.split([',', '(', ')']).find_map(|pass| Some((pass, refusal(pass)?))) {
            Some((pass, reason)) => Err(PipelineError::Refused(stem(pass).into(), reason).into()),
            None => {
                Ok(Pipeline { stages: vec![Stage::Passes(vec![text.into()])], names: Vec::new() })
            }
        }
    }

    /// The module's text in current syntax.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The input for work that only the linked LLVM can do.
    pub(crate) fn for_linked(&self) -> Self {
        Self { needs_linked: true, ..self.clone() }
    }

    /// Says how a result may differ from that of the LLVM and the RUN line that the file is for.
    pub(crate) fn caveats(&self) -> impl Iterator<Item = String> {
        let linked = || format!("this is the result of {}, and not of your build", Release::LINKED);
        let build = || self.user_llvm.filter(|_| self.needs_linked).map(|_| linked());
        let flags = left_out(&self.flags.beyond_worker, "which only `opt` itself takes");
        let others = [self.losses.caveat().or_else(build), flags.filter(|_| self.needs_linked)];
        self.flags.notes.iter().cloned().chain(others.into_iter().flatten())
    }

    /// The function's text, or else the module's.
    pub fn excerpt(&self) -> String {
        let end = if self.function.is_some() { "\n" } else { "" };
        format!("{}{end}", escaped(&self.bytes[Range::<usize>::from(self.excerpt_range())]))
    }

    pub(crate) fn excerpt_range(&self) -> TextRange {
        let whole = TextRange::up_to(TextSize::of(self.text.as_str()));
        self.function.as_ref().map_or(whole, |function| function.entry.range)
    }

    pub(crate) fn listing(&self) -> Listing<'_> {
        Listing::decoded(&self.text, &self.bytes)
    }

    /// The form in which a request carries the module.
    pub(crate) fn for_request(&self) -> Input {
        self.for_request_with(self.bytes.clone())
    }

    /// [`Self::for_request`], with each instruction's line in the document as its tag.
    pub(crate) fn for_request_tagged(&self) -> Input {
        let (listing, lines) = (self.listing(), LineTable::new(&self.bytes));
        let mut tags = Vec::new();
        for function in listing.functions() {
            let tree = listing.parse(function);
            let nodes = tree.root().descendants();
            for instruction in nodes.filter(|node| node.kind() == SyntaxKind::Instruction) {
                let range = instruction.range() + function.range.start();
                let line = self.source_lines[lines.line_of(range.start())] + 1;
                tags.push(Edit::insert(range.end(), format!(", !{LINE_TAG} !{{i32 {line}}}")));
            }
        }
        self.for_request_with(Edit::apply(&self.bytes, &tags))
    }

    /// [`Self::for_request`], with another text.
    pub(crate) fn for_request_with(&self, text: Vec<u8>) -> Input {
        let function = self.function.as_ref().map(|function| function.index);
        let text = with_line_feeds(text).into();
        Input {
            text,
            name: self.file_name.clone(),
            target: self.target.clone(),
            function,
            needs_linked: self.needs_linked,
            flags: self.flags.list.clone().filter(|_| !self.needs_linked),
        }
    }

    /// An error of LLVM's parser counts the lines that were sent. This makes them the document's.
    pub(crate) fn relocate_error<T>(&self, response: Result<T, String>) -> Result<T, Error> {
        let renumber = |message: &str| {
            let (before, rest) = message.split_once("\nline ")?;
            let (number, after) = rest.split_once(':')?;
            let sent = with_line_feeds(self.bytes.clone());
            let starts = memchr::memchr_iter(b'\n', &sent).map(|end| end + 1);
            let start =
                [0].into_iter().chain(starts).nth(number.parse::<usize>().ok()?.checked_sub(1)?)?;
            let line = LineTable::new(&self.bytes).line_of(start.try_into().ok()?);
            Some(format!("{before}\nline {}:{after}", self.source_lines.get(line)? + 1))
        };
        response.map_err(|message| renumber(&message).unwrap_or(message).into())
    }
}

fn substituted<'a>(bytes: &'a [u8], all: &[Substitution]) -> Result<Cow<'a, [u8]>, Error> {
    if all.is_empty() {
        return Ok(bytes.into());
    }
    let text = Substitution::apply(all, &escaped(bytes));
    let refusal = || Error::Refused("the RUN line's `sed` makes the text too large".into());
    Ok(text.ok_or_else(refusal)?.into_bytes().into())
}

/// A global's token as LLVM names the global: empty where it has only a number.
pub(crate) fn bare_name(token: &str) -> String {
    match literal::name(token) {
        Spelling::Text(name) => String::from_utf8_lossy(&name).into(),
        Spelling::Number(_) => String::new(),
    }
}

/// Whether a module describes its variables by calls of `llvm.dbg.*`, and by no debug record.
fn has_only_debug_calls(module: &Module) -> bool {
    let names_intrinsic = |item: PlacedItem| {
        let mut names = item.definition.iter().chain(&item.references);
        names.any(|name| literal::is_intrinsic(&item.text()[name.range], "llvm.dbg."))
    };
    let has_records = |item: PlacedItem| item.body().is_some_and(|body| !body.records.is_empty());
    !module.items().any(has_records) && module.items().any(names_intrinsic)
}

/// Finds `function` in `text`, the upgraded `module`. Its name may change there, but not its index.
fn select(
    module: &Module,
    function: PlacedItem,
    text: &str,
    bytes: &[u8],
) -> Result<SelectedFunction, Error> {
    let earlier = module.items().take_while(|item| item.start < function.start);
    let index = earlier.filter(|item| item.body().is_some()).count();
    let listing = Listing::decoded(text, bytes);
    let Some(&entry) = listing.functions().nth(index) else {
        return Err(Error::Refused("the function has no body".into()));
    };
    Ok(SelectedFunction { name: listing.exact_text(entry.name).into(), entry, index })
}

/// For each line of a translation, its line in the `original`, which starts at `first_line`.
fn source_lines(original: &[u8], translation: &Translation, first_line: u32) -> Vec<u32> {
    let table = LineTable::new(original);
    let starts = [0].into_iter().chain(lines::ends(&translation.bytes).map(|end| end as u32 + 1));
    starts
        .map(|start| first_line + table.line_of(translation.original_offset(start.into())) as u32)
        .collect()
}
