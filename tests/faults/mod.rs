//! Inputs on which irlens once lost something, passed what it had not checked, or warned falsely.

mod comments;
mod dumps;
mod exit_status;
mod formatting;
mod leaks;
mod safe_fixes;
mod tools;
mod warnings;
mod writing;
