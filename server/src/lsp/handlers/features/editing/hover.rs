//! Explanations, definitions and source lines, as Markdown.

use ide::hover::{Part, Term};
use ide::{check_variables, hover};
use itertools::Itertools;
use syntax::{TextRange, TextSize};

use super::{completion, sources};
use crate::lsp::convert::markdown;
use crate::lsp::handlers::feature::Section;
use crate::lsp::state::Snapshot;

pub fn section(snapshot: &Snapshot, offset: TextSize) -> Option<Section> {
    let found = hover::at(&snapshot.document.context_at(offset)?, offset)?;
    let markdown = found.parts.into_iter().filter_map(|part| render(snapshot, part)).join("\n\n");
    (!markdown.is_empty()).then_some(Section { range: found.range, markdown })
}

/// The lines that define one of FileCheck's variables.
pub fn check_variable(snapshot: &Snapshot, offset: TextSize) -> Option<Section> {
    const MAX_SHOWN: usize = 4;
    let document = &snapshot.document;
    let variable = check_variables::at(document, offset)?;
    let definition = |&range: &TextRange| {
        let (line, text) =
            (document.line_of(range.start()) + 1, document.slice(document.lines_around(range)));
        format!("Defined on line {line}:\n\n{}", markdown::block("llvm", text.trim()))
    };
    let mut parts = variable.definitions.iter().take(MAX_SHOWN).map(definition).collect_vec();
    parts.push(match variable.definitions[..] {
        [] => "No earlier check defines this variable.".into(),
        _ => format!("It has {}.", document::wording::counted(variable.uses.len(), "use")),
    });
    Some(Section { range: variable.range, markdown: parts.join("\n\n") })
}

pub fn explanation(term: Term) -> String {
    let (word, text) = (markdown::code(term.word), markdown::message(term.text));
    format!("{word}: {text} [Language Reference]({})", term.url())
}

fn render(snapshot: &Snapshot, part: Part) -> Option<String> {
    Some(match part {
        Part::Ir(text) => markdown::block("llvm", &text),
        Part::Demangled(name) => markdown::block("text", &name),
        Part::Prose(text) => markdown::message(&text),
        Part::Term(term) => explanation(term),
        Part::Source(place) if !sources::is_available(snapshot, &place.file) => {
            "*The source file is not in the workspace, nor under `irlens.sourceRoots`.*".into()
        }
        Part::Source(place) => {
            markdown::block(sources::language(&place.file), &sources::line(snapshot, &place)?)
        }
        Part::Intrinsic(name) => markdown::block(
            "llvm",
            &ide::intrinsics::find(completion::intrinsics(snapshot), &name)?.declaration(),
        ),
    })
}
