//! RUN and CHECK lines that do not do what they seem to.

mod dead_prefix;
mod label_without_function;
mod missing_colon;
mod misspelt_directive;
mod next_without_previous;
mod prefix_without_checks;
mod prose;
mod undefined_check_variable;
