//! Navigation, completion and the other features of an editor.
//!
//! Each works on any text, however broken. Ranges here count from the start of the document.

pub mod names;
