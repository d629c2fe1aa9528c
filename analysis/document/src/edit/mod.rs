//! Edits to code, which know its tokens and comments.
//!
//! rowan's trees are immutable, so each function reads the tree and returns text edits. Ranges
//! count from the start of the item, unless a function says otherwise.

mod comments;
pub mod dead_code;
pub mod deletion;
mod flags;
mod numbering;
pub mod rename_locals;
pub mod replacement;

pub use comments::{keep_comments, leading_comment, trailing_comment};
pub use flags::insert_flags;
pub use numbering::ImplicitNumbers;
