//! Makes a module of a snapshot that holds only functions.

use document::{Edit, Module};
use ir::Entity;
use upgrade::fragment;

/// Completes `functions` with the target and the types of the `whole` module, if the log has one, and
/// with guessed declarations of all else that they name.
pub fn standalone(functions: &[u8], whole: Option<&[u8]>) -> Vec<u8> {
    let whole = whole.map(|bytes| document::parse(&document::decode(bytes)));
    let items = whole.iter().flat_map(|it| it.modules()).flat_map(Module::items);
    let shared = items
        .filter(|item| matches!(item.entity, Entity::Triple | Entity::DataLayout | Entity::Type));
    let shared = shared.map(|item| format!("{}\n", &item.text()[item.entity_range]));
    let text = [String::from_iter(shared).as_bytes(), functions].concat();
    let document = document::parse(&document::decode(&text));
    let fix = document.modules().next().and_then(|it| fragment::declare_missing(it, it.items()));
    Edit::apply(&text, fix.iter().flat_map(|fix| &fix.edits))
}
