//! Carries what passes did into the user's text.
//!
//! LLVM prints the module before and after. Only where the two differ is the file edited, so
//! neither its comments nor its spelling give way to the printer's.

mod printed;
mod statements;

use rustc_hash::{FxHashMap, FxHashSet};
use syntax::{SyntaxKind, TextRange, TextSize};

use super::listing::{Entry, Listing, key};
use super::questions::Rewritten;
use crate::Edit;
use crate::ir::{Key, Namespace};
use printed::{PROVISIONAL, Renumbering, replace_tokens};

const ATTRIBUTES_COMMENT: &str = "; Function Attrs:";

pub(super) struct Changes {
    pub edits: Vec<Edit>,
    /// The definitions that the edits add to the file.
    pub added: Vec<String>,
}

/// The changes to `text`: all of them, or those to one function and what it needs.
pub(super) fn changes(text: &str, rewritten: &Rewritten, function: Option<Key>) -> Changes {
    let file = Listing::new(text);
    let mut renumbering = Renumbering::new(&file, &rewritten.numbers);
    let [before, after] = [&rewritten.before, &rewritten.after].map(|t| renumbering.translate(t));
    let mut splice = Splice {
        file: &file,
        before: &Listing::new(&before),
        after: &Listing::new(&after),
        edits: Vec::new(),
        added: Vec::new(),
        is_added: FxHashSet::default(),
    };
    match function {
        Some(function) => splice.function(function),
        None => splice.module(),
    }
    splice.add_what_is_needed();
    splice.finish(function)
}

struct Splice<'a> {
    file: &'a Listing<'a>,
    before: &'a Listing<'a>,
    after: &'a Listing<'a>,
    edits: Vec<Edit>,
    /// Entries of `after`.
    added: Vec<&'a Entry>,
    is_added: FxHashSet<Key>,
}

impl<'a> Splice<'a> {
    /// A function relies on the alignment that passes gave its variables, and a table of block
    /// addresses on the names of its blocks.
    fn function(&mut self, function: Key) {
        self.update(function);
        let used: FxHashSet<Key> = keys(self.after.text_of(function).unwrap_or_default()).collect();
        for entry in self.after.entries.iter().filter(|entry| entry.kind == SyntaxKind::Variable) {
            let text = &self.after.text[entry.range];
            let names_blocks = text.contains("blockaddress(") && keys(text).any(|k| k == function);
            if let Some(key) = entry.key.filter(|key| names_blocks || used.contains(key)) {
                self.update(key);
            }
        }
    }

    fn module(&mut self) {
        use SyntaxKind::{AttributeGroup, MetadataDefinition};
        for entry in &self.after.entries {
            match entry.key {
                Some(key) if self.before.find(key).is_some() => self.update(key),
                Some(key) if !matches!(entry.kind, AttributeGroup | MetadataDefinition) => {
                    self.add(key);
                }
                _ => {}
            }
        }
        for entry in &self.file.entries {
            // What is merely unused is not printed, and harms nothing.
            let can_go = !matches!(
                entry.kind,
                AttributeGroup | MetadataDefinition | SyntaxKind::TypeDefinition
            );
            let is_gone = |key| self.before.find(key).is_some() && self.after.find(key).is_none();
            if can_go && entry.key.is_some_and(is_gone) {
                self.remove(entry);
            }
        }
    }

    fn update(&mut self, key: Key) {
        let sides = (self.file.find(key), self.before.text_of(key), self.after.find(key));
        let (Some(old), Some(before), Some(new)) = sides else { return };
        let after = &self.after.text[new.range];
        if before == after {
            return;
        }
        if let Some(comment) = attributes_comment(self.file, old) {
            self.edits.push(match attributes_comment(self.after, new) {
                Some(new) => Edit::replace(comment, &self.after.text[new]),
                None => Edit::delete(comment),
            });
        }
        if old.is_definition && new.is_definition {
            let edits = statements::merge(&self.file.text[old.range], before, after).into_iter();
            self.edits.extend(edits.map(|e| Edit::replace(e.range + old.range.start(), e.content)));
        } else {
            self.edits.push(Edit::replace(old.range, after));
        }
    }

    fn remove(&mut self, entry: &Entry) {
        let start = attributes_comment(self.file, entry).unwrap_or(entry.range).start();
        let rest = TextRange::new(entry.range.end(), entry.piece.end());
        let end = if self.file.text[rest].trim().is_empty() { rest.end() } else { rest.start() };
        let above = &self.file.text[TextRange::new(entry.piece.start(), start)];
        let takes_gap = entry.kind == SyntaxKind::Function && above.trim().is_empty();
        let start = if takes_gap { entry.piece.start() } else { start };
        self.edits.push(Edit::delete(TextRange::new(start, end)));
    }

    fn add(&mut self, key: Key) {
        if let Some(entry) = self.after.find(key)
            && self.file.find(key).is_none()
            && self.is_added.insert(key)
        {
            self.added.push(entry);
        }
    }

