//! Wakes a file's background jobs.

use tokio::sync::mpsc;
use tokio_util::task::TaskTracker;
use tokio_util::task::task_tracker::TaskTrackerToken;

/// A token that keeps the server from counting as idle while it lives.
pub type Busy = TaskTrackerToken;

/// Wakes a job. Calls that come while the job is already due to wake count as one.
pub struct Wakeup(mpsc::Sender<Busy>);

impl Wakeup {
    pub fn new() -> (Self, mpsc::Receiver<Busy>) {
        let (sender, receiver) = mpsc::channel(1);
        (Self(sender), receiver)
    }

    pub fn wake(&self, tasks: &TaskTracker) {
        let _ = self.0.try_send(tasks.token());
    }
}
