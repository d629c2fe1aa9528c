//! The linkage and placement of globals.

use syntax::SyntaxKind;
use syntax::flat::Node;
use syntax::literal::{self, Spelling};

use super::{Scope, strings, words};
use crate::{
    DllStorage, Key, Linkage, Namespace, Symbol, ThreadMode, Type, UnnamedAddr, Visibility,
};

impl Scope<'_> {
    pub(super) fn symbol(self, node: Node, pointer: Type) -> Symbol {
        let prefix = || words(node, SyntaxKind::Linkage);
        Symbol {
            ty: if node.is_broken() { Type::Unknown } else { pointer },
            linkage: prefix().find_map(Linkage::named).unwrap_or(Linkage::External),
            visibility: prefix().find_map(Visibility::named).unwrap_or(Visibility::Default),
            is_dso_local: prefix().any(|word| word == "dso_local"),
            dll_storage: prefix().find_map(DllStorage::named),
            thread_mode: node.child(SyntaxKind::ThreadLocal).map(thread_mode),
            unnamed_addr: prefix().find_map(UnnamedAddr::named),
            section: property(node, "section"),
            partition: property(node, "partition"),
            comdat: node.children_of(SyntaxKind::Comdat).last().and_then(|it| comdat(node, it)),
            attachments: self.attachments(node),
        }
    }
}

/// The string after a keyword such as `section`. Of several, LLVM keeps the last.
pub(super) fn property(global: Node, keyword: &str) -> Option<Box<[u8]>> {
    let properties = global.children_of(SyntaxKind::Property);
    strings(properties.filter(|property| property.has_word(keyword)).last()?).next()
}

/// The comdat that a `comdat` clause names. A bare one means the comdat of the global's own name.
pub(super) fn comdat(global: Node, clause: Node) -> Option<Key> {
    if let Some(name) = clause.child(SyntaxKind::ComdatName) {
        return Some(Key::of_token(Namespace::Comdat, name.text()));
    }
    let Spelling::Text(name) = literal::name(global.name()?.text()) else { return None };
    Some(Key::named(Namespace::Comdat, &name))
}

fn thread_mode(clause: Node) -> ThreadMode {
    words(clause, SyntaxKind::Keyword)
        .find_map(ThreadMode::named)
        .unwrap_or(ThreadMode::GeneralDynamic)
}
