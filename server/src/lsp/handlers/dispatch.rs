//! Runs a request's work on a thread of its own, and turns its result into a response.

use protocol::request::Failure;
use tower_lsp_server::jsonrpc::{Error, ErrorCode, Result};

use super::routes::Stale;
use crate::lsp::convert::markdown;
use crate::lsp::state::{RequestContext, Snapshot};

const REQUEST_FAILED: ErrorCode = ErrorCode::ServerError(-32803);

/// Runs `work` on a document. One that is not open has nothing to show.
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

pub async fn run<
    S: AsRef<RequestContext> + Send + 'static,
    P: Send + 'static,
    R: Send + 'static,
>(
    context: S,
    params: P,
    work: impl FnOnce(&S, P) -> anyhow::Result<R> + Send + 'static,
) -> Result<R> {
    let session = context.as_ref().session.clone();
    let cancel = context.as_ref().cancel.clone();
    // Cancelling a request only drops its future; the guard passes that on to the work.
    let _guard = cancel.drop_guard_ref();
    let _permit = session.limits.requests.acquire().await;
    match tokio::task::spawn_blocking(move || work(&context, params)).await {
        Ok(Ok(response)) => Ok(response),
        Ok(Err(_)) if cancel.is_cancelled() => Err(Error::request_cancelled()),
        Ok(Err(error)) => Err(to_rpc_error(&error)),
        Err(panic) => {
            let message =
                format!("this is a bug in irlens, and the server's log has details: {panic}")
                    .into();
            Err(Error { message, ..Error::internal_error() })
        }
    }
}

fn to_rpc_error(error: &anyhow::Error) -> Error {
    let code = if error.is::<Stale>() {
        ErrorCode::ContentModified
    } else if error.downcast_ref() == Some(&Failure::Cancelled) {
        ErrorCode::RequestCancelled
    } else {
        REQUEST_FAILED
    };
    Error { code, message: markdown::unmarked(&format!("{error:#}")).into(), data: None }
}

impl AsRef<RequestContext> for RequestContext {
    fn as_ref(&self) -> &RequestContext {
        self
    }
}

impl AsRef<RequestContext> for Snapshot {
    fn as_ref(&self) -> &RequestContext {
        &self.context
    }
}

#[cfg(test)]
mod tests {
    use tokio_util::sync::CancellationToken;

    use super::*;
    use crate::lsp::handlers::backend;
    use crate::lsp::transport::Outbox;
    use crate::workers::Priority;

    #[tokio::test]
    async fn a_panic_fails_its_own_request_and_no_other() {
        let (service, _socket) = backend::service(Outbox::open());
        let session = &service.inner().session;
        let divide = |divisor: u32| {
            let context = RequestContext::new(
                session.clone(),
                Priority::Interactive,
                CancellationToken::new(),
            );
            run(context, divisor, |_, divisor| Ok(6 / divisor))
        };
        let error = divide(0).await.unwrap_err();
        assert_eq!(error.code, ErrorCode::InternalError);
        assert!(error.message.contains("divide by zero"), "{error}");
        assert_eq!(divide(2).await, Ok(3));
    }
}
