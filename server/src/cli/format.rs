//! `irlens format`.

use analysis::editor::format;
use analysis::spelling::counted;
use analysis::{Document, Options, TextRange};

use super::input::{self, Source};
use super::rewrite::{RewriteArgs, Rewritten};
use super::{Outcome, terminal};
use crate::{files, report};

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    rewrite: RewriteArgs,
}

pub(super) fn run(args: Args) -> Outcome {
    args.rewrite.run(["format", "formatted"], |source| {
        let document = Document::new(&analysis::decode(&source.bytes), Options::without_rules());
        let edits = format::edits(&document, TextRange::up_to(document.end()));
        let bytes = files::edited(&source.bytes, &edits);
        let mut rewritten = Rewritten { bytes, ..Rewritten::default() };
        match input::unread_part(&document, "formatted") {
            Some(reason) => {
                rewritten.status =
                    terminal::fail(format!("{}: {reason}", report::name(&source.path)));
            }
            None => rewritten.report = skipped(source, &document).unwrap_or_default(),
        }
        Ok(rewritten)
    })
}

fn skipped(source: &Source, document: &Document) -> Option<String> {
    let items = document.modules().flat_map(|module| module.items());
    let mut broken = items.filter(|item| !item.problems.is_empty());
    let first = broken.next()?;
    let line = document.line_of(first.start + first.entity_range.start()) + 1;
    let (name, items) = (report::name(&source.path), counted(broken.count() + 1, "item"));
    Some(format!(
        "{name}:{line}: left {items} with syntax errors unformatted; see `irlens check`\n"
    ))
}
