//! Carries what passes did into the user's text.
//!
//! LLVM prints the module before and after. Only where the two differ is the file edited, so
//! neither its comments nor its spelling give way to the printer's.

mod comments;
mod intrinsics;
mod printed;
mod statements;

use document::Edit;
use ir::{Key, Namespace};
use printed::{PROVISIONAL, Renumbering, replace_tokens};
use protocol::tools::Rewritten;
use rustc_hash::{FxHashMap, FxHashSet};
use syntax::{SyntaxKind, TextRange, TextSize, lines, literal};

use crate::listing::{Entry, Listing, key};

pub(super) struct Changes {
    pub edits: Vec<Edit>,
    /// The definitions that the edits add to the file.
    pub added: Vec<String>,
    /// The module has debug info, and the passes have left it.
    pub has_debug_info: bool,
    /// The edits replace code whose debug info LLVM dropped as it read the file.
    pub drops_debug_info: bool,
    /// The edits also upgrade the outdated intrinsics, in every function that calls one.
    pub upgrades_intrinsics: bool,
}

/// The changes to `file`: all of them, or those to one function and what it needs.
pub(super) fn changes(file: &Listing, rewritten: &Rewritten, function: Option<Key>) -> Changes {
    let mut renumbering = Renumbering::new(file, &rewritten.numbers);
    let [before, after] = [&rewritten.before, &rewritten.after].map(|t| renumbering.translate(t));
    let (before, after) = (&Listing::new(&before), &Listing::new(&after));
    let mut splice = Splice::new(file, before, after, function, FxHashSet::default());
    let outdated = intrinsics::outdated(file, [before, after]);
    if splice.needed.iter().any(|key| outdated.contains(key)) {
        splice = Splice::new(file, before, after, function, outdated);
    }
    splice.finish(function)
}

struct Splice<'a> {
    file: &'a Listing<'a>,
    before: &'a Listing<'a>,
    after: &'a Listing<'a>,
    /// The intrinsics whose declarations and calls are to take LLVM's spelling.
    outdated: FxHashSet<Key>,
    /// The intrinsics that the file calls without declaring them, in whatever form.
    undeclared: FxHashSet<Key>,
    edits: Vec<Edit>,
    /// The entries of the file that have been edited or removed.
    edited: FxHashSet<Key>,
    /// All that the new text refers to.
    needed: FxHashSet<Key>,
    /// Entries that LLVM printed, each with the text that it lies in.
    added: Vec<(&'a Entry, &'a str)>,
    drops_debug_info: bool,
}

impl<'a> Splice<'a> {
    fn new(
        file: &'a Listing,
        before: &'a Listing,
        after: &'a Listing,
        function: Option<Key>,
        outdated: FxHashSet<Key>,
    ) -> Self {
        let tokens = syntax::tokens(file.text).map(|token| (token.kind, &file.text[token.range]));
        let intrinsics = tokens.filter(|(_, token)| literal::intrinsic(token).is_some());
        let intrinsics = intrinsics.filter_map(|(kind, token)| key(kind, token));
        let mut splice = Self {
            file,
            before,
            after,
            outdated,
            undeclared: intrinsics.filter(|&key| file.find(key).is_none()).collect(),
            edits: Vec::new(),
            edited: FxHashSet::default(),
            needed: FxHashSet::default(),
            added: Vec::new(),
            drops_debug_info: false,
        };
        match function {
            Some(function) => splice.function(function),
            None => splice.module(),
        }
        splice.upgrade_intrinsics();
        splice.add_what_is_needed();
        splice
    }

