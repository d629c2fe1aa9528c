//! Checks each open file against the rest of its program, whenever one of the modules changes.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use document::Diagnostic;
use itertools::Itertools;
use lint::link::{self, Member};
use rustc_hash::FxHashMap;
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;

use crate::lsp::state::{RequestContext, Session, Wakeup};
use crate::workers::Priority;

/// How long typing must pause. After a long check the pause is as long as that was.
const MIN_PAUSE: Duration = Duration::from_millis(20);

/// Starts the job. The poll of `irlens.toml` wakes it too, so files that are not open count as they change.
pub fn start(session: &Arc<Session>) {
    let (linker, mut changes) = Wakeup::new();
    session.linker.get_or_init(|| linker);
    let context =
        RequestContext::new(session.clone(), Priority::Background, CancellationToken::new());
    tokio::spawn(async move {
        let mut pause = MIN_PAUSE;
        while let Some(mut _busy) = changes.recv().await {
            while let Ok(Some(newer)) = timeout(pause, changes.recv()).await {
                _busy = newer;
            }
            let (context, started) = (context.clone(), Instant::now());
            let _ = tokio::task::spawn_blocking(move || check(&context)).await;
            pause = started.elapsed().clamp(MIN_PAUSE, Duration::from_secs(1));
        }
    });
}

fn check(context: &RequestContext) {
    let snapshots = context.snapshots();
    let programs: BTreeSet<Vec<PathBuf>> =
        snapshots.iter().flat_map(|it| it.program_paths()).collect();
    context.session.summaries.retain(|path| {
        programs.iter().any(|paths| paths.binary_search_by(|it| it.as_path().cmp(path)).is_ok())
    });
    let mut found = FxHashMap::<PathBuf, Vec<Diagnostic>>::default();
    for modules in programs.iter().map(|paths| context.program_modules(paths)) {
        let members = modules.iter().map(|it| Member { path: &it.path, summary: &it.summary });
        for (module, findings) in modules.iter().zip(link::check(&members.collect_vec())) {
            let all = found.entry(module.path.clone()).or_default();
            // Two programs that share two modules find the same in them.
            let known = all.clone();
            all.extend(findings.into_iter().filter(|finding| !known.contains(finding)));
        }
    }
    // A snapshot that is still current is the one that was summarized.
    for snapshot in snapshots.iter().filter(|snapshot| !snapshot.is_stale()) {
        let findings = snapshot.path().and_then(|path| found.remove(&path)).unwrap_or_default();
        snapshot.show_link_findings(&link::select(&snapshot.document, findings));
    }
}
