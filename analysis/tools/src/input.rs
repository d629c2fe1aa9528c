//! What a tool works on: a module in current syntax, or one function of it.

use std::time::Instant;

use document::text::with_line_feeds;
use document::wording::listed;
use document::{Context, Document, Edit, Module, PlacedItem, decode, wording};
use ir::{Key, Namespace};
use itertools::Itertools;
use protocol::target::Target;
use protocol::tools::{Input, LINE_TAG, Machine};
use similar::{Algorithm, capture_diff_slices_deadline};
use syntax::lines::{self, LineEnd};
use syntax::literal::{self, Spelling};
use syntax::{SyntaxKind, TextRange, TextSize};

use crate::listing::{Entry, Lines, Listing, escaped};
use crate::{Error, PATIENCE};

#[derive(Clone, Debug)]
pub enum Scope {
    /// The module at this offset, or else the first.
    Module(TextSize),
    /// With or without `@`.
    Function(String),
    FunctionAt(TextSize),
}

#[derive(Clone)]
pub struct ToolInput {
    /// Of the module, in the document.
    pub range: TextRange,
    pub target: Target,
    pub(super) name: String,
    /// The module in current syntax.
    pub(super) bytes: Vec<u8>,
    /// The same, decoded.
    pub(super) text: String,
    /// For each line of `text`, the document's line. Both count from 0.
    pub(super) lines: Vec<u32>,
    pub(super) is_upgraded: bool,
    /// The file's debug info is of a schema that LLVM no longer reads.
    pub(super) has_old_debug_info: bool,
    pub(super) focus: Option<Focus>,
}

#[derive(Clone)]
pub(super) struct Focus {
    /// As the file spells it, with `@`.
    pub name: String,
    pub entry: Entry,
    /// Among the module's definitions.
    place: usize,
}

impl ToolInput {
    /// `bytes` is the document's undecoded text, and `name` its file's.
    pub fn new(
        document: &Document,
        bytes: &[u8],
        name: &str,
        scope: &Scope,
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
        let original = &bytes[std::ops::Range::<usize>::from(range)];
        let is_upgraded = upgrade::is_needed(module);
        let bytes = match is_upgraded {
            true => upgrade::upgrade(original, edited).bytes,
            false => original.to_vec(),
        };
        let text = decode(&bytes).into_owned();
        Ok(Self {
            range,
            target: module.target().clone(),
            name: name.into(),
            lines: lines_before(&decode(original), &text, document.line_of(range.start())),
            is_upgraded,
            has_old_debug_info: upgrade::drops_debug_info(module),
            focus: function.map(|item| focus(module, item, &text, &bytes)).transpose()?,
            bytes,
            text,
        })
    }

    /// With its `@`.
    pub fn function(&self) -> Option<&str> {
        self.focus.as_ref().map(|focus| focus.name.as_str())
    }

    /// The module's text in current syntax.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The function's text, or else the module's.
    pub fn excerpt(&self) -> String {
        let end = if self.focus.is_some() { "\n" } else { "" };
        let range = std::ops::Range::<usize>::from(self.range_in_focus());
        format!("{}{end}", escaped(&self.bytes[range]))
    }

    pub(super) fn listing(&self) -> Listing<'_> {
        Listing::decoded(&self.text, &self.bytes)
    }

    pub(super) fn range_in_focus(&self) -> TextRange {
        let whole = TextRange::up_to(TextSize::of(self.text.as_str()));
        self.focus.as_ref().map_or(whole, |focus| focus.entry.range)
    }

    pub(super) fn input(&self) -> Input {
        self.input_with(self.bytes.clone())
    }

    /// The input with each instruction's line in the document as its tag.
    pub(super) fn tagged_input(&self) -> Input {
        let (listing, lines) = (self.listing(), Lines::new(&self.bytes));
        let instructions = listing.definitions().flat_map(|entry| listing.instructions(entry));
        let tag = |range: TextRange| {
            let line = self.lines[lines.of(range.start())] + 1;
            Edit::insert(range.end(), format!(", !{LINE_TAG} !{{i32 {line}}}"))
        };
        self.input_with(Edit::apply(&self.bytes, &instructions.map(tag).collect::<Vec<_>>()))
    }

    pub(super) fn input_with(&self, text: Vec<u8>) -> Input {
        let function = self.focus.as_ref().map(|focus| focus.place);
        let text = with_line_feeds(text).into();
        Input { text, name: self.name.clone(), target: self.target.clone(), function }
    }

    /// A complaint of LLVM's parser counts the lines of the input. This makes them the document's.
    pub(super) fn accept<T>(&self, answer: Result<T, String>) -> Result<T, Error> {
        let renumber = |complaint: &str| {
            let (before, rest) = complaint.split_once("\nline ")?;
            let (number, after) = rest.split_once(':')?;
            let sent = with_line_feeds(self.bytes.clone());
            let starts = memchr::memchr_iter(b'\n', &sent).map(|end| end + 1);
            let start =
                [0].into_iter().chain(starts).nth(number.parse::<usize>().ok()?.checked_sub(1)?)?;
            let line = self.lines.get(Lines::new(&self.bytes).of(start.try_into().ok()?))? + 1;
            Some(format!("{before}\nline {line}:{after}"))
        };
        answer.map_err(|complaint| renumber(&complaint).unwrap_or(complaint).into())
    }

    /// Says what of the module's own target gave way to `machine`, if anything did.
    pub(super) fn overridden(&self, machine: &Machine) -> Option<String> {
        let mut parts = Vec::new();
        if self.target.explicit.triple.is_some() {
            let differs = |key, new: &str| self.strings_after(key).find(|old| *old != new);
            parts.extend(differs("triple", &machine.triple).map(|old| format!("triple `{old}`")));
            parts.extend(differs("datalayout", &machine.layout).map(|_| "data layout".into()));
        }
        if self.target.explicit != Default::default() && !machine.kept_attributes {
            let cpus = self.strings_after("\"target-cpu\"").unique().take(3).join("`, `");
            parts.extend((!cpus.is_empty()).then(|| format!("`target-cpu` attributes (`{cpus}`)")));
            let features = self.strings_after("\"target-features\"").next();
            parts.extend(features.map(|_| "`target-features` attributes".into()));
        }
        let parts = Some(listed(&parts, "and")).filter(|parts| !parts.is_empty())?;
        Some(format!("`{}` overrides the module's {parts}", describe(machine)))
    }

    /// The string of each `KEY = "…"`.
    fn strings_after<'a>(&'a self, key: &'a str) -> impl Iterator<Item = &'a str> {
        let tokens = syntax::tokens(&self.text).filter(|token| !token.kind.is_trivia());
        tokens.tuple_windows().filter_map(move |(name, _, value)| {
            let is_wanted = value.kind == SyntaxKind::Quoted && &self.text[name.range] == key;
            is_wanted.then(|| literal::unquote(&self.text[value.range]))
        })
    }
}

