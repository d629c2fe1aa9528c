//! `irlens upgrade`.

use anyhow::Result;
use document::Severity;
use lint::check;
use lint::check::CheckResult;
use protocol::request::Failure;

use super::input::{
    Source, {self},
};
use super::pool::llvm;
use super::rewrite::{RewriteArgs, Rewritten};
use super::status::Status;
use super::terminal;
use crate::report;

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    rewrite: RewriteArgs,
}

pub(super) fn run(args: Args) -> Result<Status> {
    args.rewrite.run(["upgrade", "upgraded"], file)
}

/// Upgrades what it can, and names the errors that remain.
fn file(source: &Source) -> Result<Rewritten> {
    let upgraded = upgrade::upgrade(&source.bytes);
    let name = report::name(&source.path);
    upgraded.notices.iter().for_each(|notice| terminal::warn(format!("{name}: {notice}")));
    let CheckResult { document, diagnostics: mut errors, failure, .. } =
        check::verify(&upgraded.bytes, source.options.clone(), llvm());
    let unread = input::unread_part(&document, "upgraded");
    let mut status =
        unread.map(|reason| terminal::fail(format!("{name}: {reason}"))).unwrap_or_default();
    match failure {
        None => {}
        // Upgrading itself needs no LLVM.
        Some(failure @ Failure::Unavailable(_)) => {
            terminal::warn(format!("{name}: not verified: {failure}"));
        }
        Some(failure) => status = terminal::fail(format!("{name}: not verified: {failure}")),
    }
    errors.retain(|diagnostic| diagnostic.severity() == Severity::Error);
    let status = if errors.is_empty() { status } else { status.max(Status::Findings) };
    Ok(Rewritten { report: source.render(&document, &errors), bytes: upgraded.bytes, status })
}
