//! Compares two long sequences of lines, a window at a time, so that far changes do not meet.

use std::hash::Hash;
use std::time::{Duration, Instant};

use itertools::Itertools;
use similar::{Algorithm, DiffOp, capture_diff_deadline};

/// How many lines are compared at first. A window grows until the texts agree somewhere in it.
const WINDOW: usize = 4096;
/// How many equal lines in a row show that the texts are in step.
const IN_STEP: usize = 64;
/// After this long on one stretch of changes, its diff is still right, only longer than it need be.
const TIMEOUT: Duration = Duration::from_secs(2);

pub fn changes<T: Hash + Eq>(algorithm: Algorithm, old: &[T], new: &[T]) -> Vec<DiffOp> {
    let mut all: Vec<DiffOp> = Vec::new();
    let (mut window, mut deadline) = (WINDOW, Instant::now() + TIMEOUT);
    let (mut old_start, mut new_start) = (0, 0);
    loop {
        let olds = old_start..old.len().min(old_start + window);
        let news = new_start..new.len().min(new_start + window);
        let is_last = olds.end == old.len() && news.end == new.len();
        let found = capture_diff_deadline(algorithm, old, olds, new, news, Some(deadline));
        if is_last {
            return all.into_iter().chain(found).coalesce(join_equal).collect();
        }
        let is_in_step = |change: &DiffOp| matches!(change, DiffOp::Equal { len: IN_STEP.., .. });
        if let Some(last) = found.iter().rposition(is_in_step) {
            all.extend(&found[..=last]);
            (old_start, new_start) = (found[last].old_range().end, found[last].new_range().end);
            (window, deadline) = (WINDOW, Instant::now() + TIMEOUT);
        } else {
            window *= 4;
        }
    }
}

fn join_equal(mut first: DiffOp, second: DiffOp) -> Result<DiffOp, (DiffOp, DiffOp)> {
    let (DiffOp::Equal { len, .. }, DiffOp::Equal { len: more, .. }) = (&mut first, second) else {
        return Err((first, second));
    };
    *len += more;
    Ok(first)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn changes_far_apart_and_longer_than_a_window_stay_as_they_are() {
        let old = Vec::from_iter(0..30_000);
        let mut new = old.clone();
        new.splice(25_000..25_000, 40_000..45_000);
        new.drain(9000..9010);
        new[5] = -1;
        let found = changes(Algorithm::Patience, &old, &new);
        let ranges = Vec::from_iter(found.iter().map(|it| (it.old_range(), it.new_range().len())));
        let expected = [
            (0..5, 5),
            (5..6, 1),
            (6..9000, 8994),
            (9000..9010, 0),
            (9010..25_000, 15_990),
            (25_000..25_000, 5000),
            (25_000..30_000, 5000),
        ];
        assert_eq!(ranges, expected);
    }
}
