//! A piece of a large text that is held without copying it.

use std::fmt;
use std::ops::{Deref, Range};
use std::sync::Arc;

#[derive(Clone, Default)]
pub struct SharedText {
    whole: Arc<String>,
    range: Range<u32>,
}

impl SharedText {
    pub fn slice(&self, range: impl Into<Range<usize>>) -> Self {
        let (Range { start, end }, base) = (range.into(), self.range.start);
        Self { whole: self.whole.clone(), range: base + start as u32..base + end as u32 }
    }

    /// The texts in order, with those that follow one another in memory joined.
    pub fn joined<'a>(texts: impl Iterator<Item = &'a Self>) -> Vec<Self> {
        let mut runs: Vec<Self> = Vec::new();
        for text in texts {
            match runs.last_mut() {
                Some(run)
                    if Arc::ptr_eq(&run.whole, &text.whole)
                        && run.range.end == text.range.start =>
                {
                    run.range.end = text.range.end;
                }
                _ => runs.push(text.clone()),
            }
        }
        runs
    }
}

impl From<String> for SharedText {
    fn from(text: String) -> Self {
        Self { range: 0..text.len() as u32, whole: Arc::new(text) }
    }
}

impl Deref for SharedText {
    type Target = str;

    #[inline]
    fn deref(&self) -> &str {
        &self.whole[self.range.start as usize..self.range.end as usize]
    }
}

impl fmt::Debug for SharedText {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.deref().fmt(f)
    }
}
