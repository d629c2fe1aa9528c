//! Bringing old IR and fragments up to date.

use anyhow::{Context as _, Result, bail, ensure};
use document::{Edit, decode};
use serde::de::IgnoredAny;
use syntax::{Release, TextRange};
use tower_lsp_server::ls_types::CodeActionKind;
use upgrade::fragment;

use crate::lsp::handlers::feature::{Action, Feature};
use crate::lsp::handlers::routes::Routes;
use crate::lsp::state::Snapshot;

pub struct Upgrade;

impl Feature for Upgrade {
    fn routes(&self, routes: &mut Routes) {
        routes.command("irlens.upgrade", |snapshot, _: IgnoredAny| {
            let module = snapshot.document.modules().next().context("the file holds no IR")?;
            let release = module.release().judge().clamp(Release::OPAQUE_POINTERS, Release::LATEST);
            snapshot.apply(&format!("Upgrade to {release}"), convert(snapshot, release)?)
        });
    }

    fn actions(&self, snapshot: &Snapshot, range: TextRange) -> Vec<Action> {
        let Some(context) = snapshot.document.context_at(range.start()) else { return Vec::new() };
        let shown = snapshot.shown_diagnostics();
        let mut actions = Vec::new();
        let release = context.module.release().judge();
        let is_writable = (Release::OPAQUE_POINTERS..=Release::LATEST).contains(&release);
        let is_new = context.item.evidence.least > Some(release);
        if is_writable && is_new {
            let title = format!("Rewrite for {release}");
            actions.push(Action::lazy(title, CodeActionKind::QUICKFIX, move |it| {
                convert(it, release)
            }));
        } else if is_writable
            && (context.item.is_old()
                || upgrade::has_old_layout(context.module)
                || shown.iter().any(|found| found.rule.has(document::Tag::OldSyntax)))
        {
            let title = format!("Upgrade to {release}");
            actions.push(Action::lazy(title, CodeActionKind::QUICKFIX, move |it| {
                convert(it, release)
            }));
        }
        let lines = snapshot.document.lines_around(range);
        let mut here = context
            .item
            .references
            .iter()
            .filter(|it| lines.contains_range(it.range + context.item.start));
        // That rule's other fix respells the name, and inserts nothing.
        let is_offered = shown.iter().any(|found| {
            let mut edits = found.fix.iter().flat_map(|fix| &fix.edits);
            found.rule.has(document::Tag::MissingName)
                && found.range.intersect(lines).is_some()
                && edits.any(|edit| edit.range.is_empty())
        });
        if !is_offered
            && !context.module.is_partial()
            && here.any(|it| fragment::is_missing(&context, it))
        {
            let title = "Declare everything that is missing, guessing from the uses";
            actions.push(Action::lazy(title, CodeActionKind::QUICKFIX, move |snapshot| {
                let module = snapshot.document.module_at(range.start());
                let fix =
                    module.and_then(|module| fragment::declare_missing(module, module.items()));
                snapshot.fit(fix.map_or_else(Vec::new, |fix| fix.edits))
            }));
        }
        actions
    }
}

fn convert(snapshot: &Snapshot, release: Release) -> Result<Vec<Edit>> {
    ensure!(!snapshot.document.is_machine_ir(), "machine IR is not upgraded");
    let old = snapshot.document.text();
    let upgraded = upgrade::convert(old.as_bytes(), release);
    if let Some(refusal) = upgraded.losses.refusal(release) {
        bail!(refusal);
    }
    ensure!(upgraded.bytes != old.as_bytes(), "there is nothing that can be upgraded");
    let notices = upgraded
        .notices
        .iter()
        .map(|&notice| notice.into())
        .chain(upgraded.losses.dropped(release));
    notices.for_each(|notice: String| snapshot.context.warn(format!("irlens: {notice}")));
    Ok(Edit::between(&old, &decode(&upgraded.bytes)))
}