    /// A function relies on the alignment that passes gave its variables, and a table of block
    /// addresses on the names of its blocks.
    fn function(&mut self, function: Key) {
        self.update(function);
        let used: FxHashSet<Key> = keys(self.after.text_of(function).unwrap_or_default()).collect();
        for entry in self.before.entries.iter().filter(|entry| entry.kind == SyntaxKind::Variable) {
            let text = &self.before.text[entry.range];
            let is_address = |token: syntax::Token| &text[token.range] == "blockaddress";
            let names_blocks =
                keys(text).any(|k| k == function) && syntax::tokens(text).any(is_address);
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
        if self.before.text_of(key) != self.after.text_of(key) {
            self.respell(key, self.after);
        }
    }

    /// Gives LLVM's spelling to the outdated declarations, and to the calls that the passes left.
    fn upgrade_intrinsics(&mut self) {
        if self.outdated.is_empty() {
            return;
        }
        for entry in &self.file.entries {
            let is_affected =
                keys(&self.file.text[entry.range]).any(|k| self.outdated.contains(&k));
            if let Some(key) = entry.key.filter(|_| is_affected)
                && let Some(printed) = self.printed(key, [self.before, self.after])
            {
                self.respell(key, printed);
            }
        }
    }

    /// The first of `listings` that has `key`.
    fn printed(&self, key: Key, listings: [&'a Listing; 2]) -> Option<&'a Listing<'a>> {
        listings.into_iter().find(|listing| listing.find(key).is_some())
    }

    /// Makes the file's entry say what that of `printed` does, unless it has been edited already.
    fn respell(&mut self, key: Key, printed: &Listing) {
        let (Some(old), Some(new)) = (self.file.find(key), printed.find(key)) else { return };
        if !self.edited.insert(key) {
            return;
        }
        let (written, after) = (&self.file.text[old.range], &printed.text[new.range]);
        let before = self.before.text_of(key).unwrap_or(after);
        self.drops_debug_info |= has_debug_info(written) && !has_debug_info(before);
        if let Some(comment) = attributes_comment(self.file, old) {
            self.edits.push(match attributes_comment(printed, new) {
                Some(new) => Edit::replace(comment, &printed.text[new]),
                None => Edit::delete(comment),
            });
        }
        if old.is_definition && new.is_definition {
            let edits = statements::merge(written, before, after, &self.outdated);
            self.edits.extend(edits.into_iter().map(|edit| edit.moved(old.range.start())));
        } else {
            self.edits.extend(comments::replace_code(self.file.text, old.range, after, ""));
        }
    }

    fn remove(&mut self, entry: &Entry) {
        self.edited.extend(entry.key);
        let text = self.file.text;
        let start = attributes_comment(self.file, entry).unwrap_or(entry.range).start();
        let trailing = comments::trailing(text, entry.range.end());
        if trailing.is_some() || comments::authored(text, entry.range).next().is_some() {
            let end = trailing.map_or(entry.range.end(), TextRange::start);
            self.edits.push(Edit::delete(TextRange::new(start, entry.range.start())));
            self.edits.extend(comments::replace_code(text, entry.range.cover_offset(end), "", ""));
            return;
        }
        let rest = TextRange::new(entry.range.end(), entry.piece.end());
        let end = if text[rest].trim().is_empty() { rest.end() } else { rest.start() };
        let above = &text[TextRange::new(entry.piece.start(), start)];
        let takes_gap = entry.kind == SyntaxKind::Function && above.trim().is_empty();
        let start = if takes_gap { entry.piece.start() } else { start };
        self.edits.push(Edit::delete(TextRange::new(start, end)));
    }

    /// Notes that the new text refers to `key`, and adds its definition if the file has none.
    fn add(&mut self, key: Key) {
        if self.needed.insert(key)
            && self.file.find(key).is_none()
            && !self.undeclared.contains(&key)
            && let Some(printed) = self.printed(key, [self.after, self.before])
        {
            self.added.extend(printed.find(key).map(|entry| (entry, printed.text)));
        }
    }

    fn add_what_is_needed(&mut self) {
        let needed: Vec<Key> = self.edits.iter().flat_map(|edit| keys(&edit.content)).collect();
        needed.into_iter().for_each(|key| self.add(key));
        let mut next = 0;
        while let Some(&(entry, text)) = self.added.get(next) {
            keys(&text[entry.range]).for_each(|key| self.add(key));
            // A bare `comdat` means the one of the global's own name.
            if matches!(entry.kind, SyntaxKind::Function | SyntaxKind::Variable) {
                self.add(Key::of_token(Namespace::Comdat, &text[entry.name]));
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
        self.added.sort_by_key(|(entry, _)| entry.kind);
        let mut added = Vec::new();
        for group in self.added.chunk_by(|(a, _), (b, _)| a.kind == b.kind) {
            let texts: Vec<_> = group.iter().map(|(e, text)| settle(&text[e.range])).collect();
            self.edits.push(self.insertion(group[0].0.kind, &texts, function));
            added.extend(texts);
        }
        let units = Key::of_token(Namespace::Metadata, "!llvm.dbg.cu");
        Changes {
            edits: self.edits,
            added,
            has_debug_info: self.before.find(units).and(self.after.find(units)).is_some(),
            drops_debug_info: self.drops_debug_info,
            upgrades_intrinsics: !self.outdated.is_empty(),
        }
    }

    fn real_numbers(&self) -> FxHashMap<Key, u64> {
        let mut numbers = FxHashMap::default();
        for kind in [SyntaxKind::AttributeGroup, SyntaxKind::MetadataDefinition] {
            let namespace_of = |entry: &&Entry| entry.kind == kind;
            let taken =
                self.file.entries.iter().filter(namespace_of).filter_map(|e| e.key?.number());
            let first = taken.chain(self.undefined_groups(kind)).max().map_or(0, |last| last + 1);
            let keys = self
                .added
                .iter()
                .map(|&(entry, _)| entry)
                .filter(namespace_of)
                .filter_map(|entry| entry.key);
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
        let is_mid_line = !self.file.text[..offset.into()].ends_with(lines::BREAKS);
        let lead = "\n".repeat(usize::from(is_mid_line) + usize::from(gap));
        Edit::insert(offset, format!("{lead}{lines}\n"))
    }
}

fn keys(text: &str) -> impl Iterator<Item = Key> {
    syntax::tokens(text).filter_map(|token| key(token.kind, &text[token.range]))
}

fn has_debug_info(text: &str) -> bool {
    syntax::tokens(text).any(|it| it.kind == SyntaxKind::RecordName || &text[it.range] == "!dbg")
}

/// The line, with its end, in which the printer repeats a function's attributes.
fn attributes_comment(listing: &Listing, entry: &Entry) -> Option<TextRange> {
    let above = &listing.text[TextRange::new(entry.piece.start(), entry.range.start())];
    let line =
        lines::with_ends(above).last().filter(|line| syntax::generated::is_attribute_list(line))?;
    Some(TextRange::new(entry.range.start() - TextSize::of(line), entry.range.start()))
}

/// Where an entry starts, with the comments that stand directly above it.
fn top_of(text: &str, entry: &Entry) -> TextSize {
    let above = &text[TextRange::new(entry.piece.start(), entry.range.start())];
    let above = Vec::from_iter(lines::with_ends(above));
    let comments = above.into_iter().rev().take_while(|line| line.starts_with(';'));
    entry.range.start() - comments.map(TextSize::of).sum::<TextSize>()
}
