//! One function as a module of its own, for LLVM to analyse or compile.
//!
//! A slice holds what can change LLVM's responses about the function and nothing else: no comment,
//! source location or other body, and metadata and attribute groups numbered afresh. Its text therefore
//! stays the same under unrelated edits, and responses can be cached by content.
//!
//! The function is the only one with a `DISubprogram`. Each of its instructions has a `!dbg` tag
//! whose line names the instruction (see [`instruction`]). A block is found through the tag of its
//! terminator, and an argument by its position. Numbered globals get names, as LLVM would number
//! them afresh.

mod builder;
pub mod declaration;
mod excerpt;
mod tags;
mod verbatim;
mod writer;

pub use builder::{Extras, SliceError, caveat, edited, of_functions, refusal, target_lines, text};
pub use tags::{instruction, line, source_loop, source_spelling};
pub use verbatim::verbatim;
