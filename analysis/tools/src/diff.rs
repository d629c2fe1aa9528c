//! Compares two sequences of lines or statements.

use std::time::{Duration, Instant};

use similar::{Algorithm, DiffOp, capture_diff_slices_deadline};

/// After this long a comparison is still right, only coarser than it need be.
const DIFF_TIMEOUT: Duration = Duration::from_secs(2);

/// When comparisons that start now get coarser.
pub(crate) fn deadline() -> Instant {
    Instant::now() + DIFF_TIMEOUT
}

pub(crate) fn changes(old: &[&str], new: &[&str], deadline: Instant) -> Vec<DiffOp> {
    capture_diff_slices_deadline(Algorithm::Myers, old, new, Some(deadline))
}
