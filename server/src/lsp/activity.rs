//! Knows whether any background work is left.

use tokio::sync::{mpsc, watch};

#[derive(Default)]
pub struct Activity(watch::Sender<usize>);

/// The server is not idle while one of these lives.
pub struct Busy(watch::Sender<usize>);

/// Wakes a task. Calls that come while it is already due to wake count as one.
pub struct Alarm(mpsc::Sender<Busy>);

impl Activity {
    pub fn begin(&self) -> Busy {
        self.0.send_modify(|count| *count += 1);
        Busy(self.0.clone())
    }

    pub async fn idle(&self) {
        let _ = self.0.subscribe().wait_for(|&count| count == 0).await;
    }
}

impl Drop for Busy {
    fn drop(&mut self) {
        self.0.send_modify(|count| *count -= 1);
    }
}

impl Alarm {
    pub fn new() -> (Self, mpsc::Receiver<Busy>) {
        let (sender, receiver) = mpsc::channel(1);
        (Self(sender), receiver)
    }

    pub fn ring(&self, activity: &Activity) {
        let _ = self.0.try_send(activity.begin());
    }
}
