//! The command line, and the way in which every test runs it.

mod bitcode;
mod check;
mod configuration;
mod failures;
mod finding;
mod fixing;
mod formats;
mod hostile;
mod manual;
mod project;
mod samples;
mod saving;
mod scripts;

pub(crate) use project::{Project, Run, irlens};
