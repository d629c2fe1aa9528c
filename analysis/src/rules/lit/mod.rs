//! RUN and CHECK lines that do not do what they seem to.

mod dead_prefix;
mod label_without_function;
mod missing_colon;
mod misspelt_directive;
mod next_without_previous;
mod prefix_without_checks;
mod undefined_check_variable;

use super::Rule;

pub(super) const RULES: &[&Rule] = &[
    &dead_prefix::RULE,
    &label_without_function::RULE,
    &missing_colon::RULE,
    &misspelt_directive::RULE,
    &next_without_previous::RULE,
    &prefix_without_checks::RULE,
    &undefined_check_variable::RULE,
];
