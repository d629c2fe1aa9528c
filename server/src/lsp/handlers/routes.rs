//! The commands and custom requests that features serve.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::{Context as _, Result};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tower_lsp_server::ls_types as lsp;

use crate::lsp::state::{RequestContext, Snapshot};

/// The handlers of commands and custom requests.
///
/// A handler takes one JSON object. That of a command or a request names its document as `uri`.
/// An error's message is shown to the user.
#[derive(Default)]
pub struct Routes {
    commands: BTreeMap<&'static str, Route>,
    requests: BTreeMap<&'static str, Route>,
}

type Handler<S> = Arc<dyn Fn(&S, Value) -> Result<Value> + Send + Sync>;

#[derive(Clone)]
pub enum Route {
    Document(Handler<Snapshot>),
    Global(Handler<RequestContext>),
}

/// The error that a response would be about a text that the editor no longer has.
#[derive(Debug, thiserror::Error)]
#[error("the file has changed")]
pub struct Stale;

/// The argument of a command that works at one position.
#[derive(Serialize, Deserialize)]
pub struct FilePosition {
    pub uri: lsp::Uri,
    pub position: lsp::Position,
}

/// A command, for an action or a lens.
pub fn command(title: impl Into<String>, name: &str, argument: impl Serialize) -> lsp::Command {
    lsp::Command::new(title.into(), name.into(), Some(vec![serde_json::json!(argument)]))
}

impl Routes {
    pub fn command<P: DeserializeOwned, R: Serialize>(
        &mut self,
        name: &'static str,
        handler: impl Fn(&Snapshot, P) -> Result<R> + Send + Sync + 'static,
    ) {
        self.commands.insert(name, Route::Document(typed(handler)));
    }

    /// A command that needs no open document.
    pub fn global_command<P: DeserializeOwned, R: Serialize>(
        &mut self,
        name: &'static str,
        handler: impl Fn(&RequestContext, P) -> Result<R> + Send + Sync + 'static,
    ) {
        self.commands.insert(name, Route::Global(typed(handler)));
    }

    pub fn request<P: DeserializeOwned, R: Serialize>(
        &mut self,
        method: &'static str,
        handler: impl Fn(&Snapshot, P) -> Result<R> + Send + Sync + 'static,
    ) {
        self.requests.insert(method, Route::Document(typed(handler)));
    }

    /// A request that needs no document.
    pub fn global<P: DeserializeOwned, R: Serialize>(
        &mut self,
        method: &'static str,
        handler: impl Fn(&RequestContext, P) -> Result<R> + Send + Sync + 'static,
    ) {
        self.requests.insert(method, Route::Global(typed(handler)));
    }

    pub(super) fn command_names(&self) -> impl Iterator<Item = &'static str> {
        self.commands.keys().copied()
    }

    pub(super) fn find_command(&self, name: &str) -> Option<Route> {
        self.commands.get(name).cloned()
    }

    pub(super) fn requests(&self) -> impl Iterator<Item = (&'static str, Route)> {
        self.requests.iter().map(|(&method, route)| (method, route.clone()))
    }
}

fn typed<S, P: DeserializeOwned, R: Serialize>(
    handler: impl Fn(&S, P) -> Result<R> + Send + Sync + 'static,
) -> Handler<S> {
    Arc::new(move |context, params| {
        let params = serde_json::from_value(params).context("the parameters do not fit")?;
        Ok(serde_json::to_value(handler(context, params)?)?)
    })
}
