//! What a rewrite for another release could not keep.

use std::collections::BTreeSet;

use document::wording::listed;
use itertools::Itertools;
use syntax::Release;

/// What becomes of a form that a release lacks, if it has no exact spelling there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Loss {
    /// A promise or a hint is dropped. The code does the same, and may be optimized less.
    Dropped,
    /// What takes the form's place is valid, but may mean something else.
    Approximated,
    /// The form stays as it is.
    Unspellable,
}

/// The forms that were not respelled exactly, in words.
#[derive(Clone, Debug, Default)]
pub struct Losses(BTreeSet<(Loss, String)>);

/// The most forms that a message names.
const MAX_NAMED: usize = 8;

impl Losses {
    pub(crate) fn add(&mut self, loss: Loss, form: String) {
        self.0.insert((loss, form));
    }

    pub(crate) fn extend(&mut self, other: Self) {
        self.0.extend(other.0);
    }

    pub fn keep_meaning(&self) -> bool {
        self.0.iter().all(|(loss, _)| *loss == Loss::Dropped)
    }

    /// Names each form that was dropped for `release`.
    pub fn dropped(&self, release: Release) -> Option<String> {
        let forms = self.forms(|loss| loss == Loss::Dropped, usize::MAX)?;
        Some(format!("dropped what {release} lacks: {forms}"))
    }

    pub(crate) fn lacking(&self, release: Release) -> Option<String> {
        Some(format!("{release} lacks {}", self.forms(|_| true, MAX_NAMED)?))
    }

    /// Says why the text cannot be written for `release`, if it cannot.
    pub fn refusal(&self, release: Release) -> Option<String> {
        let forms = self.forms(|loss| loss != Loss::Dropped, MAX_NAMED)?;
        Some(format!("{release} has no equivalent of {forms}"))
    }

    /// Says that a result of the linked LLVM does not take every form into account.
    pub fn caveat(&self) -> Option<String> {
        let forms = self.forms(|_| true, MAX_NAMED)?;
        Some(format!("this is {}'s result, which does not take in {forms}", Release::LINKED))
    }

    fn forms(&self, is_wanted: impl Fn(Loss) -> bool, limit: usize) -> Option<String> {
        let wanted = self.0.iter().filter(|(loss, _)| is_wanted(*loss));
        let mut forms = wanted.map(|(_, form)| form.clone()).unique().collect_vec();
        if forms.len() > limit {
            let more = forms.drain(limit..).count();
            forms.push(format!("{more} more"));
        }
        (!forms.is_empty()).then(|| listed(&forms, "and"))
    }
}
