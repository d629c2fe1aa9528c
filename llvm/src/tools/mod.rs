//! Passes, compiling and running.

mod compile;
mod ffi;
mod guards;
mod input;
mod lists;
mod passes;
mod remarks;
mod rewrite;
mod run;
mod vectorize;
mod warnings;

pub(crate) use compile::{assemble, compile};
pub(crate) use lists::{list_passes, list_processors, list_targets};
pub(crate) use passes::{blame, moment, optimize, trace};
pub(crate) use remarks::remarks;
pub(crate) use rewrite::rewrite;
pub(crate) use run::run;
pub(crate) use vectorize::vectorize;
