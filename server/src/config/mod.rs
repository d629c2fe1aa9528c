//! `irlens.toml`.
