//! Navigation among FileCheck's variables.

use document::Document;
use itertools::Itertools;
use rustc_hash::FxHashSet;
use syntax::lit::{Directive, LitTest, Mention};
use syntax::{TextRange, TextSize};

/// The variable at a cursor.
pub struct Variable {
    /// The mention at the cursor.
    pub range: TextRange,
    /// In each run that reads the line, the last definition before it.
    pub definitions: Vec<TextRange>,
    /// The uses that those definitions reach.
    pub uses: Vec<TextRange>,
}

pub fn at(document: &Document, offset: TextSize) -> Option<Variable> {
    let line = document.is_lit_test().then(|| document.lines_around(TextRange::empty(offset)))?;
    let text = document.slice(line).contains("[[").then(|| document.text())?;
    let test = LitTest::parse(&text);
    let holds_offset = |slice: &str| test.range(slice).contains_inclusive(offset);
    let directive = test.directives.iter().find(|directive| holds_offset(directive.pattern))?;
    let name = directive.mentions().into_iter().find(|mention| holds_offset(mention.name))?.name;
    let range = test.range(name);

    let (mut definitions, mut uses) = (FxHashSet::default(), FxHashSet::default());
    for run in test.runs.iter().filter(|run| run.prefixes.contains(&directive.prefix)) {
        let given = run.variables.iter().map(|&name| Mention { name, defines: true });
        let all = given.chain(test.read_by(run).flat_map(Directive::mentions));
        let all = all.filter(|mention| mention.name == name).collect_vec();
        let mut lives = all.chunk_by(|_, next| !next.defines);
        let life = lives.find(|life| life.iter().any(|mention| test.range(mention.name) == range));
        for mention in life.unwrap_or_default() {
            if mention.defines { &mut definitions } else { &mut uses }
                .insert(test.range(mention.name));
        }
    }
    let [definitions, uses] =
        [definitions, uses].map(|set| set.into_iter().sorted_by_key(|it| it.start()).collect());
    Some(Variable { range, definitions, uses })
}
