//! Accepted, but almost surely a mistake.

use super::Rule;

pub(super) const RULES: &[&Rule] = &[];
