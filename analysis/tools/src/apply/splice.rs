//! Decides which entities of a file are changed, removed and added.

use std::cell::OnceCell;

use document::Edit;
use document::listing::{Entry, Listing};
use ir::{Key, Namespace};
use protocol::tools::Rewritten;
use rustc_hash::FxHashSet;
use syntax::SyntaxKind;
use syntax::literal;

use super::renumbering::{Renumbering, with_numbers};
use super::{additions, entries, intrinsics, statements};

/// What passes did, as edits to a file.
pub(crate) struct Changes {
    pub edits: Vec<Edit>,
    /// The definitions that the edits add to the file.
    pub added: Vec<String>,
    /// Whether the module has debug info, and the passes have left it.
    pub has_debug_info: bool,
    /// Whether the edits replace code whose debug info LLVM dropped as it read the file.
    pub drops_debug_info: bool,
    /// Whether the edits also upgrade the outdated intrinsics, in every function that calls one.
    pub upgrades_intrinsics: bool,
}

/// The changes to `file`: all of them, or those to one function and what it needs.
pub(crate) fn changes(file: &Listing, rewritten: &Rewritten, function: Option<Key>) -> Changes {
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
    /// Every name in the file. Finding them parses all of it, which few changes need.
    file_names: OnceCell<FxHashSet<Key>>,
    edits: Vec<Edit>,
    /// The entries of the file that have been edited or removed.
    edited: FxHashSet<Key>,
    /// The names in the edits, in their order.
    copied_names: Vec<Key>,
    /// All that the new text refers to.
    needed: FxHashSet<Key>,
    /// The entries that the file gains, each with the printed module that it lies in.
    added: Vec<(&'a Entry, &'a Listing<'a>)>,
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
        let mut splice = Self {
            file,
            before,
            after,
            outdated,
            file_names: OnceCell::new(),
            edits: Vec::new(),
            edited: FxHashSet::default(),
            copied_names: Vec::new(),
            needed: FxHashSet::default(),
            added: Vec::new(),
            drops_debug_info: false,
        };
        match function {
            Some(function) => splice.update_function(function),
            None => splice.update_module(),
        }
        splice.upgrade_intrinsics();
        splice.add_what_is_needed();
        splice
    }

    /// Updates a function, and the variables that change with it: it relies on the alignment that
    /// passes gave them, and a table of block addresses on the names of its blocks.
    fn update_function(&mut self, function: Key) {
        let (before, after) = (self.before, self.after);
        self.update(function);
        let used: FxHashSet<Key> =
            after.find(function).into_iter().flat_map(|it| keys(after, it)).collect();
        let names_blocks = |variable: &Entry| {
            let tree = before.parse(variable);
            tree.root().descendants().any(|node| node.kind() == SyntaxKind::BlockAddress)
                && keys(before, variable).any(|key| key == function)
        };
        for variable in before.of_kind(SyntaxKind::Variable) {
            if let Some(key) = variable.key
                && self.is_changed(key)
                && (used.contains(&key) || names_blocks(variable))
            {
                self.copy(key, after);
            }
        }
    }

    fn update_module(&mut self) {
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
                self.edited.extend(entry.key);
                self.edits.extend(entries::remove(self.file, entry));
            }
        }
    }

    fn is_changed(&self, key: Key) -> bool {
        self.before.text_of(key) != self.after.text_of(key)
    }

    fn update(&mut self, key: Key) {
        if self.is_changed(key) {
            self.copy(key, self.after);
        }
    }

    /// Gives LLVM's spelling to the outdated declarations, and to the calls that the passes left.
    fn upgrade_intrinsics(&mut self) {
        if self.outdated.is_empty() {
            return;
        }
        for entry in &self.file.entries {
            let is_affected = keys(self.file, entry).any(|key| self.outdated.contains(&key));
            if let Some(key) = entry.key.filter(|_| is_affected)
                && let Some((_, printed)) = first_with(key, [self.before, self.after])
            {
                self.copy(key, printed);
            }
        }
    }

    /// Makes the file's entry say what that of `printed` does, unless it has been edited already.
    fn copy(&mut self, key: Key, printed: &Listing) {
        let (Some(old), Some(new)) = (self.file.find(key), printed.find(key)) else { return };
        if !self.edited.insert(key) {
            return;
        }
        let (written, after) = (&self.file.text[old.range], &printed.text[new.range]);
        let before = self.before.text_of(key).unwrap_or(after);
        self.drops_debug_info |= has_debug_info(written) && !has_debug_info(before);
        if let Some(comment) = entries::attributes_comment(self.file, old) {
            self.edits.push(match entries::attributes_comment(printed, new) {
                Some(new) => Edit::replace(comment, &printed.text[new]),
                None => Edit::delete(comment),
            });
        }
        if old.has_body() && new.has_body() {
            let merged = statements::merge(written, before, after, &self.outdated);
            self.edits.extend(merged.edits.into_iter().map(|edit| edit.moved(old.range.start())));
            self.copied_names.extend(merged.references);
        } else {
            self.edits.extend(entries::replace(self.file, old, after));
            self.copied_names.extend(keys(printed, new));
        }
    }

    /// Notes that the new text refers to `key`, and adds its definition if the file has none.
    fn add(&mut self, key: Key) {
        if self.needed.insert(key)
            && self.file.find(key).is_none()
            && let Some((entry, printed)) = first_with(key, [self.after, self.before])
        {
            // A file that calls an intrinsic without declaring it may do so in whatever form.
            let is_intrinsic = literal::intrinsic(&printed.text[entry.name]).is_some();
            if !(is_intrinsic && self.file_names().contains(&key)) {
                self.added.push((entry, printed));
            }
        }
    }

    fn file_names(&self) -> &FxHashSet<Key> {
        let file = self.file;
        self.file_names.get_or_init(|| file.entries.iter().flat_map(|it| keys(file, it)).collect())
    }

    fn add_what_is_needed(&mut self) {
        std::mem::take(&mut self.copied_names).into_iter().for_each(|key| self.add(key));
        let mut next = 0;
        while let Some(&(entry, printed)) = self.added.get(next) {
            keys(printed, entry).for_each(|key| self.add(key));
            next += 1;
        }
    }

    /// Places the additions, and gives them their real numbers.
    fn finish(mut self, function: Option<Key>) -> Changes {
        let keys: Vec<Key> = self.added.iter().filter_map(|(entry, _)| entry.key).collect();
        let numbers = additions::real_numbers(self.file, &keys, || self.file_names());
        self.edits.iter_mut().for_each(|edit| edit.content = with_numbers(&edit.content, &numbers));
        self.added.sort_by_key(|(entry, _)| entry.kind);
        let mut added = Vec::new();
        for group in self.added.chunk_by(|(a, _), (b, _)| a.kind == b.kind) {
            let texts = group.iter().map(|(entry, printed)| &printed.text[entry.range]);
            let texts: Vec<String> = texts.map(|text| with_numbers(text, &numbers)).collect();
            self.edits.push(additions::insertion(self.file, group[0].0.kind, &texts, function));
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
}

/// The entry of `key` in the first of `listings` that has one.
fn first_with<'a>(key: Key, listings: [&'a Listing; 2]) -> Option<(&'a Entry, &'a Listing<'a>)> {
    listings.into_iter().find_map(|listing| Some((listing.find(key)?, listing)))
}

/// The names in an entry, in order.
fn keys(listing: &Listing, entry: &Entry) -> impl Iterator<Item = Key> + use<> {
    listing.names(entry).into_iter().map(|name| name.key)
}

fn has_debug_info(entity: &str) -> bool {
    syntax::parse(entity).root().descendants().any(|node| match node.kind() {
        SyntaxKind::MetadataName => node.text() == "!dbg",
        kind => kind == SyntaxKind::DebugRecord,
    })
}
