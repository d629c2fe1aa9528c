//! The two fronts of irlens, the command line and the language server, and what they share.
//!
//! Imports go one way: `cli`, then `lsp`, then `lit` and `reduce`, then `report` and `workers`, then
//! `config`, then `files`, `process` and `sized_cache`.

pub mod cli;
mod config;
mod files;
mod lit;
mod lsp;
mod process;
mod reduce;
mod report;
mod sized_cache;
mod workers;
