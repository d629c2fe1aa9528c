//! The language server's core: sync, diagnostics, settings and hardening.

mod capabilities;
pub(crate) mod client;
mod diagnostics;
pub(crate) mod file;
mod hardening;
mod line_ends;
mod protocol;
mod read_only;
mod settings;
mod sync;
mod views;

pub(crate) use client::Client;
