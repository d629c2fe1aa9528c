//! The two fronts of irlens, the command line and the language server, and what they share.
//!
//! Imports go one way: `cli`, then `lsp` and `dap`, then `lit`, `proving`, `reduce` and `running`,
//! then `report` and `workers`, then `config`, then `allocator`, `disk_cache`, `files`, `process` and `sized_cache`.

pub mod allocator;
pub mod cli;
mod config;
mod dap;
mod disk_cache;
mod files;
mod lit;
mod lsp;
mod process;
mod proving;
mod reduce;
mod report;
mod running;
mod sized_cache;
mod workers;
