//! `irlens upgrade`.

use anyhow::{Result, ensure};
use document::{Options, Severity};
use lint::check;
use lint::check::CheckResult;
use protocol::request::Failure;
use syntax::Release;
use syntax::container::machine_ir::is_machine_ir;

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
    let release = source.options.release.unwrap_or(source.options.llvm_release());
    let (oldest, latest) = (Release::OPAQUE_POINTERS, Release::LATEST);
    ensure!(
        (oldest..=latest).contains(&release),
        "irlens writes for LLVM {} to {}, and not {}",
        oldest.0,
        latest.0,
        release.0
    );
    ensure!(!is_machine_ir(&source.bytes.text), "machine IR is not upgraded");
    let upgraded = upgrade::convert(&source.bytes, release);
    let name = report::name(&source.path);
    if let Some(refusal) = upgraded.losses.refusal(release) {
        let report = format!("{name}: left as it is: {refusal}\n");
        return Ok(Rewritten { report, bytes: source.bytes.to_vec(), status: Status::Findings });
    }
    let notices = upgraded
        .notices
        .iter()
        .map(|&notice| notice.into())
        .chain(upgraded.losses.dropped(release));
    notices.for_each(|notice: String| terminal::warn(format!("{name}: {notice}")));
    let options = Options { release: Some(release), ..Options::clone(&source.options) };
    let CheckResult { document, diagnostics: mut errors, failure, .. } =
        check::verify(&upgraded.bytes.clone().into(), options.into(), llvm());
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
    errors.retain(|diagnostic| diagnostic.severity == Severity::Error);
    let status = if errors.is_empty() { status } else { status.max(Status::Findings) };
    Ok(Rewritten { report: source.render(&document, &errors), bytes: upgraded.bytes, status })
}
