//! What there is to say about a token, without asking LLVM.

mod literals;
mod named;
mod words;

use document::wording::quote;
use document::{Context, Module, names};
pub use syntax::language::Term;
use syntax::{NodeExt, TextRange, TextSize};

use crate::debug_info;
use crate::debug_info::{DebugNode, SourceLocation};

/// How many blocks, variables or inlined calls are listed.
const MAX_LISTED: usize = 8;

pub struct Hover {
    pub range: TextRange,
    pub parts: Vec<Part>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Part {
    Ir(String),
    /// A name as the source language writes it.
    Demangled(String),
    /// Plain text, with code in backticks.
    Prose(String),
    Term(Term),
    /// A line of the source, which the caller may be able to read.
    Source(SourceLocation),
    /// An intrinsic that the module does not declare. Only LLVM knows its signature.
    Intrinsic(String),
}

pub fn at(context: &Context, offset: TextSize) -> Option<Hover> {
    let token = context.item.syntax().token_at_cursor(offset - context.item.start)?;
    let mut parts: Vec<Part> = words::term(&token).map(Part::Term).into_iter().collect();
    parts.extend(literals::describe(&token).map(Part::Prose));
    if let Some(name) = names::at(context, offset) {
        parts.extend(named::describe(context, name));
    }
    if let Some(node) = debug_info::behind(context.module, &token) {
        parts.extend(source(context.module, &node));
    }
    (!parts.is_empty()).then(|| Hover { range: token.text_range() + context.item.start, parts })
}

fn source(module: &Module, node: &DebugNode) -> Vec<Part> {
    let Some(location) = node.location(module) else { return Vec::new() };
    if location.line == 0 {
        return vec![Part::Prose("Line 0: it belongs to no line of the source.".into())];
    }
    let mut parts =
        vec![Part::Prose(format!("{}.", describe_node(module, node))), Part::Source(location)];
    let calls = node.chain(module, "inlinedAt").take(MAX_LISTED);
    parts.extend(
        calls.map(|call| Part::Prose(format!("Inlined: {}.", describe_node(module, &call)))),
    );
    parts
}

/// Describes a node, as in "Variable `x` of type `int`, at `a.c:3` in `main`".
fn describe_node(module: &Module, node: &DebugNode) -> String {
    let kind = match node.class.as_str() {
        "DILocalVariable" if node.number("arg").is_some() => "Parameter",
        "DILocalVariable" | "DIGlobalVariable" => "Variable",
        "DISubprogram" => "Function",
        "DILabel" => "Label",
        _ => "Declaration of",
    };
    let ty = node
        .follow(module, "type")
        .and_then(|ty| Some(format!(" of type {}", quote(ty.text("name")?))));
    let subject = node
        .text("name")
        .map(|name| format!("{kind} {}{}, at ", quote(name), ty.unwrap_or_default()));
    let location =
        node.location(module).map_or("an unknown place".into(), |location| format!("`{location}`"));
    let function = node.function(module).map(|name| format!(" in {}", quote(name)));
    format!("{}{location}{}", subject.unwrap_or_default(), function.unwrap_or_default())
}
