//! RUN and CHECK lines that do not do what they seem to.

mod dead_prefix;
mod function_without_checks;
mod label_without_function;
mod missing_colon;
mod misspelt_directive;
mod next_without_previous;
mod prefix_without_checks;
mod prose;
mod shadowed_directive;
mod undefined_check_variable;
mod unknown_pass;
