//! RUN and CHECK lines that do not do what they seem to.

use super::Rule;

pub(super) const RULES: &[&Rule] = &[];
