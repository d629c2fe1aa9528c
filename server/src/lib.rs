//! The two fronts of irlens, the command line and the language server, and what they share.

pub mod cli;
mod config;
mod lsp;
mod toolbox;
mod workers;