/// The triple, and the CPU if one was chosen.
pub(super) fn describe(machine: &Machine) -> String {
    match machine.cpu.as_str() {
        "" => machine.triple.clone(),
        cpu => format!("{} ({cpu})", machine.triple),
    }
}

/// A global's token as LLVM names the global: empty where it has only a number.
pub(super) fn bare_name(token: &str) -> String {
    match literal::name(token) {
        Spelling::Text(name) => String::from_utf8_lossy(&name).into(),
        Spelling::Number(_) => String::new(),
    }
}

fn module_at(document: &Document, offset: TextSize) -> Result<&Module, Error> {
    let module = document.module_at(offset).or_else(|| document.modules().next());
    module.ok_or_else(|| Error::Refused("the file holds no IR".into()))
}

/// The definition that `scope` names. Of several modules, the first that has it counts.
pub fn find_function<'a>(document: &'a Document, scope: &Scope) -> Result<Context<'a>, Error> {
    let name = match scope {
        Scope::Function(name) => name.strip_prefix('@').unwrap_or(name),
        Scope::Module(offset) | Scope::FunctionAt(offset) => {
            let found = document.context_at(*offset).filter(|found| found.item.body().is_some());
            return found.ok_or_else(|| Error::Refused("no function is defined here".into()));
        }
    };
    let key = Key::of_token(Namespace::Global, &format!("@{name}"));
    let found = || document.modules().filter_map(|m| Some(Context::new(m, m.lookup(key)?)));
    if let Some(definition) = found().find(|found| found.item.body().is_some()) {
        return Ok(definition);
    }
    let items = document.modules().flat_map(Module::items).filter(|item| item.body().is_some());
    let names: Vec<&str> = items.filter_map(|item| item.item().name()?.get(1..)).collect();
    Err(Error::Refused(match (found().next(), wording::nearest(name, names.iter().copied())) {
        (Some(_), _) => format!("`@{name}` is not a function with a body"),
        (_, Some(nearest)) => format!("there is no function `@{name}`; did you mean `@{nearest}`?"),
        _ => match names[..] {
            [] => format!("there is no function `@{name}`; the file defines none"),
            [first, ..] => format!("there is no function `@{name}`; name one, such as `@{first}`"),
        },
    }))
}

/// `bytes` with `edits` made, and new lines ended as the old ones are.
pub(super) fn edited(bytes: &[u8], edits: &[Edit]) -> Vec<u8> {
    let line_end = LineEnd::of(bytes);
    let adapted = |edit: &Edit| Edit::replace(edit.range, line_end.adapt(&edit.content));
    Edit::apply(bytes, &edits.iter().map(adapted).collect_vec())
}

/// Finds `function` in `text`, the upgraded `module`. Its name may change there, but not its place.
fn focus(module: &Module, function: PlacedItem, text: &str, bytes: &[u8]) -> Result<Focus, Error> {
    let earlier = module.items().take_while(|item| item.start < function.start);
    let place = earlier.filter(|item| item.body().is_some()).count();
    let listing = Listing::decoded(text, bytes);
    match listing.definitions().nth(place) {
        Some(&entry) => Ok(Focus { name: listing.exact_text(entry.name).into(), entry, place }),
        None => Err(Error::Refused("the function has no body".into())),
    }
}

/// For each line of `new`, its line in `old`, which starts at `first_line`.
fn lines_before(old: &str, new: &str, first_line: u32) -> Vec<u32> {
    let [old, new] = [old, new].map(|text| lines::split(text).chain([""]).collect_vec());
    let deadline = Some(Instant::now() + PATIENCE);
    let changes = capture_diff_slices_deadline(Algorithm::Myers, &old, &new, deadline);
    let lines = changes.into_iter().flat_map(|change| {
        let old = change.old_range();
        let last = old.end.saturating_sub(1).max(old.start);
        (old.start..).take(change.new_range().len()).map(move |line| line.min(last))
    });
    lines.map(|line| first_line + line as u32).collect()
}
