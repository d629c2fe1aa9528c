//! The declaration that a call implies.

use itertools::Itertools;
use syntax::ast::{self, AstNode};
use syntax::{NodeExt, SyntaxKind};

/// The attributes that a call must share with its callee.
const SHARED_ATTRIBUTES: [&str; 10] = [
    "byval",
    "sret",
    "inalloca",
    "inreg",
    "zeroext",
    "signext",
    "nest",
    "swiftself",
    "swifterror",
    "immarg",
];

/// The `declare` that a call implies.
pub fn callee_declaration(call: &ast::Operation) -> Option<String> {
    let (callee, ty) = (call.operands().next()?, call.written_type()?);
    let arguments = call.argument_list()?.arguments();
    let (result, parameters) = if ty.syntax().kind() == SyntaxKind::FunctionType {
        let parts = ty.syntax().children_with_tokens();
        let mut parts = parts.filter(|it| it.kind().is_type() || it.kind() == SyntaxKind::Ellipsis);
        (parts.next()?.to_string(), parts.join(", "))
    } else {
        (ty.to_string(), arguments.map(|argument| parameter(&argument)).join(", "))
    };
    let convention = call.syntax().child(SyntaxKind::CallingConvention);
    let convention = convention.map(|it| format!("{it} ")).unwrap_or_default();
    Some(format!("declare {convention}{result} {callee}({parameters})"))
}

/// An argument's type, with the attributes that its parameter needs.
fn parameter(argument: &ast::Operand) -> String {
    let is_shared =
        |it: &ast::Attribute| it.info().is_some_and(|it| SHARED_ATTRIBUTES.contains(&it.name));
    let shared = argument.syntax().all().filter(is_shared).map(|attribute| attribute.to_string());
    argument.ty().iter().map(ToString::to_string).chain(shared).join(" ")
}
