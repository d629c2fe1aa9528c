//! The text of LLVM IR: tokens, a lossless tree and typed views of it.
//!
//! A file is [`split`] into items, and each item is [`parse`]d by itself. The result is a flat
//! array of nodes, which [`Node`] and the views in [`ast`] read without allocating.
//! [`Tree::syntax`] turns it into a rowan tree, which adds comments, spaces and parents.

pub mod ast;
pub mod format;
pub mod generated;
mod grammar;
mod kind;
pub mod language;
mod lexer;
pub mod lines;
pub mod literal;
mod lossless;
mod parser;
mod problem;
mod retired;
mod split;
mod tree;

pub use grammar::parse;
pub use kind::SyntaxKind;
pub use lexer::{Token, comments, starts_item, tokens};
pub use lossless::{Ir, SyntaxNode};
pub use parser::NESTING_LIMIT;
pub use problem::{Expected, OldForm, Problem};
pub use retired::{RetiredWord, retired_word};
pub use rowan::{TextRange, TextSize};
pub use split::{Piece, split};
pub use tree::{Node, Tree};
