//! Fuzzy matching of names, for completion and for the search of symbols.

use std::cell::RefCell;

use nucleo_matcher::pattern::{Atom, AtomKind, CaseMatching, Normalization};
use nucleo_matcher::{Matcher, Utf32Str};

thread_local! {
    /// A matcher owns a large scratch buffer, so each thread makes only one.
    static MATCHER: RefCell<Matcher> = RefCell::default();
}

/// The letters that the user has typed.
pub struct Query {
    lowercase: String,
    atom: Atom,
}

impl Query {
    pub fn new(text: &str) -> Self {
        let atom =
            Atom::new(text, CaseMatching::Ignore, Normalization::Never, AtomKind::Fuzzy, false);
        Self { lowercase: text.to_lowercase(), atom }
    }

    /// Whether `name` has the query's letters in order, in either case.
    pub fn matches(&self, name: &str) -> bool {
        let mut characters = Vec::new();
        let name = Utf32Str::new(name, &mut characters);
        MATCHER.with_borrow_mut(|matcher| self.atom.score(name, matcher).is_some())
    }

    /// How well `name` matches, with the best lowest: first those that start with the query after
    /// any sigil, then those that hold it, then the rest, and in each class the shortest.
    pub fn rank(&self, name: &str) -> Option<(u8, usize)> {
        self.matches(name).then(|| {
            let found = name.to_lowercase().find(&self.lowercase);
            (found.map_or(2, |start| u8::from(start > 1)), name.len())
        })
    }
}
