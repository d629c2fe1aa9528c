//! The table of commands and custom requests, and the handlers that belong to no feature.

use anyhow::Result;
use protocol::target::TargetChoice;
use serde::Deserialize;

use super::routes::Routes;
use super::{actions, features, views};
use crate::config::ReleaseSetting;
use crate::lsp::state::Snapshot;

pub fn routes() -> Routes {
    let mut routes = Routes::default();
    routes.command(actions::APPLY_COMMAND, actions::apply);
    routes.command("irlens.setTarget", set_target);
    routes.command("irlens.setRelease", set_release);
    routes
        .request("irlens/viewport", |snapshot, Viewport { line }| Ok(snapshot.look_at(line, true)));
    routes.global("workspace/textDocumentContent", views::content);
    routes.command(actions::CHOOSE_COMMAND, actions::choose);
    routes.request("irlens/tools", actions::tools);
    for feature in features::ALL {
        feature.routes(&mut routes);
    }
    routes
}

#[derive(Deserialize)]
struct Viewport {
    /// The line in the middle of the screen.
    line: u32,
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
