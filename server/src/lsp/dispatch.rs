//! Runs a request's work on a thread of its own, and turns its outcome into an answer.

use protocol::request::Failure;
use tower_lsp_server::jsonrpc::{Error, ErrorCode, Result};

use super::context::Context;
use super::markdown;
use super::routes::Stale;
use super::snapshot::Snapshot;
use crate::workers::Cancellation;

const REQUEST_FAILED: ErrorCode = ErrorCode::ServerError(-32803);

/// Cancelling a request only drops its future; this passes that on to the work.
struct CancelOnDrop(Cancellation);

/// A document that is not open has nothing to show.
pub async fn read<P: Send + 'static, R: Send + 'static>(
    snapshot: Option<Snapshot>,
    params: P,
    work: impl FnOnce(&Snapshot, P) -> anyhow::Result<Option<R>> + Send + 'static,
) -> Result<Option<R>> {
    match snapshot {
        Some(snapshot) => run(snapshot, params, work).await,
        None => Ok(None),
    }
}

pub async fn run<S: AsRef<Context> + Send + 'static, P: Send + 'static, R: Send + 'static>(
    subject: S,
    params: P,
    work: impl FnOnce(&S, P) -> anyhow::Result<R> + Send + 'static,
) -> Result<R> {
    let session = subject.as_ref().session.clone();
    let guard = CancelOnDrop(subject.as_ref().cancel.clone());
    let _turn = session.turns.requests.acquire().await;
    match tokio::task::spawn_blocking(move || work(&subject, params)).await {
        Ok(Ok(answer)) => Ok(answer),
        Ok(Err(_)) if guard.0.is_cancelled() => Err(Error::request_cancelled()),
        Ok(Err(error)) => Err(refusal(&error)),
        Err(panic) => {
            let message =
                format!("this is a bug in irlens, and the server's log has details: {panic}")
                    .into();
            Err(Error { message, ..Error::internal_error() })
        }
    }
}

fn refusal(error: &anyhow::Error) -> Error {
    let code = if error.is::<Stale>() {
        ErrorCode::ContentModified
    } else if error.downcast_ref() == Some(&Failure::Cancelled) {
        ErrorCode::RequestCancelled
    } else {
        REQUEST_FAILED
    };
    Error { code, message: markdown::unlink(&format!("{error:#}")).into(), data: None }
}

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

impl AsRef<Context> for Context {
    fn as_ref(&self) -> &Context {
        self
    }
}

impl AsRef<Context> for Snapshot {
    fn as_ref(&self) -> &Context {
        &self.context
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lsp::backend;
    use crate::lsp::transport::Outbox;
    use crate::workers::Priority;

    #[tokio::test]
    async fn a_panic_fails_its_own_request_and_no_other() {
        let (service, _socket) = backend::service(Outbox::open());
        let session = &service.inner().session;
        let divide = |divisor: u32| {
            let context =
                Context::new(session.clone(), Priority::Interactive, Cancellation::default());
            run(context, divisor, |_, divisor| Ok(6 / divisor))
        };
        let refusal = divide(0).await.unwrap_err();
        assert_eq!(refusal.code, ErrorCode::InternalError);
        assert!(refusal.message.contains("divide by zero"), "{refusal}");
        assert_eq!(divide(2).await, Ok(3));
    }
}