    fn add_what_is_needed(&mut self) {
        let needed: Vec<Key> = self.edits.iter().flat_map(|edit| keys(&edit.content)).collect();
        needed.into_iter().for_each(|key| self.add(key));
        let mut next = 0;
        while let Some(&entry) = self.added.get(next) {
            keys(&self.after.text[entry.range]).for_each(|key| self.add(key));
            // A bare `comdat` means the one of the global's own name.
            if matches!(entry.kind, SyntaxKind::Function | SyntaxKind::Variable) {
                self.add(Key::of_token(Namespace::Comdat, &self.after.text[entry.name]));
            }
            next += 1;
        }
    }

    /// Places the additions, and gives them their real numbers.
    fn finish(mut self, function: Option<Key>) -> Changes {
        let numbers = self.real_numbers();
        let settle = |text: &str| {
            replace_tokens(text, |kind, token| {
                numbers.get(&key(kind, token)?).map(|number| format!("{}{number}", &token[..1]))
            })
        };
        self.edits.iter_mut().for_each(|edit| edit.content = settle(&edit.content));
        self.added.sort_by_key(|entry| entry.kind);
        let mut added = Vec::new();
        for group in self.added.chunk_by(|a, b| a.kind == b.kind) {
            let texts: Vec<_> = group.iter().map(|e| settle(&self.after.text[e.range])).collect();
            self.edits.push(self.insertion(group[0].kind, &texts, function));
            added.extend(texts);
        }
        Changes { edits: self.edits, added }
    }

    fn real_numbers(&self) -> FxHashMap<Key, u64> {
        let mut numbers = FxHashMap::default();
        for kind in [SyntaxKind::AttributeGroup, SyntaxKind::MetadataDefinition] {
            let namespace_of = |entry: &&Entry| entry.kind == kind;
            let taken =
                self.file.entries.iter().filter(namespace_of).filter_map(|e| e.key?.number());
            let first = taken.chain(self.undefined_groups(kind)).max().map_or(0, |last| last + 1);
            let keys =
                self.added.iter().copied().filter(namespace_of).filter_map(|entry| entry.key);
            numbers.extend(keys.filter(|key| key.number() >= Some(PROVISIONAL)).zip(first..));
        }
        numbers
    }

    /// LLVM accepts the use of a group that is not defined, and defining it would change its users.
    fn undefined_groups(&self, kind: SyntaxKind) -> impl Iterator<Item = u64> {
        let text = if kind == SyntaxKind::AttributeGroup { self.file.text } else { "" };
        keys(text)
            .filter(|key| key.namespace() == Namespace::AttributeGroup)
            .filter_map(Key::number)
    }

    /// New definitions join those of their kind, or else stand where LLVM would print them.
    fn insertion(&self, kind: SyntaxKind, texts: &[String], function: Option<Key>) -> Edit {
        let is_function = kind == SyntaxKind::Function;
        let lines = texts.join(if is_function { "\n\n" } else { "\n" });
        let entries = || self.file.entries.iter();
        let first_use = entries()
            .find(|entry| entry.kind >= SyntaxKind::Variable && entry.kind <= SyntaxKind::Function);
        let neighbour = function.filter(|_| is_function).and_then(|key| self.file.find(key));
        // A type must be complete before its first use.
        let is_usable = |entry: &&Entry| {
            let is_late = first_use.is_some_and(|first| first.range.start() < entry.range.start());
            entry.kind == kind && !(kind == SyntaxKind::TypeDefinition && is_late)
        };
        let neighbour = neighbour.or_else(|| entries().rfind(is_usable));
        let header = || entries().take_while(|entry| entry.kind < SyntaxKind::Variable).last();
        let (offset, gap) = match (neighbour, first_use) {
            (Some(neighbour), _) => (neighbour.piece.end(), is_function),
            (None, Some(first)) if kind < SyntaxKind::Function => match header() {
                Some(header) => (header.piece.end(), true),
                None => return Edit::insert(top_of(self.file.text, first), format!("{lines}\n\n")),
            },
            _ => (TextSize::of(self.file.text), true),
        };
        let is_mid_line = !self.file.text[..offset.into()].ends_with('\n');
        let lead = "\n".repeat(usize::from(is_mid_line) + usize::from(gap));
        Edit::insert(offset, format!("{lead}{lines}\n"))
    }
}

fn keys(text: &str) -> impl Iterator<Item = Key> {
    syntax::tokens(text).filter_map(|token| key(token.kind, &text[token.range]))
}

/// The line, with its end, in which the printer repeats a function's attributes.
fn attributes_comment(listing: &Listing, entry: &Entry) -> Option<TextRange> {
    let above = &listing.text[TextRange::new(entry.piece.start(), entry.range.start())];
    let line =
        above.split_inclusive('\n').next_back().filter(|l| l.starts_with(ATTRIBUTES_COMMENT))?;
    Some(TextRange::new(entry.range.start() - TextSize::of(line), entry.range.start()))
}

/// Where an entry starts, with the comments that stand directly above it.
fn top_of(text: &str, entry: &Entry) -> TextSize {
    let above = &text[TextRange::new(entry.piece.start(), entry.range.start())];
    let comments = above.split_inclusive('\n').rev().take_while(|line| line.starts_with(';'));
    entry.range.start() - comments.map(TextSize::of).sum::<TextSize>()
}
