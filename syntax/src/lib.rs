//! The text of LLVM IR: tokens, a lossless tree and typed views of it.

pub use rowan::{TextRange, TextSize};
