//! RUN and CHECK lines that do not do what they seem to.

use super::rules;

rules! {
    dead_prefix
    label_without_function
    missing_colon
    misspelt_directive
    next_without_previous
    prefix_without_checks
    undefined_check_variable
}
