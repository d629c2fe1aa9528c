//! Where in the source a piece of IR comes from, and what it is called there.

mod node;
mod place;
mod variables;

pub use node::{DebugNode, SourceFile, SourceLocation, attached};
pub use place::{SourcePlace, function_name, function_phrase, loop_node, loop_phrase};
pub use variables::Variables;
