//! How analyses ask LLVM, without knowing where it runs.

use std::sync::Arc;
use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;

/// Plain data that a worker answers.
pub trait Request: Serialize + DeserializeOwned {
    /// Picks the worker's handler.
    const NAME: &'static str;
    const REUSE: Reuse = Reuse::Response;
    type Response: Serialize + DeserializeOwned;

    fn time_limit(&self) -> Duration {
        Duration::from_secs(30)
    }
}

/// What may serve again once a question is answered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reuse {
    /// The answer, or the failure, is cached by the question's content.
    Response,
    /// Only the worker.
    Worker,
    /// Nothing: the question runs the user's code.
    Nothing,
}

/// A question, encoded.
#[derive(Clone, Debug)]
pub struct EncodedRequest {
    pub name: &'static str,
    pub payload: Vec<u8>,
    pub reuse: Reuse,
    pub time_limit: Duration,
}

/// Why there is no answer.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Failure {
    #[error("LLVM is not available: {0}")]
    Unavailable(String),
    /// Holds LLVM's last words, or the signal.
    #[error("LLVM crashed: {0}")]
    Crash(String),
    /// Holds the limit's name and size.
    #[error("LLVM reached {0}")]
    Limit(String),
    /// Holds why LLVM cannot take the question's text or target.
    #[error("{0}")]
    Refused(String),
    /// Something outside irlens ended the worker, which says nothing about the question.
    #[error("LLVM's process was killed by {0}")]
    Killed(String),
    #[error("cancelled")]
    Cancelled,
}

impl Failure {
    /// Whether the question itself is the cause, so that others may well be answered.
    pub fn is_due_to_request(&self) -> bool {
        matches!(self, Self::Crash(_) | Self::Limit(_) | Self::Refused(_))
    }

    /// The first line of the message. A back end's last words can fill a page.
    pub fn summary(&self) -> String {
        self.to_string().lines().next().unwrap_or_default().into()
    }
}

/// Carries requests to LLVM. Calls block, and may come from many threads.
pub trait Llvm: Sync {
    fn exchange(&self, request: EncodedRequest) -> Result<Arc<[u8]>, Failure>;
}

impl dyn Llvm + '_ {
    pub fn ask<Q: Request>(&self, question: &Q) -> Result<Q::Response, Failure> {
        self.ask_encoded::<Q>(encode(question), question.time_limit())
    }

    /// For a question too large to be held twice.
    pub(crate) fn ask_encoded<Q: Request>(
        &self,
        payload: Vec<u8>,
        time_limit: Duration,
    ) -> Result<Q::Response, Failure> {
        let request = EncodedRequest { name: Q::NAME, payload, reuse: Q::REUSE, time_limit };
        decode(&self.exchange(request)?)
    }
}

pub fn encode(message: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(message).expect("plain data always encodes")
}

pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, Failure> {
    postcard::from_bytes(bytes).map_err(|error| {
        Failure::Unavailable(format!(
            "`irlens` and `irlens-llvm` are of different builds ({error})"
        ))
    })
}
