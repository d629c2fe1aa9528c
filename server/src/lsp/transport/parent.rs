//! Notices when the client's process has ended, as another process may hold its pipes open.

use std::sync::Arc;
use std::time::Duration;

use rustix::io::Errno;
use rustix::process::{Pid, test_kill_process};
use tokio::sync::Notify;

const POLL_INTERVAL: Duration = Duration::from_secs(1);

#[derive(Default)]
pub struct ParentWatch(Arc<Notify>);

impl ParentWatch {
    /// Watches a process, unless it cannot be seen now: from inside a container, none can.
    pub fn watch(&self, id: u32) {
        let process = i32::try_from(id).ok().and_then(Pid::from_raw);
        let Some(process) = process.filter(|&process| exists(process)) else {
            return tracing::info!(
                "the client's process {id} is not visible, so it is not watched"
            );
        };
        let ended = self.0.clone();
        tokio::spawn(async move {
            while exists(process) {
                tokio::time::sleep(POLL_INTERVAL).await;
            }
            tracing::warn!("the client's process {id} has ended, so the server exits");
            ended.notify_one();
        });
    }

    pub async fn ended(&self) {
        self.0.notified().await;
    }
}

fn exists(process: Pid) -> bool {
    test_kill_process(process) != Err(Errno::SRCH)
}
