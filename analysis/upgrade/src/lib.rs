//! Rewrites IR for another release of LLVM, by the smallest edits, and completes fragments.

mod calls;
mod change;
mod coroutines;
mod debug_info;
pub mod downgrade;
mod expressions;
mod fit;
mod folding;
mod forms;
pub mod fragment;
mod globals;
mod later;
mod local_entities;
mod loss;
mod pointers;
mod rounds;
mod step;
mod tbaa;
mod translation;

pub use change::Change;
pub use debug_info::{drops_debug_info, strip_debug_info};
pub use fit::{Fitter, Gaps, HeldBack};
pub use globals::has_old_layout;
pub use loss::{Loss, Losses};
pub use rounds::{
    changes, close_gaps, convert, for_linked, is_needed, is_newer, respell, text, upgrade,
};
pub use translation::Translation;
