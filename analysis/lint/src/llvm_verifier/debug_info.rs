//! What to say about debug info that LLVM drops, where its own words say too little.

use document::wording::quote;
use document::{Diagnostic, Module, PlacedItem};
use ir::{Entity, Key, Namespace};
use syntax::{SyntaxKind, TextRange};

use super::diagnostics::LlvmDiagnostic;
use crate::rules::llvm::broken_debug_info;

const VERSION_FLAG: &str = "Debug Info Version";

/// A `DISubprogram` that the verifier names.
pub(super) struct Subprogram {
    pub name: String,
    pub range: TextRange,
}

/// Adds the cause and the fix to one of the verifier's messages.
pub(super) fn explain(diagnostic: &mut Diagnostic, subprograms: &[Subprogram]) {
    let mut help = "until this is fixed, LLVM drops all of the module's debug info".to_owned();
    if diagnostic.message.ends_with("when enabling ODR") {
        help = "declare it among the type's `elements:`, and name that in its `declaration:`; \
            until then `opt` and LTO drop all of the module's debug info"
            .into();
    } else if let [own, other] = subprograms
        && diagnostic.message.starts_with("!dbg attachment points at wrong subprogram")
    {
        let (own, other) = (quote(&own.name), quote(&other.name));
        diagnostic.message += &format!(": the location belongs to {other}, but this is in {own}");
        help =
            format!("code inlined from {other} needs an `inlinedAt:` that leads to {own}; {help}");
    }
    diagnostic.help(help);
}

/// The diagnostic for a module that has debug info, and not the version of it that LLVM reads.
pub(super) fn unversioned(module: &Module) -> LlvmDiagnostic {
    let list = |name: &str| module.lookup(Key::named(Namespace::Metadata, name.as_bytes()));
    let is_version = |node: &PlacedItem| node.first_string().is_some_and(|it| it == VERSION_FLAG);
    let flags = list("llvm.module.flags").map_or(&[][..], |list| &list.item().references);
    let listed = flags.iter().filter_map(|flag| module.lookup(flag.key)).find(is_version);
    let unlisted = || {
        let has_values =
            |it: &PlacedItem| matches!(&it.entity, Entity::Metadata(it) if it.len() == 2);
        module.items().filter(has_values).find(is_version)
    };
    let entity = |item: PlacedItem| item.entity_range + item.start;
    let (range, cause, help) = if let Some(flag) = listed {
        (Some(entity(flag)), "is not 3", "LLVM reads only version 3".into())
    } else if let Some(flag) = unlisted() {
        let help =
            format!("add {} to `!llvm.module.flags`", quote(flag.name().unwrap_or_default()));
        (Some(entity(flag)), "is not among the module's flags", help)
    } else {
        let range = list("llvm.dbg.cu").map(entity).or_else(|| first_debug_info(module));
        let help = format!("add `!{{i32 2, !\"{VERSION_FLAG}\", i32 3}}` to `!llvm.module.flags`");
        (range, "is missing", help)
    };
    let range = range.map_or_else(TextRange::default, |range| range - module.range().start());
    let message = format!("`{VERSION_FLAG}` {cause}, so LLVM drops all of the module's debug info");
    let mut diagnostic = Diagnostic::new(&broken_debug_info::RULE, range, message);
    diagnostic.help(help);
    LlvmDiagnostic { diagnostic, surroundings: Vec::new() }
}

fn first_debug_info(module: &Module) -> Option<TextRange> {
    module.items().find_map(|item| {
        let tree = item.parse();
        let found = tree.root().descendants().find(|node| match node.kind() {
            SyntaxKind::MetadataName => {
                node.text() == "!dbg" || node.text().starts_with("!llvm.dbg.")
            }
            kind => matches!(kind, SyntaxKind::DebugRecord | SyntaxKind::SpecializedNode),
        })?;
        Some(found.range() + item.start)
    })
}
