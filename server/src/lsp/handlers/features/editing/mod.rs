//! Navigation, rename, completion, documentation, tokens and formatting.

mod changes;
mod completion;
mod hierarchy;
mod hints;
mod hover;
mod navigation;
mod program;
mod sources;
mod structure;
mod tokens;
mod workspace;

use anyhow::Result;
pub use changes::{format, format_range, prepare_rename, rename};
pub use completion::{completion, signature_help};
pub use hierarchy::{incoming_calls, outgoing_calls, prepare_call_hierarchy};
pub use navigation::{declaration, definition, highlights, references, type_definition};
pub use sources::origins;
pub use structure::{folding_ranges, outline, selection_ranges};
use syntax::{TextRange, TextSize};
pub use tokens::{tokens, tokens_delta, tokens_in_range};
use tools::Scope;
use tower_lsp_server::ls_types::{
    OneOf, {self as lsp},
};
pub use workspace::workspace_symbols;

use crate::lsp::convert::capabilities::{Capabilities, has};
use crate::lsp::handlers::feature::{Action, Feature, Section};
use crate::lsp::handlers::routes::Routes;
use crate::lsp::state::{Product, Recipe, Snapshot, Tool};

pub struct Editing;

impl Feature for Editing {
    fn declare(&self, client: &Capabilities, server: &mut lsp::ServerCapabilities) {
        let characters = |list: &str| Some(list.chars().map(String::from).collect());
        server.definition_provider = Some(OneOf::Left(true));
        server.declaration_provider = Some(lsp::DeclarationCapability::Simple(true));
        server.type_definition_provider = Some(true.into());
        server.references_provider = Some(OneOf::Left(true));
        server.document_highlight_provider = Some(OneOf::Left(true));
        server.document_symbol_provider = Some(OneOf::Left(true));
        server.workspace_symbol_provider = Some(OneOf::Left(true));
        server.call_hierarchy_provider = Some(true.into());
        server.folding_range_provider = Some(true.into());
        server.selection_range_provider = Some(true.into());
        server.document_formatting_provider = Some(OneOf::Left(true));
        server.document_range_formatting_provider = Some(OneOf::Left(true));
        server.semantic_tokens_provider = Some(tokens::options(client).into());
        server.rename_provider = Some(if has!(client.text_document, rename.prepare_support) {
            OneOf::Right(lsp::RenameOptions {
                prepare_provider: Some(true),
                work_done_progress_options: Default::default(),
            })
        } else {
            OneOf::Left(true)
        });
        server.completion_provider = Some(lsp::CompletionOptions {
            trigger_characters: characters("%@!#$"),
            ..Default::default()
        });
        server.signature_help_provider = Some(lsp::SignatureHelpOptions {
            trigger_characters: characters("(,"),
            ..Default::default()
        });
    }

    fn routes(&self, routes: &mut Routes) {
        routes.command(changes::EXTRACT_COMMAND, changes::extract);
    }

    fn hover(&self, snapshot: &Snapshot, offset: TextSize) -> Vec<Section> {
        Vec::from_iter(
            hover::check_variable(snapshot, offset).or_else(|| hover::section(snapshot, offset)),
        )
    }

    fn actions(&self, snapshot: &Snapshot, range: TextRange) -> Vec<Action> {
        changes::actions(snapshot, range.start())
    }

    fn view(&self, snapshot: &Snapshot, recipe: &Recipe, scope: &Scope) -> Option<Result<Product>> {
        (recipe.tool == Tool::Extract).then(|| changes::extracted(snapshot, scope))
    }

    fn inlay_hints(&self, snapshot: &Snapshot, range: TextRange) -> Vec<lsp::InlayHint> {
        hints::in_range(snapshot, range)
    }
}
