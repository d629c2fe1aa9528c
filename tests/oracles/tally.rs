//! The results of many comparisons.

use std::fmt;
use std::iter::Sum;

/// How many differences are printed.
const MAX_SHOWN: usize = 25;

#[derive(Debug, Default)]
pub struct Tally {
    pub agreed: usize,
    pub differences: Vec<String>,
}

impl Tally {
    /// Counts one comparison, which found this difference or none.
    pub fn add(&mut self, difference: Option<String>) {
        match difference {
            Some(difference) => self.differences.push(difference),
            None => self.agreed += 1,
        }
    }

    pub fn total(&self) -> usize {
        self.agreed + self.differences.len()
    }

    /// Whether at least `percent` of the comparisons agreed.
    pub fn reaches(&self, percent: usize) -> bool {
        self.agreed * 100 >= self.total() * percent
    }

    /// Puts the name of a file before each difference.
    pub fn in_file(mut self, name: impl fmt::Display) -> Self {
        self.differences.iter_mut().for_each(|it| *it = format!("{name}: {it}"));
        self
    }
}

impl FromIterator<Option<String>> for Tally {
    fn from_iter<I: IntoIterator<Item = Option<String>>>(differences: I) -> Self {
        let mut tally = Self::default();
        differences.into_iter().for_each(|difference| tally.add(difference));
        tally
    }
}

impl Sum for Tally {
    fn sum<I: Iterator<Item = Self>>(tallies: I) -> Self {
        tallies.fold(Self::default(), |mut sum, tally| {
            sum.agreed += tally.agreed;
            sum.differences.extend(tally.differences);
            sum
        })
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} of {}", self.agreed, self.total())?;
        if !self.differences.is_empty() {
            write!(f, " ({:.1}%)", 100.0 * self.agreed as f64 / self.total() as f64)?;
        }
        self.differences.iter().take(MAX_SHOWN).try_for_each(|it| write!(f, "\n    {it}"))
    }
}
