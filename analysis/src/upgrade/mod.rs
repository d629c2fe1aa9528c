//! Brings old IR up to LLVM 22.

use crate::Module;

/// A module's text in current syntax, if it is not already.
pub fn module_text(_module: &Module) -> Option<String> {
    None
}

/// Whether a module is old in a way that its items need not show.
pub fn is_old(_module: &Module) -> bool {
    false
}

/// A whole module's `text` in current syntax.
pub fn text(text: &str) -> String {
    text.into()
}
