//! The language server's core: sync, diagnostics, settings and hardening.

pub(crate) mod client;
pub(crate) mod file;
mod protocol;

pub(crate) use client::Client;
