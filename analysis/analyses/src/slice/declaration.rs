//! Turns a definition into a declaration, for a slice and for a function that is extracted.

use ir::Type;
use syntax::flat::Node;
use syntax::{SyntaxKind, language, retired_word};

/// The parts of a function's definition that may follow `declare`.
pub fn parts(function: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    function.children().skip(1).filter(|part| match part.kind() {
        SyntaxKind::Body | SyntaxKind::Comdat | SyntaxKind::Attachment => false,
        // A personality, a prefix or a prologue.
        SyntaxKind::Property => part.child(SyntaxKind::Operand).is_none(),
        SyntaxKind::Linkage => {
            !language::LINKAGES.contains(&part.text()) && retired_word(part.text()).is_none()
        }
        _ => true,
    })
}

/// The texts of `parts`, spaced as LLVM prints them, with a space before the first.
pub fn spell<'a>(parts: impl IntoIterator<Item = Node<'a>>) -> String {
    let gap = |part: Node| if part.kind() == SyntaxKind::ParameterList { "" } else { " " };
    parts.into_iter().flat_map(|part| [gap(part), part.text()]).collect()
}

/// What a declaration writes to give its symbol the type `pointer`: nothing, or ` addrspace(N)`.
pub fn address_space(pointer: &Type) -> String {
    match pointer {
        Type::Pointer(space @ 1..) => format!(" addrspace({space})"),
        _ => String::new(),
    }
}
