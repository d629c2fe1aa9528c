//! What there is to say about a token, without asking LLVM.

mod literals;
mod named;
mod words;

use document::wording::quote;
use document::{Context, Module, names};
pub use syntax::language::Term;
use syntax::{TextRange, TextSize};

use crate::debug_info;
use crate::debug_info::{Record, SourcePlace};

/// How many blocks, variables or inlined calls are listed.
const LISTED: usize = 8;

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
    Source(SourcePlace),
    /// An intrinsic that the module does not declare. Only LLVM knows its signature.
    Intrinsic(String),
}

pub fn at(context: &Context, offset: TextSize) -> Option<Hover> {
    let tree = context.item.parse();
    let path = tree.path(offset - context.item.start);
    let token = *path.last().filter(|token| token.kind().is_token())?;
    let mut parts: Vec<Part> = words::term(&path).map(Part::Term).into_iter().collect();
    parts.extend(literals::describe(&path).map(Part::Prose));
    if let Some(name) = names::at(context, &tree, offset) {
        parts.extend(named::describe(context, &tree, name));
    }
    if let Some((_, record)) = debug_info::at(context, &tree, offset) {
        parts.extend(source(context.module, &record));
    }
    (!parts.is_empty()).then(|| Hover { range: token.range() + context.item.start, parts })
}

fn source(module: &Module, record: &Record) -> Vec<Part> {
    let Some(place) = record.place(module) else { return Vec::new() };
    if place.line == 0 {
        return vec![Part::Prose("Line 0: it belongs to no line of the source.".into())];
    }
    let mut parts =
        vec![Part::Prose(format!("{}.", whereabouts(module, record))), Part::Source(place)];
    let calls = record.chain(module, "inlinedAt").take(LISTED);
    parts
        .extend(calls.map(|call| Part::Prose(format!("Inlined: {}.", whereabouts(module, &call)))));
    parts
}

/// As in "Variable `x` of type `int`, at `a.c:3` in `main`".
fn whereabouts(module: &Module, record: &Record) -> String {
    let kind = match record.class.as_str() {
        "DILocalVariable" if record.number("arg").is_some() => "Parameter",
        "DILocalVariable" | "DIGlobalVariable" => "Variable",
        "DISubprogram" => "Function",
        "DILabel" => "Label",
        _ => "Declaration of",
    };
    let ty = record
        .follow(module, "type")
        .and_then(|ty| Some(format!(" of type {}", quote(ty.text("name")?))));
    let subject = record
        .text("name")
        .map(|name| format!("{kind} {}{}, at ", quote(name), ty.unwrap_or_default()));
    let place =
        record.place(module).map_or("an unknown place".into(), |place| format!("`{place}`"));
    let function = record.function(module).map(|name| format!(" in {}", quote(name)));
    format!("{}{place}{}", subject.unwrap_or_default(), function.unwrap_or_default())
}
