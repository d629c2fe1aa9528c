//! `irlens upgrade`.

use anyhow::Result;
use document::{Severity, decode};
use lint::llvm_verifier;
use protocol::request::Failure;

use super::input::{self, Source};
use super::rewrite::{RewriteArgs, Rewritten};
use super::{Outcome, Status, llvm, terminal};
use crate::{files, report};

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    rewrite: RewriteArgs,
}

pub(super) fn run(args: Args) -> Outcome {
    args.rewrite.run(["upgrade", "upgraded"], file)
}

/// Upgrades what it can, and names the errors that remain.
fn file(source: &Source) -> Result<Rewritten> {
    let upgraded = upgrade::upgrade(&source.bytes, |bytes, edits| files::edited(bytes, edits));
    let name = report::name(&source.path);
    upgraded.notices.iter().for_each(|notice| terminal::warn(format!("{name}: {notice}")));
    let analyse = || lint::analyse(&decode(&upgraded.bytes), source.options.clone());
    let (document, verdict) = llvm_verifier::verify_while(&upgraded.bytes, llvm(), analyse);
    let unread = input::unread_part(&document, "upgraded");
    let mut status =
        unread.map(|reason| terminal::fail(format!("{name}: {reason}"))).unwrap_or_default();
    match &verdict {
        Ok(_) => {}
        // Upgrading itself needs no LLVM.
        Err(failure @ Failure::Unavailable(_)) => {
            terminal::warn(format!("{name}: not verified: {failure}"));
        }
        Err(failure) => status = terminal::fail(format!("{name}: not verified: {failure}")),
    }
    let mut errors = verdict.unwrap_or_default().merge(lint::diagnostics(&document));
    errors.retain(|diagnostic| diagnostic.severity() == Severity::Error);
    let status = if errors.is_empty() { status } else { status.max(Status::Findings) };
    Ok(Rewritten { report: source.render(&document, &errors), bytes: upgraded.bytes, status })
}
