//! The language server's core: sync, diagnostics, settings and hardening.

mod capabilities;
mod diagnostics;
mod hardening;
mod line_ends;
mod protocol;
mod read_only;
mod settings;
mod sync;
mod trust;
mod views;
