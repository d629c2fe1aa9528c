//! The work that goes on between requests.

mod check;
pub mod deferred;
pub mod link;
pub mod publish;
pub mod settings;

use std::sync::Arc;

use crate::lsp::state::{JobWakeups, OpenFile, Session};

/// Starts the jobs of a file that was just opened. They end when it is closed.
pub fn start(session: &Arc<Session>, file: &Arc<OpenFile>, wakeups: JobWakeups) {
    tokio::spawn(publish::keep_publishing(session.clone(), Arc::downgrade(file), wakeups.publish));
    tokio::spawn(check::keep_checking(session.clone(), Arc::downgrade(file), wakeups.check));
}
