//! Rename, formatting and refactorings.

use anyhow::{Context as _, Result};
use document::Context;
use ide::refactor::extract;
use ide::{check_lines, format, refactor, rename};
use ir::{Key, Namespace};
use syntax::{TextRange, TextSize};
use tools::Scope;
use tower_lsp_server::ls_types::{
    CodeActionKind, {self as lsp},
};

use super::navigation::name_at;
use super::program;
use crate::lsp::handlers::feature::Action;
use crate::lsp::handlers::routes::{self, FilePosition};
use crate::lsp::state::{Page, Product, Snapshot, Tool};

pub const EXTRACT_COMMAND: &str = "irlens.extractFunction";

pub fn prepare_rename(
    snapshot: &Snapshot,
    params: lsp::TextDocumentPositionParams,
) -> Result<Option<lsp::PrepareRenameResponse>> {
    snapshot.require_writable()?;
    let Some((context, name)) = name_at(snapshot, params.position) else { return Ok(None) };
    rename::check(context.module, name.referent).context("this cannot be renamed")?;
    let written = snapshot.document.slice(name.range);
    // The sigil or the colon stays, and a bare `comdat` or an unnamed global has neither.
    let range = match written.as_str() {
        "" | "comdat" => return Ok(None),
        label if label.ends_with(':') => {
            TextRange::new(name.range.start(), name.range.end() - TextSize::new(1))
        }
        _ => TextRange::new(name.range.start() + TextSize::new(1), name.range.end()),
    };
    let (range, placeholder) = (snapshot.range(range), snapshot.document.slice(range));
    Ok(Some(lsp::PrepareRenameResponse::RangeWithPlaceholder { range, placeholder }))
}

pub fn rename(
    snapshot: &Snapshot,
    params: lsp::RenameParams,
) -> Result<Option<lsp::WorkspaceEdit>> {
    snapshot.require_writable()?;
    let (context, name) = name_at(snapshot, params.text_document_position.position)
        .context("there is no name here")?;
    let (document, wanted) = (&snapshot.document, &params.new_name);
    let renamed = rename::rename_with_checks(document, context.module, name.referent, wanted);
    let renamed = renamed.context("cannot rename")?;
    if renamed.needs_update {
        snapshot.context.warn(check_lines::NEEDS_UPDATE);
    }
    let mut edit = snapshot.workspace_edit(renamed.edits);
    if let Some(key) = program::shared_key(context.module, name.referent) {
        program::rename(snapshot, key, wanted, &mut edit).context("cannot rename")?;
    }
    Ok(Some(edit))
}

pub fn format(
    snapshot: &Snapshot,
    _params: lsp::DocumentFormattingParams,
) -> Result<Option<Vec<lsp::TextEdit>>> {
    Ok(formatting_edits(snapshot, TextRange::up_to(snapshot.document.end())))
}

pub fn format_range(
    snapshot: &Snapshot,
    params: lsp::DocumentRangeFormattingParams,
) -> Result<Option<Vec<lsp::TextEdit>>> {
    let mut range = snapshot.text_range(params.range);
    // A selection of whole lines ends at the start of the next one.
    if params.range.end.character == 0 && !range.is_empty() && range.end() < snapshot.document.end()
    {
        range = TextRange::new(range.start(), range.end() - TextSize::new(1));
    }
    Ok(formatting_edits(snapshot, range))
}

fn formatting_edits(snapshot: &Snapshot, range: TextRange) -> Option<Vec<lsp::TextEdit>> {
    (!snapshot.is_read_only())
        .then(|| snapshot.text_edits(format::edits(&snapshot.document, range)))
}

pub fn actions(snapshot: &Snapshot, offset: TextSize) -> Vec<Action> {
    let Some(context) = snapshot.document.context_at(offset) else { return Vec::new() };
    let lazy = |title: &str, kind, edits: Box<dyn Fn(&Snapshot, &Context) -> _>| {
        Action::lazy(title, kind, move |snapshot| {
            let context = snapshot.document.context_at(offset);
            snapshot.fit(context.map_or_else(Vec::new, |context| edits(snapshot, &context)))
        })
    };
    let offer = |refactoring: &'static refactor::Refactoring| {
        let kind = if refactoring.is_fix {
            CodeActionKind::QUICKFIX
        } else {
            CodeActionKind::REFACTOR_REWRITE
        };
        let edits = move |snapshot: &Snapshot, context: &Context| {
            if refactoring.changes_names()
                && check_lines::depend_on_numbers(&snapshot.document, context)
            {
                snapshot.context.warn(check_lines::NEEDS_UPDATE);
            }
            refactoring.edits(context, offset)
        };
        lazy(refactoring.title, kind, Box::new(edits))
    };
    let mut actions: Vec<Action> =
        refactor::available(&context, offset).into_iter().map(offer).collect();
    let has_units =
        context.module.lookup(Key::named(Namespace::Metadata, b"llvm.dbg.cu")).is_some();
    if has_units || context.source().contains("!dbg") {
        let strip =
            Box::new(|_: &Snapshot, context: &Context| upgrade::strip_debug_info(context.module));
        actions.push(lazy("Strip debug info", CodeActionKind::REFACTOR_REWRITE, strip));
    }
    if context.item.body().is_some() {
        let at = FilePosition { uri: snapshot.uri.clone(), position: snapshot.position(offset) };
        let command =
            routes::command("Extract function to a module of its own", EXTRACT_COMMAND, at);
        actions.push(Action::command(CodeActionKind::REFACTOR_EXTRACT, command));
    }
    actions
}

pub fn extract(snapshot: &Snapshot, at: FilePosition) -> Result<()> {
    let scope = Scope::FunctionAt(snapshot.offset(at.position));
    snapshot.show_live((Tool::Extract, ()), &scope, extracted(snapshot, &scope)?, false)
}

pub fn extracted(snapshot: &Snapshot, scope: &Scope) -> Result<Product> {
    let context = tools::find_function(&snapshot.document, scope)?;
    let name = format!("{}.extracted.ll", context.item.name().unwrap_or_default());
    let caveat = (!context.item.is_valid()).then(|| "the function has errors".into());
    Ok(Product::from(Page::new(&name, extract::function(&context))).with_caveat(caveat))
}
