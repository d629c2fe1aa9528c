//! What the server offers to a client.

use document::Encoding;
use tower_lsp_server::ls_types::{
    OneOf, {self as lsp},
};

use super::routes::Routes;
use super::{actions, features};
use crate::lsp::convert::capabilities::Capabilities;

pub fn offer(client: &Capabilities, routes: &Routes) -> lsp::ServerCapabilities {
    let mut server = lsp::ServerCapabilities {
        position_encoding: Some(match client.encoding() {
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
        diagnostic_provider: client.pulls_diagnostics().then(|| {
            let identifier = Some("irlens".into());
            let options = lsp::DiagnosticOptions { identifier, ..Default::default() };
            lsp::DiagnosticServerCapabilities::Options(options)
        }),
        hover_provider: Some(true.into()),
        code_action_provider: Some(if client.takes_action_literals() {
            actions::options().into()
        } else {
            true.into()
        }),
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
        feature.declare(client, &mut server);
    }
    server
}
