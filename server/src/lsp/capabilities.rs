//! What the client can do, and what the server offers in return.

use document::Encoding;
use serde::Deserialize;
use tower_lsp_server::ls_types::{self as lsp, OneOf};

use super::markdown::Format;
use super::routes::Routes;
use super::{actions, features, lenient};

/// The client's capabilities. A section that it left out is empty.
#[derive(Default)]
pub struct Capabilities {
    pub text_document: lsp::TextDocumentClientCapabilities,
    pub workspace: lsp::WorkspaceClientCapabilities,
    pub window: lsp::WindowClientCapabilities,
    pub extensions: Extensions,
    takes_utf8: bool,
}

/// The capabilities under `experimental.irlens`.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Extensions {
    /// The client handles `irlens/show` and `irlens:` documents.
    pub views: bool,
    /// The client wants `irlens/status`.
    pub status: bool,
    /// The commands that the client implements, such as those that open a picker.
    pub commands: Vec<String>,
}

/// Whether a client has the optional flag at the end of a path of optional sections.
macro_rules! has {
    ($section:expr, $($field:ident).+) => {
        Some(&$section)$(.and_then(|section| section.$field.as_ref()))+ == Some(&true)
    };
}
pub(crate) use has;

impl Capabilities {
    pub fn new(client: lsp::ClientCapabilities) -> Self {
        let encodings = client.general.and_then(|general| general.position_encodings);
        let mut extensions = client.experimental.unwrap_or_default().get("irlens").cloned();
        let (extensions, faults) = lenient::decode(extensions.get_or_insert_default());
        for fault in faults {
            tracing::warn!(
                "ignoring the capability `experimental.irlens.{}`: {}",
                fault.path,
                fault.error
            );
        }
        Self {
            text_document: client.text_document.unwrap_or_default(),
            workspace: client.workspace.unwrap_or_default(),
            window: client.window.unwrap_or_default(),
            extensions: extensions.unwrap_or_default(),
            takes_utf8: encodings.is_some_and(|all| all.contains(&lsp::PositionEncodingKind::UTF8)),
        }
    }

    pub fn encoding(&self) -> Encoding {
        if self.takes_utf8 { Encoding::Utf8 } else { Encoding::Utf16 }
    }

    /// Whether diagnostics are pulled, and else they are pushed. LLVM's findings come late, so a
    /// client can pull only if it can be told to pull again.
    pub fn pulls_diagnostics(&self) -> bool {
        self.text_document.diagnostic.is_some() && has!(self.workspace, diagnostics.refresh_support)
    }

    /// Whether a code action may be more than a command. Only such an action can be resolved.
    pub fn takes_action_literals(&self) -> bool {
        self.text_document.code_action.as_ref().is_some_and(|actions| {
            actions.code_action_literal_support.is_some() || actions.resolve_support.is_some()
        })
    }

    pub fn applies_edits(&self) -> bool {
        has!(self.workspace, apply_edit)
    }

    pub fn hover_format(&self) -> Format {
        let hover = self.text_document.hover.as_ref();
        Format::preferred(hover.and_then(|hover| hover.content_format.as_ref()))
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
            diagnostic_provider: self.pulls_diagnostics().then(|| {
                let identifier = Some("irlens".into());
                let options = lsp::DiagnosticOptions { identifier, ..Default::default() };
                lsp::DiagnosticServerCapabilities::Options(options)
            }),
            hover_provider: Some(true.into()),
            code_action_provider: Some(match self.takes_action_literals() {
                true => actions::options().into(),
                false => true.into(),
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
            feature.declare(self, &mut server);
        }
        server
    }
}
