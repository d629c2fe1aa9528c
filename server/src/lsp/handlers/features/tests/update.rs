//! "Update checks": a diff first, and then the edit.

use anyhow::Result;
use document::Edit;

use super::{Narrowing, test_path};
use crate::lit::{self, Toolchain, Update};
use crate::lsp::state::Snapshot;

pub(super) fn run(snapshot: &Snapshot, narrowing: Narrowing) -> Result<()> {
    let (path, context, old) = (test_path(snapshot)?, &snapshot.context, snapshot.document.text());
    snapshot.require_applicable()?;
    let (utils, function) = (context.llvm_utils(), narrowing.function(snapshot));
    let update = Update {
        toolchain: &Toolchain::find(&context.session.pool)?,
        utils: utils.as_deref(),
        function: function.as_deref(),
        limit: context.session.pool.time_limit()?.unwrap_or(lit::TIME_LIMIT),
        cancellation: &context.cancel,
    };
    let progress = context.progress("Updating checks");
    let updated = update.run(&path, old.as_bytes())?;
    drop(progress);
    updated.warnings.iter().for_each(|warning| context.warn(warning));
    let new = document::decode(&updated.bytes);
    if new == old {
        context.inform("The checks are up to date");
        return Ok(());
    }
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let [before, after] = [old.as_str(), &new].map(|text| snapshot.view(&name, text.to_owned()));
    snapshot.show_diff(&format!("Updated checks of {name}"), &before, &after)?;
    if context.choose("Apply the updated checks?", &["Apply"]).is_some() {
        snapshot.apply("Update checks", Edit::between(&old, &new))?;
        snapshot.show_test_failures(&[]);
    }
    Ok(())
}
