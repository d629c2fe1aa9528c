//! The server's log, on standard error.

use std::backtrace::Backtrace;
use std::sync::Arc;
use std::time::Instant;

use protocol::request::{EncodedRequest, Failure, Llvm};
use tracing::level_filters::LevelFilter;

use crate::workers::Handle;

const LEVEL_VARIABLE: &str = "IRLENS_LOG";

/// Notes in the log how each request to LLVM ends.
#[derive(Clone)]
pub struct LoggedLlvm(pub Handle);

pub fn start() {
    let level = std::env::var(LEVEL_VARIABLE).ok().filter(|level| !level.is_empty());
    let level = level.map_or(Ok(LevelFilter::WARN), |level| level.parse());
    tracing_subscriber::fmt()
        .with_writer(std::io::stderr)
        .with_target(false)
        .with_max_level(level.clone().unwrap_or(LevelFilter::WARN))
        // The report of a failed write would go to the same closed pipe, and panic.
        .log_internal_errors(false)
        .init();
    if let Err(error) = level {
        tracing::warn!("ignoring {LEVEL_VARIABLE}: {error}");
    }
    std::panic::set_hook(Box::new(|panic| {
        tracing::error!("irlens {panic}\n{}", Backtrace::force_capture());
    }));
}

impl Llvm for LoggedLlvm {
    fn has_programs(&self) -> bool {
        self.0.has_programs()
    }

    fn has_ptxas(&self) -> bool {
        self.0.has_ptxas()
    }

    fn exchange(&self, request: EncodedRequest) -> Result<Arc<[u8]>, Failure> {
        let (name, started) = (request.name, Instant::now());
        let result = self.0.exchange(request);
        match &result {
            Ok(_) => tracing::debug!("LLVM answered `{name}` in {:.1?}", started.elapsed()),
            // A missing worker fails at every keystroke, and is reported once elsewhere.
            Err(failure @ (Failure::Cancelled | Failure::Unavailable(_))) => {
                tracing::debug!("no answer to `{name}`: {failure}");
            }
            Err(failure) => tracing::warn!("no answer to `{name}`: {failure}"),
        }
        result
    }
}
