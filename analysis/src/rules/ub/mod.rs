//! Certain undefined behaviour or poison.

use super::Rule;

pub(super) const RULES: &[&Rule] = &[];
