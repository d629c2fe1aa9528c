//! The command line.

mod bitcode;
mod check;
mod configuration;
mod exit_status;
mod failures;
mod finding;
mod fixing;
mod formats;
mod formatting;
mod hostile;
mod manual;
mod samples;
mod saving;
mod scripts;
mod writing;
