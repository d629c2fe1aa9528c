//! A file's text and what is known about it.
//!
//! A document is a list of modules, and a module is a sequence of items. Items are immutable and
//! shared between versions, so an edit costs what it touches.

mod context;
mod directives;
mod findings;
mod gather;
mod item;
mod module;
mod parts;
mod pasted;
mod positions;
mod release;
mod sequence;
mod splitting;
pub mod suppression;
mod surplus;
mod symbols;
mod syntax_tree;
mod test;
mod tracking;
mod update;

use std::sync::Arc;

pub use context::Context;
use directives::Directives;
pub use findings::{Checker, MakeChecker, Report};
pub use item::{Item, ItemId, PlacedItem};
pub use module::Module;
use protocol::shared_text::SharedText;
pub use release::{Evidence, FileRelease, ReleaseSource};
use syntax::container;
use syntax::lit::Script;
use syntax::{TextRange, TextSize};
pub use tracking::TrackedDiagnostic;

use crate::{Options, RuleSet};

/// A clone is a cheap snapshot.
#[derive(Clone)]
pub struct Document {
    directives: Arc<Directives>,
    /// The text, if the parts hold what `sed` makes of it. Both have the same offsets.
    written: Option<SharedText>,
    /// The parts, which cover the text. There is always at least one.
    parts: Vec<Module>,
}

/// How much an edit had to redo.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Work {
    pub lowered: usize,
    pub checked: usize,
}

impl Document {
    /// Analyses `text` on every core.
    pub fn new(text: SharedText, options: Arc<Options>, make_checker: MakeChecker) -> Self {
        let script = Script::parse(&text);
        let (container, parts) = container::divide(&text, script.kind());
        let (directives, substituted) =
            Directives::read(&text, script, container, options, make_checker);
        let (directives, written) =
            (Arc::new(directives), substituted.as_ref().map(|_| text.clone()));
        let parts = parts::read(&substituted.map_or(text, SharedText::from), parts, &directives);
        let mut document = Self { directives, written, parts };
        document.place_parts();
        document
    }

    /// `range` lies within the text, on character boundaries.
    pub fn edit(&mut self, range: TextRange, content: &str) -> Work {
        if let Some(work) = self.edit_in_place(range, content) {
            self.place_parts();
            return work;
        }
        let mut text = self.text();
        text.replace_range(std::ops::Range::<usize>::from(range), content);
        *self = Self::new(text.into(), self.options().clone(), self.directives.make_checker);
        let items = self.parts.iter().map(|part| part.items.len()).sum();
        Work { lowered: items, checked: items }
    }

    /// Gives up, with nothing changed, where an edit bears on the whole document.
    fn edit_in_place(&mut self, range: TextRange, content: &str) -> Option<Work> {
        let container = self.directives.container;
        // An edit can decide whether a substitution fits.
        if self.follows_run_lines() && self.script().runs("sed") {
            return None;
        }
        let lines = self.lines_around(range);
        let before = self.slice(lines);
        let mut after = before.clone();
        after.replace_range(std::ops::Range::<usize>::from(range - lines.start()), content);
        // The end of a block comment matters only where it comes or goes.
        let marks = |text: &str| text.matches("*/").count();
        let is_special =
            |text: &str| Directives::could_be_in(text) || container.could_change_with(text);
        if is_special(&before) || is_special(&after) || marks(&before) != marks(&after) {
            return None;
        }
        let index = self.part_index(range.start());
        let is_last = index + 1 == self.parts.len();
        let mut part = self.parts[index].clone();
        // At a part's start, an LF could join the CR that ends the part before.
        let is_at_seam = index > 0 && range.start() == part.start.bytes;
        if !part.is_ir || is_at_seam || !(is_last || range.end() < part.range().end()) {
            return None;
        }
        let work = part.edit(range - part.start.bytes, content)?;
        let [before, after] = [&self.parts[index], &part]
            .map(|part| part.items().next().map(|item| item.item().text()));
        container.keeps_part(before, after).then(|| self.parts[index] = part)?;
        Some(work)
    }

    fn place_parts(&mut self) {
        let mut start = sequence::Extent::default();
        for part in &mut self.parts {
            part.start = start;
            start = start + part.items.extent();
        }
    }

    fn part_index(&self, offset: TextSize) -> usize {
        self.parts.partition_point(|part| part.start.bytes <= offset) - 1
    }

    pub fn options(&self) -> &Arc<Options> {
        &self.directives.options
    }

    /// The selected rules, less those that the file suppresses as a whole.
    pub fn rules(&self) -> &RuleSet {
        &self.directives.rules
    }

    /// Whether some of it is past the limit on nesting, and so has not been read.
    pub fn nests_too_deeply(&self) -> bool {
        let items = self.modules().flat_map(Module::items);
        let mut problems = items.flat_map(|item| item.item().problems());
        problems.any(|problem| matches!(problem, syntax::Problem::TooDeep(_)))
    }

    /// The parts, which cover the text. One that is not IR has a single item, which holds no
    /// entity.
    pub fn parts(&self) -> impl Iterator<Item = &Module> {
        self.parts.iter()
    }

    /// The parts that are IR.
    pub fn modules(&self) -> impl Iterator<Item = &Module> {
        self.parts.iter().filter(|part| part.is_ir)
    }

    pub fn module_at(&self, offset: TextSize) -> Option<&Module> {
        Some(&self.parts[self.part_index(offset)]).filter(|part| part.is_ir)
    }

    /// The item at `offset`, with its module.
    pub fn context_at(&self, offset: TextSize) -> Option<Context<'_>> {
        self.module_at(offset).map(|module| Context::new(module, module.item_at(offset)))
    }

    pub fn end(&self) -> TextSize {
        self.parts.last().map_or_else(TextSize::default, |part| part.range().end())
    }

    /// A copy of the whole text.
    pub fn text(&self) -> String {
        self.slice(TextRange::up_to(self.end()))
    }

    /// The whole text, which is no copy until the document is edited.
    pub fn shared_text(&self) -> SharedText {
        let pieces = Vec::from_iter(self.parts.iter().flat_map(Module::shared_text));
        match (&self.written, &SharedText::joined(pieces.iter())[..]) {
            (Some(whole), _) | (None, [whole]) => whole.clone(),
            _ => self.text().into(),
        }
    }

    pub fn slice(&self, range: TextRange) -> String {
        if let Some(written) = &self.written {
            return range
                .intersect(TextRange::up_to(self.end()))
                .map_or("", |it| &written[it])
                .into();
        }
        let mut text = String::with_capacity(range.len().into());
        let parts = self.parts[self.part_index(range.start())..].iter();
        let items = parts.flat_map(|part| part.items_from(range.start()));
        for item in items.take_while(|item| item.start < range.end()) {
            if let Some(shared) = item.range().intersect(range) {
                text.push_str(&item.text()[shared - item.start]);
            }
        }
        text
    }
}
