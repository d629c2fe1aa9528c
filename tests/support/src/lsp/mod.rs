//! A client for the real language server.

mod client;
mod file;

pub use client::{Client, Launch};
pub use file::File;
