//! The text of LLVM IR: tokens, a lossless tree and typed views of it.
//!
//! A file is [`split`] into items, and each item is [`parse`]d by itself. The result has two forms:
//!
//! - The rowan tree of [`SyntaxNode`]s, typed by [`ast`], has comments, spaces and parents. Use it
//!   to edit text, or to start from a cursor.
//! - The parser's [`flat`] buffer, from which that tree is built, costs far less. Use it in a pass
//!   over every item of a file.

#![expect(clippy::disallowed_methods, reason = "this crate is where text is lexed")]

pub mod ast;
pub mod container;
pub mod flat;
pub mod format;
pub mod generated;
mod grammar;
mod head;
mod kind;
pub mod language;
mod lexer;
pub mod lines;
pub mod lit;
pub mod literal;
mod parser;
mod problem;
pub mod release;
mod retired;
mod skim;
mod slice;
mod split;
mod tree;

pub use grammar::parse;
pub use head::parse_head;
pub use kind::SyntaxKind;
pub use lexer::{Token, comments, starts_item, tokens};
pub use parser::NESTING_LIMIT;
pub use problem::{Expected, OldForm, Problem};
pub use release::Release;
pub use retired::{RetiredWord, retired_word};
pub use rowan::{GreenNode, TextRange, TextSize};
pub use slice::range_in;
pub use split::{Piece, split};
pub use tree::{Ir, NodeExt, SyntaxElement, SyntaxNode, SyntaxToken, TokenExt};
