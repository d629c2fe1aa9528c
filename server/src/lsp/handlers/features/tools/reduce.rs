//! Reducing.

use std::time::Duration;

use anyhow::Result;
use serde::Deserialize;
use tools::{CodeOptions, Scope};

use super::{Place, stem, subject};
use crate::lsp::state::Snapshot;
use crate::reduce::{
    Reduction, {self},
};

#[derive(Deserialize)]
pub(super) struct Params {
    #[serde(flatten)]
    place: Place,
    keep: String,
    passes: Option<String>,
}

pub(super) fn run(snapshot: &Snapshot, Params { place, keep, passes }: Params) -> Result<()> {
    let offset = place.module.or(place.position).map(|position| snapshot.offset(position));
    let subject =
        subject(snapshot, &snapshot.document, &Scope::Module(offset.unwrap_or_default()))?;
    let reduction = Reduction {
        subject: &subject,
        config: snapshot.config(),
        llvm: snapshot.llvm(),
        keep: &keep,
        triggers: reduce::triggers(&snapshot.document, passes, CodeOptions::default().level),
        time_limit: Duration::from_secs(reduce::TIME.into()),
    };
    let progress = snapshot.context.progress("Reducing");
    let reduced = reduction.run(|news| progress.report(news), &snapshot.context.cancel)?;
    drop(progress);
    snapshot.context.inform(reduced.summary);
    let text = document::decode(&reduced.text).into_owned();
    snapshot.show(&snapshot.view(&format!("{}.reduced.ll", stem(snapshot, &subject)), text))
}
