//! `irlens format`.

use super::status::Status;
use anyhow::Result;
use document::wording::counted;
use document::{Document, Edit};
use ide::format;
use ide::format::FormatError;
use syntax::TextRange;

use super::input::{
    Source, {self},
};
use super::rewrite::{RewriteArgs, Rewritten};
use super::terminal;
use crate::report;

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    rewrite: RewriteArgs,
}

pub(super) fn run(args: Args) -> Result<Status> {
    args.rewrite.run(["format", "formatted"], |source| {
        let document = document::parse(&source.bytes.text);
        let edits = format::edits(&document, TextRange::up_to(document.end()));
        let mut rewritten =
            Rewritten { bytes: Edit::apply_to_file(&source.bytes, &edits), ..Rewritten::default() };
        let name = report::name(&source.path);
        match (format::refusal(&document), input::unread_part(&document, "formatted")) {
            (Some(refusal @ FormatError::NotIr), _) => {
                rewritten.status = terminal::fail(format!("{name}: not formatted: {refusal}"));
            }
            (Some(refusal), _) => rewritten.report = format!("{name}: left as it is: {refusal}\n"),
            (_, Some(reason)) => rewritten.status = terminal::fail(format!("{name}: {reason}")),
            _ => match skipped(source, &document) {
                Some(message) if args.rewrite.is_dry() => {
                    rewritten.status = terminal::fail(message)
                }
                Some(message) => rewritten.report = message + "\n",
                None => {}
            },
        }
        Ok(rewritten)
    })
}

fn skipped(source: &Source, document: &Document) -> Option<String> {
    let items = document.modules().flat_map(|module| module.items());
    let mut broken = items.filter(|item| !item.problems().is_empty());
    let first = broken.next()?;
    let line = document.line_of(first.start + first.entity_range.start()) + 1;
    let (name, items) = (report::name(&source.path), counted(broken.count() + 1, "item"));
    Some(format!("{name}:{line}: left {items} with syntax errors unformatted; see `irlens check`"))
}
