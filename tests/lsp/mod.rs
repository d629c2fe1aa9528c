//! The language server's core: sync, diagnostics, settings and hardening.

pub(crate) mod client;
mod diagnostics;
pub(crate) mod file;
mod hardening;
mod protocol;
mod settings;
mod sync;
mod views;

pub(crate) use client::Client;
