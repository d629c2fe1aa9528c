//! Inputs on which irlens once lost something, passed what it had not checked, or warned falsely.

mod comments;
mod dumps;
mod exit_status;
mod facts;
mod formatting;
mod leaks;
mod safe_fixes;
mod tools;
mod verdict;
mod warnings;
mod writing;
