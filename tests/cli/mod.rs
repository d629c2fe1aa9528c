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
mod saved_files;
mod saving;
mod scripts;
mod upgrade;
mod writing;
