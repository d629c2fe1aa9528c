//! What the client can do.

use document::Encoding;
use serde::Deserialize;
use tower_lsp_server::ls_types as lsp;

use super::lenient;
use super::markdown::MarkupFormat;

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
        let (extensions, errors) = lenient::decode(extensions.get_or_insert_default());
        for invalid in errors {
            tracing::warn!(
                "ignoring the capability `experimental.irlens.{}`: {}",
                invalid.path,
                invalid.error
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

    pub fn hover_format(&self) -> MarkupFormat {
        let hover = self.text_document.hover.as_ref();
        MarkupFormat::preferred(hover.and_then(|hover| hover.content_format.as_ref()))
    }
}
