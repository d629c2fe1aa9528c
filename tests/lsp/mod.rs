//! The language server's core: sync, diagnostics, settings and hardening.

mod actions;
mod capabilities;
mod diagnostics;
mod hardening;
mod large;
mod line_ends;
mod live;
mod protocol;
mod read_only;
mod settings;
mod sync;
mod trust;
mod views;
