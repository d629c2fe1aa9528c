//! A global in the other modules of a file's program.

use analyses::summary::{Binding, Symbol};
use anyhow::{Context as _, Result, ensure};
use document::names::{self, Referent};
use document::wording::quote;
use document::{Document, Edit, Module};
use ide::rename;
use ir::{Key, Namespace};
use itertools::Itertools;
use syntax::TextRange;
use tower_lsp_server::ls_types as lsp;

use crate::lsp::convert::diagnostics::excerpt_location;
use crate::lsp::convert::positions;
use crate::lsp::state::{ProgramModule, RequestContext, Snapshot};

/// A module's text: the editor's if it is open, and else the file's.
#[derive(Clone)]
pub struct ModuleText {
    pub uri: lsp::Uri,
    pub document: Document,
    version: Option<i32>,
    encoding: document::Encoding,
}

impl ModuleText {
    pub fn of(snapshot: &Snapshot) -> Self {
        let (uri, document) = (snapshot.uri.clone(), snapshot.document.clone());
        Self {
            uri,
            document,
            version: Some(snapshot.version),
            encoding: snapshot.context.encoding(),
        }
    }

    pub fn read(context: &RequestContext, module: &ProgramModule) -> Option<Self> {
        module.open.as_ref().map(Self::of).or_else(|| {
            let (uri, document) =
                (lsp::Uri::from_file_path(&module.path)?, context.read_module(&module.path)?);
            Some(Self { uri, document, version: None, encoding: context.encoding() })
        })
    }

    pub fn range(&self, range: TextRange) -> lsp::Range {
        positions::range(&self.document, range, self.encoding)
    }
}

/// The key of a global that other modules can name.
pub fn shared_key(module: &Module, referent: Referent) -> Option<Key> {
    let Referent::Item(key) = referent else { return None };
    let linkage = module.lookup(key)?.entity.symbol()?.linkage;
    (!linkage.is_local() && key.number().is_none()).then_some(key)
}

pub fn symbol(module: &ProgramModule, key: Key) -> Option<&Symbol> {
    module.summary.symbols.iter().find(|it| it.binding != Binding::Internal && it.key() == key)
}

/// The module whose definition the linker would take.
pub fn definer(modules: &[ProgramModule], key: Key) -> Option<&ProgramModule> {
    let binds =
        |binding| modules.iter().find(|it| symbol(it, key).is_some_and(|it| it.binding == binding));
    binds(Binding::Strong).or_else(|| binds(Binding::Weak))
}

pub fn definition(snapshot: &Snapshot, key: Key) -> Option<lsp::Location> {
    let modules = snapshot.linked_modules();
    let module = definer(&modules, key)?;
    excerpt_location(&module.path, symbol(module, key)?.excerpt.as_ref()?)
}

/// The texts of those of `modules` that name a global.
pub fn users(
    context: &RequestContext,
    modules: &[ProgramModule],
    key: Key,
) -> impl Iterator<Item = ModuleText> {
    let users = modules.iter().filter(move |module| symbol(module, key).is_some());
    users.filter_map(|module| ModuleText::read(context, module))
}

pub fn references(snapshot: &Snapshot, key: Key, with_definitions: bool) -> Vec<lsp::Location> {
    let locations = |text: ModuleText| {
        let all = text
            .document
            .modules()
            .flat_map(|module| names::occurrences(module, Referent::Item(key)));
        let wanted = all.filter(|name| with_definitions || !name.is_definition);
        wanted
            .map(|name| lsp::Location::new(text.uri.clone(), text.range(name.range)))
            .collect_vec()
    };
    users(&snapshot.context, &snapshot.linked_modules(), key).flat_map(locations).collect()
}

/// Adds to `edit` the renaming of a global in the other modules. It fails if any of them cannot follow.
pub fn rename(
    snapshot: &Snapshot,
    key: Key,
    wanted: &str,
    edit: &mut lsp::WorkspaceEdit,
) -> Result<()> {
    let new = Key::of_token(Namespace::Global, &rename::spelling(key, wanted)?);
    for module in snapshot.linked_modules().iter().filter(|_| new != key) {
        let name = quote(module.path.file_name().unwrap_or_default().display());
        ensure!(symbol(module, new).is_none(), "{name} has that name already");
        if symbol(module, key).is_none() {
            continue;
        }
        let is_bitcode = module.path.extension().is_some_and(|it| it.eq_ignore_ascii_case("bc"));
        ensure!(!is_bitcode, "{name} names it too, and bitcode cannot be edited");
        let text = ModuleText::read(&snapshot.context, module)
            .with_context(|| format!("cannot read {name}"))?;
        let part = text.document.first_part();
        let renamed = rename::rename_with_checks(&text.document, part, Referent::Item(key), wanted);
        add_edits(edit, &text, renamed.with_context(|| format!("in {name}"))?.edits);
    }
    Ok(())
}

fn add_edits(edit: &mut lsp::WorkspaceEdit, text: &ModuleText, edits: Vec<Edit>) {
    let edits = edits.into_iter().map(|it| lsp::TextEdit::new(text.range(it.range), it.content));
    let uri = text.uri.clone();
    match &mut edit.document_changes {
        Some(lsp::DocumentChanges::Edits(all)) => all.push(lsp::TextDocumentEdit {
            text_document: lsp::OptionalVersionedTextDocumentIdentifier {
                uri,
                version: text.version,
            },
            edits: edits.map(lsp::OneOf::Left).collect(),
        }),
        _ => _ = edit.changes.get_or_insert_default().insert(uri, edits.collect()),
    }
}
