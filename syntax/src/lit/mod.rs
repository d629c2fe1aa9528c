//! A lit test's RUN lines and FileCheck directives, as lit and FileCheck read them.
//!
//! [`Script`] is the syntax tree of the RUN lines. [`LitTest`] adds the runs of FileCheck that it
//! holds, and the directives that those read.

mod directive;
mod expansion;
mod filecheck;
mod lexer;
mod parser;
mod script;
mod test;
mod variables;

pub use directive::{
    Comment, Directive, DirectiveKind, SUFFIXES, is_name_character, keyword_in, split_suffix,
};
pub use filecheck::FileCheckRun;
pub use parser::KEYWORDS;
pub use script::{
    Command, Operator, Pipeline, Redirection, RedirectionKind, RunLine, Script, Word,
};
pub use test::LitTest;
pub use variables::Mention;
