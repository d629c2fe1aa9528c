//! The two fronts of irlens, the command line and the language server, and what they share.

#![allow(dead_code, reason = "the commands that use the shared pieces are being written")]

pub mod cli;
mod config;
mod files;
mod lsp;
mod report;
mod toolbox;
mod workers;
