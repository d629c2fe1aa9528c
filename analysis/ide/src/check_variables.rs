//! Navigation among FileCheck's variables.

use document::Document;
use syntax::lit::{Directive, LitTest};
use syntax::{TextRange, TextSize};

/// What defines the variable at `offset`: in each run that reads the line, the last definition
/// before it.
pub fn definitions(document: &Document, offset: TextSize) -> Option<Vec<TextRange>> {
    let line = document.is_lit_test().then(|| document.lines_around(TextRange::empty(offset)))?;
    let text = document.slice(line).contains("[[").then(|| document.text())?;
    let test = LitTest::parse(&text);
    let holds_offset = |slice: &str| test.range(slice).contains_inclusive(offset);
    let directive = test.directives.iter().find(|directive| holds_offset(directive.pattern))?;
    let name = directive.mentions().into_iter().find(|mention| holds_offset(mention.name))?.name;
    let place = test.range(name);

    let runs = test.runs.iter().filter(|run| run.prefixes.contains(&directive.prefix));
    let definitions = runs.filter_map(|run| {
        let above = test.read_by(run).take_while(|other| other.line <= directive.line);
        let written = above.flat_map(Directive::mentions).filter(|mention| mention.defines);
        let all = run.variables.iter().copied().chain(written.map(|mention| mention.name));
        all.filter(|&other| other == name && test.range(other).start() <= place.start()).last()
    });
    let mut definitions: Vec<_> = definitions.map(|name| test.range(name)).collect();
    definitions.sort_by_key(|range| range.start());
    definitions.dedup();
    Some(definitions)
}
