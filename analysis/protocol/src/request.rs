//! How a request reaches LLVM, wherever that runs.

use std::borrow::Cow;
use std::sync::Arc;
use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::shared_text::SharedText;

/// How to get LLVM's programs.
pub const INSTALL_PROGRAMS: &str = "install `llvm-22` (Debian, Ubuntu) or `llvm-tools` 22 \
    (conda-forge), or name a build with `--llvm-bin`";

/// Plain data to which a worker responds.
pub trait Request: Serialize + DeserializeOwned {
    /// The name that picks the worker's handler.
    const NAME: &'static str;
    const REUSE: Reuse = Reuse::Response;
    type Response: Serialize + DeserializeOwned;

    fn time_limit(&self) -> Duration {
        Duration::from_secs(30)
    }

    /// Whether only LLVM's programs can respond, and not a worker.
    fn needs_programs(&self) -> bool {
        false
    }
}

/// What may be reused after a request.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reuse {
    /// The worker, and the response or failure, which is cached by the request's content.
    Response,
    /// Only the worker.
    Worker,
    /// Nothing: the request runs the user's code.
    Nothing,
}

/// A request as it is sent to a worker.
#[derive(Clone, Debug)]
pub struct EncodedRequest {
    pub name: &'static str,
    /// The payload's start, and the rest of it if that is too large to be copied.
    head: Vec<u8>,
    tail: Vec<SharedText>,
    pub reuse: Reuse,
    pub time_limit: Duration,
    pub needs_programs: bool,
}

impl EncodedRequest {
    pub fn pieces(&self) -> impl Iterator<Item = &[u8]> {
        std::iter::once(&*self.head).chain(self.tail.iter().map(|text| text.as_bytes()))
    }

    pub fn payload(&self) -> Cow<'_, [u8]> {
        if self.tail.is_empty() {
            self.head.as_slice().into()
        } else {
            Vec::from_iter(self.pieces()).concat().into()
        }
    }
}

/// Why there is no response.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Failure {
    #[error("LLVM is not available: {0}")]
    Unavailable(String),
    /// LLVM crashed, with this output or signal.
    #[error("LLVM crashed: {0}")]
    Crash(String),
    /// LLVM reached the limit of this name and size.
    #[error("LLVM reached {0}")]
    Limit(String),
    /// LLVM cannot take the request's text or target, for this reason.
    #[error("{0}")]
    Refused(String),
    /// Something outside irlens ended the worker, which says nothing about the request.
    #[error("LLVM's process was killed by {0}")]
    Killed(String),
    #[error("cancelled")]
    Cancelled,
}

impl Failure {
    /// Whether the request itself is the cause, so that others may well succeed.
    pub fn is_due_to_request(&self) -> bool {
        matches!(self, Self::Crash(_) | Self::Limit(_) | Self::Refused(_))
    }

    /// The first line of the message. The output of a back end that crashes can fill a page.
    pub fn summary(&self) -> String {
        self.to_string().lines().next().unwrap_or_default().into()
    }
}

/// Carries requests to LLVM. Calls block, and may come from many threads.
pub trait Llvm: Sync {
    fn exchange(&self, request: EncodedRequest) -> Result<Arc<[u8]>, Failure>;

    /// Whether `opt` and `llc` are at hand, for a request that [needs them](Request::needs_programs).
    fn has_programs(&self) -> bool {
        false
    }

    /// Whether NVIDIA's assembler is at hand, for [`crate::gpu::AssemblePtx`].
    fn has_ptxas(&self) -> bool {
        false
    }
}

impl dyn Llvm + '_ {
    pub fn send<R: Request>(&self, request: &R) -> Result<R::Response, Failure> {
        self.send_encoded::<R>(
            encode(request),
            Vec::new(),
            request.time_limit(),
            request.needs_programs(),
        )
    }

    /// Sends a request that is too large to be held twice.
    pub(crate) fn send_encoded<R: Request>(
        &self,
        head: Vec<u8>,
        tail: Vec<SharedText>,
        time_limit: Duration,
        needs_programs: bool,
    ) -> Result<R::Response, Failure> {
        let request = EncodedRequest {
            name: R::NAME,
            head,
            tail,
            reuse: R::REUSE,
            time_limit,
            needs_programs,
        };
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
