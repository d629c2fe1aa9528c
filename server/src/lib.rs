//! The two fronts of irlens, the command line and the language server, and what they share.

pub mod cli;
mod config;
mod files;
mod finding;
mod lsp;
mod recent;
mod report;
mod toolbox;
mod workers;
