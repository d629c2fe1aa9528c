//! What the client can do, and what the server offers in return.

use analysis::Encoding;
use serde_json::Value;
use tower_lsp_server::ls_types::{self as lsp, OneOf};

use super::features;
use super::routes::Routes;

/// The client's capabilities. Those of our own editors are under `experimental.irlens`.
#[derive(Default)]
pub struct Capabilities(Value);

/// How diagnostics reach the client.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Delivery {
    Push,
    Pull,
    /// The client pulls, but cannot be told to pull again: LLVM's late findings are pushed.
    PullOurs,
}

impl Capabilities {
    pub fn new(capabilities: &lsp::ClientCapabilities) -> Self {
        Self(serde_json::to_value(capabilities).unwrap_or_default())
    }

    /// Whether the capability at a JSON pointer, such as `/window/showDocument/support`, is there.
    pub fn has(&self, pointer: &str) -> bool {
        !matches!(self.0.pointer(pointer), None | Some(Value::Null | Value::Bool(false)))
    }

    /// Whether the array at a JSON pointer holds `item`.
    pub fn lists(&self, pointer: &str, item: &str) -> bool {
        let items = self.0.pointer(pointer).and_then(Value::as_array);
        items.is_some_and(|items| items.iter().any(|listed| listed == item))
    }

    pub fn encoding(&self) -> Encoding {
        let utf8 = self.lists("/general/positionEncodings", "utf-8");
        if utf8 { Encoding::Utf8 } else { Encoding::Utf16 }
    }

    pub fn delivery(&self) -> Delivery {
        let refreshes = self.has("/workspace/diagnostics/refreshSupport");
        match (self.has("/textDocument/diagnostic"), refreshes) {
            (false, _) => Delivery::Push,
            (true, true) => Delivery::Pull,
            (true, false) => Delivery::PullOurs,
        }
    }

    pub fn offer(&self, routes: &Routes) -> lsp::ServerCapabilities {
        let mut server = lsp::ServerCapabilities {
            position_encoding: Some(match self.encoding() {
                Encoding::Utf8 => lsp::PositionEncodingKind::UTF8,
                _ => lsp::PositionEncodingKind::UTF16,
            }),
            text_document_sync: Some(
                lsp::TextDocumentSyncOptions {
                    open_close: Some(true),
                    change: Some(lsp::TextDocumentSyncKind::INCREMENTAL),
                    save: Some(true.into()),
                    ..Default::default()
                }
                .into(),
            ),
            diagnostic_provider: (self.delivery() != Delivery::Push).then(|| {
                let identifier = Some("irlens".into());
                let options = lsp::DiagnosticOptions { identifier, ..Default::default() };
                lsp::DiagnosticServerCapabilities::Options(options)
            }),
            hover_provider: Some(true.into()),
            code_action_provider: Some(
                lsp::CodeActionOptions { resolve_provider: Some(true), ..Default::default() }
                    .into(),
            ),
            code_lens_provider: Some(lsp::CodeLensOptions { resolve_provider: Some(true) }),
            inlay_hint_provider: Some(OneOf::Left(true)),
            execute_command_provider: Some(lsp::ExecuteCommandOptions {
                commands: routes.command_names().map(String::from).collect(),
                ..Default::default()
            }),
            workspace: Some(lsp::WorkspaceServerCapabilities {
                workspace_folders: Some(lsp::WorkspaceFoldersServerCapabilities {
                    supported: Some(true),
                    change_notifications: Some(OneOf::Left(true)),
                }),
                ..Default::default()
            }),
            ..Default::default()
        };
        for feature in features::ALL {
            feature.declare(self, &mut server);
        }
        server
    }
}
