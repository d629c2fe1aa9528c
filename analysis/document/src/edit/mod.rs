//! Edits to code, which know its tokens and comments.

mod comments;
pub mod deletion;
pub mod rename_locals;

pub use comments::keep_comments;
