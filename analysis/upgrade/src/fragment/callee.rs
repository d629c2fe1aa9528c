//! The declaration that a call implies.

use itertools::Itertools;
use syntax::ast::{self, AstNode};
use syntax::language::ABI_ATTRIBUTES;
use syntax::{NodeExt, SyntaxKind};

/// The attributes that a call must share with its callee, besides [`ABI_ATTRIBUTES`].
const SHARED_ATTRIBUTES: [&str; 3] = ["alignstack", "immarg", "noext"];

/// The `declare` that a call implies.
pub fn callee_declaration(call: &ast::Operation) -> Option<String> {
    let (callee, ty) = (call.operands().next()?, call.written_type()?);
    let mut arguments = call.argument_list()?.arguments();
    let (result, parameters) = if ty.syntax().kind() == SyntaxKind::FunctionType {
        let parts = ty.syntax().children_with_tokens();
        let mut parts = parts.filter(|it| it.kind().is_type() || it.kind() == SyntaxKind::Ellipsis);
        let result = parts.next()?.to_string();
        let mut parameters = parts.map(|part| {
            parameter(part.to_string(), arguments.next().filter(|_| part.kind().is_type()))
        });
        (result, parameters.join(", "))
    } else {
        let typed = |it: ast::Operand| Some(parameter(it.ty()?.to_string(), Some(it)));
        (ty.to_string(), arguments.filter_map(typed).join(", "))
    };
    let clause = |kind| call.syntax().child(kind).map(|it| it.to_string());
    let start = ty.syntax().text_range().start();
    let of_result = |it: &ast::Attribute| it.syntax().text_range().end() <= start;
    let mut words = clause(SyntaxKind::CallingConvention)
        .into_iter()
        .chain(shared(call.syntax().all().filter(of_result).collect()))
        .chain([result, format!("{callee}({parameters})")])
        .chain(clause(SyntaxKind::AddressSpace));
    Some(format!("declare {}", words.join(" ")))
}

/// A parameter's type, with the attributes that it takes from its argument.
fn parameter(ty: String, argument: Option<ast::Operand>) -> String {
    let attributes = argument.iter().flat_map(|it| it.syntax().all()).collect();
    [ty].into_iter().chain(shared(attributes)).join(" ")
}

/// Those of an argument's or a result's attributes that say how it is passed.
fn shared(attributes: Vec<ast::Attribute>) -> impl Iterator<Item = String> {
    let name = |attribute: &ast::Attribute| attribute.info().map_or("", |info| info.name);
    // On these, `align` places the argument in memory. Elsewhere it is a claim about one pointer.
    let is_in_memory = attributes.iter().any(|it| matches!(name(it), "byval" | "byref"));
    let is_shared = move |name| {
        ABI_ATTRIBUTES.contains(&name)
            || SHARED_ATTRIBUTES.contains(&name)
            || name == "align" && is_in_memory
    };
    attributes.into_iter().filter(move |it| is_shared(name(it))).map(|it| it.to_string())
}
