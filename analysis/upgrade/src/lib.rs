//! Brings old IR up to LLVM 22, by the smallest edits, and completes fragments.

mod calls;
mod change;
mod debug_info;
mod expressions;
mod folding;
mod forms;
pub mod fragment;
mod globals;
mod pointers;
mod rounds;
mod step;
mod tbaa;

pub use change::Change;
pub use debug_info::{drops_debug_info, strip_debug_info};
pub use globals::has_old_layout;
pub use rounds::{Upgraded, changes, is_needed, text, upgrade};
