//! `irlens prove`.
