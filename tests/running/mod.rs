//! `irlens run --checked`, the stack of a crash, and the debugger.

mod checked;
mod crashes;
mod debugger;
mod generated;
mod generator;
mod real;
mod real_programs;
