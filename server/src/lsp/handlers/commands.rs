//! The table of commands and custom requests, and the handlers that belong to no feature.

use anyhow::Result;
use protocol::target::TargetChoice;
use serde::Deserialize;
use serde_json::Value;
use tower_lsp_server::ls_types::Uri;

use super::routes::Routes;
use super::{actions, features};
use crate::config::ReleaseSetting;
use crate::lsp::state::{RequestContext, Snapshot};

pub fn routes() -> Routes {
    let mut routes = Routes::default();
    routes.command(actions::APPLY_COMMAND, actions::apply);
    routes.command("irlens.setTarget", set_target);
    routes.command("irlens.setRelease", set_release);
    routes.global("workspace/textDocumentContent", content);
    for feature in features::ALL {
        feature.routes(&mut routes);
    }
    routes
}

#[derive(Deserialize)]
struct ContentParams {
    uri: Uri,
}

fn content(context: &RequestContext, params: ContentParams) -> Result<Value> {
    context.view_content(&params.uri)
}

/// Sets a document's target. A choice that names nothing goes back to the settings and the file.
fn set_target(snapshot: &Snapshot, target: TargetChoice) -> Result<()> {
    let target = Some(target).filter(|target| *target != TargetChoice::default());
    snapshot.file.choose(&snapshot.context.session, |choices| choices.target = target);
    Ok(())
}

#[derive(Deserialize)]
struct ReleaseParams {
    release: Option<ReleaseSetting>,
}

/// Sets the release that a document is for. With none, it goes back to the settings and the file.
fn set_release(snapshot: &Snapshot, ReleaseParams { release }: ReleaseParams) -> Result<()> {
    snapshot
        .file
        .choose(&snapshot.context.session, |choices| choices.release = release.map(|it| it.0));
    Ok(())
}
