//! Reducing.

use std::time::Duration;

use anyhow::Result;
use serde::Deserialize;
use tools::{DEFAULT_LEVEL, Scope};

use super::{ScopeParams, stem, tool_input};
use crate::lsp::state::Snapshot;
use crate::reduce::{
    Reduction, {self},
};

#[derive(Deserialize)]
pub(super) struct Params {
    #[serde(flatten)]
    scope: ScopeParams,
    keep: String,
    passes: Option<String>,
}

pub(super) fn run(snapshot: &Snapshot, Params { scope, keep, passes }: Params) -> Result<()> {
    if keep == "miscompile" {
        snapshot.context.require_trust()?;
    }
    let offset = scope.module.or(scope.position).map(|position| snapshot.offset(position));
    let input =
        tool_input(snapshot, &snapshot.document, &Scope::Module(offset.unwrap_or_default()))?;
    let reduction = Reduction {
        input: &input,
        config: snapshot.config(),
        llvm: &snapshot.context.linked_llvm(),
        keep: &keep,
        is_script: false,
        triggers: reduce::triggers(&snapshot.document, passes, DEFAULT_LEVEL),
        time_limit: Duration::from_secs(reduce::TIME_LIMIT.into()),
    };
    let progress = snapshot.context.progress("Reducing");
    let reduced = reduction.run(|message| progress.report(message), &snapshot.context.cancel)?;
    drop(progress);
    snapshot.context.inform(reduced.summary);
    let text = document::decode(&reduced.text).into_owned();
    snapshot.show(&snapshot.view(&format!("{}.reduced.ll", stem(snapshot, &input)), text))
}
